package edit_test

import (
	"testing"

	standin "graft/fixtures/redmine"
	"graft/fixtures/redmine/site"
)

func TestAnItemsNameOutranksAnothersID(t *testing.T) {
	r := onStandin(t, "dana")
	r.server.Edit(func(s *site.Site) {
		field := s.CustomFields.Get(standin.Platforms)
		field.Format, field.Possible = "enumeration", []string{"2", "1", "Doe, Jo"}
	})
	issue := r.addIssue()
	expect := func(want string) {
		t.Helper()
		for _, field := range r.issue(issue).CustomFields {
			if field.ID == standin.Platforms && field.Value.Text() != want {
				t.Errorf("it holds the items %q, want %q", field.Value, want)
			}
		}
	}
	r.apply(change("set_custom", issue, "name", "Platforms", "value", "2"))
	expect("1")
	done := r.apply(change("set_custom", issue, "name", "Platforms", "value", "1, Doe, Jo"))
	expect("2, 3")
	r.undo(done)
	expect("1")
}
