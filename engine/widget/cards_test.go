package widget_test

import (
	"fmt"
	"strings"
	"testing"

	"graft/engine/enginetest"
	"graft/engine/view"
	"graft/engine/widget"
)

const cardQueries = `"queries": [
  {"id": "late", "from": "open_tasks", "where": "overdue", "sort": ["due"]},
  {"id": "largest", "from": "open_tasks", "sort": ["-score"]},
  {"id": "waits", "from": "open_tasks", "expand": {"list": "depends_on", "as": "on"}},
  {"id": "by_owner", "from": "open_tasks", "group": ["owner"], "aggregate": [{"as": "n", "op": "count"}]},
  {"id": "by_both", "from": "open_tasks", "group": ["column", "owner"], "aggregate": [{"as": "hours", "op": "sum", "field": "spent"}]},
  {"id": "by_column", "from": "open_tasks", "group": ["column"], "aggregate": [{"as": "hours", "op": "sum", "field": "spent"}]}]`

func withCardWidget(keys string) string {
	return cardQueries + `, "widgets": [{"id": "w", ` + keys + `}]`
}

// onBoard evaluates one widget for a board that shows some cards.
func onBoard(t *testing.T, keys string, cards ...int64) view.Widget {
	t.Helper()
	input := enginetest.Input()
	input.Place, input.Cards = "board", cards
	return enginetest.Evaluate(t, withCardWidget(keys), input).Widgets[0]
}

func TestBadgesAreOnlyForTheCardsOnTheBoard(t *testing.T) {
	got := onBoard(t, `"type": "badge", "query": "largest", "text": "Size", "value": "score", "tones": [{"when": "score > 4", "tone": "danger"}]`, 1, 3, 5, 99)
	enginetest.Equal(t, got.Body, `{"cards": [3, 1], "shows": ["score"], "text": "Size"}`)
	enginetest.Equal(t, enginetest.Column(got.Rows, "score"), `[5, 3]`)
	if got.Marks[0].Tone != view.Danger || got.Marks[1].Tone != "" {
		t.Errorf("the marks are %+v", got.Marks)
	}
	if empty := onBoard(t, `"type": "badge", "query": "largest", "value": "score"`, []int64{}...); empty.Total != 0 {
		t.Errorf("an empty board has %d badges", empty.Total)
	}
}

func TestWithNoBoardACardWidgetIsAPagedTable(t *testing.T) {
	input := enginetest.Input()
	input.Limit, input.Viewer.Widgets = 2, map[string]view.WidgetState{"w": {Offset: 1}}
	got := enginetest.Evaluate(t, withCardWidget(`"type": "badge", "query": "largest", "value": "score"`), input).Widgets[0]
	enginetest.Equal(t, []any{got.Total, got.Body.(widget.CardsBody).Cards, enginetest.Column(got.Rows, "title")},
		`[7, [4, 3], ["Plan the launch", "Résumé upload"]]`)
}

func TestCardProgressIsAShareOfTheWhole(t *testing.T) {
	got := onBoard(t, `"type": "card_progress", "query": "open_tasks", "value": "spent + 0", "max": "score + 0"`, 1, 3, 8)
	enginetest.Equal(t, enginetest.Column(got.Rows, "share"), `[0.5, null, null]`)
	got = onBoard(t, `"type": "card_progress", "query": "open_tasks", "value": "spent"`, 2)
	enginetest.Equal(t, got.Rows[0]["share"], `0.5`)
}

func TestAHighlightTakesTheCardsThatMeetARule(t *testing.T) {
	got := onBoard(t, `"type": "highlight", "query": "open_tasks", "tones": [{"when": "score > 4", "tone": "danger"}, {"when": "score > 2", "tone": "info"}]`, 1, 2, 3)
	enginetest.Equal(t, []any{got.Body, got.Marks[0].Tone, got.Marks[1].Tone}, `[{"cards": [1, 3], "style": "tint"}, "info", "danger"]`)
	enginetest.Equal(t, onBoard(t, `"type": "highlight", "query": "late", "style": "fade"`, 1, 4).Body, `{"cards": [1], "style": "fade"}`)
}

