package bridge_test

import (
	"strings"
	"testing"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
)

func TestAProblemReportHoldsNothingPrivate(t *testing.T) {
	k := kanboardtest.Standin(t, standin.Options{})
	k.NewProject().AddTask("Acquire Initech", nil)
	p := newProfile(t, k.Client)
	p.owner(object{"op": "add_template", "id": "release-room"})
	p.owner(object{"op": "rename", "id": "release-room", "title": "Layoffs"})
	added := p.owner(object{"op": "add_channel", "channel": object{"name": "Hideout", "kind": "webhook", "settings": object{"url": k.URL + "/hook"}}})
	wantText(t, added, "Hideout")

	private := []string{"Acquire Initech", "Layoffs", "Hideout", k.Token, k.User, k.URL, "127.0.0.1", p.home()}
	result := p.tool("graft_problem_report", object{"description": "The chart is empty. " + strings.Join(private, " , ")})
	report := result.Get("report").String()
	for _, want := range []string{"The chart is empty. [removed]", "Graft unknown on ", "ok       Login: Kanboard 1.2.", " Channel\n"} {
		if !strings.Contains(report, want) {
			t.Errorf("want %q in %s", want, text(result))
		}
	}
	for _, secret := range private {
		if strings.Contains(strings.ToLower(report), strings.ToLower(secret)) {
			t.Errorf("%q is in the report:\n%s", secret, report)
		}
	}
	wantText(t, p.tool("graft_problem_report", object{"description": strings.Repeat("a", 8001)}), "at most 8000")
}

func TestProblemReportsDoNotTryARefusedTokenAgain(t *testing.T) {
	k := kanboardtest.Standin(t, standin.Options{})
	p := newProfile(t, k.Client).with(object{"token": "wrong"})
	k.Standin.ResetLog()
	for range 3 {
		wantText(t, p.tool("graft_problem_report", object{}).Get("report"), "Connection: Kanboard: refused")
	}
	if tries := k.Standin.Counts().Requests; tries != 1 {
		t.Errorf("Kanboard was asked %d times", tries)
	}
}
