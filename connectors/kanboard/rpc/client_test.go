package rpc_test

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"graft/connectors/kanboard/rpc"
	"graft/connectors/network"
	"graft/fixtures/standin"
	"graft/internal/store"
)

var getVersion = rpc.Call{Method: "getVersion"}

func configFor(t testing.TB, home, address, token string) rpc.Config {
	t.Helper()
	db, err := store.Open(context.Background(), home)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	base, err := url.Parse(address + "/")
	if err != nil {
		t.Fatal(err)
	}
	return rpc.Config{Base: base, User: standin.User, Token: token, Transport: &http.Transport{}, DB: db, LockDir: home}
}

func serve(t *testing.T, handler http.HandlerFunc) rpc.Config {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return configFor(t, t.TempDir(), server.URL, standin.Token)
}

func answer(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func hang(_ http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	<-r.Context().Done()
}

func TestEachFailureNamesItsCauseAndNeverTheToken(t *testing.T) {
	encoded := base64.StdEncoding.EncodeToString([]byte(standin.User + ":" + standin.Token))
	for name, c := range map[string]struct {
		handler http.HandlerFunc
		cause   rpc.Cause
		says    string
	}{
		"a web page":      {answer(200, "<html>"+standin.Token), rpc.ErrNotKanboard, "not JSON-RPC"},
		"other JSON":      {answer(200, `{"result":1,"id":1}`), rpc.ErrNotKanboard, "sub-path"},
		"an empty batch":  {answer(200, `[]`), rpc.ErrNotKanboard, "sub-path"},
		"no result":       {answer(200, `{"jsonrpc":"2.0","id":1}`), rpc.ErrNotKanboard, "no result"},
		"a wrong path":    {answer(404, "gone"), rpc.ErrNotKanboard, "HTTP 404"},
		"a firewall":      {answer(403, "<h1>Blocked</h1>"), rpc.ErrNotKanboard, "firewall"},
		"not allowed":     {answer(403, `{"jsonrpc":"2.0","error":{"code":403},"id":null}`), rpc.ErrForbidden, "does not allow"},
		"a wrong token":   {answer(401, `{"jsonrpc":"2.0","error":{"code":401},"id":null}`), rpc.ErrRefused, "drop the Authorization header"},
		"a password":      {answer(401, `{"jsonrpc":"2.0","error":{"code":401},"id":null}`), rpc.ErrRefused, "two-factor"},
		"a proxy's login": {answer(401, "<h1>Sign in</h1>"), rpc.ErrRefused, "in front of Kanboard"},
		"a PHP error":     {answer(500, ""), rpc.ErrServer, "error log"},
		"a dead upstream": {answer(502, ""), rpc.ErrUnreachable, "HTTP 502"},
		"a dropped reply": {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, rpc.ErrUnreachable, "cannot reach"},
		"a wrong shape":   {answer(200, `{"jsonrpc":"2.0","id":1,"result":["`+standin.Token+`"]}`), rpc.ErrServer, "not shaped"},
		"an echoing error": {answer(200, `{"jsonrpc":"2.0","id":1,"error":{"message":"\u001b[2J`+standin.Token+" "+encoded+`"}}`),
			rpc.ErrServer, `"\x1b[2J[token] [token]"`},
		"a redirect": {func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, "/login?from="+standin.Token, http.StatusTemporaryRedirect)
		}, rpc.ErrRedirected, "/login"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var requests atomic.Int32
			client := rpc.New(serve(t, func(w http.ResponseWriter, r *http.Request) { requests.Add(1); c.handler(w, r) }))
			err := client.Read(t.Context(), rpc.Call{Method: "getVersion", Result: new(rpc.Text)})
			if !errors.Is(err, c.cause) || !strings.Contains(err.Error(), c.says) || errors.Is(err, network.ErrNotSent) || requests.Load() != 1 {
				t.Fatalf("after %d requests: %v; want %q, saying %q", requests.Load(), err, c.cause, c.says)
			}
			if text := fmt.Sprintf("%v %+v", err, errors.Unwrap(err)); strings.Contains(text, standin.Token) || strings.Contains(text, encoded) {
				t.Errorf("the token shows: %s", text)
			}
		})
	}
}

func TestASlowServer(t *testing.T) {
	config := serve(t, hang)
	config.Timeout = 50 * time.Millisecond
	if err := rpc.New(config).Read(t.Context(), getVersion); !errors.Is(err, rpc.ErrSlow) || !strings.Contains(err.Error(), "within 50ms") {
		t.Error(err)
	}
}

func TestAnEndlessReplyIsCutOff(t *testing.T) {
	config := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		chunk := make([]byte, 1<<20)
		for {
			if _, err := w.Write(chunk); err != nil {
				return
			}
		}
	})
	if err := rpc.New(config).Read(t.Context(), getVersion); !errors.Is(err, rpc.ErrTooLarge) {
		t.Error(err)
	}
}

func TestAServerThatIsDownWasSentNothing(t *testing.T) {
	server := httptest.NewServer(nil)
	server.Close()
	client := rpc.New(configFor(t, t.TempDir(), server.URL, standin.Token))
	for range 5 { // more than the unanswered tries that the guard allows
		if err := client.Read(t.Context(), getVersion); !errors.Is(err, rpc.ErrUnreachable) || !errors.Is(err, network.ErrNotSent) {
			t.Fatal(err)
		}
	}
}

func TestABatchDeliversByIDEvenBesideAFailure(t *testing.T) {
	client := rpc.New(serve(t, answer(200,
		`[{"jsonrpc":"2.0","id":3,"result":null},{"jsonrpc":"2.0","id":2,"error":{"message":"locked"}},{"jsonrpc":"2.0","id":1,"result":"7"}]`)))
	first, third := rpc.Int(0), rpc.Int(0)
	err := client.Read(t.Context(), rpc.Call{Method: "a", Result: &first}, rpc.Call{Method: "b"}, rpc.Call{Method: "c", Result: &third})
	if first != 7 || !errors.Is(err, rpc.ErrServer) || !strings.Contains(err.Error(), `on b: "locked"`) {
		t.Errorf("first = %d, %v", first, err)
	}
}

func TestAWriteGoesOnceOverItsOwnHTTP1Connection(t *testing.T) {
	var seen []string
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		seen = append(seen, fmt.Sprint(r.Proto, " ", r.Close))
		fmt.Fprint(w, `{"jsonrpc":"2.0","id":1,"result":true}`)
	}))
	server.EnableHTTP2 = true
	server.StartTLS()
	config := configFor(t, t.TempDir(), server.URL, standin.Token)
	config.Transport = server.Client().Transport
	pause, err := rpc.New(config).Pause(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer pause.End()
	err = errors.Join(pause.Read(t.Context(), getVersion), pause.Write(t.Context(), rpc.Call{Method: "updateTask"}))
	server.Close()
	if got := strings.Join(seen, ", "); err != nil || got != "HTTP/2.0 false, HTTP/1.1 true" {
		t.Errorf("%s: %v", got, err)
	}
}
