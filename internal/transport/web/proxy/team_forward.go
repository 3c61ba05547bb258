package proxy

import (
	"context"
	"errors"
	"fmt"
	"html"
	"net/http"
	"net/http/httputil"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/language"

	"graft/blueprint"
	"graft/renderer"
)

const (
	// idleTimeout is under the 5 seconds after which Apache closes a connection. A form that was posted just then would be lost.
	idleTimeout     = 3 * time.Second
	idleConnections = 64
	// connectorWait is how long a request waits for the connector to hear of it. The connector may use the disk.
	connectorWait = 20 * time.Millisecond
	// probeTimeout leaves the health check its answer within a second.
	probeTimeout = 700 * time.Millisecond
)

// forwardedHeaders are what the team's HTTPS proxy says of the visitor. ReverseProxy would drop them.
var forwardedHeaders = []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"}

// forwardingTransport has connections of its own, and neither asks for compression nor undoes it.
func forwardingTransport(given http.RoundTripper) http.RoundTripper {
	network, ok := given.(*http.Transport)
	if !ok {
		return given
	}
	network = network.Clone()
	network.DisableCompression = true
	network.IdleConnTimeout, network.MaxIdleConnsPerHost = idleTimeout, idleConnections
	return network
}

// copyBuffers spares each request the allocation of one.
type copyBuffers struct{ pool sync.Pool }

const copyBufferBytes = 256 << 10

func (b *copyBuffers) Get() []byte {
	if kept, ok := b.pool.Get().(*[]byte); ok {
		return *kept
	}
	return make([]byte, copyBufferBytes)
}

func (b *copyBuffers) Put(buffer []byte) { b.pool.Put(&buffer) }

func (p *Team) forward(w http.ResponseWriter, r *http.Request) {
	// Otherwise anyone could have Graft read the app again and again.
	if p.options.Pages.Forwarding != nil && p.users.isKnown(p.logins.id(p.sessionOf(r))) {
		defer p.tellConnector(r)()
	}
	w.Header()["Content-Type"] = nil // where the app names none, none is guessed
	p.app.ServeHTTP(w, r)
}

// tellConnector tells of a request from a goroutine, which can hang or panic without harm to the request.
func (p *Team) tellConnector(r *http.Request) (ended func()) {
	method, address := r.Method, *r.URL
	heard, end := make(chan struct{}), make(chan struct{})
	go func() {
		defer func() {
			if fault := recover(); fault != nil {
				p.options.Log.Error("the connector failed on a browser's request", "panic", fault)
			}
		}()
		done := p.options.Pages.Forwarding(method, &address)
		close(heard)
		<-end
		done()
	}()
	select {
	case <-heard:
	case <-time.After(connectorWait):
	}
	return func() { close(end) }
}

func (p *Team) rewriteRequest(r *httputil.ProxyRequest) {
	r.Out.URL.Scheme, r.Out.URL.Host, r.Out.Host = p.address.Scheme, p.address.Host, p.hostFor(r.In)
	r.Out.URL.RawQuery = r.In.URL.RawQuery
	for _, name := range forwardedHeaders {
		if values, given := r.In.Header[name]; given {
			r.Out.Header[name] = values
		}
	}
	if mayBePage(r.In) {
		r.Out.Header.Del("Accept-Encoding")
	}
	askForWholePage(r.Out)
	// A browser sends a host's cookies to each of its ports.
	if pairs := cookiePairs(r.In); slices.ContainsFunc(pairs, p.isOtherLogin) {
		setCookiePairs(r.Out.Header, slices.DeleteFunc(pairs, p.isOtherLogin))
	}
}

// hostFor keeps the name that the browser used, as the team's proxy does when it goes straight to the app.
// Over HTTPS, the name must be that of the certificate.
func (p *Team) hostFor(visit *http.Request) string {
	if p.address.Scheme == "https" {
		return p.address.Host
	}
	return visit.Host
}

