package agent_test

import (
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin/sample"
)

// warned publishes a blueprint, given by its keys, without saving it. It gives the warnings that point into the blueprint.
func (a *client) warned(keys string, project int64) []string {
	a.Helper()
	if !strings.Contains(keys, `"widgets"`) {
		keys += `, "widgets": [{"id": "w", "type": "table", "query": "q"}]`
	}
	page := ""
	if strings.Contains(keys, `"places"`) {
		page = fmt.Sprintf(`"project": %d, `, project)
	}
	return mistakesIn(a.ok("publish", `{%s"dry_run": true, "spec": {"version": 1, "title": "T", "app": "kanboard", %s}}`, page, keys))
}

// ofTodaysData matches the warnings that only say what the sample data or the page lacks.
var ofTodaysData = regexp.MustCompile(`^[^/]|^/when|has no rows now|matches nothing`)

func mistakesIn(reply value) (warnings []string) {
	for _, warning := range reply.Get("warnings").List() {
		if !ofTodaysData.MatchString(warning.String()) {
			warnings = append(warnings, warning.String())
		}
	}
	return warnings
}

// troubledProject has what brings each mistake out: several subtasks and tags to a task, namesakes, and dates the wrong way round.
func (a *client) troubledProject() int64 {
	project := a.NewProject()
	for i, params := range []kanboardtest.Params{
		{"owner_id": sample.AlexKim, "date_due": "2026-03-01 09:00"},
		{"owner_id": sample.OtherAlexKim, "date_started": "2026-03-01 09:00", "date_due": "2026-03-04 09:00"},
		{"owner_id": sample.OtherAlexKim},
	} {
		params["score"], params["tags"] = i+1, []string{"one", "two"}
		task := project.AddTask(fmt.Sprint("Trouble ", i), params)
		if i == 0 { // Kanboard refuses such dates only when they are given together
			a.Call("updateTask", kanboardtest.Params{"id": task, "date_started": "2026-03-05 09:00"})
		}
		for _, title := range []string{"a", "b"} {
			a.Call("createSubtask", kanboardtest.Params{"task_id": task, "title": title, "time_estimated": 1})
		}
	}
	return project.ID
}

func TestPublishingCatchesFiguresThatAreSilentlyWrong(t *testing.T) {
	a := newAgent(t)
	project := a.troubledProject()
	cases, err := os.ReadFile("testdata/mistakes.txt")
	if err != nil {
		t.Fatal(err)
	}
	for block := range strings.SplitSeq(strings.TrimSpace(strings.ReplaceAll(string(cases), "\r\n", "\n")), "\n\n") {
		var keys, want []string
		for line := range strings.SplitSeq(block, "\n") {
			if expected, isWarning := strings.CutPrefix(line, "! "); isWarning {
				want = append(want, expected)
			} else if !strings.HasPrefix(line, "#") {
				keys = append(keys, line)
			}
		}
		got := a.warned(strings.Join(keys, " "), project)
		matches := len(got) == len(want)
		for i := range min(len(got), len(want)) {
			path, words, _ := strings.Cut(want[i], " ")
			matches = matches && strings.HasPrefix(got[i], path+": ") && strings.Contains(got[i], words) && strings.HasSuffix(got[i], ")")
		}
		if !matches {
			t.Errorf("%s\ngot %q", block, got)
		}
	}
}

func TestOurOwnBlueprintsRaiseNoAlarm(t *testing.T) {
	a := newAgent(t)
	project := a.troubledProject()
	files := os.DirFS("../../../fixtures/blueprints")
	names, _ := fs.Glob(files, "*/*.json")
	if len(names) < 40 {
		t.Fatalf("only %v", names)
	}
	for _, name := range names {
		document, _ := fs.ReadFile(files, name)
		if strings.Contains(string(document), `"app": "hermes"`) {
			continue
		}
		pages := []string{""}
		if strings.Contains(string(document), `"kanboard"`) {
			pages = append(pages, fmt.Sprintf(`"project": %d, `, project))
		}
		for _, page := range pages {
			if got := mistakesIn(a.ok("publish", `{%s"dry_run": true, "spec": %s}`, page, document)); got != nil {
				t.Errorf("%s: %q", name, got)
			}
		}
	}
}

