package proxy_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"graft/connectors"
	"graft/connectors/kanboard"
	"graft/internal/api/page"
	"graft/internal/transport/web/proxy"
)

var userNames = map[int]string{dana: "dana", 3: "bo"}

// teamApp is app with a page about the visitor, and no compression.
func teamApp(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	if query.Get("action") == "status" || query.Has("expired") {
		app(w, r)
		return
	}
	if next := query.Get("become"); next != "" {
		http.SetCookie(w, &http.Cookie{Name: "KB_SID", Value: next})
	}
	body := query.Get("content")
	if cookie, err := r.Cookie("KB_SID"); err == nil && users[cookie.Value] != 0 {
		user := users[cookie.Value]
		body = header(profileLink(user)) + `<section id="user-section"><ul class="panel"><li>Login: <strong>` + userNames[user] + `</strong></ul></section>` + body
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	fmt.Fprint(w, document(body))
}

// teamSite is a team's proxy, of which dana alone is a member.
type teamSite struct {
	*proxy.Team
	upstream *httptest.Server
	now      time.Time
	asked    atomic.Int32 // requests that reached the app
	logins   []string
}

func newTeamSite(t *testing.T, upstream http.HandlerFunc, adjust ...func(*proxy.TeamOptions)) *teamSite {
	s := &teamSite{now: time.Unix(1_800_000_000, 0)}
	s.upstream = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.asked.Add(1)
		upstream(w, r)
	}))
	t.Cleanup(s.upstream.Close)
	base, _ := url.Parse(s.upstream.URL + "/kb/")
	options := proxy.TeamOptions{
		Pages: connectors.Pages{Base: base, Slots: kanboard.Slots, Transport: s.upstream.Client().Transport},
		App:   "kanboard", Address: "https://team.example/kb/", Pane: "https://pane.example/",
		Log: slog.New(slog.DiscardHandler), Now: func() time.Time { return s.now },
		LoggedIn: func(_ context.Context, user proxy.User) { s.logins = append(s.logins, user.Name) },
		Member: func(_ context.Context, user proxy.User) (*proxy.Member, error) {
			if user != (proxy.User{ID: dana, Name: "dana"}) {
				return nil, nil
			}
			return &proxy.Member{Key: "danas-key", Answer: func(context.Context, []byte) page.Reply { return page.Reply{Error: "for dana"} }}, nil
		},
	}
	for _, change := range adjust {
		change(&options)
	}
	s.Team = proxy.NewTeam(options)
	return s
}

// send takes headers as names and values in turn.
func (s *teamSite) send(method, path, session string, headers ...string) *httptest.ResponseRecorder {
	request := httptest.NewRequest(method, "http://team.example"+path, strings.NewReader("{}"))
	if session != "" {
		request.Header.Set("Cookie", "KB_SID="+session)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Add(headers[i], headers[i+1])
	}
	response := httptest.NewRecorder()
	s.ServeHTTP(response, request)
	return response
}

func (s *teamSite) welcome(session string) (welcome page.Welcome) {
	_ = json.Unmarshal(s.send("POST", "/kb/__graft/welcome?language=de", session).Body.Bytes(), &welcome) // a refusal leaves it empty
	return welcome
}

func (s *teamSite) isAnsweredAsDana(session string, headers ...string) bool {
	return strings.Contains(s.send("POST", "/kb/__graft/call", session, append(headers, "Graft-Credential", "danas-key")...).Body.String(), "for dana")
}

func TestATeamsMemberGetsFeaturesAndAnyoneElseAnInvitation(t *testing.T) {
	s := newTeamSite(t, teamApp)
	if got := s.welcome("dana"); got.Boot == nil || got.Boot.User != dana || got.Boot.Address != "https://team.example/kb/" || got.Invitation != nil {
		t.Errorf("dana got %+v", got)
	}
	if got := s.welcome("bo"); got.Boot != nil || got.Invitation == nil || got.Invitation.Join != "Beitreten" {
		t.Errorf("bo got %+v", got)
	}
	for _, session := range []string{"", "unknown", "half", "disabled"} {
		if got := s.welcome(session); got != (page.Welcome{}) {
			t.Errorf("%q got %+v", session, got)
		}
	}
}

func TestOnlyTheAppSaysWhoseSessionItIs(t *testing.T) {
	s := newTeamSite(t, teamApp)
	if !s.isAnsweredAsDana("dana") {
		t.Fatal("dana is not answered")
	}
	s.send("GET", "/kb/?content="+url.QueryEscape(header(profileLink(dana))), "unknown")
	for name, isAnswered := range map[string]bool{
		"nobody":                    s.isAnsweredAsDana(""),
		"another user":              s.isAnsweredAsDana("bo"),
		"a page with dana's header": s.isAnsweredAsDana("unknown"),
		"a second cookie":           s.isAnsweredAsDana("bo", "Cookie", "KB_SID=dana"),
		"half a login":              s.isAnsweredAsDana("half"),
		"a sibling site":            s.isAnsweredAsDana("dana", "Sec-Fetch-Site", "same-site"),
		"another member's page":     s.isAnsweredAsDana("dana", "Graft-Credential", "bos-key"),
	} {
		if isAnswered {
			t.Errorf("%s is answered as dana", name)
		}
	}
	if got := s.send("GET", "/kb/__graft/welcome", "dana"); got.Code != http.StatusMethodNotAllowed {
		t.Errorf("a GET got %d", got.Code)
	}
}

