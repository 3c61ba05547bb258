package agent_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"graft/internal/service"
)

const pickable = `{"spec": {"version": 1, "title": "Picked", "app": "kanboard", "places": %s,
	"controls": [{"id": "pick", "type": "select", "label": "Project", "from": "projects"}],
	"queries": [{"id": "q", "from": "open_tasks", "where": "selected(controls.pick, project)"}],
	"widgets": [{"id": "w", "type": "table", "query": "q", "page_size": 1, "columns": [{"field": "title"}, {"field": "description"}]}]}}`

func TestTheAgentGetsAWholeReport(t *testing.T) {
	a := newAgent(t)
	project := a.NewProject()
	project.AddTask("First", nil)
	project.AddTask("Second", nil)
	a.ok("publish", pickable, `["page"]`)
	const ask = `{"feature_id": "picked", "format": %q, "controls": {"pick": %d}}`
	if text := a.ok("data", ask, "markdown", project.ID).Get("text").String(); !strings.Contains(text, "[First](http") || !strings.Contains(text, "[Second](http") {
		t.Errorf("the Markdown is %s", text)
	}

	project.AddTask("Long", map[string]any{"description": strings.Repeat("word ", 7000) + "end"})
	long := a.ok("data", ask, "html", project.ID)
	saved, err := os.ReadFile(long.Get("file").String())
	if err != nil || !strings.Contains(string(saved), "word end") || long.Get("text").String() != "" || long.Get("cut").String() == "" {
		t.Errorf("a long report gave %.300v, %v", long.Raw, err)
	}
}

func TestResultsLinkOnlyWhileAServerRuns(t *testing.T) {
	a := newAgent(t)
	project := a.NewProject()
	task := project.AddTask("First", nil)
	if link := a.ok("publish", pickable, `["page", "task_page"]`).Get("feature_url").String(); link != "" {
		t.Errorf("with no server, the link is %s", link)
	}

	const app, pane = "http://127.0.0.1:1/kb/", "http://127.0.0.1:2/"
	withdraw, err := a.graft.Announce(service.Links{Apps: map[string]string{"kanboard": app}, Pane: pane})
	if err != nil {
		t.Fatal(err)
	}
	opened := a.ok("propose", `{"changes": [{"action": "close", "task": %d}]}`, task)
	for got, want := range map[string]string{
		opened.Get("review_url").String():                                    pane + "#review=" + opened.Get("review_id").String(),
		a.ok("list", `{"feature_id": "picked"}`).Get("feature_url").String(): app + "#graft=picked",
		a.ok("data", `{"feature_id": "picked", "task": %d, "controls": {"pick": null}}`, task).Get("feature_url").String(): fmt.Sprintf(
			"%s?controller=TaskViewController&action=show&task_id=%d#panel=picked?pick=null", app, task),
	} {
		if got != want {
			t.Errorf("the link is %q, want %q", got, want)
		}
	}

	if err := withdraw(); err != nil {
		t.Fatal(err)
	}
	if links := a.graft.Links(); links.Pane != "" || links.Apps != nil {
		t.Errorf("a server that has stopped left %v", links)
	}
}
