package rest_test

import (
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"graft/connectors/network"
	"graft/connectors/redmine/rest"
)

const key = "0123456789abcdef0123456789abcdef01234567"

func clientOf(t *testing.T, server *httptest.Server, change func(*rest.Config)) *rest.Client {
	t.Helper()
	t.Cleanup(server.Close)
	base, _ := url.Parse(server.URL + "/tracker/")
	config := rest.Config{Base: base, Key: key, LockDir: t.TempDir(), Transport: server.Client().Transport}
	if change != nil {
		change(&config)
	}
	return rest.New(config)
}

func TestTheKeyIsInOneHeaderAndInNoResult(t *testing.T) {
	client := clientOf(t, httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/tracker/users/current.json" || strings.Contains(r.URL.String(), key) || r.Header.Get("X-Redmine-API-Key") != key {
			t.Errorf("asked for %s with %v", r.URL, r.Header)
		}
		fmt.Fprintf(w, `{"user": {"id": 5, "login": "dana", "api_key": %q}}`, key)
	})), nil)
	if user, err := client.CurrentUser(t.Context()); err != nil || user.Login != "dana" || strings.Contains(fmt.Sprint(user), key) {
		t.Errorf("%v, %v", user, err)
	}
}

func TestAFailureNamesItsCauseAndNeverTheKey(t *testing.T) {
	var followed atomic.Bool
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { followed.Store(true) }))
	defer elsewhere.Close()
	for _, c := range []struct {
		status int
		body   string
		want   rest.Cause
	}{
		{401, "", rest.ErrRefused}, {403, "", rest.ErrDisabled}, {404, "", rest.ErrNotRedmine}, {302, "", rest.ErrRedirected}, {429, "", rest.ErrBusy},
		{500, key, rest.ErrServer}, {502, "", rest.ErrUnreachable}, {422, `{"errors": ["Not ` + key + `"]}`, rest.ErrInvalid},
		{200, `{"user": {"api_key": "` + key, rest.ErrNotRedmine}, {200, "<html>", rest.ErrNotRedmine}, {200, "{}", rest.ErrNotRedmine},
	} {
		for _, private := range []bool{false, true} {
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Location", elsewhere.URL+"/?key="+key)
				w.WriteHeader(c.status)
				fmt.Fprint(w, c.body)
			}))
			_, err := clientOf(t, server, func(config *rest.Config) { config.PrivateAddress = private }).CurrentUser(t.Context())
			if !errors.Is(err, c.want) || strings.Contains(err.Error(), key) || private && strings.Contains(err.Error(), "127.0.0.1") || followed.Load() {
				t.Errorf("HTTP %d gave %v, not %s", c.status, err, c.want)
			}
		}
	}
}

func TestAnEndlessAnswerIsCutOff(t *testing.T) {
	client := clientOf(t, httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		spaces := []byte(strings.Repeat(" ", 1<<20))
		for err := error(nil); err == nil; {
			_, err = w.Write(spaces)
		}
	})), nil)
	if _, err := client.CurrentUser(t.Context()); !errors.Is(err, rest.ErrTooLarge) {
		t.Error(err)
	}
}

func TestAPrivateAuthorityIsTrustedOnlyByItsFile(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"user": {"id": 5}}`) }))
	file := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(file, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	for caFile, want := range map[string]error{"": rest.ErrUntrusted, file: nil} {
		transport, err := network.Transport(caFile)
		if err != nil {
			t.Fatal(err)
		}
		_, err = clientOf(t, server, func(config *rest.Config) { config.Transport = transport }).CurrentUser(t.Context())
		if !errors.Is(err, want) || want != nil && !errors.Is(err, network.ErrNotSent) {
			t.Errorf("with the file %q: %v", caFile, err)
		}
	}
}

func FuzzValues(f *testing.F) {
	for _, seed := range []string{`null`, `""`, `"a"`, `["a", null, ""]`, `3`, `{"a": [true]}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var values, again rest.Values
		if json.Unmarshal([]byte(text), &values) != nil {
			return
		}
		encoded, _ := json.Marshal(values)
		if err := json.Unmarshal(encoded, &again); err != nil || len(again) != len(values) || strings.Contains(string(encoded), `[""`) {
			t.Errorf("%s gave %q, and then %q (%v)", text, values, again, err)
		}
	})
}
