package rest

import (
	"reflect"
	"testing"
)

const issuePage = `<form id="search"><input name="issue[due_date]"></form>
<div class="wiki">&lt;input name="issue[lock_version]" value="9"&gt;</div>
<form id="issue-form">
<select name="issue[custom_field_values][9][]" multiple><option value="">&nbsp;</option><optgroup><option value="a&amp;b">A &amp; B</option></optgroup></select>
<input type="hidden" name="issue[custom_field_values][9][]">
<textarea name="issue[description]"><input name="issue[subject]"></textarea>
<input type="hidden" value="3" name="issue[lock_version]">
</form>`

func TestOnlyTheEditFormsOwnFieldsCount(t *testing.T) {
	want := Form{"issue[custom_field_values][9]": {Options: []Option{{"a&b", "A & B"}}}, "issue[description]": {}, LockVersion: {Value: "3"}}
	if got := parseForm([]byte(issuePage)); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func FuzzParseForm(f *testing.F) {
	f.Add(issuePage)
	f.Add(`<form id="issue-form"><input name="issue[subject]">`)
	f.Fuzz(func(t *testing.T, page string) {
		if form := parseForm([]byte(page)); form != nil && form[LockVersion].Value == "" {
			t.Errorf("a form with no lock_version counts: %v", form)
		}
	})
}
