package proxy_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"
)

func TestACredentialServesOnlyItsOwnSession(t *testing.T) {
	s := newSite(t, app)
	credential := s.credential("dana")
	s.credential("dana-again")
	reply := s.send("POST", "/kb/__graft/call", "dana", "{}", "Graft-Credential", credential, "Origin", "http://127.0.0.1:8462")
	if got := reply.Body.String(); got != `{"error":"heard {}"}`+"\n" {
		t.Fatalf("the reply is %s", got)
	}
	_, signature, _ := strings.Cut(credential, ".")
	for name, status := range map[string]int{
		"no credential":    s.call("dana", ""),
		"no cookie":        s.call("", credential),
		"another user":     s.call("bo", credential),
		"another session":  s.call("dana-again", credential),
		"a later expiry":   s.call("dana", "9999999999."+signature),
		"a foreign host":   s.call("dana", credential, "Host", "rebound.example:8462"),
		"a foreign origin": s.call("dana", credential, "Origin", "http://127.0.0.1:3000"),
		"another port":     s.call("dana", credential, "Sec-Fetch-Site", "same-site"),
	} {
		if status != http.StatusUnauthorized && status != http.StatusForbidden {
			t.Errorf("%s: status %d", name, status)
		}
	}
	if got := s.answered.Load(); got != 1 {
		t.Errorf("%d requests were answered, want 1", got)
	}
}

func TestOnlyTheConfiguredUsersOwnHeaderEarnsACredential(t *testing.T) {
	s := newSite(t, app)
	for name, visit := range map[string]struct{ session, content string }{
		"logged out":                   {"", ""},
		"another user":                 {"bo", ""},
		"the user's profile, to Bo":    {"bo", profileLink(dana)},
		"a header in Bo's text":        {"bo", header(profileLink(dana))},
		"a header in a public page":    {"unknown", header(profileLink(dana))},
		"awaiting the second factor":   {"half", ""},
		"just disabled":                {"disabled", ""},
		"a link with no header at all": {"unknown", profileLink(dana)},
	} {
		if markup := s.get("/kb/?content="+url.QueryEscape(visit.content), visit.session); strings.Contains(markup, "graft") {
			t.Errorf("%s: %s", name, markup)
		}
	}
}

func TestTheHeaderIsReadOnlyWhereTheAppWritesIt(t *testing.T) {
	danas, bos := profileLink(dana), profileLink(3)
	for body, earns := range map[string]bool{
		header(`<a href="/kb/user/show/2">Me</a>`):                      true,
		header(`<a href="/kb/user/show/22">Me</a>`):                     false,
		header(`<a href="/kb/user/show/2/timesheet">T</a>`):             false,
		header(`<a title="/user/show/2" href="/kb/user/show/3">Me</a>`): false,
		header(bos + danas): false,
		strings.Replace(header(bos), "<header>", `<header><h1><ul><li>`+danas+`</li></ul></h1>`, 1):            false,
		strings.Replace(header(bos), "<header>", `<header><script>`+header(danas)+`</script>`, 1):              false,
		strings.Replace(header(danas), "<header>", `<header><script></head></header>`+bos+`</script>`, 1):      true,
		strings.Replace(header(danas), "<header>", `<header data-list="`+strings.Repeat("x", 500_000)+`">`, 1): true,
	} {
		s := newSite(t, func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprint(w, map[bool]string{true: "OK", false: document(body)}[r.FormValue("action") == "status"])
		})
		if got := scriptTag.MatchString(s.get("/kb/", "any")); got != earns {
			t.Errorf("%.300s: a credential is %v", body, got)
		}
	}
}

func TestACredentialEnds(t *testing.T) {
	for name, event := range map[string]func(*site){
		"with time":                   func(s *site) { s.now = s.now.Add(5 * time.Minute) },
		"at logout":                   func(s *site) { s.get("/kb/?become=deleted", "dana") },
		"at a change of user":         func(s *site) { s.get("/kb/?become=bo", "dana") },
		"when the app ends the login": func(s *site) { s.get("/kb/?expired", "dana") },
	} {
		s := newSite(t, app)
		credential := s.credential("dana")
		before := s.call("dana", credential)
		event(s)
		if after := s.call("dana", credential); before != http.StatusOK || after != http.StatusUnauthorized {
			t.Errorf("%s: status %d, then %d", name, before, after)
		}
	}
}

func TestRenewingDoesNotLengthenAnOldCredential(t *testing.T) {
	s := newSite(t, app)
	old := s.credential("dana")
	s.now = s.now.Add(3 * time.Minute)
	renewed := s.credential("dana")
	if s.call("dana", old) != http.StatusOK {
		t.Error("another tab's credential ended early")
	}
	s.now = s.now.Add(3 * time.Minute)
	if s.call("dana", old) == http.StatusOK || s.call("dana", renewed) != http.StatusOK {
		t.Error("only the renewed credential should serve")
	}
}

func TestAPageThatStartsASessionBindsToIt(t *testing.T) {
	s := newSite(t, app)
	credential := s.boot(s.get("/kb/?become=dana", "forgotten")).Credential
	if s.call("dana", credential) != http.StatusOK || s.call("forgotten", credential) == http.StatusOK {
		t.Error("the credential belongs to the cookie that came with its page")
	}
}
