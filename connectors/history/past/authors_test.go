package past_test

import (
	"testing"

	"graft/blueprint"
	"graft/connectors/history"
	"graft/engine/view"
)

func TestChangesWithNoKnownAuthorAreGroupedAsUnknownAndNotAsNobodys(t *testing.T) {
	h := record(t, week(), func(log *history.Log) {
		for i := range log.Events {
			log.Events[i].By = blueprint.ID{}
		}
	})
	for field, want := range map[string]string{"by": "Unknown", "before_user": "None"} {
		out := h.evaluate(`"queries": [{"id": "q", "from": "events", "group": ["`+field+`"], `+counted+`}],
			"widgets": [{"id": "w", "type": "bar", "query": "q", "x": "`+field+`", "y": ["n"]}]`, view.Viewer{})
		if got := out.View.Widgets[0].Fields[0].Missing(); got != want {
			t.Errorf("the bar with no %s is called %s", field, got)
		}
	}
}
