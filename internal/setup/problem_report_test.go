package setup_test

import (
	"testing"

	"graft/connectors"
	"graft/internal/setup"
)

func TestAReportTakesOnlyAFindingsSubjectAndPublicText(t *testing.T) {
	got := setup.FindingsInPublic([]connectors.Finding{
		{Level: connectors.Warning, Subject: "Member dana, the boss", Message: "SECRET", Advice: "SECRET"},
		{Level: connectors.Fine, Subject: "Redmine, Time zone", Message: "SECRET"},
		{Level: connectors.Fine, Subject: "Login", Public: "Kanboard 1.2.53 at kb.example.org"},
	})
	const want = "warning  Member\nok       Redmine, Time zone\nok       Login: Kanboard 1.2.53 at [removed]\n"
	if got != want {
		t.Errorf("got\n%s", got)
	}
}
