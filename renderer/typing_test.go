package renderer_test

import (
	"testing"

	"github.com/chromedp/chromedp/kb"

	"graft/engine/enginetest"
	"graft/internal/testkit/viewtest"
)

const typing = `"controls": [{"id": "least", "type": "number", "label": "Least", "min": 2}, {"id": "day", "type": "date", "label": "Day"}],
	"queries": [{"id": "work", "from": "open_tasks", "sort": ["id"], "where": "(controls.least == null || score >= controls.least) && (controls.day == null || due < controls.day)"}],
	"widgets": [{"id": "work", "type": "table", "title": "Work", "query": "work", "columns": [{"field": "title"}, {"field": "due"}, {"field": "score"}],
		"actions": [{"type": "set_due"}, {"type": "set_score"}]}]`

func TestTyping(t *testing.T) {
	plan := enginetest.Plan(t, typing)
	s := viewtest.Show(t, plan, enginetest.Input())
	for _, part := range []func(*testing.T, *viewtest.Stage){aFormProposesWhatWasTyped, aControlTakesWhatWasTyped} {
		s.Replace(plan, enginetest.Input())
		part(t, s)
	}
}

func aFormProposesWhatWasTyped(t *testing.T, s *viewtest.Stage) {
	const third = "tbody tr:nth-child(3) "
	s.ClickText(third+"button", "Set points")
	s.Type(".graft-popup [data-kind=number]", "1,250"+kb.Enter)
	s.WaitText(".graft-popup [role=alert]", "1250 or 1.25")
	s.Type(".graft-popup [data-kind=number]", "0,5")
	s.ClickText(".graft-popup button", "Add to draft")

	s.ClickText(third+"button", "Set due date")
	s.Until(`deep(".graft-popup [type=time]").value === "12:30"`)
	s.Type(".graft-popup [type=date]", "040127"+kb.Enter)
	s.WaitText(".graft-popup [role=alert]", "four digits")
	s.Screenshots("typing-year")
	s.Set(".graft-popup [type=date]", "2027-04-01")
	s.Click(".graft-ask-clear input")
	s.Click(".graft-ask-clear input")
	s.ClickText(".graft-popup button", "Add to draft")
	s.ClickText(".graft-drafts button", "Send for review")
	s.Wait(".graft-drafts [data-state=pending]")
	enginetest.Equal(t, s.Proposed(), `[{"action": "set_score", "record": 3, "values": {"score": 0.5}},
		{"action": "set_due", "record": 3, "values": {"date": "2027-04-01 12:30"}}]`)
}

func aControlTakesWhatWasTyped(_ *testing.T, s *viewtest.Stage) {
	s.Type("[data-control=least] input", "1,5")
	s.WaitText("[data-control=least] [role=alert]", "Enter a number that is at least 2.")
	s.WaitText("[data-widget=work]", "“Least”, which needs another value")
	s.Press(kb.ArrowUp)
	s.Until(`deep("[data-control=least] input").value === "2.5"`)
	s.Wait("tbody tr")
	s.Type("[data-control=day] input", "040127")
	s.WaitText("[data-control=day] [role=alert]", "four digits")
	s.Screenshots("typing-controls")
	s.Type("[data-control=day] input", kb.Backspace)
	s.WaitText("[data-control=day] [role=alert]", "complete date")
	s.ClickText("button", "Reset")
	s.Until(`deep("[data-control=least] input").value === ""`)
	s.Wait("tbody tr")
}
