package proxy

import (
	"net/http"
	"net/url"
	"strings"

	"graft/connectors"
	"graft/internal/api/page"
)

// site is the app behind a proxy, and what every proxy adds to it.
type site struct {
	address   *url.URL // it ends in a slash
	base      string   // the address's path
	transport http.RoundTripper
	session   connectors.Session
	header    headerReader
	script    script
	visitor   script
}

func newSite(address *url.URL, transport http.RoundTripper, slots connectors.Slots) site {
	address = address.JoinPath("/")
	return site{
		address: address, base: "/" + strings.TrimPrefix(address.Path, "/"), transport: transport,
		session: slots.Session, header: newHeaderReader(slots),
		script: newScript(scriptPath, page.Bundle()), visitor: newScript(visitorPath, page.VisitorBundle()),
	}
}

func (s site) ownPath(path string) string { return (&url.URL{Path: s.base + path}).EscapedPath() }

func (s site) sourceOf(bundle script) string { return s.ownPath(bundle.path) + "?" + bundle.version }

// sessionOf is the value of the app's session cookie, or empty.
func (s site) sessionOf(r *http.Request) string {
	cookie, err := r.Cookie(s.session.Cookie)
	if err != nil {
		return ""
	}
	return cookie.Value
}

// sessionAfter gives the browser's session once it has this response.
func (s site) sessionAfter(response *http.Response) string {
	session := s.sessionOf(response.Request)
	for _, cookie := range response.Cookies() {
		if cookie.Name == s.session.Cookie {
			session = cookie.Value
		}
	}
	return session
}

// keepRedirectHere turns a redirect to the app's own address into one within the proxy.
func (s site) keepRedirectHere(response *http.Response) {
	target, err := url.Parse(response.Header.Get("Location"))
	if err != nil || target.Scheme != s.address.Scheme || !strings.EqualFold(target.Host, s.address.Host) {
		return
	}
	target.Scheme, target.Host, target.User = "", "", nil
	target.Path = "/" + strings.TrimLeft(target.Path, "/")
	response.Header.Set("Location", target.String())
}
