package widget_test

import (
	"testing"

	"graft/engine/enginetest"
	"graft/engine/view"
	"graft/engine/widget"
)

func TestAColumnFigureTakesOnlyTheCardsThatTheBoardShows(t *testing.T) {
	const points = `"group": ["column"], "aggregate": [{"as": "n", "op": "sum", "field": "score"}]`
	for name, c := range map[string]struct {
		queries       string
		cards, hidden []int64
		want          string
	}{
		"the app's filter":     {`{"id": "q", "from": "open_tasks", ` + points + `}`, []int64{1, 2}, nil, `[3, 1]`},
		"hidden by a feature":  {`{"id": "q", "from": "open_tasks", ` + points + `}`, []int64{1, 2, 3, 4}, []int64{4, 1}, `[5, 1]`},
		"an empty board":       {`{"id": "q", "from": "open_tasks", ` + points + `}`, []int64{}, nil, `[]`},
		"no board at hand":     {`{"id": "q", "from": "tasks", ` + points + `}`, nil, nil, `[8, 9, 13]`},
		"a closed card on it":  {`{"id": "q", "from": "tasks", ` + points + `}`, []int64{5}, nil, `[2]`},
		"a query for all":      {`{"id": "q", "from": "tasks", "scope": "all", ` + points + `}`, []int64{1}, nil, `[8, 11, 13]`},
		"an earlier query":     {`{"id": "big", "from": "tasks", "where": "score > 2"}, {"id": "q", "from": "big", ` + points + `}`, []int64{1, 2}, nil, `[3]`},
		"what belongs to them": {`{"id": "q", "from": "subtasks", "compute": [{"as": "column", "expr": "task.column"}], "group": ["column"], "aggregate": [{"as": "n", "op": "count"}]}`, []int64{3}, nil, `[1]`},
		"joined to columns": {`{"id": "sums", "from": "tasks", ` + points + `},
			{"id": "q", "from": "columns", "join": [{"from": "sums", "as": "s", "on": {"self": "column"}}], "compute": [{"as": "n", "expr": "s.n"}]}`, []int64{3, 6}, nil, `[5, null, 13]`},
		"looked up for a card": {`{"id": "waits", "from": "tasks", "expand": {"list": "depends_on", "as": "on"}},
			{"id": "q", "from": "waits", "join": [{"from": "tasks", "as": "t", "on": {"on": "self"}, "required": true}], "group": ["column"], "aggregate": [{"as": "n", "op": "count"}]}`, []int64{4}, nil, `[2]`},
	} {
		t.Run(name, func(t *testing.T) {
			input := enginetest.Input()
			input.Cards, input.Hidden = c.cards, c.hidden
			got := enginetest.Evaluate(t, `"queries": [`+c.queries+`], "widgets": [{"id": "w", "type": "column_figure", "query": "q", "value": "n"}]`, input)
			enginetest.Equal(t, enginetest.Column(got.Widgets[0].Rows, "n"), c.want)
		})
	}
}

func TestAPanelBesideAColumnFigureKeepsAllItsRows(t *testing.T) {
	input := enginetest.Input()
	input.Cards = []int64{1}
	got := enginetest.Evaluate(t, cardQueries+`, "widgets": [{"id": "w", "type": "column_figure", "query": "by_column", "value": "hours"},
		{"id": "t", "type": "table", "query": "by_column"}]`, input).Widgets
	enginetest.Equal(t, []any{enginetest.Column(got[0].Rows, "hours"), enginetest.Column(got[1].Rows, "hours")}, `[[1.5], [1.5, 4.5, 6]]`)
}

func TestAHeadingHoldsSeveralFiguresEachWithItsOwnTone(t *testing.T) {
	const query = `"from": "open_tasks", "group": ["column"], "aggregate": [{"as": "n", "op": "sum", "field": "score"}, {"as": "hours", "op": "sum", "field": "spent"}]`
	w := enginetest.Widget(t, over(query, `"type": "column_figure", "columns": [{"field": "n", "tones": [{"when": "n > 10", "tone": "danger"}]}, {"field": "hours"}]`), view.WidgetState{})
	enginetest.Equal(t, []any{w.Body.(widget.ColumnsBody).Labelled, enginetest.Column(w.Rows, "n"), enginetest.Column(w.Rows, "hours"), w.Marks[1].Tones, w.Marks[2].Tones},
		`[["n", "hours"], [8, 9, 13], [1.5, 4.5, 6], null, {"n": "danger"}]`)
	if problems := enginetest.Problems(t, over(query, `"type": "column_figure"`)); len(problems) != 1 || problems[0].Path != "/widgets/0/value" {
		t.Errorf("a heading with no figure gave %q", problems)
	}
}
