package owner_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"graft/connectors"
	"graft/engine/view"
	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin/site"
	"graft/internal/api/agent"
	"graft/internal/api/owner"
	"graft/internal/api/page"
	"graft/internal/service"
)

// scoring has a table of scores and a note, in some places.
func scoring(places string) string {
	return `{"version": 1, "title": "Scores", "app": "kanboard", "places": [` + places + `],
		"tables": [{"id": "scores", "key": ["task"], "columns": [{"id": "task", "type": "tasks"}, {"id": "score", "type": "number"}, {"id": "why", "type": "text"}]}],
		"queries": [{"id": "high", "from": "scores", "where": "score > 5"}],
		"widgets": [{"id": "edit", "type": "table_editor", "table": "scores"}, {"id": "log", "type": "notes"},
			{"id": "high", "type": "table", "query": "high", "columns": [{"field": "task"}, {"field": "why"}]}],
		"watches": [{"id": "high", "title": "High", "query": "high"}]}`
}

func pasted(text string) view.Entry {
	return view.Entry{Widget: "edit", Key: "paste", Edit: &view.TableEdit{Since: 1 << 20, Paste: text}}
}

func jsonOf(value any) string {
	encoded, _ := json.Marshal(value)
	return string(encoded)
}

// wantIn checks that a text has each part, and none of those that start with !.
func wantIn(t testing.TB, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		bare, isUnwanted := strings.CutPrefix(part, "!")
		if strings.Contains(text, bare) == isUnwanted {
			t.Errorf("%s: want %q in %.1500s", what, part, text)
		}
	}
}

func (r *rig) inPage(request page.Request) page.Reply {
	return page.Handle(r.t.Context(), r.Workspace.Page("kanboard"), []byte(jsonOf(request)))
}

func (r *rig) tool(name, arguments string) string {
	return agent.Call(r.t.Context(), r.Workspace.Agent(), "graft_"+name, []byte(arguments)).JSON
}

func TestWhatWasEnteredForTheOwnBoardStaysThere(t *testing.T) {
	r := newRig(t)
	r.addTasks("Alpha", "Beta")
	id := r.publish(service.Publication{Document: []byte(scoring(`"own_board"`))})
	r.call(owner.Request{Op: owner.OpEnter, ID: id, Entry: pasted("Alpha\t9\tPRIVATE row")})
	r.call(owner.Request{Op: owner.OpEnter, ID: id, Entry: view.Entry{Widget: "log", Key: "text", Value: "PRIVATE note"}})
	if err := r.RunPass(t.Context()); err != nil {
		t.Fatal(err)
	}
	wantIn(t, "the inbox", r.tool("inbox", "{}"), "Alpha")

	revised := r.tool("publish", fmt.Sprintf(`{"feature_id": %q, "base_revision": 1, "spec": %s}`, id, scoring(`"own_board", "dashboard"`)))
	wantIn(t, "the revision", revised, "own board stays there")
	r.call(owner.Request{Op: owner.OpEnter, ID: id, Entry: view.Entry{Widget: "log", Key: "text", Value: "PRIVATE note, typed on"}})
	for _, entry := range []view.Entry{pasted("Beta\t7\topen row"), {Widget: "log", Key: "text", Value: "open note", Base: new("")}} {
		wantIn(t, "entering in the page", jsonOf(r.inPage(page.Request{Enter: &page.EnterRequest{Feature: id, Entry: entry}})), "!error", "!PRIVATE")
	}
	look := page.ViewRequest{Feature: id, Place: "dashboard"}
	everything := page.Request{Views: []page.ViewRequest{look}, Locations: []page.Location{{App: "kanboard", Place: "dashboard"}},
		Report: &page.ReportRequest{ViewRequest: look, Format: "markdown"}}
	wantIn(t, "the page", jsonOf(r.inPage(everything)), "open row", "open note", "!PRIVATE", `!"news"`)
	onBoard := owner.Request{Op: owner.OpPage, Page: []byte(jsonOf(page.Request{Views: []page.ViewRequest{{Feature: id, Place: "own_board"}}}))}
	wantIn(t, "the board", jsonOf(r.call(onBoard)), "PRIVATE row", "PRIVATE note, typed on")

	moved := r.call(owner.Request{Op: owner.OpMoveToPages, ID: id})
	wantIn(t, "the list", jsonOf(moved.Overview.Features), "!kept_on_board")
	wantIn(t, "the page", jsonOf(r.inPage(everything)), "open row", "open note", "PRIVATE row", "PRIVATE note")
}

