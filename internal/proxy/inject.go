package proxy

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"mime"
	"net/http"
	"net/url"
	"slices"

	"graft/internal/page"
)

// addScript adds the renderer to a full page whose header shows the configured user. It changes no other byte.
func (p *proxy) addScript(response *http.Response, session string) {
	if !isHTML(response) {
		return
	}
	start := p.header.read(response.Body)
	tag, err := p.tagFor(response.Request, start.user, session)
	if err != nil {
		p.Log.Printf("a page is shown without its features: %v", err)
	}
	if tag != nil {
		start.bytes = slices.Insert(start.bytes, start.headEnd, tag...)
		response.ContentLength = -1
		response.Header.Del("Content-Length")
		response.Header.Del("ETag")
		response.Header.Set("Cache-Control", "no-store")
	}
	response.Body = struct {
		io.Reader
		io.Closer
	}{io.MultiReader(bytes.NewReader(start.bytes), response.Body), response.Body}
}

// isHTML is false for an uploaded file, whatever it holds.
func isHTML(response *http.Response) bool {
	kind, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	return kind == "text/html" && response.Header.Get("Content-Disposition") == ""
}

// tagFor gives the script tag, with a new credential, for a page that shows this user; nil for anyone else.
func (p *proxy) tagFor(request *http.Request, shown int64, session string) ([]byte, error) {
	if shown == 0 || session == "" {
		return nil, nil
	}
	user, err := p.User(request.Context())
	if err != nil {
		return nil, err
	}
	if shown != user {
		p.sessions.end(session)
		return nil, nil
	}
	if !p.sessions.has(session) {
		if err := p.checkLogin(request, session); err != nil {
			return nil, err
		}
	}
	boot, err := json.Marshal(page.Boot{
		App: p.App, Address: p.Upstream.String(), User: user, Account: p.Account, Slots: p.Slots, Pane: p.Pane,
		Endpoint: p.ownPath(endpointPath), Credential: p.sessions.issue(session),
	})
	if err != nil {
		return nil, err
	}
	source := p.ownPath(scriptPath) + "?" + p.script.version
	return fmt.Appendf(nil, `<script defer src="%s" data-graft="%s"></script>`, html.EscapeString(source), html.EscapeString(string(boot))), nil
}

func (p *proxy) ownPath(path string) string { return (&url.URL{Path: p.base + path}).EscapedPath() }

// checkLogin asks the app whether a session's login is finished:
// an error page shows its user's header while the second factor is still awaited.
func (p *proxy) checkLogin(visit *http.Request, session string) error {
	ctx, cancel := context.WithTimeout(visit.Context(), statusTimeout)
	defer cancel()
	question, err := http.NewRequestWithContext(ctx, http.MethodGet, p.Upstream.String()+p.Slots.Session.Status, nil)
	if err != nil {
		return err
	}
	p.askAs(question, visit, session)
	answer, err := p.Transport.RoundTrip(question)
	if err != nil {
		return err
	}
	defer answer.Body.Close()
	if answer.StatusCode != http.StatusOK {
		return fmt.Errorf("the app does not count its visitor as logged in (%s)", answer.Status)
	}
	return nil
}

// askAs gives a question the visitor's own standing, which a gateway in front of the app may demand too.
func (p *proxy) askAs(question, visit *http.Request, session string) {
	for _, name := range []string{"Authorization", "User-Agent"} {
		question.Header[name] = visit.Header[name]
	}
	for name, value := range p.Slots.Session.StatusHeaders {
		question.Header.Set(name, value)
	}
	question.AddCookie(&http.Cookie{Name: p.Slots.Session.Cookie, Value: session})
	for _, cookie := range visit.Cookies() {
		if cookie.Name != p.Slots.Session.Cookie {
			question.AddCookie(cookie)
		}
	}
}
