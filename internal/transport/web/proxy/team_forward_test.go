package proxy_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// exchange sends a request's bytes, and gives the reply as text.
func exchange(t *testing.T, server *httptest.Server, request string) string {
	t.Helper()
	connection, err := net.Dial("tcp", server.Listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer connection.Close()
	fmt.Fprint(connection, strings.ReplaceAll(request, "\n", "\r\n"))
	method, _, _ := strings.Cut(request, " ")
	response, err := http.ReadResponse(bufio.NewReader(connection), &http.Request{Method: method})
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	response.Header.Del("Date")
	text, _ := httputil.DumpResponse(response, true)
	return string(text)
}

func TestAllButAFullPagePassesATeamsProxyUntouched(t *testing.T) {
	fullPage := document(header(profileLink(dana)))
	s := newTeamSite(t, func(w http.ResponseWriter, r *http.Request) {
		seen, _ := httputil.DumpRequest(r, true)
		w.Header()["Content-Type"] = nil
		w.Header()["Set-Cookie"] = []string{"KB_SID=abc; path=/kb/; secure; HttpOnly", "KB_RM=a%7Cb; Max-Age=60; Domain=team.example"}
		w.Header().Set("Strict-Transport-Security", "max-age=31536000")
		for name, values := range r.URL.Query() {
			if name, isHeader := strings.CutPrefix(name, "h-"); isHeader {
				w.Header()[name] = values
			}
		}
		if w.Header().Get("Location") != "" {
			w.WriteHeader(http.StatusFound)
		}
		fmt.Fprintf(w, "%s%q", map[string]string{"full": fullPage, "public": document("<section>A board</section>")}[r.URL.Query().Get("page")], seen)
	})
	front := httptest.NewServer(s)
	defer front.Close()
	const visitor = "Host: team.example\nCookie: KB_SID=dana; odd={\"a\": 1}\nX-Forwarded-For: 203.0.113.9, 10.0.0.1\nX-Forwarded-Proto: https\n" +
		"X-Forwarded-Host: team.example\nForwarded: for=203.0.113.9\nX-Real-Ip: 203.0.113.9\n"
	const html = "h-Content-Type=text/html"
	for name, request := range map[string]string{
		"the API":          "POST /kb/jsonrpc.php HTTP/1.1\n" + visitor + "Authorization: Basic YTpi\nAccept-Encoding: gzip\nContent-Length: 2\n\n{}",
		"a public board":   "GET /kb/?page=public&" + html + " HTTP/1.1\n" + visitor + "Sec-Fetch-Dest: document\n\n",
		"a feed":           "GET /kb/feed?page=full&h-Content-Type=text/xml HTTP/1.1\n" + visitor + "\n",
		"a download":       "GET /kb/?page=full&" + html + "&h-Content-Disposition=attachment HTTP/1.1\n" + visitor + "Range: bytes=0-\n\n",
		"a fetched page":   "GET /kb/?page=full&" + html + " HTTP/1.1\n" + visitor + "Sec-Fetch-Dest: empty\nAccept-Encoding: br\n\n",
		"a packed page":    "GET /kb/?page=full&" + html + "&h-Content-Encoding=br HTTP/1.1\n" + visitor + "\n",
		"an upload":        "POST /kb/upload HTTP/1.1\n" + visitor + "Content-Type: multipart/form-data; boundary=b\nContent-Length: 5\n\n--b--",
		"a login provider": "GET /kb/?h-Location=" + url.QueryEscape("https://id.example/?back=https%3A%2F%2Fteam.example") + " HTTP/1.1\n" + visitor + "\n",
		"its answer":       "POST /kb/oauth HTTP/1.1\n" + visitor + "Origin: https://id.example\nSec-Fetch-Site: cross-site\nContent-Length: 3\n\na=b",
		"an odd address":   "GET /kb//a%2Fb/../c?search=a;b&x=%zz HTTP/1.1\n" + visitor + "\n",
		"another path":     "DELETE /other HTTP/1.1\nHost: alias.example\n\n",
	} {
		if difference := cmp.Diff(exchange(t, s.upstream, request), exchange(t, front, request)); difference != "" {
			t.Errorf("%s (-direct +through Graft):\n%s", name, difference)
		}
	}
}

func TestATeamsPageGainsOneTagThatIsTheSameForEveryone(t *testing.T) {
	s := newTeamSite(t, teamApp)
	tag := regexp.MustCompile(`<script async src="/kb/__graft/team\.js\?\w+"></script>`)
	for _, session := range []string{"dana", "bo"} {
		got := s.send("GET", "/kb/?content=text", session).Body.String()
		direct := httptest.NewRecorder()
		request := httptest.NewRequest("GET", "/kb/?content=text", nil)
		request.Header.Set("Cookie", "KB_SID="+session)
		teamApp(direct, request)
		if len(tag.FindAllString(got, -1)) != 1 || tag.ReplaceAllString(got, "") != direct.Body.String() {
			t.Errorf("%s got %s", session, got)
		}
	}
}

func TestAFormIsSentOnceThoughTheAppDropsIt(t *testing.T) {
	var posts atomic.Int32
	s := newTeamSite(t, func(_ http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			_, _ = io.Copy(io.Discard, r.Body)
			posts.Add(1)
			panic(http.ErrAbortHandler)
		}
	})
	s.send("GET", "/kb/", "") // it leaves a connection to use again
	got := s.send("POST", "/kb/", "")
	if posts.Load() != 1 || got.Code != http.StatusBadGateway || !strings.Contains(got.Body.String(), "may or may not") || strings.Contains(got.Body.String(), "127.0.0.1") {
		t.Errorf("sent %d times, and got %d %s", posts.Load(), got.Code, got.Body)
	}
}

func TestTheHealthCheckFailsWhileGoingStraightIsBetter(t *testing.T) {
	var broken atomic.Bool
	s := newTeamSite(t, func(http.ResponseWriter, *http.Request) {
		if broken.Load() {
			panic(http.ErrAbortHandler)
		}
	})
	expect := func(when string, want int) {
		t.Helper()
		if got := s.send("GET", "/kb/__graft/health", "").Code; got != want {
			t.Errorf("%s: %d", when, got)
		}
	}
	expect("at first", http.StatusOK)
	if s.asked.Load() != 0 {
		t.Error("the check cost the app a request")
	}
	broken.Store(true)
	s.send("GET", "/kb/", "")
	expect("while the app is out of reach", http.StatusServiceUnavailable)
	broken.Store(false)
	expect("once it is back", http.StatusOK)
	s.Drain()
	expect("while stopping", http.StatusServiceUnavailable)
}
