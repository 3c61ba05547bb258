package widget_test

import (
	"fmt"
	"slices"
	"testing"

	"graft/engine/enginetest"
	"graft/engine/view"
	"graft/engine/widget"
)

func tableOf(keys string) string {
	return `"widgets": [{"id": "w", "type": "table", "query": "tasks", ` + keys + `}]`
}

func idsOf(w view.Widget) []any { return enginetest.Column(w.Rows, "id") }

const scores = `"page_size": 3, "columns": [{"field": "title"}, {"field": "owner"}, {"field": "score", "total": "sum"}]`

func TestSearchSortAndTotalsCoverEveryMatchingRow(t *testing.T) {
	for _, test := range []struct {
		state view.WidgetState
		want  string // ids, total, offset, sum
	}{
		{view.WidgetState{}, `[[1, 2, 3], 8, 0, 32]`},
		{view.WidgetState{Sort: "-score"}, `[[6, 4, 3], 8, 0, 32]`},
		{view.WidgetState{Sort: "-score", Offset: 6}, `[[8, 7], 8, 6, 32]`},
		{view.WidgetState{Sort: "score", Offset: 6}, `[[6, 7], 8, 6, 32]`},
		{view.WidgetState{Search: "RESUME"}, `[[3], 1, 0, 5]`},
		{view.WidgetState{Search: "alex the", Offset: 6}, `[[1, 2], 2, 0, 4]`},
		{view.WidgetState{Search: "nothing"}, `[[], 0, 0, 0]`},
	} {
		w := enginetest.Widget(t, tableOf(scores), test.state)
		enginetest.Equal(t, []any{idsOf(w), w.Total, w.Offset, w.Body.(widget.TableBody).Totals["score"]}, test.want)
	}
}

func TestACallersLimitReplacesThePageSize(t *testing.T) {
	for _, test := range []struct {
		limit, offset int
		want          string
	}{{-1, 3, `[1, 2, 3, 4, 5, 6, 7, 8]`}, {2, 5, `[6, 7]`}, {2, 50, `[]`}} {
		input := enginetest.Input()
		input.Limit, input.Viewer.Widgets = test.limit, map[string]view.WidgetState{"w": {Offset: test.offset}}
		enginetest.Equal(t, idsOf(enginetest.Evaluate(t, tableOf(scores), input).Widgets[0]), test.want)
	}
}

func TestWithNoColumnsEveryFreeFieldIsShown(t *testing.T) {
	row := enginetest.Widget(t, tableOf(`"title": "All"`), view.WidgetState{}).Rows[1]
	enginetest.Equal(t, row, `{"id": 2, "title": "Write the changelog", "url": "https://tracker.example/task/2", "description": "",
		"project": {"id": 1, "name": "Website"}, "column": {"id": 2, "name": "Doing"}, "owner": {"id": 3, "name": "Alex Kim"},
		"score": 1, "spent": 0.5, "started": "2027-03-03T09:00:00+09:00", "due": "2027-03-08T00:00:00+09:00",
		"open": true, "overdue": true, "tags": ["docs"], "depends_on": [{"id": 1, "name": "Fix the login form"}]}`)
}

func TestMarks(t *testing.T) {
	w := enginetest.Widget(t, tableOf(`"columns": [
			{"field": "title"}, {"field": "project.name"}, {"field": "owner"}, {"field": "depends_on"},
			{"field": "due", "format": "relative", "tones": [{"when": "overdue", "tone": "danger"}]}],
		"tones": [{"when": "score < 2", "tone": "info"}, {"tone": "muted"}],
		"actions": [{"type": "reassign"}, {"type": "set_due", "set": {"date": null}}]`), view.WidgetState{})
	enginetest.Equal(t, w.Fields, `[
		{"name": "title", "label": "Title", "kind": "text"},
		{"name": "project.name", "label": "Project", "kind": "text"},
		{"name": "owner", "label": "Owner", "kind": "ref", "edit": {"action": "reassign", "param": "owner"}},
		{"name": "depends_on", "label": "Depends on", "kind": "list"},
		{"name": "due", "label": "Due", "kind": "time", "format": "relative"}]`)
	enginetest.Equal(t, w.Actions, `[
		{"id": "reassign", "type": "reassign", "label": "Reassign", "signature": "447534ef2e93c7e9", "asks": [{"param": "owner", "label": "Owner", "kind": "ref", "clearable": true, "listed": true}]},
		{"id": "set_due", "type": "set_due", "label": "Set due date", "signature": "9ba5fa814e685ce6"}]`)
	enginetest.Equal(t, w.Marks[1], `{"key": "2", "name": "Write the changelog", "tone": "info", "tones": {"due": "danger"},
		"labels": {"owner": "Alex Kim (alex)"}, "targets": {"reassign": 2, "set_due": 2},
		"links": {"title": "https://tracker.example/task/2", "project.name": "https://tracker.example/project/1", "depends_on/0": "https://tracker.example/task/1"}}`)
	if closed := w.Marks[4]; closed.Targets != nil || closed.Tone != view.Muted {
		t.Errorf("the closed task has %+v", closed)
	}
}

