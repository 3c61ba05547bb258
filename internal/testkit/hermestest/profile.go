// Package hermestest runs the plugin in hermes/ for tests: in a real Hermes with a scripted model,
// and in a harness that stands in for Hermes Desktop.
package hermestest

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"graft/fixtures/kanboardtest"
	"graft/internal/transport/bridge"
)

// Profile is a throwaway Hermes home.
type Profile struct {
	Home string

	t        testing.TB
	config   object
	settings map[string]string
	token    string
	// RedmineKey, if it is set before Connect, goes with the setting redmine_url.
	RedmineKey string
}

// NewProfile makes a default profile.
func NewProfile(t testing.TB) *Profile {
	return &Profile{Home: filepath.Join(t.TempDir(), ".hermes"), t: t, config: object{}}
}

// Named makes another profile of the same Hermes.
func (p *Profile) Named(name string) *Profile {
	return &Profile{Home: filepath.Join(p.Home, "profiles", name), t: p.t, config: maps.Clone(p.config)}
}

// Configure sets sections of config.yaml.
func (p *Profile) Configure(sections map[string]any) {
	p.t.Helper()
	maps.Copy(p.config, sections)
	p.write("config.yaml", mustJSON(p.config)) // JSON is YAML
}

// Connect enables the plugin with an account, and any more settings.
func (p *Profile) Connect(binary string, account *kanboardtest.Client, more map[string]string) {
	p.t.Helper()
	p.token = account.Token
	p.settings = map[string]string{"graft_binary": binary, "kanboard_url": account.URL, "kanboard_user": account.User}
	maps.Copy(p.settings, more)
	p.Configure(object{"plugins": object{"enabled": []string{"graft"}, "entries": object{"graft": object{"settings": p.settings}}}})
	p.write(".env", "GRAFT_KANBOARD_TOKEN="+p.token+"\nGRAFT_REDMINE_TOKEN="+p.RedmineKey+"\n")
}

func (p *Profile) write(name, text string) {
	p.t.Helper()
	check(p.t, os.MkdirAll(p.Home, 0o700))
	check(p.t, os.WriteFile(filepath.Join(p.Home, name), []byte(text), 0o600))
}

// Tool calls a tool as the profile's agent would, and fails the test unless the result is ok.
func (p *Profile) Tool(name string, arguments any) kanboardtest.Value {
	p.t.Helper()
	request := bridge.Request{
		Version: bridge.Version, Profile: p.Home, Settings: p.settings, Token: p.token, Tokens: map[string]string{"GRAFT_REDMINE_TOKEN": p.RedmineKey},
		Tool: &bridge.ToolCall{Name: name, Arguments: json.RawMessage(mustJSON(arguments))},
	}
	var output bytes.Buffer
	check(p.t, bridge.Serve(p.t.Context(), strings.NewReader(mustJSON(request)), &output))
	var reply kanboardtest.Value
	check(p.t, json.Unmarshal(output.Bytes(), &reply.Raw))
	if !reply.Get("result").Get("ok").Bool() {
		p.t.Fatalf("%s: %s", name, &output)
	}
	return reply.Get("result")
}

// Build compiles the graft program.
func Build(t testing.TB) string {
	t.Helper()
	binary := filepath.Join(t.TempDir(), "graft.exe") // the suffix is harmless elsewhere
	if output, err := exec.Command("go", "build", "-o", binary, "graft/cmd/graft").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return binary
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
