package hermestest_test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin/sample"
	"graft/internal/setup"
	"graft/internal/testkit/hermestest"
)

// after is a step that first requires words of the last tool's result.
func after(t *testing.T, words string, step hermestest.Step) hermestest.Step {
	return func(chat hermestest.Chat) hermestest.Answer {
		if !strings.Contains(strings.ReplaceAll(chat.Last(), `\`, ""), words) || strings.Contains(chat.Last(), "Tool loop") {
			t.Errorf("want %q, and no warning of a loop, in %.1500s", words, chat.Last())
		}
		return step(chat)
	}
}

// publishAndRevise is an agent that finds the deferred tools, whose names start with prefix.
func publishAndRevise(t *testing.T, prefix, overdueTask string) []hermestest.Step {
	call := func(name string, arguments object) hermestest.Step {
		return hermestest.Call("tool_call", object{"name": prefix + name, "arguments": arguments})
	}
	revise := func(chat hermestest.Chat) hermestest.Answer {
		id := regexp.MustCompile(`feature_id[\\": ]+([\w-]+)`).FindStringSubmatch(chat.Last() + ` feature_id: none`)[1]
		spec := releaseRoom(t)
		spec["description"] = "Revised in the same chat."
		return call("graft_publish", object{"spec": spec, "feature_id": id, "base_revision": 1})(chat)
	}
	query := object{"id": "found", "from": "open_tasks", "where": "overdue && title == '" + overdueTask + "'"}
	return []hermestest.Step{
		hermestest.Call("tool_search", object{"query": "kanboard feature"}),
		after(t, prefix+"graft_publish", hermestest.Call("tool_describe", object{"name": prefix + "graft_publish"})),
		after(t, "base_revision", call("graft_capabilities", object{})),
		after(t, "open_tasks", call("graft_data", object{"queries": []object{query}})),
		after(t, `"title":"`+overdueTask, call("graft_publish", object{"spec": object{"version": 1, "titel": "Wrong"}})),
		after(t, "did you mean", call("graft_publish", object{"spec": object{"version": 1, "tilte": "Still wrong"}})),
		after(t, "did you mean", call("graft_publish", object{"spec": object{"version": 1, "titl": "Wrong a third time"}})),
		after(t, "did you mean", call("graft_publish", object{"spec": releaseRoom(t)})),
		after(t, "Overdue by owner", revise),
		after(t, `"revision":2`, hermestest.Say("It is in your sidebar.")),
	}
}

func wantOneRevisedFeature(t *testing.T, binary, home string, k *kanboardtest.Target) {
	t.Helper()
	list := exec.Command(binary, "tool", "graft_list")
	list.Stdin = strings.NewReader("{}")
	list.Env = []string{"GRAFT_HOME=" + home, "GRAFT_KANBOARD_URL=" + k.URL, "GRAFT_KANBOARD_USER=" + k.User, "GRAFT_KANBOARD_TOKEN=" + k.Token}
	output, err := list.Output()
	var listed struct{ Features []struct{ Revision int } }
	if err != nil || json.Unmarshal(output, &listed) != nil || len(listed.Features) != 1 || listed.Features[0].Revision != 2 {
		t.Errorf("%v: %s", err, output)
	}
}

func TestARealHermesInstallsThePluginAndAFreshChatUsesIt(t *testing.T) {
	hermes, k, binary := hermestest.Real(t), kanboardtest.New(t), hermestest.Build(t)
	addOverdueTask(k, "Late through the plugin")
	hermes.Install()
	if report := hermes.Run("plugins", "doctor", hermes.Home+"/plugins/graft", "--ci"); regexp.MustCompile(`(?i)warn|error`).MatchString(report) {
		t.Error(report)
	}
	hermes.Connect(binary, k.Client, nil)
	hermes.Model.Script(func(chat hermestest.Chat) hermestest.Answer {
		if !strings.Contains(chat.Messages[0].Content, "graft:graft-builder") {
			t.Error("the system prompt lacks the hint")
		}
		return hermestest.Answer{Tool: "skill_view", Arguments: object{"name": "graft:graft-builder"}}
	})
	steps := publishAndRevise(t, "", "Late through the plugin")
	steps[0] = after(t, "Building with Graft", steps[0])
	hermes.Model.Script(steps...)
	hermes.Run("-z", "Show overdue work by owner")
	wantOneRevisedFeature(t, binary, setup.PluginHome(hermes.Home), k)
}

func TestARealHermesUsesGraftOverMCP(t *testing.T) {
	hermes, k, binary, home := hermestest.Real(t), kanboardtest.New(t), hermestest.Build(t), t.TempDir()
	addOverdueTask(k, "Late through MCP")
	hermes.Configure(object{"mcp_servers": object{"features": object{
		"command": binary, "args": []string{"mcp"},
		"env": object{"GRAFT_HOME": home, "GRAFT_KANBOARD_URL": k.URL, "GRAFT_KANBOARD_USER": k.User, "GRAFT_KANBOARD_TOKEN": k.Token},
	}}})
	hermes.Model.Script(publishAndRevise(t, "mcp__features__", "Late through MCP")...)
	hermes.Run("-z", "Show overdue work by owner")
	wantOneRevisedFeature(t, binary, home, k)
}

func TestTwoProfilesOfARealHermesKeepTheirOwnAccountAndFeatures(t *testing.T) {
	hermes, k, binary := hermestest.Real(t), kanboardtest.New(t), hermestest.Build(t)
	work := *hermes
	work.Profile = hermes.Named("work")
	work.Configure(nil)
	hermes.Install()
	work.Install()
	hermes.Connect(binary, k.Client, nil)
	hermes.Tool("graft_publish", object{"spec": releaseRoom(t)})
	work.Connect(binary, &kanboardtest.Client{URL: k.URL, User: k.User}, nil)

	list := hermestest.Call("tool_call", object{"name": "graft_list", "arguments": object{}})
	data := hermestest.Call("tool_call", object{"name": "graft_data", "arguments": object{}})
	hermes.Model.Script(list, after(t, `"features":[]`, data), after(t, "set its API token", hermestest.Say("No token here.")))
	hermes.Run("--profile", "work", "-z", "What is saved?")
}

func TestThePaneWorksThroughARealHermesServe(t *testing.T) {
	hermes, k := hermestest.Real(t), kanboardtest.New(t)
	hermes.Install()
	hermes.Connect(hermestest.Build(t), k.Client, nil)
	backend := hermes.Serve()

	reply, err := http.Post(backend.String()+"/api/plugins/graft/owner", "application/json", bytes.NewBufferString(`{"op": "overview"}`))
	if err != nil {
		t.Fatal(err)
	}
	reply.Body.Close()
	if reply.StatusCode != http.StatusUnauthorized {
		t.Errorf("a caller without Desktop's session got %s", reply.Status)
	}

	s := &scene{t, k, hermes.Profile, hermestest.OpenDesktop(t, backend)}
	task := s.proposeFromThePage()
	s.Pane.Click(`[name="confirm"]`)
	s.Pane.Wait(`.review[data-state="applied"]`)
	if owner := k.Task(task).Get("owner_id").Int(); owner != sample.Zoe {
		t.Errorf("the owner is %d", owner)
	}

	s.Pane.Exec(`desktop.host.state.profile.set("work")`)
	s.Pane.WaitGone(".review")
	s.Pane.Wait(`[role="alert"]`)
}
