package proxy_test

import (
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"graft/connectors/kanboard"
	"graft/internal/api/page"
	"graft/internal/transport/web/proxy"
)

const (
	dana   = 2
	policy = "default-src 'self'"
)

// users holds whom each session's header shows. The app has not finished the login of "half", and is about to end that of "disabled".
var users = map[string]int{"dana": dana, "dana-again": dana, "half": dana, "disabled": dana, "bo": 3}

func profileLink(user int) string {
	return fmt.Sprintf(`<a href="/kb/?controller=UserViewController&amp;action=show&amp;user_id=%d">Me</a>`, user)
}

func header(link string) string {
	return `<header><div class="menus-container"><ul><li>` + link + `</li></ul></div></header>`
}

func document(body string) string {
	return "<!DOCTYPE html>\n<html><head><title>T</title></head><body>" + body + "</body></html>"
}

// app shows the visitor's header, then the query's content, under /kb/.
func app(w http.ResponseWriter, r *http.Request) {
	session := ""
	if cookie, err := r.Cookie("KB_SID"); err == nil {
		session = cookie.Value
	}
	query := r.URL.Query()
	if next := query.Get("become"); next != "" {
		session = next
		http.SetCookie(w, &http.Cookie{Name: "KB_SID", Value: next, Path: "/kb/", Secure: true, HttpOnly: true})
	}
	if query.Has("expired") || query.Get("action") == "status" && (users[session] == 0 || session == "half") {
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	if query.Get("action") == "status" {
		fmt.Fprint(w, map[bool]string{true: "OK"}[session != "disabled"])
		return
	}
	body := query.Get("content")
	if user := users[session]; user != 0 {
		body = header(profileLink(user)) + body
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", policy)
	w.Header().Set("Strict-Transport-Security", "max-age=31536000")
	w.Header().Set("Content-Encoding", "gzip")
	packed := gzip.NewWriter(w)
	defer packed.Close()
	fmt.Fprint(packed, document(body))
}

// site is a proxy in front of an HTTPS app.
type site struct {
	t        *testing.T
	upstream *httptest.Server
	handler  http.Handler
	now      time.Time
	answered atomic.Int32
}

func newSite(t *testing.T, upstream http.HandlerFunc) *site {
	routes := http.NewServeMux()
	routes.Handle("/", upstream)
	routes.HandleFunc("/kb/login", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "KB_SID", Value: r.FormValue("session"), Path: "/kb/"})
	})
	s := &site{t: t, upstream: httptest.NewTLSServer(routes), now: time.Unix(1_800_000_000, 0)}
	t.Cleanup(s.upstream.Close)
	s.start("a secret")
	return s
}

// start replaces the proxy with one that has no memory of it.
func (s *site) start(secret string) {
	address, _ := url.Parse(s.upstream.URL + "/kb")
	s.handler = proxy.New(proxy.Options{
		Upstream: address, Transport: s.upstream.Client().Transport, Slots: kanboard.Slots, App: "kanboard", Answer: s.answer, Secret: secret,
		User: func(context.Context) (int64, error) { return dana, nil },
		Now:  func() time.Time { return s.now },
		Log:  log.New(io.Discard, "", 0),
	})
}

func (s *site) answer(_ context.Context, body []byte) page.Reply {
	s.answered.Add(1)
	return page.Reply{Error: "heard " + string(body)}
}

// send takes headers as names and values in turn.
func (s *site) send(method, path, session, body string, headers ...string) *httptest.ResponseRecorder {
	request := httptest.NewRequest(method, "http://127.0.0.1:8462"+path, strings.NewReader(body))
	for _, cookie := range s.cookiesOf(session) {
		request.AddCookie(cookie)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	if host := request.Header.Get("Host"); host != "" {
		request.Host = host
	}
	response := httptest.NewRecorder()
	s.handler.ServeHTTP(response, request)
	return response
}

// cookiesOf gives what a browser holds once the app has started a session in it.
func (s *site) cookiesOf(session string) []*http.Cookie {
	if session == "" {
		return nil
	}
	return s.send("GET", "/kb/login?session="+session, "", "").Result().Cookies()
}

func (s *site) get(path, session string) string {
	return s.send("GET", path, session, "").Body.String()
}

func (s *site) call(session, credential string, headers ...string) int {
	return s.send("POST", "/kb/__graft/call", session, "{}", append(headers, "Graft-Credential", credential)...).Code
}

var scriptTag = regexp.MustCompile(`<script defer src="([^"]*)" data-graft="([^"]*)"></script>`)

func (s *site) boot(markup string) (boot page.Boot) {
	s.t.Helper()
	tag := scriptTag.FindStringSubmatch(markup)
	if tag == nil {
		s.t.Fatalf("no script in %s", markup)
	}
	if err := json.Unmarshal([]byte(html.UnescapeString(tag[2])), &boot); err != nil {
		s.t.Fatal(err)
	}
	return boot
}

func (s *site) credential(session string) string {
	s.t.Helper()
	return s.boot(s.get("/kb/", session)).Credential
}
