package widget_test

import (
	"fmt"
	"strings"
	"testing"

	"graft/engine/enginetest"
	"graft/engine/view"
	"graft/engine/widget"
)

const (
	ownerMetrics = `"queries": [{"id": "q", "from": "open_tasks", "group": ["owner"], "aggregate": [
			{"as": "late", "op": "count", "where": "overdue"}, {"as": "hours", "op": "sum", "field": "spent"}]}],
		"widgets": [{"id": "w", "type": "metrics", "query": "q", "cards": [{"field": "late", "label": "Overdue"}, {"field": "hours"}]}]`
	scorePivot = `"widgets": [{"id": "w", "type": "pivot", "query": "open_tasks", "row": "project", "column": "owner", "value": "score"}]`
)

func TestMetricsOfGroups(t *testing.T) {
	w := enginetest.Widget(t, ownerMetrics, view.WidgetState{})
	enginetest.Equal(t, []any{w.Body, w.Rows[0], w.Marks[0].Labels, w.Fields[2].Format},
		`[{"keys": 1, "cards": [{"field": 1}, {"field": 2}]}, {"owner": {"id": 2, "name": "Alex Kim"}, "late": 2, "hours": 7.5}, {"owner": "Alex Kim (akim)"}, "hours"]`)
}

func TestMetricsNeverPassOneRowOffAsAll(t *testing.T) {
	w := enginetest.Evaluate(t, `"widgets": [{"id": "w", "type": "metrics", "query": "tasks", "cards": [{"field": "score"}]}]`, enginetest.Input()).Widgets[0]
	if w.State != view.Failed || !strings.Contains(w.Message, "aggregate") {
		t.Errorf("got %+v", w)
	}
}

func TestTheRowsBehindAFigureAreThoseItCounted(t *testing.T) {
	for _, test := range []struct{ keys, drill, want string }{
		{ownerMetrics, `["late", "2"]`, `["Overdue · Alex Kim (akim)", [1, 6]]`},
		{ownerMetrics, `["late", "null"]`, `["Overdue · None", [3]]`},
		{ownerMetrics, `["hours", "null"]`, `["Hours · None", [3, 8]]`},
		{ownerMetrics, `["late", "3", "null"]`, `["Overdue", [2, 3]]`},
		{scorePivot, `["", "1", "2"]`, `["Website · Alex Kim (akim)", [1]]`},
		{scorePivot, `["", "2", ""]`, `["Mobile", [6, 7, 8]]`},
		{scorePivot, `["", "", "null"]`, `["None", [3, 8]]`},
		{scorePivot, `["", "", ""]`, `["", [1, 2, 3, 4, 6, 7, 8]]`},
	} {
		drill := enginetest.Widget(t, test.keys, view.WidgetState{Drill: test.drill}).Drill
		enginetest.Equal(t, []any{drill.Title, idsOf(*drill)}, test.want)
	}
}

func TestTheRowsBehindASumShowWhatWasSummed(t *testing.T) {
	drill := enginetest.Widget(t, ownerMetrics, view.WidgetState{Drill: `["hours", "3"]`}).Drill
	enginetest.Equal(t, drill.Rows, `[{"id": 2, "title": "Write the changelog", "project": {"id": 1, "name": "Website"},
		"owner": {"id": 3, "name": "Alex Kim"}, "due": "2027-03-08T00:00:00+09:00", "spent": 0.5}]`)
}

func TestPivot(t *testing.T) {
	w := enginetest.Widget(t, scorePivot, view.WidgetState{})
	enginetest.Equal(t, w.Rows, `[
		{"project": {"id": 2, "name": "Mobile"}, "Alex Kim (akim)": 13, "Alex Kim (alex)": 0, "Bo Lind": 0, "Dana Reyes": 0, "None": 0, "total": 13},
		{"project": {"id": 1, "name": "Website"}, "Alex Kim (akim)": 3, "Alex Kim (alex)": 1, "Bo Lind": 0, "Dana Reyes": 8, "None": 5, "total": 17}]`)
	enginetest.Equal(t, w.Body.(widget.PivotBody).Totals, `{"Alex Kim (akim)": 16, "Alex Kim (alex)": 1, "Bo Lind": 0, "Dana Reyes": 8, "None": 5, "total": 30}`)
}

func TestAPivotsTotalsAreWorkedOutFromTheRowsNotTheCells(t *testing.T) {
	w := enginetest.Widget(t, `"queries": [{"id": "q", "from": "tasks", "compute": [{"as": "size", "expr": "score > 4 ? 'total' : 'project'"}]}],
		"widgets": [{"id": "w", "type": "pivot", "query": "q", "row": "project", "column": "size", "value": "score", "op": "avg", "page_size": 1}]`,
		view.WidgetState{Offset: 1})
	enginetest.Equal(t, w.Rows, `[{"project": {"id": 1, "name": "Website"}, "project (2)": 2, "total (2)": 6.5, "total": 3.8}]`)
	enginetest.Equal(t, []any{w.Total, w.Body.(widget.PivotBody).Totals["project (2)"]}, `[2, 1.5]`)
}

func TestAPivotOverAListHasAPlaceForRowsWithAnEmptyOne(t *testing.T) {
	const keys = `"widgets": [{"id": "w", "type": "pivot", "query": "open_tasks", "row": %q, "column": %q}]`
	byTag, acrossTags := fmt.Sprintf(keys, "tags", "project"), fmt.Sprintf(keys, "project", "tags")
	enginetest.Equal(t, enginetest.Widget(t, byTag, view.WidgetState{}).Rows, `[
		{"tags": "bug", "Mobile": 0, "Website": 2, "total": 2}, {"tags": "docs", "Mobile": 0, "Website": 1, "total": 1},
		{"tags": "urgent", "Mobile": 0, "Website": 1, "total": 1}, {"tags": null, "Mobile": 3, "Website": 1, "total": 4}]`)
	enginetest.Equal(t, enginetest.Widget(t, acrossTags, view.WidgetState{}).Body.(widget.PivotBody).Totals,
		`{"bug": 2, "docs": 1, "urgent": 1, "None": 4, "total": 7}`)
	enginetest.Equal(t, idsOf(*enginetest.Widget(t, byTag, view.WidgetState{Drill: `["", "null", "2"]`}).Drill), `[6, 7, 8]`)
}
