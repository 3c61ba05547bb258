package hermestest

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"graft/internal/testkit"
)

// CommandVariable names the path of a real hermes command.
const CommandVariable = "GRAFT_TEST_HERMES"

// Hermes is a real Hermes with a throwaway home, a scripted model and its downloads off.
type Hermes struct {
	*Profile
	Model *Model

	command string
}

// Real sets up the Hermes that CommandVariable names, or skips the test.
func Real(t testing.TB) *Hermes {
	t.Helper()
	command := os.Getenv(CommandVariable)
	if command == "" {
		t.Skipf("set %s to the path of a hermes command", CommandVariable)
	}
	h := &Hermes{Profile: NewProfile(t), Model: newModel(t), command: command}
	h.Configure(object{
		"model": object{
			"provider": "custom", "default": "scripted", "base_url": h.Model.URL + "/v1", "api_key": "x", "context_length": 128000,
		},
		"security":      object{"tirith_enabled": false, "allow_lazy_installs": false},
		"model_catalog": object{"enabled": false},
		"models_dev":    object{"url": h.Model.URL + "/models"},
	})
	return h
}

// Command prepares a run that inherits none of the caller's keys or settings, and ends with ctx.
func (h *Hermes) Command(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, h.command, args...)
	command.Dir = h.t.TempDir()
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

// Install installs the plugin as a user would, from a git repository that holds the working tree's hermes folder.
func (h *Hermes) Install() {
	h.t.Helper()
	repository := h.t.TempDir()
	check(h.t, os.CopyFS(filepath.Join(repository, "hermes"), os.DirFS(testkit.Repository("hermes"))))
	for _, args := range [][]string{{"init"}, {"add", "."}, {"commit", "-m", "Plugin"}} {
		options := []string{"-C", repository, "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"}
		check(h.t, exec.Command("git", append(options, args...)...).Run())
	}
	h.Run("plugins", "install", "file://"+filepath.ToSlash(repository)+"#hermes", "--enable")
}

// Serve starts `hermes serve`, which is Desktop's backend.
func (h *Hermes) Serve() Backend {
	h.t.Helper()
	command := h.Command(h.t.Context(), "serve", "--isolated", "--port", "0")
	command.Env = append(command.Env, "HERMES_DASHBOARD_SESSION_TOKEN="+SessionToken)
	return startBackend(h.t, command)
}
