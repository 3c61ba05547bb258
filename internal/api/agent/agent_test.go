package agent_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"graft/connectors/kanboard"
	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/internal/api/agent"
	"graft/internal/setup"
)

type value = kanboardtest.Value

// client calls the tools on a stand-in Kanboard of its own.
type client struct {
	*testing.T
	*kanboardtest.Target
	graft *setup.Graft
}

func newAgent(t *testing.T) *client {
	t.Parallel()
	return anotherAgent(t, standin.Options{})
}

func anotherAgent(t *testing.T, options standin.Options) *client {
	k := kanboardtest.Standin(t, options)
	// Anew, because a test edits the server between calls faster than a cache ages.
	g, err := setup.Open(t.Context(), setup.Options{Home: t.TempDir(), Anew: true, Accounts: setup.Accounts{"kanboard": {URL: k.URL, User: k.User, Token: k.Token, CAFile: k.CAFile, AuthHeader: k.AuthHeader}}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { g.Close() })
	return &client{t, k, g}
}

func (a *client) try(tool, format string, args ...any) (value, string) {
	a.Helper()
	result := agent.Call(a.Context(), a.graft.Workspace.Agent(), "graft_"+tool, fmt.Appendf(nil, format, args...))
	var reply value
	if err := json.Unmarshal([]byte(result.JSON), &reply.Raw); err != nil || reply.Get("ok").Bool() != result.OK {
		a.Fatalf("%v: %s", err, result.JSON)
	}
	if utf8.RuneCountInString(result.JSON) >= 30_000 || strings.Contains(result.JSON, a.Token) || strings.Contains(result.JSON, `"digest"`) {
		a.Fatalf("%s is too long or holds a secret: %.300s", tool, result.JSON)
	}
	return reply, result.JSON
}

func (a *client) ok(tool, format string, args ...any) value {
	a.Helper()
	reply, text := a.try(tool, format, args...)
	if !reply.Get("ok").Bool() {
		a.Fatalf("%s: %s", tool, text)
	}
	return reply
}

// refused checks that a call fails with exactly these problems, each given as "PATH words that it holds".
func (a *client) refused(tool, arguments string, want ...string) {
	a.Helper()
	reply, text := a.try(tool, "%s", arguments)
	problems := reply.Get("problems").List()
	if reply.Get("ok").Bool() || reply.Get("error").String() == "" || len(problems) != len(want) {
		a.Fatalf("%s: want %q, got %s", tool, want, text)
	}
	for i, problem := range problems {
		path, words, _ := strings.Cut(want[i], " ")
		if problem.Get("path").String() != path || !strings.Contains(problem.Get("message").String()+" "+problem.Get("hint").String(), words) {
			a.Errorf("%s: want %q, got %v", tool, want[i], problem.Raw)
		}
	}
}

func releaseRoom() string {
	document := kanboard.Catalog().Templates["release-room"]
	return string(document)
}

func asJSON(v value) string {
	encoded, _ := json.Marshal(v.Raw)
	return string(encoded)
}

func (a *client) holds(v value, want ...string) {
	a.Helper()
	for _, words := range want {
		if !strings.Contains(fmt.Sprint(v.Raw), words) {
			a.Errorf("%q is not in %v", words, v.Raw)
		}
	}
}