func TestAScoreFollowsARenamedTaskAndNotItsID(t *testing.T) {
	r := newRig(t)
	tasks := r.addTasks("Alpha", "Beta")
	id := r.publish(service.Publication{Document: []byte(scoring(`"own_board"`))})
	r.call(owner.Request{Op: owner.OpEnter, ID: id, Entry: pasted("Alpha\t9\tof alpha\nBeta\t9\tof beta")})
	r.kanboard.Call("updateTask", kanboardtest.Params{"id": tasks[0], "title": "Alpha two"})
	r.kanboard.Admin().Call("removeTask", kanboardtest.Params{"task_id": tasks[1]})
	if r.project.AddTask("Stranger", nil) != tasks[1] {
		t.Fatal("the id was not used again")
	}
	r.kanboard.Standin.Edit(func(s *site.Site) { s.Tasks.Get(tasks[1]).Created = time.Now().Unix() + 5 })
	feature, err := r.Feature(t.Context(), id)
	if err != nil {
		t.Fatal(err)
	}
	if err := r.Main().Sync(t.Context(), connectors.Need{Fields: feature.Plan.Fields()}, connectors.Anew); err != nil {
		t.Fatal(err)
	}
	wantIn(t, "the rows", r.tool("data", fmt.Sprintf(`{"feature_id": %q, "widget": "high"}`, id)), "Alpha two", "of alpha", "!Stranger", "!of beta")
}

func TestEditsMadeAtOnceAreAllKeptAndEachOnce(t *testing.T) {
	r := newRig(t)
	id := r.publish(service.Publication{Document: []byte(`{"version": 1, "title": "List", "app": "none",
		"tables": [{"id": "t", "columns": [{"id": "n", "type": "number"}]}], "queries": [{"id": "sum", "from": "t", "aggregate": [{"as": "sum", "op": "sum", "field": "n"}]}],
		"widgets": [{"id": "edit", "type": "table_editor", "table": "t"}, {"id": "sum", "type": "table", "query": "sum"}]}`)})
	var editors sync.WaitGroup
	for i := range 16 {
		editors.Go(func() {
			entry := pasted(fmt.Sprint(1 << (i / 2)))
			entry.ID = fmt.Sprint(i / 2)
			if _, err := r.Enter(t.Context(), id, entry); err != nil {
				t.Error(err)
			}
		})
	}
	editors.Wait()
	wantIn(t, "the sum", r.tool("data", fmt.Sprintf(`{"feature_id": %q, "widget": "sum"}`, id)), `"sum":255`)
}

func TestRowsTravelOnlyOnRequestAndAnImportCanUpdate(t *testing.T) {
	from, to := newRig(t), newRig(t)
	from.addTasks("Alpha", "Beta")
	to.addTasks("Other", "Alpha")
	id := from.publish(service.Publication{Document: []byte(scoring(`"own_board"`))})
	from.call(owner.Request{Op: owner.OpEnter, ID: id, Entry: pasted("Alpha\t9\ttravels\nBeta\t9\tlost there")})
	export := func(withTables bool) string {
		return from.call(owner.Request{Op: owner.OpExport, ID: id, On: withTables}).File.Text
	}
	wantIn(t, "a plain export", export(false), "!travels", "!entered")
	if match := to.call(owner.Request{Op: owner.OpMatchImport, Document: export(true)}).Match; match != nil {
		t.Errorf("it matches %+v", match)
	}
	to.call(owner.Request{Op: owner.OpImport, Document: export(true)})
	read := fmt.Sprintf(`{"feature_id": %q, "widget": "high"}`, id)
	wantIn(t, "the imported rows", to.tool("data", read), "travels", "Alpha", "!Other", "!lost there")
	wantIn(t, "its export", to.call(owner.Request{Op: owner.OpExport, ID: id}).File.Text, "!travels")
	wantIn(t, "the same again", jsonOf(to.call(owner.Request{Op: owner.OpMatchImport, Document: export(false)}).Match), `"same":1`)

	newer := strings.NewReplacer(`"Scores"`, `"Ranking"`, `"id": "score", "type": "number"`, `"id": "points", "type": "number"`, "score > 5", "true")
	revised := from.tool("publish", fmt.Sprintf(`{"feature_id": %q, "base_revision": 1, "spec": %s}`, id, newer.Replace(scoring(`"own_board"`))))
	wantIn(t, "the revision", revised, "drops the column “Score”")
	match := to.call(owner.Request{Op: owner.OpMatchImport, Document: export(true)}).Match
	wantIn(t, "the match", jsonOf(match), `"feature_id":"scores"`, "Renamed", "!same")
	updated := to.call(owner.Request{Op: owner.OpImport, ID: match.ID, Revision: match.Revision, Document: export(true)})
	wantIn(t, "the update", jsonOf(updated.Warnings), "keeps its own rows")
	if all := updated.Overview.Features; len(all) != 1 || all[0].Revision != 2 || all[0].Title != "Ranking" {
		t.Errorf("the features are %+v", all)
	}
	wantIn(t, "a second click", to.try(owner.Request{Op: owner.OpImport, ID: match.ID, Revision: match.Revision, Document: export(true)}).Error, "revision 2")
	wantIn(t, "the rows", to.tool("data", read), "travels")
}
