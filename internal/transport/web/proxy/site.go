package proxy

import (
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"graft/connectors"
	"graft/internal/api/page"
)

// site is the app behind a proxy, and what every proxy adds to it.
type site struct {
	address   *url.URL // it ends in a slash
	base      string   // the address's path
	transport http.RoundTripper
	session   connectors.Session
	others    []connectors.Session
	logins    *logins
	header    headerReader
	script    script
	visitor   script
}

func newSite(address *url.URL, transport http.RoundTripper, slots connectors.Slots, others []connectors.Session, now func() time.Time) site {
	address = address.JoinPath("/")
	return site{
		address: address, base: "/" + strings.TrimPrefix(address.Path, "/"), transport: transport,
		session: slots.Session, others: others, logins: &logins{now: now, byCookie: map[string]*login{}}, header: newHeaderReader(slots),
		script: newScript(scriptPath, page.Bundle()), visitor: newScript(visitorPath, page.VisitorBundle()),
	}
}

func (s site) ownPath(below string) string { return (&url.URL{Path: s.base + below}).EscapedPath() }

func (s site) sourceOf(bundle script) string { return s.ownPath(bundle.path) + "?" + bundle.version }

// sessionOf is the app's session cookie as name=value, or empty. If several cookies could be it, it is all of them.
func (s site) sessionOf(r *http.Request) string { return s.sessionAmong(r.Cookies()) }

// sessionAfter gives the browser's session once it has this response.
func (s site) sessionAfter(response *http.Response) string {
	set := response.Cookies()
	slices.Reverse(set) // the last of a name wins
	return s.sessionAmong(append(set, response.Request.Cookies()...))
}

// sessionAmong takes the first cookie of each name, as the apps do.
func (s site) sessionAmong(cookies []*http.Cookie) string {
	var names, pairs []string
	for _, cookie := range cookies {
		pair := cookie.Name + "=" + cookie.Value
		if cookie.Value != "" && !slices.Contains(names, cookie.Name) && s.session.IsCookie(pair) {
			pairs = append(pairs, pair)
		}
		names = append(names, cookie.Name)
	}
	slices.Sort(pairs)
	return strings.Join(pairs, "; ")
}

// changesCookie says that the app gives a login a new cookie with each page.
func (s site) changesCookie() bool { return len(s.session.Logins) > 0 }

// endsLogin says whether the login that a request came with is over.
func (s site) endsLogin(response *http.Response) bool {
	return response.StatusCode == http.StatusUnauthorized || s.changesLogin(response)
}

// changesLogin says whether a response is that to a login or a logout.
func (s site) changesLogin(response *http.Response) bool {
	request := response.Request
	if !s.changesCookie() {
		return s.sessionAfter(response) != s.sessionOf(request)
	}
	address := strings.TrimPrefix(path.Clean(request.URL.Path), s.base)
	return request.Method == http.MethodPost && slices.Contains(s.session.Logins, address)
}

// isOtherLogin says whether a cookie, as name=value, holds a login to another app that Graft serves, and none to this one.
func (s site) isOtherLogin(pair string) bool {
	return !holdsLogin(s.session, pair) && slices.ContainsFunc(s.others, func(other connectors.Session) bool { return holdsLogin(other, pair) })
}

func holdsLogin(session connectors.Session, pair string) bool {
	return session.IsCookie(pair) || cookieName(pair) == session.Remember
}

// cookiePairs gives a request's cookies as the browser wrote them, since Go's parser drops some that apps accept.
func cookiePairs(r *http.Request) (pairs []string) {
	for pair := range strings.SplitSeq(strings.Join(r.Header.Values("Cookie"), ";"), ";") {
		if cookieName(pair) != "" {
			pairs = append(pairs, strings.TrimSpace(pair))
		}
	}
	return pairs
}

func setCookiePairs(header http.Header, pairs []string) {
	header.Del("Cookie")
	if len(pairs) > 0 {
		header.Set("Cookie", strings.Join(pairs, "; "))
	}
}

// askForWholePage keeps a browser from showing the copy of a page that it kept from a time without Graft's script.
func askForWholePage(r *http.Request) {
	if r.Header.Get("Sec-Fetch-Dest") == "document" {
		r.Header.Del("If-None-Match")
		r.Header.Del("If-Modified-Since")
	}
}

// keepRedirectHere turns a redirect to the app's own address into one within the proxy.
// An app behind an HTTPS gateway may not know of that, and redirect to plain HTTP.
func (s site) keepRedirectHere(response *http.Response) {
	target, err := url.Parse(response.Header.Get("Location"))
	if err != nil || target.Scheme != s.address.Scheme && target.Scheme != "http" || !strings.EqualFold(target.Host, s.address.Host) {
		return
	}
	target.Scheme, target.Host, target.User = "", "", nil
	target.Path = "/" + strings.TrimLeft(target.Path, "/")
	response.Header.Set("Location", target.String())
}
