package agent_test

import (
	"strings"
	"testing"
)

func TestEveryFaultOfAProposalComesAtOnce(t *testing.T) {
	newAgent(t).refused("propose", `{"changes": [{"task": 1, "action": "set_due", "date": "soon"}, {"task": 1, "action": "clos"},
		{"task": "1", "action": "close"}, {"task": 1.5, "action": "close"}, {"task": 1}]}`,
		"/changes/0/date a real date", `/changes/1/action "close"`, "/changes/2/task without quotes", "/changes/3/task whole number", "/changes/4/action use one of")
}

func TestArgumentsOutOfBoundsAreRefusedPlainly(t *testing.T) {
	a := newAgent(t)
	a.refused("data", `{"sample_size": 51, "offset": -1}`, "/offset at least 0", "/sample_size at most 50")
	a.refused("data", `{"project": 1e30}`, "/project too large")
	a.refused("data", `{"queries": [{"from": "tasks", "limit": 1e30}]}`, "/queries/0/limit too large")
	a.refused("data", `{"offset": 5}`, "/offset needs queries")
	a.refused("capabilities", `{"topic": "`+strings.Repeat("x", 40_000)+`"}`, "/topic use one of")
	a.refused("propose", `{"reason": "`+strings.Repeat("x", 1<<20)+`"}`, " the arguments are over 1 MB")
}

func TestJSONInsideAStringIsNamedAsSuch(t *testing.T) {
	a := newAgent(t)
	a.refused("publish", `{"spec": "{\"version\": 1}"}`, "/spec JSON inside a string")
	a.refused("publish", `{"spec": {"version": 1, "title": "T", "app": "none", "widgets": " [{\"id\": \"w\""}}`, "/widgets JSON inside a string")
	a.refused("propose", `{"changes": "[{\"task\": 1}]"}`, "/changes JSON inside a string")
	a.refused("propose", `{"changes": ["{\"task\": 1}"]}`, "/changes/0 JSON inside a string")
	a.refused("data", `{"fields": "title"}`, "/fields put it in [ ]")
}