// mayBePage is false for what a page or a program fetches. An old browser does not say what a request is for.
func mayBePage(r *http.Request) bool {
	if purpose := r.Header.Get("Sec-Fetch-Dest"); purpose != "" {
		return purpose == "document"
	}
	return r.Method == http.MethodGet || strings.Contains(r.Header.Get("Accept"), "text/html")
}

func (p *Team) rewriteResponse(response *http.Response) error {
	p.failed.Store(false)
	p.keepRedirectHere(response)
	session := p.followSession(response)
	isPacked := response.Header.Get("Content-Encoding") != ""
	if !mayBePage(response.Request) || !isHTML(response) || isPacked || response.StatusCode == http.StatusPartialContent {
		return nil
	}
	start, hasHeader := p.readStart(response, session)
	var tag []byte
	switch {
	case start.login:
		p.users.end(p.logins.id(p.sessionOf(response.Request)))
		tag = p.visitorTag(response.Request, "login")
	case hasHeader:
		// The tag is the same for everyone. A deferred script would hold back the app's own until Graft had sent it.
		tag = fmt.Appendf(nil, `<script async src="%s"></script>`, html.EscapeString(p.sourceOf(p.loader)))
	}
	start.putBack(response, tag)
	return nil
}

// readStart reads whom a page shows only if the cookie came with it, which spares the app a question for each page.
func (p *Team) readStart(response *http.Response, session string) (start opening, hasHeader bool) {
	if !p.changesCookie() {
		return p.header.glance(response.Body)
	}
	start = p.header.read(response.Body)
	if start.user != 0 && p.users.has(p.logins.id(session)) {
		p.logins.prove(session, start.user)
	}
	return start, start.user != 0
}

// followSession gives the browser's session once it has this response. It forgets a login that the app has ended, and notes one that has begun.
func (p *Team) followSession(response *http.Response) string {
	before, after := p.sessionOf(response.Request), p.sessionAfter(response)
	login := p.logins.id(before)
	switch {
	case p.endsLogin(response):
		p.users.end(login)
	case after != before && p.users.has(login):
		p.logins.follow(before, after)
	}
	if p.changesLogin(response) && before != "" && after != "" && response.Request.Method == http.MethodPost {
		p.users.begin(p.logins.id(after))
	}
	return after
}

var unreachable = blueprint.Say("The app cannot be reached.")

// translatorFor speaks a browser's language, or else English.
func translatorFor(r *http.Request) func(string) string {
	wanted, _, _ := language.ParseAcceptLanguage(r.Header.Get("Accept-Language"))
	return renderer.Translator(append(wanted, language.English)[0].String())
}

// serveUnreachable names neither the app's private address nor the cause, since anyone may read it.
func (p *Team) serveUnreachable(w http.ResponseWriter, r *http.Request, cause error) {
	if r.Context().Err() == nil && !p.failed.Swap(true) {
		p.options.Log.Error("a request did not reach the app", "error", cause)
	}
	sentence := unreachable
	if r.Method != http.MethodGet {
		sentence = blueprint.Say("The app did not answer. What you sent may or may not have arrived, so look before you send it again.")
	}
	w.Header().Set("Cache-Control", "no-store")
	http.Error(w, translatorFor(r)(sentence.Template), http.StatusBadGateway)
}

// Drain makes the health check fail, so that the team's proxy stops sending requests before the port closes.
func (p *Team) Drain() { p.draining.Store(true) }

// Health says why requests should go straight to the app, if they should. It asks the app only after a request has failed.
func (p *Team) Health(ctx context.Context) error {
	if p.draining.Load() {
		return errors.New("graft is stopping")
	}
	if !p.failed.Load() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	// A path that the app lacks costs it least, and any answer will do.
	_, _, err := p.askOnce(ctx, visitor{header: http.Header{}}, HealthPath)
	p.failed.Store(err != nil)
	return err
}

func (p *Team) serveHealth(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set(HealthHeader, "team")
	if p.Health(r.Context()) != nil {
		http.Error(w, "unavailable", http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ok")
}

// HealthHeader marks the answers of the health check as Graft's own.
const HealthHeader = "Graft-Proxy"
