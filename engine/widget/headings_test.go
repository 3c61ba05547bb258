package widget_test

import (
	"testing"

	"graft/engine/enginetest"
	"graft/engine/view"
)

func TestAPathIsSpeltOutWhereItsHeadingIsAnothers(t *testing.T) {
	w := enginetest.Widget(t, `"queries": [{"id": "q", "from": "tasks", "join": [{"from": "tasks", "as": "twin", "on": {"id": "id"}}]}],
		"widgets": [{"id": "w", "type": "table", "query": "q", "columns": [{"field": "due"}, {"field": "twin.due"}, {"field": "twin.score"}]}]`, view.WidgetState{})
	if due, twin, score := w.Fields[0].Label, w.Fields[1].Label, w.Fields[2].Label; due != "Due" || twin != "Twin due" || score == "Twin score" {
		t.Errorf("the headings are %q, %q and %q", due, twin, score)
	}
}
