package rpc_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"graft/connectors/kanboard/rpc"
	"graft/fixtures/standin"
)

const (
	version = `{"jsonrpc":"2.0","result":"1.2.53","id":1}`
	notice  = "<br />\n<b>Deprecated</b>:  [x] {y} in <b>/var/www/app/plugins/P.php</b> on line <b>3</b><br />\n"
)

func TestStrayOutputAroundTheJSONIsReadPastAndQuoted(t *testing.T) {
	for body, stray := range map[string]string{
		"\n " + version + "\n":         "",
		"\ufeff" + version:             `\ufeff`,
		"\ufeff[" + version + "]":      `\ufeff`,
		notice + version:               "Deprecated",
		notice + "[ " + version + "]":  "Deprecated",
		version + notice:               "Deprecated",
		"1" + standin.Token + version:  "1[token]",
		`{"debug":true}` + version:     "debug",
		"Warning: [] is 0\n" + version: "Warning",
	} {
		var got rpc.Text
		timing, err := rpc.New(serve(t, answer(200, body))).Measure(t.Context(), rpc.Call{Method: "getVersion", Result: &got})
		if err != nil || got != "1.2.53" || !strings.Contains(timing.Stray, stray) || (stray == "") != (timing.Stray == "") {
			t.Errorf("%q gave %q, %v, and the stray %s", body, got, err, timing.Stray)
		}
	}
}

func TestStrayOutputHidesNoFailure(t *testing.T) {
	for body, cause := range map[string]rpc.Cause{
		notice + `{"jsonrpc":"2.0","error":{"code":401},"id":null}`:                                  rpc.ErrRefused,
		notice + `{"jsonrpc":"2.0","error":{"code":403},"id":null}`:                                  rpc.ErrForbidden,
		notice + `[` + version + `,{"jsonrpc":"2.0","res`:                                            rpc.ErrNotKanboard,
		"<b>Fatal error</b>:  Allowed memory size of 134217728 bytes exhausted in <b>/app/f.php</b>": rpc.ErrServer,
	} {
		if err := rpc.New(serve(t, answer(200, body))).Read(t.Context(), getVersion); !errors.Is(err, cause) {
			t.Errorf("%q gave %v, want %s", body, err, cause)
		}
	}
}

func TestNullIsNotAnEmptyResult(t *testing.T) {
	client := rpc.New(serve(t, answer(200, `{"jsonrpc":"2.0","result":null,"id":1}`)))
	for _, result := range []any{new([]int), new(rpc.Map), new(rpc.Text), new(struct{})} {
		if err := client.Read(t.Context(), rpc.Call{Method: "searchTasks", Result: result}); !errors.Is(err, rpc.ErrServer) {
			t.Errorf("%T: %v", result, err)
		}
	}
}

// transport answers without a network, so that a test can run on its own clock.
type transport func(*http.Request) (status int, header http.Header, body string)

func (f transport) RoundTrip(r *http.Request) (*http.Response, error) {
	status, header, body := f(r)
	return &http.Response{StatusCode: status, Header: header, Body: io.NopCloser(strings.NewReader(body)), Request: r}, nil
}

func TestRetryAfterIsHonouredByEveryProcess(t *testing.T) {
	const serverTime = "Mon, 01 Mar 2027 09:00:00 GMT"
	for _, c := range []struct {
		status int
		value  string
		wait   time.Duration
	}{{429, "3", 3 * time.Second}, {503, "120", 2 * time.Minute}, {429, "Mon, 01 Mar 2027 09:00:45 GMT", 45 * time.Second}, {503, "99999999999999", time.Hour}} {
		synctest.Test(t, func(t *testing.T) {
			config, start := configFor(t, t.TempDir(), "http://127.0.0.1", standin.Token), time.Now()
			var asked []time.Duration
			config.Transport = transport(func(*http.Request) (int, http.Header, string) {
				asked = append(asked, time.Since(start))
				if len(asked) == 1 {
					return c.status, http.Header{"Retry-After": {c.value}, "Date": {serverTime}}, ""
				}
				return 200, nil, version
			})
			for {
				err := rpc.New(config).Read(t.Context(), getVersion)
				if err == nil {
					break
				}
				if !errors.Is(err, rpc.ErrBusy) || c.wait < 10*time.Second {
					t.Fatal(err)
				}
				time.Sleep(17 * time.Second)
			}
			if len(asked) != 2 || asked[1] < c.wait || asked[1] > c.wait+17*time.Second {
				t.Errorf("after Retry-After: %s, the requests came at %v", c.value, asked)
			}
		})
	}
}

func TestAUserNameWorksInEitherUnicodeForm(t *testing.T) {
	const composed, decomposed = "zo\u00eb", "zoe\u0308"
	for stored, typed := range map[string]string{composed: decomposed, decomposed: composed} {
		requests := 0
		config := serve(t, func(w http.ResponseWriter, r *http.Request) {
			requests++
			if user, _, _ := r.BasicAuth(); user != stored {
				answer(401, `{"jsonrpc":"2.0","error":{"code":401},"id":null}`)(w, r)
				return
			}
			fmt.Fprint(w, version)
		})
		config.User = typed
		client := rpc.New(config)
		if err := errors.Join(client.Read(t.Context(), getVersion), client.Read(t.Context(), getVersion)); err != nil || requests != 3 {
			t.Errorf("%+q for %+q: %v, in %d requests", typed, stored, err, requests)
		}
	}
}

func FuzzReply(f *testing.F) {
	f.Add(notice+"["+version+"]", "12")
	f.Add("Fatal error: x in /y", "Mon, 01 Mar 2027 09:00:45 GMT")
	config := configFor(f, f.TempDir(), "http://127.0.0.1", standin.Token)
	f.Fuzz(func(t *testing.T, body, retryAfter string) {
		config.Transport = transport(func(*http.Request) (int, http.Header, string) {
			return 200, http.Header{"Retry-After": {retryAfter}}, body
		})
		var result []rpc.Text
		err := rpc.New(config).Retry(t.Context(), rpc.Call{Method: "a", Result: &result})
		if _, named := errors.AsType[*rpc.Error](err); err != nil && !named || err == nil && result == nil {
			t.Errorf("%q gave %v, %v", body, result, err)
		}
	})
}
