package hermestest_test

import (
	"cmp"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/redmine"
	"graft/fixtures/standin"
	"graft/internal/testkit/browsertest"
	"graft/internal/testkit/hermestest"
)

func startRedmine(t *testing.T) string {
	server := httptest.NewServer(redmine.New(redmine.Options{Data: redmine.Sample(20), Guest: redmine.User}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestEachAppsPagesInTheBrowserGetOnlyItsOwnFeatures(t *testing.T) {
	t.Parallel()
	s, address := &scene{t: t, k: kanboardtest.Standin(t, standin.Options{}), profile: hermestest.NewProfile(t)}, startRedmine(t)
	s.profile.RedmineKey = redmine.Key
	s.connect(s.profile, map[string]string{"redmine_url": address})
	s.Desktop = hermestest.OpenDesktop(t, s.profile.Serve())
	spec := releaseRoom(t)
	spec["app"], spec["title"] = "redmine", "Issue room"
	s.agent("graft_publish", object{"spec": spec})
	s.showReleaseRoom()
	if strings.Contains(browsertest.Eval[string](s.Browser, `document.body.textContent`), "Issue room") {
		t.Error("Kanboard's page lists Redmine's feature")
	}

	s.Browser.Go(address + "/my/page")
	s.Pane.Wait(`[data-status="elsewhere"]`)
	s.Pane.Click(`[data-status="stopped"] button`)
	s.Pane.WaitText(`[data-status="configured"]`, "Redmine")
	s.Browser.ClickText("a", "Issue room")
	s.Browser.Wait(`[data-widget="overdue"][data-state="ready"]`)
	s.Pane.Screenshots("hermes-two-apps")
	if strings.Contains(browsertest.Eval[string](s.Browser, `document.body.textContent`), "Release room") {
		t.Error("Redmine's page lists Kanboard's feature")
	}
}

// GRAFT_TEST_REDMINE_URL and GRAFT_TEST_REDMINE_TOKEN name a real Redmine to use.
func TestARealHermesReadsRedmine(t *testing.T) {
	hermes, k, binary := hermestest.Real(t), kanboardtest.New(t), hermestest.Build(t)
	hermes.Install()
	hermes.RedmineKey = cmp.Or(os.Getenv("GRAFT_TEST_REDMINE_TOKEN"), redmine.Key)
	hermes.Connect(binary, k.Client, map[string]string{"redmine_url": cmp.Or(os.Getenv("GRAFT_TEST_REDMINE_URL"), startRedmine(t))})
	hermes.Model.Script(
		hermestest.Call("tool_search", object{"query": "redmine issues"}),
		after(t, "graft_data", hermestest.Call("tool_call", object{"name": "graft_data", "arguments": object{"app": "redmine"}})),
		after(t, `"app":"redmine"`, hermestest.Say("Here are your issues.")),
	)
	hermes.Run("-z", "What is in Redmine?")
}