func TestOnlyTheAppsOwnAddressesBecomeLinks(t *testing.T) {
	w := enginetest.Widget(t, `"queries": [{"id": "q", "from": "tasks", "compute": [
			{"as": "leak", "expr": "'[x](https://elsewhere.example/' + string(id) + ')'"}, {"as": "address", "expr": "'https://elsewhere.example/' + title"}]}],
		"widgets": [{"id": "w", "type": "table", "query": "q", "columns": [
			{"field": "url"}, {"field": "address"}, {"field": "leak", "format": "markdown"}, {"field": "description", "format": "markdown"}]}]`, view.WidgetState{})
	mark := w.Marks[0]
	enginetest.Equal(t, []any{mark.Links, mark.Rich["leak"][0].Children, mark.Rich["description"][0].Children[3].Href},
		`[{"url": "https://tracker.example/task/1"}, [{"kind": "text", "text": "x"}], "https://example.org/bug"]`)
}

func TestRowsThatRepeatARecordHaveKeysOfTheirOwn(t *testing.T) {
	w := enginetest.Widget(t, `"queries": [{"id": "q", "from": "tasks", "expand": {"list": "tags", "as": "tag"}}],
		"widgets": [{"id": "w", "type": "list", "query": "q", "columns": [{"field": "tag"}]}]`, view.WidgetState{})
	var keys []string
	for _, mark := range w.Marks {
		keys = append(keys, mark.Key)
	}
	enginetest.Equal(t, []any{keys, w.Rows[1]}, `[["1", "1#2", "2", "3"], {"id": 1, "title": "Fix the login form", "tag": "urgent"}]`)
}

func TestGroupsHaveSubtotalsOverAllTheirRows(t *testing.T) {
	w := enginetest.Widget(t, tableOf(`"group": "column", `+scores), view.WidgetState{Sort: "-score"})
	enginetest.Equal(t, idsOf(w), `[3, 1, 4]`)
	enginetest.Equal(t, w.Rows[0]["column"], `{"id": 1, "name": "Backlog"}`)
	enginetest.Equal(t, w.Body.(widget.TableBody).Groups, `[
		{"key": "group:1", "value": {"id": 1, "name": "Backlog"}, "label": "Backlog (Website)", "count": 2, "shown": 2, "totals": {"score": 8}},
		{"key": "group:2", "value": {"id": 2, "name": "Doing"}, "count": 3, "shown": 1, "totals": {"score": 11}}]`)
}

func TestAClosedGroupTakesOneLine(t *testing.T) {
	w := enginetest.Widget(t, tableOf(`"group": "-project", `+scores), view.WidgetState{Toggled: []string{"group:1"}})
	body := w.Body.(widget.TableBody)
	enginetest.Equal(t, []any{idsOf(w), w.Total, body.Lines, body.Groups[0].Closed, body.Groups[0].Totals}, `[[6, 7], 8, 4, true, {"score": 19}]`)
}

func TestGroupingByAListKeepsRowsWithNoItems(t *testing.T) {
	w := enginetest.Widget(t, tableOf(`"group": "tags", "columns": [{"field": "score", "total": "sum"}]`), view.WidgetState{})
	body := w.Body.(widget.TableBody)
	enginetest.Equal(t, []any{idsOf(w), body.Totals, body.Groups[3]},
		`[[1, 3, 2, 1, 4, 5, 6, 7, 8], {"score": 32}, {"key": "group:null", "value": null, "count": 5, "shown": 5, "totals": {"score": 23}}]`)
}

