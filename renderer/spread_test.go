package renderer_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"graft/engine"
	"graft/engine/enginetest"
	"graft/internal/testkit/viewtest"
)

// spreadCharts has ten pieces of work, of which one was finished every four days until three are left.
func spreadCharts() string {
	var work []string
	for id := range 10 {
		ended := "null"
		if id < 7 {
			ended = enginetest.Now.AddDate(0, 0, -1-4*id).Format(`"2006-01-02"`)
		}
		work = append(work, fmt.Sprintf(`{"id": %d, "name": "Piece %[1]d", "ended": %s}`, id, ended))
	}
	return `"places": ["own_board"],
		"data": [{"id": "work", "as_of": "2027-03-01", "fields": {"id": "number", "name": "text", "ended": "date"}, "rows": [` + strings.Join(work, ",") + `]}],
		"queries": [
			{"id": "outlook", "from": "work", "simulate": {"finished": "ended", "target": "2027-03-24"}},
			{"id": "totals", "from": "tasks", "aggregate": [{"as": "tasks", "op": "count"}, {"as": "late", "op": "count", "where": "overdue"}]},
			{"id": "weekly", "from": "open_tasks", "compute": [{"as": "week", "expr": "week(due)"}], "group": ["week"], "aggregate": [{"as": "n", "op": "count"}]}],
		"widgets": [
			{"id": "figures", "type": "metrics", "query": "totals", "cards": [
				{"field": "tasks", "compare": {"field": "late", "label": "Late", "better": "up"}, "sparkline": {"query": "weekly", "x": "week", "y": "n"}}]},
			{"id": "dots", "type": "scatter", "query": "tasks", "x": "due", "y": ["score"], "percentiles": [50]},
			{"id": "ranges", "type": "histogram", "query": "tasks", "x": "spent", "bucket": 2},
			{"id": "cone", "type": "cone", "query": "outlook"},
			{"id": "grid", "type": "pivot", "query": "tasks", "row": "owner", "column": "project",
				"tones": [{"when": "value > 1", "tone": "danger"}, {"when": "value > 0", "tone": "warning"}]}]`
}

func spreadsAndForecastsAreReadByKeyboard(t *testing.T, s *viewtest.Stage, _ *engine.Plan) {
	s.Replace(enginetest.Plan(t, spreadCharts()), enginetest.Input())
	s.WaitText(`.graft-metric-change`, "+4 Late 4")
	s.Axe("main")
	for _, step := range []struct{ widget, keys, says, opens string }{
		{"figures", kb.ArrowRight, "Mar 1, 2027, Tasks: 1", "Fix the login form"},
		{"dots", kb.ArrowRight, "Offline mode · Feb 28, 2027, 5:00 PM, Points: 13", "Offline mode"},
		{"ranges", kb.ArrowRight, "2–4h, Count: 1", "Retire the old site"},
		{"cone", kb.ArrowRight + kb.ArrowRight, "Feb 19, 2027, Finished: 1, Goal: 9", "Piece 5"},
	} {
		s.Exec(`deep(%s).focus()`, "[data-widget="+step.widget+"] [role=slider]")
		s.Press(step.keys)
		s.Until(`focused().ariaValueText.replace(/\s/g, " ") === %s`, step.says)
		s.Press(kb.Enter)
		s.Until(`deepAll("[data-drill] tbody tr").map((row) => row.textContent.includes(%s)).join() === "true"`, step.opens)
		s.Press(kb.Enter)
		s.WaitGone(`[data-drill]`)
	}
	s.ClickText(`.graft-levels button`, "50% 3")
	waitTexts(s, `[data-drill] tbody a[href*=task]`, "Offline mode", "Résumé upload", "Plan the launch")
}
