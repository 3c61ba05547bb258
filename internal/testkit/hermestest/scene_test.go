package hermestest_test

import (
	"context"
	"encoding/json"
	"os"
	"testing"

	"graft/connectors/kanboard"
	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/internal/testkit/browsertest"
	"graft/internal/testkit/hermestest"
	"graft/internal/transport/bridge"
)

// TestMain lets the test binary stand in for `graft bridge`, which spares the default tests a build.
func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == "bridge" {
		if bridge.Serve(context.Background(), os.Stdin, os.Stdout) != nil {
			os.Exit(1)
		}
		return
	}
	m.Run()
}

type object = map[string]any

func releaseRoom(t *testing.T) (spec object) {
	document := kanboard.Catalog().Templates["release-room"]
	if err := json.Unmarshal(document, &spec); err != nil {
		t.Error(err)
	}
	return spec
}

// addOverdueTask adds the task that heads the release room.
func addOverdueTask(k *kanboardtest.Target, title string) int64 {
	return k.NewProject().AddTask(title, kanboardtest.Params{"date_due": "2001-02-03 17:00"})
}

// scene is Desktop with one connected profile.
type scene struct {
	t       *testing.T
	k       *kanboardtest.Target
	profile *hermestest.Profile
	*hermestest.Desktop
}

func newScene(t *testing.T) *scene {
	t.Helper()
	t.Parallel()
	s := &scene{t: t, k: kanboardtest.Standin(t, standin.Options{}), profile: hermestest.NewProfile(t)}
	s.connect(s.profile, nil)
	s.Desktop = hermestest.OpenDesktop(t, s.profile.Serve())
	return s
}

func (s *scene) connect(profile *hermestest.Profile, settings map[string]string) {
	s.t.Helper()
	binary, err := os.Executable()
	if err != nil {
		s.t.Fatal(err)
	}
	profile.Connect(binary, s.k.Client, settings)
}

// agent calls a tool, and tells Desktop so, as Hermes does.
func (s *scene) agent(tool string, arguments object) kanboardtest.Value {
	s.t.Helper()
	result := s.profile.Tool(tool, arguments)
	s.Pane.Exec(`desktop.events.set({type: "tool.complete", payload: {name: %s}})`, tool)
	return result
}

func (s *scene) showReleaseRoom() {
	s.t.Helper()
	s.agent("graft_publish", object{"spec": releaseRoom(s.t)})
	s.LogIn(s.k)
	s.Attach()
	s.Browser.ClickText("a", "Release room")
	s.Browser.Wait(`[data-widget="overdue"][data-state="ready"]`)
}

// proposeFromThePage gives a task to Zoe in the release room, and waits for the review in the pane.
func (s *scene) proposeFromThePage() (task int64) {
	s.t.Helper()
	task = addOverdueTask(s.k, "Renew the certificate")
	s.showReleaseRoom()
	s.Browser.WaitText(`[data-widget="overdue"] tbody tr:first-child`, "Renew the certificate")
	s.Browser.ClickText(".graft-row-actions button", "Reassign")
	s.Browser.Until(`(select => {
		select.value = [...select.options].find(option => option.text.startsWith("Zo")).value;
		return ["input", "change"].map(type => select.dispatchEvent(new Event(type, {bubbles: true})));
	})(deep(".graft-form select"))`)
	s.Browser.ClickText(".graft-form button", "Send for review")
	s.Pane.WaitText(`.review[data-state="pending"]`, "Renew the certificate")
	return task
}

func (s *scene) count(expression string) int {
	s.t.Helper()
	return browsertest.Eval[int](s.Pane, expression)
}

// wantNoMoreScripts gives a controller that should have stopped the time to show that it has not.
func (s *scene) wantNoMoreScripts() {
	s.t.Helper()
	if more := s.count(`(async before => {
		await new Promise(done => setTimeout(done, 1300));
		return desktop.browser.calls - before;
	})(desktop.browser.calls)`); more != 0 {
		s.t.Errorf("%d more scripts were run", more)
	}
}

func (s *scene) wantWrites(want int) {
	s.t.Helper()
	if sent := s.k.Standin.WritesSent(); len(sent) != want {
		s.t.Errorf("want %d writes, sent %v", want, sent)
	}
}
