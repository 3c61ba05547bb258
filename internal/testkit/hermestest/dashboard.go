package hermestest

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"graft/internal/testkit"
	"graft/internal/testkit/browsertest"
)

// WebVariable names the folder into which the web dashboard of the real Hermes was built.
const WebVariable = "GRAFT_TEST_HERMES_WEB"

// StandInDashboard serves the real hermes/dashboard/loader.js in the page of the dashboard folder, and gives its address.
// Whoever ?user=PROVIDER:ID names there counts as signed in.
func StandInDashboard(t testing.TB, backend Backend) string {
	t.Helper()
	routes := http.NewServeMux()
	browsertest.ServeHarness(t, routes, "internal/testkit/hermestest/dashboard", nil)
	routes.Handle("/api/", backend.proxy())
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	return server.URL
}

// Dashboard starts `hermes dashboard` with a sign-in for basic:dana and second:bo, whose passwords are NAME-password.
func (h *Hermes) Dashboard() Backend {
	h.t.Helper()
	check(h.t, os.CopyFS(filepath.Join(h.Home, "plugins/second-user"), os.DirFS(testkit.Repository("internal/testkit/hermestest/testdata/second-user"))))
	h.Configure(object{"dashboard": object{"basic_auth": object{"username": "dana", "password": "dana-password"}}})
	h.Run("plugins", "enable", "second-user")
	// Hermes asks for a sign-in at any address but 127.0.0.1, and this one is still this machine's alone.
	const host = "127.0.0.2"
	command := h.Command(h.t.Context(), "dashboard", "--isolated", "--no-open", "--host", host, "--port", "0")
	command.Env = append(command.Env, "HERMES_WEB_DIST="+os.Getenv(WebVariable))
	backend := startBackend(h.t, command)
	backend.Host = host + ":" + backend.Port()
	return backend
}
