// Package hermestest runs the plugin in hermes/ for tests: in a real Hermes with a scripted model,
// and in a harness that stands in for Hermes Desktop.
package hermestest

import (
	"context"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Hermes is a real Hermes with a throwaway home.
type Hermes struct {
	Home  string
	Model *Model

	t       testing.TB
	command string
}

// Real sets up the Hermes command named by GRAFT_TEST_HERMES, or skips the test.
func Real(t testing.TB) *Hermes {
	t.Helper()
	command := os.Getenv("GRAFT_TEST_HERMES")
	if command == "" {
		t.Skip("set GRAFT_TEST_HERMES to the path of a hermes command")
	}
	hermes := &Hermes{Home: filepath.Join(t.TempDir(), ".hermes"), Model: newModel(t), t: t, command: command}
	hermes.Configure(nil)
	return hermes
}

// Configure writes config.yaml: the scripted model, no downloads, and the given sections.
func (h *Hermes) Configure(sections map[string]any) {
	h.t.Helper()
	config := object{
		"model": object{
			"provider": "custom", "default": "scripted", "base_url": h.Model.URL + "/v1", "api_key": "x", "context_length": 128000,
		},
		"security":      object{"tirith_enabled": false, "allow_lazy_installs": false},
		"model_catalog": object{"enabled": false},
		"models_dev":    object{"url": h.Model.URL + "/models"},
	}
	maps.Copy(config, sections)
	h.Write("config.yaml", mustJSON(config)) // JSON is YAML
}

// Write puts a file in the home.
func (h *Hermes) Write(name, text string) {
	h.t.Helper()
	path := filepath.Join(h.Home, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		h.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		h.t.Fatal(err)
	}
}

// Command prepares a run that inherits none of the caller's keys or settings, and ends with ctx.
func (h *Hermes) Command(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, h.command, args...)
	command.Dir = filepath.Dir(h.Home)
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + command.Dir, "HERMES_HOME=" + h.Home, "LANG=C.UTF-8", "COLUMNS=200"}
	return command
}

// Run gives what a command printed, and fails the test unless it succeeds.
func (h *Hermes) Run(args ...string) string {
	h.t.Helper()
	output, err := h.Command(h.t.Context(), args...).CombinedOutput()
	if err != nil {
		h.t.Fatalf("hermes %q: %v\n%s", args, err, output)
	}
	return string(output)
}