func TestACardListCountsWhatDoesNotFit(t *testing.T) {
	got := onBoard(t, `"type": "card_list", "query": "subtasks", "page_size": 1, "columns": [{"field": "done"}]`, 1, 2, 3)
	enginetest.Equal(t, got.Body, `{"cards": [1, 3], "shows": ["title", "done"], "more": {"1": 1}}`)
	enginetest.Equal(t, enginetest.Column(got.Rows, "title"), `["Reproduce it", "Accept PDF"]`)

	got = onBoard(t, `"type": "card_list", "query": "waits", "label": "on", "text": "After"`, 4)
	enginetest.Equal(t, got.Body, `{"cards": [4, 4], "shows": ["on"], "text": "After"}`)
	got = onBoard(t, `"type": "card_list", "query": "waits", "card": "on", "text": "Before"`, 1)
	enginetest.Equal(t, enginetest.Column(got.Rows, "title"), `["Write the changelog", "Plan the launch"]`)
}

func TestAFilterLeavesACardThatItCannotJudge(t *testing.T) {
	const tooNew = 99
	got := onBoard(t, `"type": "card_filter", "query": "waits"`, 1, 2, 4, 5, tooNew)
	enginetest.Equal(t, got.Body, `{"cards": [2, 4], "hidden": [1, 5]}`)
}

func TestCardOrderIsTheQuerys(t *testing.T) {
	enginetest.Equal(t, onBoard(t, `"type": "card_order", "query": "largest"`, 1, 2, 3, 4, 7).Body, `{"cards": [4, 3, 1, 2, 7]}`)
}

func TestAColumnFigureHasARowForEachHeading(t *testing.T) {
	got := onBoard(t, `"type": "column_figure", "query": "by_column", "value": "hours"`)
	enginetest.Equal(t, []any{got.Body, enginetest.Column(got.Rows, "hours")}, `[{"columns": [1, 2, 3], "value": "hours"}, [1.5, 4.5, 6]]`)
	enginetest.Equal(t, onBoard(t, `"type": "column_figure", "query": "columns", "value": "name"`).Body, `{"columns": [1, 2, 3], "value": "name"}`)
	if got := onBoard(t, `"type": "column_figure", "query": "by_both", "value": "hours"`); !strings.Contains(got.Message, "several rows for one heading") {
		t.Errorf("two figures for one heading give %+v", got)
	}
}

func TestAMistakenCardWidgetGetsOneProblemThatSaysWhatToDo(t *testing.T) {
	for keys, want := range map[string]string{
		`"type": "badge", "query": "late"`:                                    "value: a badge needs something to show",
		`"type": "badge", "query": "by_owner", "value": "n"`:                  "card: it is not clear which card",
		`"type": "badge", "query": "waits", "card": "owner", "text": "x"`:     "set card to one of: on",
		`"type": "card_progress", "query": "late", "value": "title"`:          "must be number",
		`"type": "card_progress", "query": "late", "value": "1", "max": "no"`: "max: ",
		`"type": "highlight", "query": "late", "style": "fadde"`:              `did you mean "fade"`,
		`"type": "card_list", "query": "late"`:                                "label: these lines have nothing to show",
		`"type": "card_order", "query": "open_tasks"`:                         "use a query with a sort",
		`"type": "column_figure", "query": "late", "value": "score"`:          "group it by column",
		`"type": "badge", "query": "tasks", "text": "{score} points"`:         "text: text is fixed words here, so {score} would show",
		`"type": "column_figure", "query": "by_owner", "value": "n"`:          "column: it is not clear which column",
	} {
		if got := enginetest.Problems(t, withCardWidget(keys)); len(got) != 1 || !strings.Contains(got[0].String(), want) {
			t.Errorf("%s: got %q, want %q", keys, got, want)
		}
	}
}

func TestTooManyRowsOnABoardAreRefused(t *testing.T) {
	records, input := enginetest.Records(), enginetest.Input()
	tags := make([]any, widget.MaxCardRows+1)
	for i := range tags {
		tags[i] = fmt.Sprint(i)
	}
	records["tasks"][0]["tags"] = tags
	input.Snapshot, input.Cards = enginetest.Snapshot(records), []int64{1}
	got := enginetest.Evaluate(t, `"queries": [{"id": "q", "from": "tasks", "expand": {"list": "tags", "as": "tag"}}],
	  "widgets": [{"id": "w", "type": "badge", "query": "q", "value": "tag"}]`, input).Widgets[0]
	if got.State != view.Failed || !strings.Contains(got.Message, "the limit is 10000") {
		t.Errorf("the widget is %s: %s", got.State, got.Message)
	}
}
