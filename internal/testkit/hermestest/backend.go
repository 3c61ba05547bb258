package hermestest

import (
	"bufio"
	"context"
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"testing"

	"graft/internal/testkit"
)

// SessionToken is what Desktop shows to its backend.
const SessionToken = "desktop-session"

// Backend is the address at which the plugin's routes are mounted.
type Backend struct{ *url.URL }

var quiet = log.New(io.Discard, "", 0)

// proxy carries a harness' requests to the routes.
func (b Backend) proxy() http.Handler {
	return &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(b.URL)
			r.Out.Header.Set("X-Hermes-Session-Token", SessionToken)
			// A process is left to end, so that none outlives the test's folders.
			r.Out = r.Out.WithContext(context.WithoutCancel(r.Out.Context()))
		},
		ErrorLog: quiet,
	}
}

// Python prepares a run of Python in which the fakes stand in for Hermes' modules.
func Python(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	if _, err := exec.LookPath("python3"); err != nil {
		testkit.Missing(t, "python3")
	}
	command := exec.CommandContext(t.Context(), "python3", args...)
	command.Dir = testkit.Repository("internal/testkit/hermestest/python")
	command.Env = append(os.Environ(), "PYTHONPATH=fake", "PYTHONDONTWRITEBYTECODE=1")
	return command
}

// Serve runs the plugin's real routes for this profile and its named ones, with no Hermes around them.
func (p *Profile) Serve() Backend {
	p.t.Helper()
	return startBackend(p.t, Python(p.t, "serve.py", testkit.Repository("hermes"), p.Home))
}

func startBackend(t testing.TB, command *exec.Cmd) Backend {
	t.Helper()
	var complaints strings.Builder
	command.Stderr = &complaints
	output, err := command.StdoutPipe()
	check(t, err)
	check(t, command.Start())
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if _, port, ready := strings.Cut(lines.Text(), "_READY port="); ready {
			go io.Copy(io.Discard, output) //nolint:errcheck // it ends with the process
			t.Cleanup(func() { _ = command.Wait() })
			return Backend{&url.URL{Scheme: "http", Host: "127.0.0.1:" + port}}
		}
	}
	t.Fatalf("the backend ended: %v\n%s", command.Wait(), &complaints)
	return Backend{}
}
