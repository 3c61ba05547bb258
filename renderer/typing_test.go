package renderer_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"graft/engine/enginetest"
	"graft/internal/testkit/browsertest"
	"graft/internal/testkit/viewtest"
)

const typing = `"controls": [{"id": "least", "type": "number", "label": "Least", "min": 2}, {"id": "day", "type": "date", "label": "Day"}],
	"queries": [{"id": "work", "from": "open_tasks", "sort": ["id"], "where": "(controls.least == null || score >= controls.least) && (controls.day == null || due < controls.day)"}],
	"widgets": [{"id": "work", "type": "table", "title": "Work", "query": "work", "columns": [{"field": "title"}, {"field": "due"}, {"field": "score"}],
		"actions": [{"type": "set_due"}, {"type": "set_score"}]}]`

func TestTyping(t *testing.T) {
	plan := enginetest.Plan(t, typing)
	s := viewtest.Show(t, plan, enginetest.Input())
	for _, part := range []func(*testing.T, *viewtest.Stage){numbersAreReadOrRefused, aFormProposesWhatWasTyped, aControlTakesWhatWasTyped} {
		s.Replace(plan, enginetest.Input())
		part(t, s)
	}
}

func numbersAreReadOrRefused(t *testing.T, s *viewtest.Stage) {
	const malformed, ambiguous = "Enter a number", "could be"
	for _, test := range []struct{ locale, typed, want string }{
		{"en", "0,5", "0.5"}, {"de", "0.5", "0.5"}, {"en", " ,5 ", "0.5"}, {"en", "-1,25", "-1.25"}, {"en", "\u22123", "-3"},
		{"en", "5.", "5"}, {"en", "", "null"}, {"en", "0,125", "0.125"}, {"en", "1234,567", "1234.567"}, {"en", "007", "7"},
		{"en", "1,250.50", "1250.5"}, {"en", "1.250,50", "1250.5"}, {"fr", "1\u202f250,5", "1250.5"}, {"de", "1'250", "1250"}, {"de", "1,250,000", "1250000"},
		{"ar", "١٢٫٥", "12.5"}, {"fa", "۱۲", "12"}, {"ja", "１２．５", "12.5"},
		{"en", "1.250", "1.25"}, {"de", "1,250", "1.25"}, {"en", "1,250", ambiguous}, {"de", "1.250", ambiguous},
		{"en", "1:30", malformed}, {"en", "1h", malformed}, {"en", "1e3", malformed}, {"en", "1 5", malformed}, {"en", "1,2,3", malformed},
		{"en", "1.2.3", malformed}, {"en", "-", malformed}, {"en", ".", malformed}, {"en", "1½", malformed}, {"en", "2²", malformed}, {"en", "0x10", malformed},
		{"en", "9007199254740993", "more digits"}, {"en", strings.Repeat("9", 400), "more digits"},
	} {
		got := browsertest.Eval[string](s.Page, `(read => read.problem ?? String(read.value))(readNumber(%s, %s))`, test.typed, test.locale)
		if got != test.want && (!strings.Contains(test.want, " ") || !strings.Contains(got, test.want)) {
			t.Errorf("%.20q in %s: got %q, want %q", test.typed, test.locale, got, test.want)
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	numbers := []float64{1e-7, 1e21, 1.125, 0.1 + 0.2}
	for range 500 {
		numbers = append(numbers, float64(random.IntN(2e6)-1e6)/1000, random.NormFloat64())
	}
	changed := browsertest.Eval[[]float64](s.Page, `%s.filter(n => ["en", "de", "ar-EG"].some(tag => readNumber(writeNumber(n, tag), tag).value !== n))`, numbers)
	if len(changed) > 0 {
		t.Errorf("a box does not give back %v", changed)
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
