package hermestest

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/chromedp/cdproto/security"
	"github.com/chromedp/chromedp"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin/sample"
	"graft/internal/testkit"
	"graft/internal/testkit/browsertest"
)

// Desktop runs the real hermes/desktop/plugin.js, with React, against the SDK in the desktop folder.
type Desktop struct {
	// Pane is Hermes' own window. Its scripts can use window.desktop, which desktop/app.mjs describes.
	Pane *browsertest.Page
	// Browser is the built-in Browser, in which ctx.preview runs scripts.
	Browser *browsertest.Page
	Address string
}

// OpenDesktop starts the plugin, and waits for its pane.
func OpenDesktop(t testing.TB, backend Backend) *Desktop {
	t.Helper()
	routes := http.NewServeMux()
	const folder = "internal/testkit/hermestest/desktop"
	browsertest.ServeHarness(t, routes, folder, map[string]string{"@hermes/plugin-sdk": testkit.Repository(folder + "/sdk.mjs")})
	// HTTP/2, since with HTTP/1 six slow replies would hold up every script.
	server := httptest.NewUnstartedServer(routes)
	server.EnableHTTP2 = true
	server.Config.ErrorLog = quiet
	server.StartTLS()
	t.Cleanup(server.Close) // after Chromium has ended, and its requests with it
	d := &Desktop{Pane: browsertest.Open(t), Address: server.URL}
	d.Browser = d.Pane.NewProfile()

	routes.HandleFunc("POST /execute", d.execute)
	routes.Handle("/api/", backend.proxy())
	browsertest.Call(d.Pane, security.SetIgnoreCertificateErrors, security.SetIgnoreCertificateErrorsParams{Ignore: true})
	d.Pane.Go(d.Address)
	d.Pane.Wait(".graft-pane > *")
	return d
}

// execute is Electron's executeJavaScript: the main world, a promise awaited, and no detail of a failure.
func (d *Desktop) execute(w http.ResponseWriter, r *http.Request) {
	code, _ := io.ReadAll(r.Body)
	ctx, cancel := context.WithCancel(d.Browser.Context())
	defer cancel()
	defer context.AfterFunc(r.Context(), cancel)()
	value, err := chromedp.Run(ctx, chromedp.Evaluate[any](string(code), chromedp.EvalAwaitPromise))
	if err != nil {
		w.WriteHeader(http.StatusConflict)
		return
	}
	_ = json.NewEncoder(w).Encode(value)
}

// Attach presses the pane's button, and waits until features may be drawn.
func (d *Desktop) Attach() {
	d.Pane.ClickText("button", "Show in the Browser")
	d.Pane.Wait(`[data-status="configured"]`)
}

// LogIn opens Kanboard's dashboard in the Browser, as the target's user.
func (d *Desktop) LogIn(k *kanboardtest.Target) {
	d.Browser.Go(k.URL + "/")
	d.Browser.Set("#form-username", k.User)
	d.Browser.Set("#form-password", sample.Password)
	d.Browser.Click(`button[type="submit"]`)
	d.Browser.Wait("#dashboard")
}
