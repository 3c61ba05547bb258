package proxy_test

import (
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"
	"testing"
)

var (
	atProxy     = &url.URL{Scheme: "http", Host: "127.0.0.1:8462", Path: "/kb/"}
	atOtherPort = &url.URL{Scheme: "http", Host: "127.0.0.1:3000", Path: "/kb/"}
)

// browser keeps cookies, in front of an app that sets those it is asked to and answers with those it was sent.
type browser struct {
	*site
	jar http.CookieJar
}

func newBrowser(t *testing.T) browser {
	jar, _ := cookiejar.New(nil)
	return browser{jar: jar, site: newSite(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header()["Set-Cookie"] = r.URL.Query()["set"]
		fmt.Fprint(w, r.Header.Get("Cookie"))
	})}
}

func (b browser) sendsTo(server *url.URL) string {
	request := http.Request{Header: http.Header{}}
	for _, cookie := range b.jar.Cookies(server) {
		request.AddCookie(cookie)
	}
	return request.Header.Get("Cookie")
}

// visit gives the cookies that the app was sent, sorted.
func (b browser) visit(set ...string) string {
	response := b.send("GET", "/kb/?"+url.Values{"set": set}.Encode(), "", "", "Cookie", b.sendsTo(atProxy))
	for _, cookie := range response.Result().Cookies() {
		if len(cookie.Name+cookie.Value) > 4096 || !cookie.HttpOnly && cookie.MaxAge >= 0 {
			b.t.Errorf("the cookie %s is too long, or open to scripts", cookie.Name)
		}
	}
	b.jar.SetCookies(atProxy, response.Result().Cookies())
	return strings.Join(slices.Sorted(strings.SplitSeq(response.Body.String(), "; ")), "; ")
}

func (b browser) wantAtApp(want string) {
	b.t.Helper()
	if got := b.visit(); got != want {
		b.t.Errorf("the app was sent %.200q, want %.200q", got, want)
	}
	if others := b.sendsTo(atOtherPort); strings.Contains(others, "valid") {
		b.t.Errorf("another server was sent %.200q", others)
	}
}

func TestOnlyTheAppIsSentItsCookies(t *testing.T) {
	long := "gateway=" + strings.Repeat("valid", 810)
	for _, line := range []string{
		"KB_SID=valid; path=/kb/; domain=app.example; secure; HttpOnly",
		"KB_RM=valid%7C1; expires=Tue, 01-Jan-2199 00:00:00 GMT; path=/kb/; secure; HttpOnly",
		"__Host-gateway=valid; Path=/; Secure; SameSite=None; Partitioned",
		`a[b]={"valid":"é"}`,
		long + "; Path=/",
	} {
		b := newBrowser(t)
		b.visit(line)
		pair, _, _ := strings.Cut(line, ";")
		b.wantAtApp(pair)
		b.visit(line + "; Max-Age=0")
		b.wantAtApp("")
	}
}

func TestALoginLastsAsLongAsTheSecret(t *testing.T) {
	b := newBrowser(t)
	b.visit("KB_SID=valid")
	b.start("another secret")
	b.wantAtApp("")
	b.visit("KB_SID=valid-beside")
	b.start("a secret")
	b.wantAtApp("KB_SID=valid")

	elsewhere := newBrowser(t)
	elsewhere.jar = b.jar
	elsewhere.wantAtApp("")
}

func TestAnEarlierReleasesLoginIsTakenOverOnce(t *testing.T) {
	b := newBrowser(t)
	plant := func(name, value string) {
		b.jar.SetCookies(atProxy, []*http.Cookie{{Name: name, Value: value, Path: "/kb/"}})
	}
	plant("KB_SID", "valid")
	plant("KB_RM", "valid%7C1")
	plant("theme", "dark")
	b.wantAtApp("KB_RM=valid%7C1; KB_SID=valid; theme=dark")
	b.wantAtApp("KB_RM=valid%7C1; KB_SID=valid; theme=dark")

	plant("KB_SID", "direct")
	b.wantAtApp("KB_RM=valid%7C1; KB_SID=valid; theme=dark")
	b.visit("KB_SID=deleted; Max-Age=0; Path=/kb/", "KB_RM=deleted; Max-Age=0; Path=/kb/")
	b.wantAtApp("theme=dark")
	if !strings.Contains(b.sendsTo(atOtherPort), "KB_SID=direct") {
		t.Error("a login at another port of this host was ended")
	}
}

func TestOnlyALoginPageOrAnotherUsersMakesTheBrowserForget(t *testing.T) {
	s := newSite(t, app)
	const form = `<div class="form-login"></div>`
	for name, visit := range map[string]struct{ session, content, dest, want string }{
		"the login page":      {"", form, "document", "login"},
		"another user":        {"bo", "", "document", "other"},
		"a public page":       {"", "<p>form-login</p>", "document", ""},
		"the configured user": {"dana", form, "document", ""},
		"a fetched page":      {"", form, "empty", ""},
	} {
		markup := s.send("GET", "/kb/?content="+url.QueryEscape(visit.content), visit.session, "", "Sec-Fetch-Dest", visit.dest).Body.String()
		_, after, _ := strings.Cut(markup, `data-page="`)
		if got, _, _ := strings.Cut(after, `"`); got != visit.want {
			t.Errorf("%s: %s", name, markup)
		}
	}
}
