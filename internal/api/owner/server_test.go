package owner_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"graft/fixtures/standin/sample"
	"graft/internal/api/owner"
	"graft/internal/transport/web"
	"graft/review"
)

func TestRefusedConfirmsWriteNothing(t *testing.T) {
	r := newRig(t)
	task := r.addTasks("Renew the certificate")[0]
	pending, other := r.propose("", reassign(task, sample.Zoe)), r.propose("", reassign(task, sample.AlexKim))
	confirm := owner.Request{Op: owner.OpConfirm, ID: pending.ID, Digest: pending.Digest}
	secret := secretOf(r.pane)

	header := func(name, value string) func(*http.Request) {
		return func(q *http.Request) { q.Header.Set(name, value) }
	}
	body := func(format string, args ...any) func(*http.Request) {
		return func(q *http.Request) {
			q.Body, q.ContentLength, q.GetBody = io.NopCloser(strings.NewReader(fmt.Sprintf(format, args...))), -1, nil
		}
	}
	for _, c := range []struct {
		name   string
		alter  func(*http.Request)
		status int
		says   string
	}{
		{"no secret", func(q *http.Request) { q.Header.Del("Authorization") }, 401, "link"},
		{"most of the secret", header("Authorization", "Bearer "+secret[:len(secret)-1]), 401, "link"},
		{"the app's token", header("Authorization", "Bearer "+r.kanboard.Token), 401, "link"},
		{"the secret as a cookie or parameter", func(q *http.Request) {
			q.Header.Del("Authorization")
			q.AddCookie(&http.Cookie{Name: "key", Value: secret})
			q.URL.RawQuery = "key=" + secret
		}, 401, "link"},
		{"the app's origin", header("Origin", r.kanboard.URL), 403, "its own page"},
		{"a foreign origin", header("Origin", "https://example.com"), 403, "its own page"},
		{"an opaque origin", header("Origin", "null"), 403, "its own page"},
		{"a foreign host that is its own origin", func(q *http.Request) {
			q.Host = "example.com"
			q.Header.Set("Origin", "http://example.com")
		}, 403, "answers only at"},
		{"a GET", func(q *http.Request) { q.Method = http.MethodGet }, 405, ""},
		{"a preflight", func(q *http.Request) { q.Method = http.MethodOptions }, 405, ""},
		{"no digest", body(`{"op": "confirm", "id": %q}`, pending.ID), 200, "not the review that was displayed"},
		{"another review's digest", body(`{"op": "confirm", "id": %q, "digest": %q}`, pending.ID, other.Digest), 200, "not the review that was displayed"},
		{"nothing kept", body(`{"op": "confirm", "id": %q, "digest": %q, "items": []}`, pending.ID, pending.Digest), 200, "keep at least one"},
		{"an unknown item", body(`{"op": "confirm", "id": %q, "digest": %q, "items": [0, 1]}`, pending.ID, pending.Digest), 200, "no such item"},
		{"kept items under a wrong name", body(`{"op": "confirm", "id": %q, "digest": %q, "keep": []}`, pending.ID, pending.Digest), 400, "unknown field"},
		{"apply without a confirm", body(`{"op": "apply", "id": %q}`, pending.ID), 200, `"state":"pending"`},
		{"a confirm inside a page's request", body(`{"op": "page", "page": {"op": "confirm", "id": %q, "digest": %q}}`, pending.ID, pending.Digest), 200, `"page"`},
		{"too large", body(`{"op": "confirm", "id": %q}`, strings.Repeat("x", owner.MaxRequestBytes)), 400, "too large"},
		{"an unknown operation", body(`{"op": "force"}`), 200, "unknown operation"},
	} {
		t.Run(c.name, func(t *testing.T) {
			request := r.request(confirm)
			c.alter(request)
			status, headers, reply := r.send(request)
			if status != c.status || !strings.Contains(string(reply), c.says) || strings.Contains(string(reply), secret) {
				t.Errorf("got %d %.300s, want %d and %q", status, reply, c.status, c.says)
			}
			if allowed := headers.Get("Access-Control-Allow-Origin"); allowed != "" {
				t.Errorf("%s may read the reply", allowed)
			}
			if state := r.call(owner.Request{Op: owner.OpReview, ID: pending.ID}).Review.State; state != review.Pending {
				t.Errorf("the review is %s", state)
			}
		})
	}
	r.wantWrites(0)

	// Unaltered, the same request writes once, however often it is sent and with no page left to drive it.
	r.call(confirm)
	r.call(confirm)
	r.pane.Wait()
	r.wantOwner(task, sample.Zoe)
	r.wantWrites(1)
}

func TestThePageIsGuardedAndHoldsNoSecret(t *testing.T) {
	r := newRig(t)
	for path, mediaType := range map[string]string{"": "text/html", "owner.js": "text/javascript"} {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, r.pane.PublicLink()+path, nil)
		status, headers, body := r.send(request)
		policy := headers.Get("Content-Security-Policy")
		if status != 200 || !strings.HasPrefix(headers.Get("Content-Type"), mediaType) || strings.Contains(string(body), secretOf(r.pane)) {
			t.Errorf("/%s: %d %s", path, status, headers.Get("Content-Type"))
		}
		if !strings.Contains(policy, "frame-ancestors 'none'") || strings.Contains(policy, "unsafe") ||
			headers.Get("Cross-Origin-Opener-Policy") != "same-origin" || headers.Get("Set-Cookie") != "" {
			t.Errorf("/%s: %v", path, headers)
		}
	}
}

func TestTheSecretOutlastsARestartAndIsPrivate(t *testing.T) {
	r := newRig(t)
	if restarted, _ := servePane(t, r.Graft); secretOf(restarted) != secretOf(r.pane) {
		t.Error("the secret changed")
	}
	path := filepath.Join(r.Home, "owner-secret")
	if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("%v, %v", info, err)
	}
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := web.NewPane(t.Context(), owner.Handler{}, r.Home, r.address); err == nil {
		t.Error("an empty secret was accepted")
	}
}

func TestOnlyThisHomesPaneIsRecognised(t *testing.T) {
	r, other := newRig(t), newRig(t)
	if link, ok := web.FindPane(t.Context(), r.Home, r.address); !ok || link != r.pane.Link() {
		t.Errorf("got %q, %v", link, ok)
	}
	relay := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(p *httputil.ProxyRequest) {
		if heard, _ := httputil.DumpRequest(p.In, true); strings.Contains(string(heard), secretOf(r.pane)) {
			t.Error("a stranger was sent the secret")
		}
		p.SetURL(&url.URL{Scheme: "http", Host: r.address})
	}})
	defer relay.Close()
	for name, address := range map[string]string{
		"another home's pane":      other.address,
		"another program":          strings.TrimPrefix(r.kanboard.URL, "http://"),
		"a relay to the real pane": relay.Listener.Addr().String(),
	} {
		if link, ok := web.FindPane(t.Context(), r.Home, address); ok || link != "" {
			t.Errorf("%s was recognised", name)
		}
	}
}
