package proxy_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"graft/internal/api/page"
)

func TestAPageGainsOneScriptAndNothingElse(t *testing.T) {
	s := newSite(t, app)
	content := strings.Repeat("é", 50_000)
	response := s.send("GET", "/kb/?content="+content, "dana", "", "Accept-Encoding", "br, gzip")
	markup := response.Body.String()

	tags := scriptTag.FindAllStringSubmatch(markup, -1)
	if len(tags) != 1 || !strings.Contains(markup, tags[0][0]+"</head>") {
		t.Fatalf("%d scripts in %.400s", len(tags), markup)
	}
	if strings.Replace(markup, tags[0][0], "", 1) != document(header(profileLink(dana))+content) {
		t.Error("the rest of the page changed")
	}
	for name, want := range map[string]string{
		"Content-Security-Policy": policy, "Cache-Control": "no-store",
		"Content-Encoding": "", "Content-Length": "", "Strict-Transport-Security": "", "Set-Cookie": "",
	} {
		if got := response.Header().Get(name); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
	if source := tags[0][1]; !strings.HasPrefix(source, "/kb/") || s.get(source, "") != string(page.Bundle()) {
		t.Errorf("%s is not the renderer, under the app's path", source)
	}
}

func TestOnlyFullPagesAreTouched(t *testing.T) {
	full := document(header(profileLink(dana)))
	for name, reply := range map[string]struct{ kind, disposition, body string }{
		"fragment":      {"text/html", "", "<head></head>" + header(profileLink(dana))},
		"JSON":          {"application/json", "", full},
		"uploaded page": {"text/html", `attachment; filename="a.html"`, full},
		"cut short":     {"text/html", "", full[:strings.Index(full, "</header>")]},
		"empty":         {"text/html", "", ""},
	} {
		s := newSite(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", reply.kind)
			w.Header().Set("Content-Disposition", reply.disposition)
			fmt.Fprint(w, reply.body)
		})
		if got := s.get("/kb/", "dana"); got != reply.body {
			t.Errorf("%s became %q", name, got)
		}
	}
}

func TestRequestsArriveAsSent(t *testing.T) {
	s := newSite(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%s %s %s [%s]", r.Host, r.RequestURI, body, r.Header.Get("Authorization"))
	})
	const path, form = "/kb/board/1/search/a%2Fb?search=x;y&z=%zz", "title=Gr%C3%B6%C3%9Fe+%26+more"
	// A page that sends no referrer posts its forms with a null origin.
	got := s.send("POST", path, "", form, "Origin", "null", "Sec-Fetch-Site", "same-origin").Body.String()
	if want := fmt.Sprintf("%s %s %s []", s.upstream.Listener.Addr(), path, form); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestRedirectsStayWithTheProxy(t *testing.T) {
	s := newSite(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Location", strings.Replace(r.URL.Query().Get("to"), "APP", r.Host, 1))
		w.WriteHeader(http.StatusFound)
	})
	for path, want := range map[string]string{
		"/kb/?to=https://APP/kb/login":    "/kb/login",
		"/kb/?to=/kb/login":               "/kb/login",
		"/kb/?to=https://APP//else.test/": "/else.test/",
		"/kb/?to=https://sso.example/in":  "https://sso.example/in",
		"/":                               "/kb/",
		"/kb?a=1":                         "/kb/?a=1",
		"/elsewhere":                      "",
	} {
		if got := s.send("GET", path, "", "").Header().Get("Location"); got != want {
			t.Errorf("%s leads to %q, want %q", path, got, want)
		}
	}
}

func TestAnUnreachableAppGetsAClearPage(t *testing.T) {
	s := newSite(t, app)
	s.upstream.Close()
	visit, post := s.send("GET", "/kb/", "", ""), s.send("POST", "/kb/", "", "a=1")
	for _, want := range []string{"cannot reach " + s.upstream.URL + "/kb/", "graft doctor", `http-equiv="refresh"`} {
		if visit.Code != http.StatusBadGateway || !strings.Contains(visit.Body.String(), want) {
			t.Errorf("%d, and no %q in %s", visit.Code, want, visit.Body)
		}
	}
	if text := post.Body.String(); strings.Contains(text, "refresh") || !strings.Contains(text, "may or may not have arrived") {
		t.Errorf("after a form: %s", text)
	}
}
