// Package proxy serves an app with the renderer added to its pages: New for one person on loopback, NewTeam at a team's address.
// It forwards the visitor's own requests and never holds the app's token.
package proxy

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"time"

	"graft/connectors"
	"graft/internal/api/page"
	"graft/internal/transport/web/download"
)

// Options describes the app behind a proxy.
type Options struct {
	// Upstream is the app's address. The proxy serves it under the same path.
	Upstream  *url.URL
	Transport http.RoundTripper
	Slots     connectors.Slots
	// OtherSessions are those of the apps that Graft serves. This app is sent none of the others' cookies.
	OtherSessions []connectors.Session
	// App is the app's name in blueprints; Account and Pane are as in page.Boot.
	App, Account, Pane string
	// User gives the configured user's id.
	User func(context.Context) (int64, error)
	// Forwarding is as in connectors.Pages.
	Forwarding func(method string, address *url.URL) (done func())
	// Answer answers a request of the page protocol, with no more authority than a page of this app has.
	Answer func(ctx context.Context, body []byte) page.Reply
	// Secret encrypts the app's cookies in the browser. Logins last for as long as it stays the same.
	Secret string
	// Sample says that the app is not real, so that a plain login cookie in the browser is never its own.
	Sample bool
	// Log hears why a page got no features. The default is the standard logger.
	Log *log.Logger
	// Now is the clock of credentials. The default is time.Now.
	Now func() time.Time
}

// Graft's own paths, below the app's.
const (
	scriptPath   = "__graft/page.js"
	visitorPath  = "__graft/visitor.js"
	endpointPath = "__graft/call"
)

type proxy struct {
	Options
	site
	app      *httputil.ReverseProxy
	cookies  cookieCipher
	sessions *sessions
}

// New makes the proxy's handler. It is for a listener on loopback.
func New(options Options) http.Handler {
	if options.Transport == nil {
		options.Transport = http.DefaultTransport
	}
	if options.Log == nil {
		options.Log = log.Default()
	}
	if options.Now == nil {
		options.Now = time.Now
	}
	site := newSite(options.Upstream, options.Transport, options.Slots, options.OtherSessions, options.Now)
	p := &proxy{
		Options:  options,
		site:     site,
		cookies:  newCookieCipher(options.Secret, site.address),
		sessions: &sessions{now: options.Now, open: map[string]*session{}},
	}
	p.app = &httputil.ReverseProxy{
		Transport:      options.Transport,
		Rewrite:        p.rewriteRequest,
		ModifyResponse: p.rewriteResponse,
		ErrorHandler:   p.serveUnreachable,
		ErrorLog:       options.Log,
	}
	return http.NewCrossOriginProtection().Handler(p)
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	path, inApp := strings.CutPrefix(r.URL.Path, p.base)
	switch {
	case !connectors.IsLoopback(&url.URL{Host: r.Host}): // any port will do, as a tunnel may change it
		http.Error(w, "Graft answers only to 127.0.0.1 and localhost.", http.StatusForbidden)
	case r.URL.Path != p.base && (r.URL.Path == "/" || r.URL.Path+"/" == p.base):
		http.Redirect(w, r, (&url.URL{Path: p.base, RawQuery: r.URL.RawQuery}).String(), http.StatusTemporaryRedirect)
	case !inApp:
		http.NotFound(w, r)
	case path == scriptPath:
		p.script.ServeHTTP(w, r)
	case path == visitorPath:
		p.visitor.ServeHTTP(w, r)
	case path == endpointPath:
		p.serveCall(w, p.withAppCookies(w, r))
	default:
		if p.Forwarding != nil {
			defer p.Forwarding(r.Method, r.URL)()
		}
		p.app.ServeHTTP(w, p.withAppCookies(w, r))
	}
}

// serveCall answers a page that holds a credential issued to the browser's present session.
func (p *proxy) serveCall(w http.ResponseWriter, r *http.Request) {
	err := p.checkCall(r)
	switch {
	case errors.Is(err, errLoggedOut):
		http.Error(w, "This page's credential has ended. Log in and load the page again.", http.StatusUnauthorized)
	case err != nil:
		http.Error(w, translatorFor(r)(unreachable.Template), http.StatusBadGateway)
	default:
		answerCall(w, r, p.Answer)
	}
}

// answerCall carries one request of the page protocol.
func answerCall(w http.ResponseWriter, r *http.Request, answer func(context.Context, []byte) page.Reply) {
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		http.Error(w, "Requests are posted.", http.StatusMethodNotAllowed)
		return
	}
	body, err := io.ReadAll(io.LimitReader(r.Body, page.MaxRequestBytes+1))
	if err != nil {
		http.Error(w, "The request was cut short.", http.StatusBadRequest)
		return
	}
	ctx, archive := download.Allow(r.Context(), w)
	if reply := answer(ctx, body); !archive.End(reply) {
		writeJSON(w, reply)
	}
}

func writeJSON(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	_ = json.NewEncoder(w).Encode(value) // it fails only when the page has gone
}
