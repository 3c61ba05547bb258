package proxy

import (
	_ "embed"
	"html/template"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
)

func (p *proxy) rewriteRequest(r *httputil.ProxyRequest) {
	r.SetURL(&url.URL{Scheme: p.Upstream.Scheme, Host: p.Upstream.Host})
	// ReverseProxy drops a query's parts that Go cannot parse, such as a search with a semicolon.
	r.Out.URL.RawQuery = r.In.URL.RawQuery
	// The transport then asks for gzip by itself, and unpacks it.
	r.Out.Header.Del("Accept-Encoding")
	askForWholePage(r.Out)
	// The app is told that its own pages sent the request, or it could take each form for another site's.
	here, there := "http://"+r.In.Host, p.Upstream.Scheme+"://"+p.Upstream.Host
	for _, name := range []string{"Origin", "Referer"} {
		rest, isHere := strings.CutPrefix(r.In.Header.Get(name), here)
		if isHere && (rest == "" || rest[0] == '/') {
			r.Out.Header.Set(name, there+rest)
		}
	}
}

func (p *proxy) rewriteResponse(response *http.Response) error {
	response.Header.Del("Strict-Transport-Security")
	p.keepRedirectHere(response)
	p.addScript(response, p.followSession(response))
	p.encryptCookies(response.Header)
	return nil
}

// followSession gives the browser's session once it has this response, and ends a login that the app has ended.
func (p *proxy) followSession(response *http.Response) string {
	before, after := p.sessionOf(response.Request), p.sessionAfter(response)
	login := p.logins.id(before)
	switch {
	case p.endsLogin(response):
		p.sessions.end(login)
	case after != before && p.sessions.has(login):
		p.logins.follow(before, after)
	}
	return after
}

//go:embed unreachable.html
var unreachableMarkup string

var unreachablePage = template.Must(template.New("").Parse(unreachableMarkup))

func (p *proxy) serveUnreachable(w http.ResponseWriter, r *http.Request, cause error) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(http.StatusBadGateway)
	_ = unreachablePage.Execute(w, map[string]any{ // it fails only when the visitor has gone
		"Address": p.address.Redacted(),
		"Cause":   cause.Error(),
		"Pane":    p.Pane,
		"Retries": r.Method == http.MethodGet,
	})
}