func TestAnAnswerAboutAnotherSessionIsNotTaken(t *testing.T) {
	s := newTeamSite(t, func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "KB_SID", Value: "dana"})
		r.Header.Set("Cookie", "KB_SID=dana")
		teamApp(w, r)
	})
	if s.isAnsweredAsDana("expired") {
		t.Error("an expired session is answered")
	}
}

func TestAQuestionCarriesWhatAGatewayAdded(t *testing.T) {
	s := newTeamSite(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Remote-User") != "dana" || r.Host != "team.example" || r.Header.Get("Cookie") != "KB_SID=dana; gate=1" || r.Header.Get("Range") != "" {
			t.Errorf("asked %s with %v", r.Host, r.Header)
		}
		teamApp(w, r)
	})
	if !s.isAnsweredAsDana("dana", "Remote-User", "dana", "Cookie", "KB_RM=x; gate=1", "Range", "bytes=9-") {
		t.Error("dana is not answered")
	}
}

func TestASessionIsAskedAboutAgainAfterTwoMinutesOrWhenItEnds(t *testing.T) {
	for name, end := range map[string]func(*teamSite){
		"time":       func(s *teamSite) { s.now = s.now.Add(2 * time.Minute) },
		"logout":     func(s *teamSite) { s.send("GET", "/kb/?become=unknown", "dana") },
		"refusal":    func(s *teamSite) { s.send("GET", "/kb/?expired", "dana") },
		"login page": func(s *teamSite) { s.send("GET", "/kb/?content="+url.QueryEscape(`<div class="form-login">`), "dana") },
	} {
		var ended atomic.Bool
		s := newTeamSite(t, func(w http.ResponseWriter, r *http.Request) {
			if ended.Load() {
				r.Header.Del("Cookie")
			}
			teamApp(w, r)
		})
		var calls sync.WaitGroup
		for range 5 {
			calls.Go(func() { s.isAnsweredAsDana("dana") })
		}
		calls.Wait()
		if s.asked.Load() != 2 {
			t.Errorf("five calls cost the app %d requests", s.asked.Load())
		}
		ended.Store(true)
		end(s)
		if got := s.send("POST", "/kb/__graft/call", "dana", "Graft-Credential", "danas-key"); got.Code != http.StatusUnauthorized || got.Header().Get("Graft-Ended") == "" {
			t.Errorf("after the %s, a call gets %d", name, got.Code)
		}
	}
}

func TestAnAppInTroubleEndsNobodysLogin(t *testing.T) {
	for name, upstream := range map[string]http.HandlerFunc{
		"maintenance": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "Back soon") },
		"gateway":     func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTooManyRequests) },
	} {
		got := newTeamSite(t, upstream).send("POST", "/kb/__graft/call", "dana", "Graft-Credential", "danas-key")
		if got.Code != http.StatusServiceUnavailable || got.Header().Get("Graft-Ended") != "" {
			t.Errorf("%s: %d %v", name, got.Code, got.Header())
		}
	}
}

func TestOnlyANewLoginIsTold(t *testing.T) {
	s := newTeamSite(t, teamApp)
	s.welcome("bo") // from before the start
	s.send("POST", "/kb/?become=dana", "unknown")
	s.welcome("dana")
	s.now = s.now.Add(3 * time.Minute)
	s.welcome("dana")
	if !slices.Equal(s.logins, []string{"dana"}) {
		t.Errorf("told of %q", s.logins)
	}
}

func TestAPageNeedsNothingOfGraftsAndCostsOneRequest(t *testing.T) {
	hang := make(chan struct{})
	defer close(hang)
	for name, trouble := range map[string]func(){"hangs": func() { <-hang }, "panics": func() { panic("broken") }} {
		var troubled atomic.Bool
		s := newTeamSite(t, teamApp, func(o *proxy.TeamOptions) {
			o.Pages.Forwarding = func(string, *url.URL) func() { trouble(); return func() {} }
			o.Member = func(context.Context, proxy.User) (*proxy.Member, error) {
				if troubled.Load() {
					trouble()
				}
				return nil, errors.New("the database is locked")
			}
		})
		s.welcome("dana")
		troubled.Store(true)
		before := s.asked.Load()
		got := s.send("POST", "/kb/?content=saved", "dana", "Sec-Fetch-Dest", "document")
		if !strings.Contains(got.Body.String(), "saved") || !strings.Contains(got.Body.String(), `<script async src="/kb/__graft/team.js?`) || s.asked.Load() != before+1 {
			t.Errorf("while Graft %s, %d requests gave %s", name, s.asked.Load()-before, got.Body)
		}
	}
}

func TestTheConnectorHearsOnlyOfThoseWhoAreLoggedIn(t *testing.T) {
	heard := make(chan string, 3)
	s := newTeamSite(t, teamApp, func(o *proxy.TeamOptions) {
		o.Pages.Forwarding = func(_ string, address *url.URL) func() { return func() { heard <- address.Path } }
	})
	s.welcome("bo")
	s.send("POST", "/kb/jsonrpc.php", "")
	s.send("POST", "/kb/stranger", "unknown")
	s.send("POST", "/kb/task/7", "bo")
	if got := <-heard; got != "/kb/task/7" || len(heard) > 0 {
		t.Errorf("heard of %s, and of %d more", got, len(heard))
	}
}
