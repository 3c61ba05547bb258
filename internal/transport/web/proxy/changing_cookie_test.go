package proxy_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"log/slog"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"graft/connectors"
	"graft/connectors/kanboard"
	"graft/connectors/redmine"
	standin "graft/fixtures/redmine"
	"graft/internal/api/page"
	"graft/internal/transport/web/proxy"
)

// redmineSite is a browser at a proxy in front of the stand-in Redmine, whose cookie changes with each page.
type redmineSite struct {
	*testing.T
	team    bool
	address *url.URL
	jar     http.CookieJar

	mu       sync.Mutex
	received []*http.Request
	loggedIn []string
}

// inBothModes runs a test for one person and for a team, in which only Dana is a member.
func inBothModes(t *testing.T, test func(*redmineSite)) {
	for name, team := range map[string]bool{"one person": false, "team": true} {
		t.Run(name, func(t *testing.T) { test(newRedmineSite(t, team)) })
	}
}

func newRedmineSite(t *testing.T, team bool) *redmineSite {
	s := &redmineSite{T: t, team: team}
	app := standin.New(standin.Options{Data: standin.Team, BasePath: "/rm"})
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.received = append(s.received, r.Clone(r.Context()))
		s.mu.Unlock()
		switch r.URL.Path {
		case "/rm/plugin/login": // a plugin's way in, which the proxy does not know
			r.URL.Path = "/rm/login"
		case "/rm/plugin/logout":
			r.URL.Path = "/rm/logout"
		case "/rm/wiki":
			w.Header().Set("Content-Type", "text/html")
			fmt.Fprint(w, document(r.FormValue("markup")))
			return
		}
		app.ServeHTTP(w, r)
	}))
	t.Cleanup(upstream.Close)
	base, _ := url.Parse(upstream.URL + "/rm/")
	others := []connectors.Session{kanboard.Slots.Session, redmine.Slots.Session}
	answer := func(context.Context, []byte) page.Reply { return page.Reply{} }
	handler := proxy.New(proxy.Options{
		Upstream: base, Slots: redmine.Slots, OtherSessions: others, Answer: answer, Secret: "a secret", Log: log.New(io.Discard, "", 0),
		User: func(context.Context) (int64, error) { return standin.Dana, nil },
	})
	if team {
		handler = proxy.NewTeam(proxy.TeamOptions{
			Pages: connectors.Pages{Base: base, Slots: redmine.Slots, Transport: http.DefaultTransport}, OtherSessions: others, Log: slog.New(slog.DiscardHandler),
			LoggedIn: func(_ context.Context, user proxy.User) { s.loggedIn = append(s.loggedIn, user.Name) },
			Member: func(_ context.Context, user proxy.User) (*proxy.Member, error) {
				return map[proxy.User]*proxy.Member{{ID: standin.Dana, Name: standin.User}: {Key: "dana's", Answer: answer}}[user], nil
			},
		})
	}
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	s.address, _ = url.Parse(server.URL + "/rm/")
	s.jar, _ = cookiejar.New(nil)
	return s
}

// send follows no redirect, and takes headers as names and values in turn.
func (s *redmineSite) send(method, path string, headers ...string) (status int, body string) {
	s.Helper()
	request, _ := http.NewRequestWithContext(s.Context(), method, s.address.String()+path, nil)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	client := http.Client{Jar: s.jar, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		s.Fatal(err)
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(text)
}

func (s *redmineSite) logIn(path, user string) {
	s.send("GET", "login")
	s.send("POST", path+"?password="+standin.Password+"&username="+user)
}

// open loads a page, and gives its credential.
func (s *redmineSite) open(path string) string {
	s.Helper()
	_, markup := s.send("GET", path)
	if !s.team {
		return (&site{t: s.T}).boot(markup).Credential
	}
	var welcome page.Welcome
	_, text := s.send("POST", "__graft/welcome")
	if err := json.Unmarshal([]byte(text), &welcome); err != nil || welcome.Boot == nil || !strings.Contains(markup, "__graft/team.js") {
		s.Fatalf("no welcome: %s", text)
	}
	return welcome.Boot.Credential
}

func (s *redmineSite) call(credential string) int {
	status, _ := s.send("POST", "__graft/call", "Graft-Credential", credential)
	return status
}

func (s *redmineSite) questions() (count int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range s.received {
		if r.URL.Path == "/rm/my/account" {
			count++
		}
	}
	return count
}

func (s *redmineSite) last() *http.Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.received[len(s.received)-1]
}

func TestACredentialOutlastsTheCookieThatItCameWith(t *testing.T) {
	inBothModes(t, func(s *redmineSite) {
		s.logIn("login", standin.User)
		credential := s.open("my/page")
		for range 70 {
			s.open("projects")
		}
		if status := s.call(credential); status != http.StatusOK || s.questions() != 1 {
			s.Errorf("after other tabs' pages: status %d, and the app was asked %d times", status, s.questions())
		}
		s.send("GET", "login") // a redirect, which has a new cookie and names nobody
		if first, second := s.call(credential), s.call(credential); first != http.StatusOK || second != http.StatusOK || s.questions() != 2 {
			s.Errorf("after a redirect: status %d and %d, and the app was asked %d times", first, second, s.questions())
		}
		if s.team && !slices.Equal(s.loggedIn, []string{standin.User}) {
			s.Errorf("the logins heard of are %q", s.loggedIn)
		}
	})
}

