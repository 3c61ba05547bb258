package agent_test

import (
	"strings"
	"testing"
)

func TestACardInTextDoesNotAskOfEveryRowWhatOnlySomeNeed(t *testing.T) {
	text := newAgent(t).ok("show", `{"spec": {"version": 1, "title": "Triage", "app": "none", "widgets": [
		{"id": "rows", "type": "form", "options": ["One", "Two"], "inputs": [
			{"id": "verdict", "type": "choice", "label": "Verdict", "options": ["Keep", "Drop"]},
			{"id": "why", "label": "Why", "when": "verdict == 'Drop'", "required": true}]},
		{"id": "send", "type": "submit"}]}}`).Get("text").String()
	if strings.Count(text, "for each row") != 1 || !strings.Contains(text, "for the rows where it applies; required") {
		t.Errorf("the card reads:\n%s", text)
	}
}
