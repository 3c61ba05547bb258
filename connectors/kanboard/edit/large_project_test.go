package edit_test

import (
	"testing"

	"graft/blueprint"
	"graft/fixtures/standin/site"
)

func TestTasksAreChangedInAProjectTooLargeForOneReply(t *testing.T) {
	r := onStandin(t)
	var changes []blueprint.Change
	for range 30 {
		changes = append(changes, change("add_tag", r.p.AddTask("Task", params{"tags": []string{"kept"}}), "tag", "new"))
	}
	r.p.AddTask("One too many", nil)
	r.k.Standin.Edit(func(s *site.Site) { s.MaxListed = len(changes) })
	r.apply(changes...)
	r.wantText(r.everything(changes[29].Record.Number())["tags"], "kept,new")
}
