package service_test

import (
	"fmt"
	"testing"
)

func TestARuleProposesAReportEachWeek(t *testing.T) {
	r := newWatchRig(t)
	r.publish(fmt.Appendf(nil, `{"version": 1, "title": "Status", "app": "kanboard", "queries": [{"id": "web", "from": "projects", "where": "id == %d"}],
		"widgets": [{"id": "work", "type": "table", "query": "open_tasks", "columns": [{"field": "title"}]}],
		"watches": [{"id": "weekly", "title": "Weekly", "query": "web", "schedule": "0 9 * * 1", "key": ["self", "week(today)"], "change": {"action": "attach_report"}}]}`, r.web.ID))
	r.tick()
	for range 3 {
		r.confirm(r.after(7 * day).tick("Waiting for you to confirm: Attach report")[0])
		r.tick()
	}
}
