package rest

import "testing"

const (
	linkedUsers = `<div class="user_cf cf_4 attribute"><div class="label"><span>By</span>:</div>
<div class="value"><a href="/r/users/7">Ann</a>, <a href="/r/users/5">Bob</a></div></div>`
	radioButtons = `<div class="enumeration_cf cf_4 attribute"><div class="value">Low</div></div><form id="issue-form">
<label><input type="radio" name="issue[custom_field_values][4]" value=""> (none)</label>
<label><input type="radio" name="issue[custom_field_values][4]" value="5"> Low</label>
<label><input type="radio" name="issue[custom_field_values][4]" value="7"> High</label><input name="issue[lock_version]" value="1"></form>`
)

func TestAPageNamesAFieldsItems(t *testing.T) {
	for _, c := range []struct {
		page        string
		held, asked Values
		want        string
	}{
		{linkedUsers, Values{"5", "7"}, Values{"5"}, "Bob"},
		{linkedUsers, Values{"9"}, Values{"9"}, "9"},
		{radioButtons, Values{"5"}, Values{"7", "5"}, "High, Low"},
		{`<li class="version_cf cf_4"><span class="label">Aim:</span> 1.0</li>`, Values{"5"}, Values{"5"}, "1.0"},
		{`<div class="bool_cf cf_4 attribute"><div class="value">Yes</div></div>`, Values{"1"}, Values{"1"}, "1"},
	} {
		if got := parseItems([]byte(c.page), 4, c.held).Text(c.asked); got != c.want {
			t.Errorf("%s: got %q, want %q", c.page, got, c.want)
		}
	}
}

func FuzzParseItems(f *testing.F) {
	f.Add(linkedUsers)
	f.Add(radioButtons)
	f.Fuzz(func(t *testing.T, page string) {
		if names := parseItems([]byte(page), 4, Values{"5"}); names != nil && !names.Has(Values{"5"}) {
			t.Errorf("the page would be read again and again: %v", names)
		}
	})
}
