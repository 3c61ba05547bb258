package edit_test

import (
	"fmt"
	"testing"

	"graft/fixtures/standin/sample"
	"graft/review"
)

func TestALinkNamedFromBothEndsIsOneChange(t *testing.T) {
	r := onEither(t)
	a, b := r.p.AddTask("A", nil), r.k.NewProject().AddTask("B", nil)
	shown := r.propose(change("add_link", a, "label", "blocks", "other", fmt.Sprintf("#%d any title", b)), change("add_link", b, "label", "is blocked by", "other", a))
	r.wantText(effects(shown.Items[0]), "different projects")
	r.wantStates(r.confirm(shown), review.Applied)
	linkOf := func(task int64) int64 {
		return r.k.Call("getAllTaskLinks", params{"task_id": task}).List()[0].Get("id").Int()
	}
	removal := r.propose(change("remove_link", linkOf(b)), change("remove_link", linkOf(a)))
	if !shown.Omitted[0].Unchanged || !removal.Omitted[0].Unchanged {
		t.Errorf("left out: %+v, and %+v", shown.Omitted, removal.Omitted)
	}
	r.undo(r.confirm(removal))
	r.wantText(r.everything(a)["link blocks"], "B")
}

func TestLinksThatCannotBeMade(t *testing.T) {
	r := onEither(t)
	task := r.p.AddTask("Twin", nil)
	r.p.AddTask("Twin", nil)
	closedOff := r.k.NewProject()
	hidden := closedOff.AddTask("Secret", nil)
	closedOff.Manage("removeProjectUser", params{"user_id": sample.Dana})
	for other, words := range map[any]string{task: "linked to itself", hidden: "Not permitted", "twin": "More than one", "Nothing": "no open task called", "#99999999999": "Not permitted"} {
		_, err := r.try(change("add_link", task, "label", "blocks", "other", other))
		r.wantProblem(err, "/changes/0/other", words)
	}
	_, err := r.try(change("add_link", task, "label", "hates", "other", hidden))
	r.wantProblem(err, "/changes/0/label", "is blocked by")
}

func TestALinkIsNotMadeToATaskThatIsGone(t *testing.T) {
	r := onEither(t)
	a, b := r.p.AddTask("A", nil), r.p.AddTask("B", nil)
	shown := r.propose(change("add_link", a, "label", "blocks", "other", b))
	r.k.Call("removeTask", params{"task_id": b})
	r.wantStates(r.confirm(shown), review.Stale)
}
