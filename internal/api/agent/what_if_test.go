package agent_test

import (
	"fmt"
	"strings"
	"testing"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin/sample"
	"graft/internal/export"
	"graft/internal/service"
)

const load = `{"version": 1, "title": "Load", "app": "kanboard",
  "queries": [{"id": "by_owner", "from": "open_tasks", "group": ["owner"], "aggregate": [{"as": "hours", "op": "sum", "field": "estimated"}]},
    {"id": "danas", "from": "open_tasks", "where": "owner == me"}],
  "widgets": [{"id": "load", "type": "bar", "title": "Hours", "query": "by_owner", "x": "owner", "y": ["hours"], "format": "hours"},
    {"id": "mine", "type": "table", "title": "Mine", "query": "danas", "columns": [{"field": "title"}, {"field": "estimated", "total": "sum"}]}]}`

const loadEffect = `## Effect on "Load"
Hours
- Dana Whitfield · Hours: 14 h → 5 h
- Zoë Müller-Ødegård · Hours: – → 10 h

Mine
- Rows: 2 → 1
- Total · Estimated: 14 h → 5 h
- Small · Estimated: 4 h → 5 h
- Large: drops out

Kanboard's automatic actions may change more.
`

// loaded gives the arguments that name the feature, its page and two changes.
func loaded(a *client) string {
	project := a.NewProject()
	large := project.AddTask("Large", kanboardtest.Params{"owner_id": sample.Dana, "time_estimated": 10})
	small := project.AddTask("Small", kanboardtest.Params{"owner_id": sample.Dana, "time_estimated": 4})
	a.ok("publish", `{"spec": %s}`, load)
	a.Standin.ResetLog()
	return fmt.Sprintf(`"feature_id": "load", "project": %d, "changes": [{"task": %d, "action": "reassign", "owner": "Zoë"}, {"task": %d, "action": "set_estimated", "hours": 5}]`,
		project.ID, large, small)
}

func TestAnAgentSeesChangesWithoutProposingThem(t *testing.T) {
	a := newAgent(t)
	arguments := loaded(a)
	seen, dry := a.ok("data", `{%s}`, arguments), a.ok("propose", `{%s, "dry_run": true}`, arguments)
	for _, reply := range []value{seen, dry} {
		if effect := reply.Get("effect").String(); effect != loadEffect {
			t.Errorf("the effect is\n%s", effect)
		}
	}
	a.holds(seen.Get("widgets").List()[1], "total:1", "estimated:5")
	a.holds(dry, "Small", "Reassign", "no review is open")
	query := strings.Replace(arguments, `"feature_id": "load"`, `"queries": [{"from": "open_tasks", "where": "owner == me"}], "fields": ["title", "estimated"]`, 1)
	a.holds(a.ok("data", `{%s}`, query), "total:1", "Large: drops out")

	a.refused("data", `{"feature_id": "load", "changes": [{"task": 1, "action": "set_score", "score": "many"}]}`, "/changes/0/score not a number")
	a.refused("data", fmt.Sprintf(`{%s, "format": "html"}`, arguments), "/changes always of the present")
	if a.ok("reviews", "").Get("total").Int() != 0 || len(a.Standin.WritesSent()) != 0 {
		t.Error("a review was opened, or something written")
	}
	a.holds(a.ok("data", `{%s}`, arguments[:strings.Index(arguments, `, "changes"`)]).Get("widgets").List()[1], "total:2")
}

func TestAReviewShowsTheEffectOfTheChangesThatAreKept(t *testing.T) {
	a := newAgent(t)
	opened := a.ok("propose", `{%s}`, loaded(a))
	a.holds(opened, loadEffect)
	effectOf := func(items []int) string {
		effect, err := a.graft.ReviewEffect(t.Context(), service.EffectRequest{Review: opened.Get("review_id").String(), Items: items})
		if err != nil || effect == nil {
			return fmt.Sprint(err)
		}
		return export.EffectText(effect)
	}
	if got := effectOf(nil); got != loadEffect {
		t.Errorf("the effect is\n%s", got)
	}
	if got := effectOf([]int{1}); strings.Contains(got, "Zoë") || !strings.Contains(got, "14 h → 15 h") {
		t.Errorf("without the first change, the effect is\n%s", got)
	}
	if got := effectOf([]int{}); got != "<nil>" {
		t.Errorf("with no change, the effect is\n%s", got)
	}
}
