package page_test

import (
	"fmt"
	"strings"
	"testing"

	"graft/engine/view"
	"graft/internal/api/agent"
	"graft/internal/api/page"
)

func TestAnAnswerThatTheAgentWaitedForIsNotAlsoSentAsAMessage(t *testing.T) {
	d := standinFixture(t)
	wait := func(id string) agent.Result {
		return agent.Call(t.Context(), d.Workspace.Agent(), "graft_data", fmt.Appendf(nil, `{"feature_id": %q, "wait_seconds": 50}`, id))
	}
	if result := wait(d.Save(example(t, "work"))); !strings.Contains(result.JSON, "not a card") {
		t.Errorf("waiting on a feature that nobody can answer gave %s", result.JSON)
	}

	w := showCard(t, d, exampleCard(t, "choice"))
	waited := make(chan agent.Result)
	go func() { waited <- wait(w.look.Feature) }()
	w.answered(w.submission("mine", view.Entries{"ask": {"day": "In a week"}}))
	if result := <-waited; !strings.Contains(result.JSON, `"day":"In a week"`) || strings.Contains(result.JSON, "still_waiting") {
		t.Errorf("got %s", result.JSON)
	}
	if claimed := w.step(page.Claim, ""); claimed.Message != "" {
		t.Errorf("the window would send %q too", claimed.Message)
	}
}
