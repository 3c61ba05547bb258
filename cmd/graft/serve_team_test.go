package main

import (
	"encoding/json"
	"strings"
	"testing"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
)

func TestServingATeam(t *testing.T) {
	t.Parallel()
	u := newUser(t, kanboardtest.Standin(t, standin.Options{}))
	team := func(url, pane string) []string {
		return []string{"serve", "--team", "--url", url, "--pane-url", pane, "--port=0", "--pane-port=0", "--metrics-port=0"}
	}
	u.fails("go with --team", "serve", "--url", "https://kb.example")
	u.fails("needs both public addresses", "serve", "--team")
	u.fails("a host name of its own", team("https://kb.example", "https://kb.example:8443")...)
	u.fails("plain HTTP", team("http://kb.example", "https://graft.example")...)

	u.ok("features", "import", releaseRoom)
	server := u.inTerminal(team("http://127.0.0.1:1", "http://localhost:1")...)
	got := server.answer(`"msg":"serving"`, "\x03").end()
	if got.failed || !strings.Contains(got.stdout, "Pane:     http://localhost:1/") {
		t.Fatalf("an interrupted server printed:\n%s", got.stdout)
	}
	var last struct{ Level, Msg string }
	if err := json.Unmarshal([]byte(got.stdout[strings.LastIndex(got.stdout, "{"):]), &last); err != nil || last.Msg != "stopped" {
		t.Errorf("its log ends with %+v: %v", last, err)
	}
	if members := u.ok("team", "list"); !strings.Contains(members, "dana") {
		t.Errorf("the home's one person is no member:\n%s", members)
	}
}