func TestAWidgetThatShowsOnlyAnErrorIsNotSaved(t *testing.T) {
	a := newAgent(t)
	publish := func(keys string) string {
		return `{"spec": {"version": 1, "title": "T", "app": "kanboard", ` + keys + `}}`
	}
	const manyRows = `"type": "metrics", "query": "open_tasks", "cards": [{"field": "score"}]`
	a.refused("publish", publish(`"widgets": [{"id": "w", `+manyRows+`}]`), "/widgets/0 metrics shows one row")
	a.refused("publish", publish(`"widgets": [{"id": "w", "type": "pie", "query": "open_tasks", "x": "owner", "y": ["score"]}]`), "/widgets/0 group it by owner alone")
	a.refused("publish", publish(`"places": ["project_tab"], "widgets": [{"id": "w", `+manyRows+`}]`), "/widgets/0 in the page of project")
	a.refused("publish", publish(`"controls": [{"id": "more", "type": "toggle", "label": "More"}],
		"widgets": [{"id": "v", "type": "list", "query": "projects"}, {"id": "w", "when": "controls.more", `+manyRows+`}]`), "/widgets/1 metrics shows one row")
	if total := a.ok("list", "").Get("total").Int(); total != 0 {
		t.Errorf("%d were saved", total)
	}

	// Each of these has one row where a viewer sees it.
	a.ok("publish", "%s", publish(`"places": ["project_tab"], "widgets": [{"id": "w", "type": "metrics", "query": "projects", "cards": [{"field": "name"}]}]`))
	a.ok("publish", "%s", publish(`"controls": [{"id": "pick", "type": "select", "label": "Project", "from": "projects"}],
		"queries": [{"id": "q", "from": "projects", "where": "selected(controls.pick, self)"}],
		"widgets": [{"id": "w", "when": "controls.pick != null", "type": "metrics", "query": "q", "cards": [{"field": "name"}]}]`))
}

func TestALostFieldIsTracedToTheStepThatDroppedIt(t *testing.T) {
	a := newAgent(t)
	const both = `{"id": "late", "from": "open_tasks", "compute": [{"as": "why", "expr": "'late'"}]}, {"id": "both", "from": "late", "union": ["subtasks"]}`
	const groups = `{"id": "groups", "from": "tasks", "group": ["owner"], "aggregate": [{"as": "n", "op": "count"}]}`
	for queries, want := range map[string]string{
		both + `, {"id": "q", "from": "both", "sort": ["why"]}`:                                                                             `/queries/2/sort/0 union in the query "both" keeps only the fields that every table has, and "subtasks" has no why; compute it there too`,
		both + `, {"id": "q", "from": "both", "where": "status == 'done'"}`:                                                                 `/queries/2/where "late" has no status`,
		both + `, {"id": "q", "from": "both", "group": ["self"]}`:                                                                           `/queries/2/group/0 drops self, which is a record of tasks in "late" and a record of subtasks in "subtasks"`,
		groups + `, {"id": "top", "from": "groups", "limit": 3}, {"id": "q", "from": "top", "sort": ["due"]}`:                               `/queries/2/sort/0 to keep due, add it to group in the query "groups"`,
		groups + `, {"id": "q", "from": "users", "join": [{"from": "groups", "as": "g", "on": {"self": "owner"}}], "where": "g.score > 1"}`: `/queries/1/where to keep score, add it to group in the query "groups"`,
	} {
		a.refused("publish", `{"spec": {"version": 1, "title": "T", "app": "kanboard", "queries": [`+queries+`], "widgets": [{"id": "w", "type": "table", "query": "q"}]}}`, want)
	}
}
