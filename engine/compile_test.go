package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"graft/blueprint"
	"graft/engine"
	"graft/engine/enginetest"
)

const (
	aTable   = `"widgets": [{"id": "w", "type": "table", "query": "tasks"}]`
	aDataset = `"data": [{"id": "costs", "as_of": "2027-03-01", "fields": {"item": "text", "eur": "number"},
		"rows": [{"item": "Ads", "eur": 1200}, {"item": "Venue", "eur": 300}]}]`
	aBadge = `{"id": "b", "type": "badge", "query": "tasks", "value": "title"}`
)

func TestOneMistakeIsOneProblem(t *testing.T) {
	widget := func(keys string) string { return `"widgets": [{"id": "w", ` + keys + `}]` }
	table := func(keys string) string { return widget(`"type": "table", "query": "tasks", ` + keys) }
	action := func(keys string) string { return table(`"actions": [{` + keys + `}]`) }
	pivot := func(keys string) string { return widget(`"type": "pivot", "query": "tasks", ` + keys) }
	control := func(keys string) string {
		return `"controls": [{"id": "c", "label": "C", ` + keys + `}],
			"queries": [{"id": "q", "from": "tasks", "where": "controls.c != null"}], ` + widget(`"type": "table", "query": "q"`)
	}
	for _, test := range []struct{ keys, path, words string }{
		{`"widgets": []`, "/widgets", "no widgets"},
		{`"places": ["projet_tab"], ` + aTable, "/places/0", `"project_tab"`},
		{`"when": "page.project.nme == 'x'", ` + aTable, "/when", "name"},
		{`"places": ["page"], ` + aDataset + `, ` + aTable, "/data", "own_board"},
		{aDataset + `, "widgets": [` + aBadge + `]`, "/data", "inside the app"},
		{`"widgets": [{"id": "a/b", "type": "text", "text": "x"}]`, "/widgets/0/id", "cannot be an id"},
		{`"widgets": [{"id": "a", "type": "text", "text": "x"}, {"id": "a", "type": "text", "text": "y"}]`, "/widgets/1/id", "/widgets/0"},

		{widget(`"type": "tabel", "query": "tasks", "columns": [{"field": "title"}]`), "/widgets/0/type", `"table"`},
		{widget(`"type": "table", "query": "taks", "columns": [{"field": "title"}], "actions": [{"type": "close"}]`), "/widgets/0/query", `"tasks"`},
		{widget(`"type": "table"`), "/widgets/0/query", "needs"},
		{table(`"x": "nothing"`), "/widgets/0/x", "it takes: query, columns"},
		{table(`"when": "score > 1"`), "/widgets/0/when", "score"},
		{table(`"columns": [{"field": "titel", "total": "count"}]`), "/widgets/0/columns/0/field", "title"},
		{table(`"columns": [{"field": "title", "format": "percent"}]`), "/widgets/0/columns/0/format", "markdown"},
		{table(`"columns": [{"field": "score", "format": "EUR"}]`), "/widgets/0/columns/0/format", "money:EUR"},
		{table(`"columns": [{"field": "score", "format": "money:EURO"}]`), "/widgets/0/columns/0/format", "ISO 4217"},
		{table(`"group": "owner", "columns": [{"field": "title", "total": "sum"}]`), "/widgets/0/columns/0/total", "number"},
		{table(`"columns": [{"field": "score", "total": "sum"}, {"field": "score", "total": "avg"}]`), "/widgets/0/columns/1/total", "a copy"},
		{table(`"group": "onwer"`), "/widgets/0/group", "owner"},
		{table(`"tones": [{"when": "score", "tone": "info"}]`), "/widgets/0/tones/0/when", "true or false"},
		{table(`"tones": [{"tone": "info"}, {"when": "open", "tone": "muted"}]`), "/widgets/0/tones/0", "put it last"},
		{table(`"children": {"field": "tags", "columns": []}`), "/widgets/0/children/field", "not a list of records"},
		{table(`"children": {"field": "subtasks", "columns": [{"field": "don"}]}`), "/widgets/0/children/columns/0/field", "done"},
		{widget(`"type": "list", "query": "tasks", "columns": [{"field": "score", "total": "sum"}]`), "/widgets/0/columns/0/total", "only a table"},
		{widget(`"type": "metrics", "query": "tasks", "cards": [{"field": "score"}], "actions": [{"type": "close"}]`), "/widgets/0/actions", "not groups"},
		{widget(`"type": "text", "text": "{title}"`), "/widgets/0/query", "placeholder"},
		{widget(`"type": "text", "query": "tasks", "text": "{titel} {titel}"`), "/widgets/0/text", "title"},
		{widget(`"type": "text", "text": "` + strings.Repeat("*a* ", 600) + `"`), "/widgets/0/text", "split it"},
		{pivot(`"row": "owner", "column": "owner"`), "/widgets/0/column", "same field"},
		{pivot(`"row": "owner", "column": "project", "value": "title"`), "/widgets/0/value", "number"},
		{pivot(`"row": "owner", "column": "project", "op": "avg"`), "/widgets/0/value", "needs a value"},
		{pivot(`"row": "owner", "column": "project", "format": "date"`), "/widgets/0/format", "percent"},

		{action(`"type": "reasign"`), "/widgets/0/actions/0/type", `"reassign"`},
		{action(`"type": "close", "on": "owner"`), "/widgets/0/actions/0/on", "changes tasks"},
		{action(`"type": "reassign", "set": {"ownr": 1}`), "/widgets/0/actions/0/set/ownr", `"owner"`},
		{action(`"type": "reassign", "set": {"owner": "Bo Lind"}`), "/widgets/0/actions/0/set/owner", "refs"},
		{action(`"type": "set_due", "set": {"date": "today"}`), "/widgets/0/actions/0/set/date", "compute"},
		{action(`"type": "set_score", "set": {"score": null}`), "/widgets/0/actions/0/set/score", "cannot be cleared"},
		{action(`"type": "set_score", "set": {"score": 1}, "compute": {"score": "2"}`), "/widgets/0/actions/0/set/score", "both"},
		{action(`"type": "reassign", "compute": {"owner": "project"}`), "/widgets/0/actions/0/compute/owner", "→users"},
		{widget(`"type": "table", "query": "subtasks", "actions": [{"type": "close"}]`), "/widgets/0/actions/0", `set "on" to "task"`},

		{control(`"type": "select"`), "/controls/0/from", "needs options"},
		{control(`"type": "select", "from": "taks"`), "/controls/0/from", `"tasks"`},
		{control(`"type": "select", "from": "tasks", "field": "due"`), "/controls/0/field", "cannot be an option"},
		{control(`"type": "select", "options": ["a", 1]`), "/controls/0/options/1", "all text or all numbers"},
		{control(`"type": "select", "options": ["a", "a"]`), "/controls/0/options/1", "twice"},
		{control(`"type": "select", "options": ["low"], "default": "lo"`), "/controls/0/default", `"low"`},
		{control(`"type": "select", "from": "projects", "initial": "me"`), "/controls/0/initial", "→projects"},
		{control(`"type": "select", "from": "q"`), "/controls/0/from", "controls.c itself"},
		{control(`"type": "date", "default": "today"`), "/controls/0/default", "initial"},
		{control(`"type": "date", "initial": "controls.c"`), "/controls/0/initial", "controls"},
		{control(`"type": "number", "min": 1, "default": 0`), "/controls/0/default", "at least 1"},
		{control(`"type": "text", "options": ["a"]`), "/controls/0/options", "does not take"},
	} {
		problems := enginetest.Problems(t, test.keys)
		if len(problems) != 1 || problems[0].Path != test.path || !strings.Contains(problems[0].String(), test.words) {
			t.Errorf("%s\n got %q\nwant one problem at %s with %q", test.keys, []blueprint.Problem(problems), test.path, test.words)
		}
	}
}

