package widget_test

import (
	"testing"

	"graft/engine/enginetest"
	"graft/engine/view"
)

func TestSearchFindsWhatIsOnScreen(t *testing.T) {
	column := func(keys string) string { return `"type": "table", "query": "tasks", "columns": [{` + keys + `}]` }
	due, grouped := column(`"field": "due"`), column(`"field": "due"`)+`, "group": "owner"`
	for _, test := range []struct{ widget, locale, search, want string }{
		{due, "en", "Mar 5, 2027, 5:00 PM", `[1]`},
		{due, "en", "mar 5", `[1]`},
		{due, "en", "Apr 2", `[8]`},
		{due, "en", "Feb 2", `[]`},
		{due, "en", "12:30", `[3]`},
		{due, "en", "12:00", `[]`},
		{due, "en", "2027-02", `[5, 6]`},
		{due, "en", "–", `[7]`},
		{due, "de-DE", "9. marz 2027", `[3]`},
		{due, "fr", "fevr.", `[5, 6]`},
		{due, "ja-JP", "3月19日 17:00", `[4]`},
		{due, "fa-IR", "۱۹ مارس", `[4]`},
		{column(`"field": "add_hours(due, -3)"`), "fr", "9 mars 2027, 9:30", `[3]`},
		{column(`"field": "add_hours(due, -3)"`), "fr", "9 mars 2027, 09:30", `[3]`},
		{column(`"field": "due", "format": "date"`), "en", "12:30", `[]`},
		{column(`"field": "due", "format": "relative"`), "de", "vorgestern", `[2]`},
		{column(`"field": "due", "format": "relative"`), "en", "in 9 days", `[4]`},
		{column(`"field": "month(due)"`), "es", "abr 2027", `[8]`},
		{column(`"field": "id", "format": "id"`), "en", "#6", `[6]`},
		{column(`"field": "spent"`), "de", "1,5h", `[1]`},
		{column(`"field": "score * 250.1", "format": "money:EUR"`), "en", "€1,250.50", `[3]`},
		{column(`"field": "score * 250.1", "format": "money:EUR"`), "de", "1250,5", `[3]`},
		{column(`"field": "score / 8", "format": "percent"`), "en", "37.5%", `[1]`},
		{column(`"field": "open"`), "de", "nein", `[5]`},
		{column(`"field": "owner"`), "en", "Kim (akim)", `[1, 6]`},
		{column(`"field": "tags"`), "en", "bug, urgent", `[1]`},
		{grouped, "en", "None", `[3, 8]`},
		{grouped, "de", "ohne", `[3, 8]`},
		{grouped, "de", "None", `[]`},
		{column(`"field": "id"`) + `, "children": {"field": "subtasks", "columns": [{"field": "done"}]}`, "en", "yes", `[1]`},
		{`"type": "list", "query": "tasks", "group": "tags"`, "en", "none", `[4, 5, 6, 7, 8]`},
		{`"type": "board", "query": "tasks", "lane": "owner"`, "fr", "aucun", `[3, 8]`},
		{`"type": "timeline", "query": "tasks", "start": "started", "end": "due"`, "en", "Mar 1 – Mar 5", `[1]`},
		{`"type": "timeline", "query": "tasks", "start": "started", "end": "due"`, "en", "no dates", `[7]`},
	} {
		t.Run(test.locale+" "+test.search, func(t *testing.T) {
			input := enginetest.Input()
			input.Snapshot.Locale, input.Viewer.Widgets = test.locale, map[string]view.WidgetState{"w": {Search: test.search}}
			w := enginetest.Evaluate(t, `"widgets": [{"id": "w", `+test.widget+`}]`, input).Widgets[0]
			enginetest.Equal(t, []any{w.Message, enginetest.Column(w.Rows, "id")}, `["", `+test.want+`]`)
		})
	}
}

func TestSearchFindsWhatIsOnScreenBehindAFigureInThePagesLanguage(t *testing.T) {
	input := enginetest.Input()
	input.Viewer.Widgets = map[string]view.WidgetState{"w": {Drill: `["n", "2"]`}, "w/drill": {Search: "28 févr.", SearchLocale: "fr"}}
	w := enginetest.Evaluate(t, `"queries": [{"id": "q", "from": "tasks", "group": ["owner"], "aggregate": [{"as": "n", "op": "count"}]}],
		"widgets": [{"id": "w", "type": "metrics", "query": "q", "cards": [{"field": "n"}]}]`, input).Widgets[0]
	enginetest.Equal(t, enginetest.Column(w.Drill.Rows, "id"), `[6]`)
}
