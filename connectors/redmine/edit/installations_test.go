package edit_test

import (
	"slices"
	"testing"

	standin "graft/fixtures/redmine"
	"graft/fixtures/redmine/site"
)

func TestPointsInAKeyValueListAreSetByTheirName(t *testing.T) {
	r := onStandin(t, "dana")
	r.server.Edit(func(s *site.Site) {
		points := s.CustomFields.Get(standin.Points)
		points.Format, points.Possible = "enumeration", []string{"2", "3", "8"}
	})
	issue := r.addIssue()
	r.apply(change("set_score", issue, "score", 2.0))
	done := r.apply(change("set_score", issue, "score", 3.0))
	if held := r.everything(issue)["Points"]; held != "2" {
		t.Errorf("3 points are the item %q", held)
	}
	r.undo(done)
	if held := r.everything(issue)["Points"]; held != "1" {
		t.Errorf("the undo gives the item %q", held)
	}
	r.wantRefusal("is not one of these: 2, 3, 8", change("set_score", issue, "score", 1.0))
}

func TestTimeCanBeLoggedByWhoMayNotViewIt(t *testing.T) {
	r := onStandin(t, "dana")
	r.server.Edit(func(s *site.Site) {
		role := s.Roles.Get(standin.Developer)
		role.Permissions = slices.DeleteFunc(slices.Clone(role.Permissions), func(p string) bool { return p == "view_time_entries" })
	})
	r.apply(change("log_time", r.addIssue(), "hours", 1.0, "activity", "Design"))
}