func TestPagesHoldEveryRowOnce(t *testing.T) {
	input := enginetest.Input()
	for _, group := range []string{"", "owner", "-score", "open", "due", "project.name", "tags"} {
		for size := 1; size <= 4; size++ {
			plan := enginetest.Plan(t, tableOf(fmt.Sprintf(`"page_size": %d, "group": %q, "columns": [{"field": "title"}, {"field": "owner"}]`, size, group)))
			show := func(state view.WidgetState, limit int) view.Widget {
				input.Limit, input.Viewer.Widgets = limit, map[string]view.WidgetState{"w": state}
				out, _ := plan.Evaluate(t.Context(), input)
				return out.View.Widgets[0]
			}
			for _, state := range []view.WidgetState{{}, {Sort: "title"}, {Sort: "-owner"}, {Search: "the"}, {Search: "a", Sort: "-title"}} {
				whole := show(state, -1)
				var paged []any
				for ; state.Offset < whole.Total; state.Offset += size {
					paged = append(paged, idsOf(show(state, 0))...)
				}
				if whole.Total == 0 || len(paged) != whole.Total || !slices.Equal(paged, idsOf(whole)) {
					t.Errorf("by %q, %d a page, %+v: the pages hold %v, and the whole %v", group, size, state, paged, idsOf(whole))
				}
			}
		}
	}
}

func TestRowsOpenToTheirChildren(t *testing.T) {
	w := enginetest.Widget(t, tableOf(`"page_size": 3, "columns": [{"field": "title"}],
		"children": {"field": "subtasks", "columns": [{"field": "title", "tones": [{"when": "done", "tone": "muted"}]}]}`), view.WidgetState{})
	enginetest.Equal(t, w.Rows[2]["subtasks"], `[{"id": 3, "name": "Accept PDF"}]`)
	enginetest.Equal(t, w.Body.(widget.TableBody).Children.Of, `[
		{"total": 2, "rows": [{"id": 1, "title": "Reproduce it"}, {"id": 2, "title": "Add a test"}],
		 "marks": [{"key": "1", "name": "Reproduce it", "tones": {"title": "muted"}}, {"key": "2", "name": "Add a test"}]},
		{"total": 0, "rows": [], "marks": []},
		{"total": 1, "rows": [{"id": 3, "title": "Accept PDF"}], "marks": [{"key": "3", "name": "Accept PDF"}]}]`)
}

func TestAPersonIsToldFromANamesakeWhoIsNotShown(t *testing.T) {
	w := enginetest.Widget(t, tableOf(scores), view.WidgetState{Search: "offline"})
	enginetest.Equal(t, w.Marks[0].Labels, `{"owner": "Alex Kim (akim)"}`)
}

func TestAListCaptionsWhatDoesNotSpeakForItself(t *testing.T) {
	w := enginetest.Widget(t, `"widgets": [{"id": "w", "type": "list", "query": "tasks",
		"columns": [{"field": "project"}, {"field": "title"}, {"field": "owner", "label": "With"}, {"field": "score"}]}]`, view.WidgetState{})
	var captions []string
	for _, field := range w.Fields {
		if field.Captioned {
			captions = append(captions, field.Label)
		}
	}
	enginetest.Equal(t, []any{w.Fields[0].Name, len(w.Fields), captions}, `["title", 4, ["With", "Points"]]`)
}

func TestWithNoColumnsWhatTheQueryMadeIsShownWhateverItCosts(t *testing.T) {
	show := func(steps string) view.Row {
		return enginetest.Widget(t, `"queries": [{"id": "q", "from": "tasks", `+steps+`}], "widgets": [{"id": "w", "type": "table", "query": "q"}]`, view.WidgetState{}).Rows[0]
	}
	row := show(`"compute": [{"as": "parts", "expr": "subtasks.map(s, s.title)"}]`)
	enginetest.Equal(t, []any{row["parts"], row["subtasks"]}, `[["Reproduce it", "Add a test"], null]`)
	enginetest.Equal(t, show(`"group": ["subtasks"], "aggregate": [{"as": "n", "op": "count"}]`), `{"subtasks": {"id": 3, "name": "Accept PDF"}, "n": 1}`)
}
