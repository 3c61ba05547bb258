package agent_test

import (
	"fmt"
	"strings"
	"testing"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/fixtures/standin/sample"
)

func TestOverviewIntroducesTheAccount(t *testing.T) {
	a := newAgent(t)
	overview := a.ok("data", `{"sample_size": 3}`)
	var open int
	for _, project := range a.Call("getMyProjects", nil).List() {
		open += len(a.Call("getAllTasks", kanboardtest.Params{"project_id": project.Get("id").Int(), "status_id": 1}).List())
	}
	if got := overview.Get("counts").Get("open_tasks").Int(); got != int64(open) || len(overview.Get("sample").List()) != 3 {
		t.Errorf("want %d open tasks and 3 samples in %v", open, overview.Raw)
	}
	a.holds(overview.Get("me"), fmt.Sprintf("id:%d name:Dana Whitfield", sample.Dana))
	a.holds(overview.Get("projects"), "Website Relaunch")
	a.holds(overview.Get("people"), "Pat Former", "李明")
	a.holds(overview.Get("columns"), "name:Review")
	a.refused("data", `{"sample_size": 51}`, "/sample_size 50")
}

func TestPagingReachesEveryRowOnce(t *testing.T) {
	t.Parallel()
	a := anotherAgent(t, standin.Options{Data: standin.Sample(450)})
	const call = `{"queries": [{"from": "tasks"}], "fields": ["title", "description", "url"], "offset": %d}`
	seen := map[int64]bool{}
	page := a.ok("data", call, 0)
	for {
		for _, row := range page.Get("rows").List() {
			if id := row.Get("id").Int(); seen[id] {
				t.Fatalf("task %d came twice", id)
			} else {
				seen[id] = true
			}
		}
		if page.Get("next_offset").Raw == nil {
			break
		}
		page = a.ok("data", call, page.Get("next_offset").Int())
	}
	if total := page.Get("total").Int(); total < 300 || int(total) != len(seen) {
		t.Errorf("saw %d of %d", len(seen), total)
	}
	if beyond := a.ok("data", call, 9999); len(beyond.Get("rows").List()) != 0 || beyond.Get("next_offset").Raw != nil {
		t.Errorf("past the end: %v", beyond.Raw)
	}
}

func TestLongTextSaysWhatWasCut(t *testing.T) {
	a := newAgent(t)
	id := a.NewProject().AddTask("Long", kanboardtest.Params{"description": strings.Repeat("é", 40_000)})
	a.holds(a.ok("data", `{"queries": [{"id": "q", "from": "tasks", "where": "id == %d"}]}`, id), "[cut: 38000 more characters]")
}

func TestQueriesWarnAndRefuse(t *testing.T) {
	a := newAgent(t)
	a.holds(a.ok("data", `{"queries": [{"from": "tasks", "where": "owner.name == 'Dana Witfield'"}]}`).Get("warnings"), "Dana Whitfield")
	a.refused("data", `{"queries": [{"from": "task"}]}`, `/queries/0/from "tasks"`)
	a.refused("data", `{"queries": [{"from": "tasks"}], "fields": ["titel"]}`, `/fields/0 "title"`)
	a.ok("manage", `{"action": "add_template", "template": "release-room"}`)
	a.refused("data", `{"feature_id": "release-room", "widget": "overdu"}`, `/widget "overdue"`)

	all := a.ok("data", `{"feature_id": "release-room", "widget": "summary"}`).Get("rows").List()[0].Get("tasks").Int()
	picked := a.ok("data", `{"feature_id": "release-room", "widget": "summary", "controls": {"pick": "Website Relaunch"}}`).Get("rows").List()[0].Get("tasks").Int()
	onPage := a.ok("data", `{"feature_id": "release-room", "widget": "summary", "project": %d}`, sample.Website).Get("rows").List()[0].Get("tasks").Int()
	want := int64(len(a.Call("getAllTasks", kanboardtest.Params{"project_id": sample.Website, "status_id": 1}).List()))
	if picked != want || onPage != want || all <= want {
		t.Errorf("all %d, picked %d, on its page %d; the project has %d", all, picked, onPage, want)
	}
}

func TestProposingWritesNothing(t *testing.T) {
	a := newAgent(t)
	project := a.NewProject()
	first := project.AddTask("First", kanboardtest.Params{"date_due": "2027-03-01 09:00", "score": 2})
	second := project.AddTask("Second", kanboardtest.Params{"score": 5})
	a.Standin.ResetLog()

	listed := a.ok("propose", `{"reason": "balance", "changes": [{"task": %d, "action": "reassign", "owner": %d},
		{"task": %d, "action": "set_due", "date": "2027-03-10"}]}`, first, sample.Zoe, second)
	a.holds(listed, "state:pending", "Zoë", "2027-03-10 17:00", "Nothing is written")

	const byQuery = `{"queries": [{"from": "tasks", "where": "project.id == %d"}], "change": %s}`
	a.holds(a.ok("propose", byQuery, project.ID, `{"action": "set_score", "compute": {"score": "score * 2"}}`), "2 → 4", "5 → 10")
	a.holds(a.ok("propose", byQuery, project.ID, `{"action": "shift_due", "days": 7}`), "2027-03-08 09:00", "rows_matched:2", "total:1", "1 of the 2 rows")

	a.refused("propose", `{"changes": [{"task": "7", "action": "close"}, {"task": 7, "action": "reasign"}]}`,
		"/changes/0/task needs the id", `/changes/1/action "reassign"`)
	a.refused("propose", fmt.Sprintf(byQuery, project.ID, `{"action": "reassign", "ownr": 3}`), `/change/ownr "owner"`)
	a.refused("propose", fmt.Sprintf(byQuery, 0, `{"action": "close"}`), "/queries no row matches")

	a.holds(a.ok("reviews", `{"search": "zoë"}`), "review_id:"+listed.Get("review_id").String())
	a.holds(a.ok("reviews", `{"review_id": %q}`, listed.Get("review_id").String()), "counts:map[pending:2]")
	if writes := a.Standin.WritesSent(); len(writes) > 0 {
		t.Errorf("wrote %v", writes)
	}
}

func TestARowLongerThanAResultIsCutToFit(t *testing.T) {
	a := newAgent(t)
	id := a.NewProject().AddTask("Wide", kanboardtest.Params{"description": strings.Repeat("é", 3000)})
	a.Call("saveTaskMetadata", kanboardtest.Params{"task_id": id, "values": map[string]string{"log": strings.Repeat("x", 40_000)}})
	for _, expression := range []string{"custom", "[" + strings.Repeat("description, ", 20) + "title]"} {
		page := a.ok("data", `{"queries": [{"from": "tasks", "where": "id == %d", "compute": [{"as": "x", "expr": %q}]}], "fields": ["x"]}`, id, expression)
		if len(page.Get("rows").List()) != 1 || page.Get("next_offset").Raw != nil {
			t.Errorf("%s: paging cannot pass the row: %.200v", expression, page.Raw)
		}
		a.holds(page.Get("rows"), "[cut: ")
	}
}