func TestAChangeOfLoginEndsACredentialBeforeAnyPageIsLoaded(t *testing.T) {
	for name, change := range map[string]func(*redmineSite){
		"logout":                    func(s *redmineSite) { s.send("POST", "logout") },
		"another's login":           func(s *redmineSite) { s.logIn("login", "alex") },
		"a failed login":            func(s *redmineSite) { s.logIn("login", "nobody") },
		"a plugin's logout":         func(s *redmineSite) { s.send("POST", "plugin/logout") },
		"another's login by plugin": func(s *redmineSite) { s.logIn("plugin/login", "alex") },
	} {
		t.Run(name, func(t *testing.T) {
			inBothModes(t, func(s *redmineSite) {
				s.logIn("login", standin.User)
				credential := s.open("my/page")
				copied := s.jar.Cookies(s.address)
				change(s)
				if status := s.call(credential); status != http.StatusUnauthorized {
					s.Errorf("status %d", status)
				}
				s.jar, _ = cookiejar.New(nil)
				s.jar.SetCookies(s.address, copied)
				stillLoggedIn := s.team && !strings.Contains(name, "logout") // Redmine itself goes on accepting that cookie
				if status := s.call(credential); status != http.StatusUnauthorized && !stillLoggedIn {
					s.Errorf("with the earlier cookie: status %d", status)
				}
			})
		})
	}
}

func TestTextThatLooksLikeRedminesHeaderIsNoLogin(t *testing.T) {
	link := fmt.Sprintf(`<div class="flyout-menu"><div class="flyout-menu__avatar"><a class="user" href="/users/%d">dana</a></div></div>`, standin.Dana)
	header := `<div id="wrapper">` + link + `<div id="top-menu"><div></div></div></div>`
	inBothModes(t, func(s *redmineSite) {
		s.logIn("login", standin.User)
		for markup, counts := range map[string]bool{
			header: true,
			strings.ReplaceAll(header, `<div id="top-menu"><div></div></div>`, `<nav id="top-menu"></nav>`): true, // Redmine 7
			`<div id="wrapper"><div id="top-menu"></div>` + link + `</div>`:                                 false,
			`<div id="wrapper"><div id="top-menu"></div></div>` + header:                                    false,
			`<div class="wiki">` + header + `</div>`:                                                        false,
			`<body class="controller-twofa">` + header:                                                      false,
		} {
			if _, shown := s.send("GET", "wiki?markup="+url.QueryEscape(markup)); strings.Contains(shown, "__graft/") != counts {
				s.Errorf("%s counts as a login: %t", markup, !counts)
			}
		}
	})
}

func TestAnAppGetsNoOtherAppsLogin(t *testing.T) {
	inBothModes(t, func(s *redmineSite) {
		s.send("GET", "login", "Cookie", "KB_SID=a; theme=dark; KB_RM=b")
		if got := s.last().Header.Get("Cookie"); got != "theme=dark" {
			s.Errorf("Redmine got %q", got)
		}
	})
}

func TestRedminesCookieIsKnownByItsNameOrItsForm(t *testing.T) {
	for pair, want := range map[string]bool{
		"_redmine_session=a": true, "Redmine=a": true, "_session_id=a": true,
		"tracker=YWJj%3D%3D--" + strings.Repeat("0a", 20):                                  true,
		"tracker=YWJj--" + strings.Repeat("A", 16) + "--" + strings.Repeat("B", 22) + "==": true,
		"KB_SID=a": false, "authelia_session=a--b": false, "history_last_tab=redmine": false,
	} {
		if got := redmine.Slots.Session.IsCookie(pair); got != want {
			t.Errorf("%s: %t", pair, got)
		}
	}
}

func TestAPageIsFetchedWholeAndAFileIsNot(t *testing.T) {
	inBothModes(t, func(s *redmineSite) {
		for purpose, want := range map[string]string{"document": "", "style": `"1"`} {
			s.send("GET", "login", "Sec-Fetch-Dest", purpose, "If-None-Match", `"1"`)
			if got := s.last().Header.Get("If-None-Match"); got != want {
				s.Errorf("for a %s the app was given the tag %q", purpose, got)
			}
		}
	})
}

func TestAFormComesFromTheAppsOwnOrigin(t *testing.T) {
	s := newRedmineSite(t, false)
	s.send("POST", "login", "Origin", "http://"+s.address.Host, "Referer", s.address.String()+"login?a=1")
	got := s.last()
	if own := "http://" + got.Host; got.Header.Get("Origin") != own || got.Referer() != own+"/rm/login?a=1" {
		t.Errorf("%s was posted from %q and %q", own, got.Header.Get("Origin"), got.Referer())
	}
}