func TestAllProblemsComeAtOnce(t *testing.T) {
	var paths []string
	for _, problem := range enginetest.Problems(t, `"places": ["nowhere"],
		"controls": [{"id": "c", "type": "select", "label": "C"}],
		"queries": [{"id": "q", "from": "nothing"}],
		"widgets": [
			{"id": "a", "type": "table", "query": "q", "columns": [{"field": "x", "format": "shiny"}], "actions": [{"type": "burn"}]},
			{"id": "b", "type": "table", "query": "tasks", "columns": [{"field": "x"}, {"field": "y"}]}]`) {
		paths = append(paths, problem.Path)
	}
	slices.Sort(paths)
	enginetest.Equal(t, paths, `["/controls/0/from", "/places/0", "/queries/0/from", "/widgets/0/actions/0/type",
		"/widgets/0/columns/0/format", "/widgets/1/columns/0/field", "/widgets/1/columns/1/field"]`)
}

func TestTooManyWidgetsAreRefusedAtOnce(t *testing.T) {
	var widgets []string
	for i := range engine.MaxWidgets + 1 {
		widgets = append(widgets, fmt.Sprintf(`{"id": "w%d", "type": "none"}`, i))
	}
	problems := enginetest.Problems(t, `"widgets": [`+strings.Join(widgets, ",")+`]`)
	if len(problems) != 1 || !strings.Contains(problems[0].Message, "the limit is 60") {
		t.Errorf("got %v", problems)
	}
}

func TestPlaces(t *testing.T) {
	both := `"widgets": [{"id": "w", "type": "table", "query": "tasks"}, ` + aBadge + `]`
	for keys, want := range map[string]string{
		aTable: `["page"]`,
		`"places": ["task_page", "own_board", "task_page"], ` + aTable: `["task_page", "own_board"]`,
		aDataset + `, ` + aTable:      `["own_board"]`,
		`"widgets": [` + aBadge + `]`: `["board"]`,
		both:                          `["page", "board"]`,
	} {
		enginetest.Equal(t, enginetest.Plan(t, keys).Places(), want)
	}
	for place, want := range map[string]string{"": `["w", "b"]`, "page": `["w"]`, "board": `["b"]`} {
		input := enginetest.Input()
		input.Place = place
		enginetest.Equal(t, widgetIDs(enginetest.Evaluate(t, both, input)), want)
	}
}
