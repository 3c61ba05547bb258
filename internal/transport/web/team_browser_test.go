package web_test

import (
	"strings"
	"testing"

	"graft/internal/testkit/browsertest"
)

func TestATeamsPageInvitesAndThenOutlastsARestart(t *testing.T) {
	s := startTeam(t)
	browser := browsertest.Open(t)
	s.LogIn(browser, "zoe")
	browser.WaitText("graft-invitation >>> aside", "Your team adds")
	browser.Screenshots("team-invitation")
	browser.ClickText("button", "No, thanks")
	browser.WaitGone("graft-invitation")
	browser.Go(s.Board(1))
	browser.Until(`performance.getEntriesByType("resource").some((entry) => entry.name.includes("welcome"))`)
	if len(browser.Texts("graft-invitation")) > 0 {
		t.Error("a dismissed invitation is back")
	}
	browser.Go(s.Feature("tasks"))
	browser.WaitText("graft-invitation >>> aside", "This link opens")

	s.Join("zoe").Publish(taskList)
	browser.Reload()
	browser.Wait("graft-slot[data-open] >>> tbody tr")
	s.Stop()
	browser.WaitText("graft-slot[data-open]", "Graft is not answering just now")
	s.Start()
	browser.Until(`!textOf(deep("graft-slot[data-open]")).includes("not answering")`)
	if text := browser.Text("graft-slot[data-open]"); !strings.Contains(text, "Set due date") {
		t.Errorf("after the restart, the feature shows %q", text)
	}
}
