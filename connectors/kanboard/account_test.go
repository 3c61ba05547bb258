package kanboard_test

import (
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"graft/connectors"
	"graft/connectors/kanboard"
	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/fixtures/standin/site"
)

func TestEverySpellingOfAnAddressGivesOneBase(t *testing.T) {
	for want, spellings := range map[string][]string{
		"https://example.com/kanboard/": {
			"https://example.com/kanboard", " https://EXAMPLE.com:443/kanboard//\n", "example.com/kanboard", "HTTPS://example.com/kanboard/jsonrpc.php",
			"https://example.com/kanboard/?controller=BoardViewController&action=show&project_id=1#top", "https://example.com/kanboard/index.php?x=1",
			"https://example.com/kanboard/board/12", "https://example.com/kanboard/project/1/task/7", "https://example.com/kanboard/dashboard/2/tasks",
			"https://example.com/kanboard/login", "https://example.com/kanboard/t/7", "https://example.com/kanboard/user/2/api",
			"https://example.com/kanboard/p/1", "https://example.com/kanboard/settings/api", "https://example.com/kanboard/search?search=x",
			"https://example.com/kanboard/my-activity", "https://example.com/kanboard/export/tasks/1", "https://example.com/kanboard/login/check",
		},
		"https://example.com/board/":       {"https://example.com/board", "https://example.com/board/board/3"},
		"https://example.com/projects/":    {"https://example.com/projects/", "https://example.com/projects/jsonrpc.php", "https://example.com/projects/?controller=X"},
		"https://example.com/settings/kb/": {"https://example.com/settings/kb/settings"},
		"http://127.0.0.1:8080/":           {"127.0.0.1:8080", "http://127.0.0.1:8080/jsonrpc.php"},
		"http://localhost/":                {"localhost", "http://localhost:80"},
		"http://[::1]:81/a%20b/":           {"http://[::1]:81/a%20b/"},
	} {
		for _, spelling := range append(spellings, want) {
			if got, err := kanboard.BaseURL(spelling); err != nil || got.String() != want {
				t.Errorf("BaseURL(%q) = %v, %v; want %s", spelling, got, err, want)
			}
		}
	}
}

func TestABadAccountIsRefusedWithoutRepeatingASecret(t *testing.T) {
	const address = "https://example.com"
	for says, accounts := range map[string][]kanboard.Account{
		"plain HTTP":          {{URL: "http://example.com"}, {URL: "http://localhost.example.com"}, {URL: "http://192.0.2.1"}},
		"not a web address":   {{URL: ""}, {URL: "ftp://example.com"}, {URL: "https://secret here"}},
		"user or password":    {{URL: "https://dana:secret@example.com"}},
		"user name is set":    {{URL: address, Token: "secret"}},
		"token is set":        {{URL: address, User: "dana"}},
		"application account": {{URL: address, User: "jsonrpc", Token: "secret"}},
		"name alone":          {{URL: address, User: "dana", Token: "secret", AuthHeader: "X-Auth: secret"}},
		"CA file":             {{URL: address, User: "dana", Token: "secret", CAFile: "absent.pem"}, {URL: address, User: "dana", Token: "secret", CAFile: "account.go"}},
	} {
		for _, account := range accounts {
			_, err := kanboard.Open(kanboard.Options{Account: account})
			if err == nil || !strings.Contains(err.Error(), says) || strings.Contains(err.Error(), "secret") {
				t.Errorf("%v: %v; want it to say %q", account, err, says)
			}
		}
	}
	if printed := fmt.Sprintf("%+v", kanboard.Options{Account: kanboard.Account{Token: "secret"}}); strings.Contains(printed, "secret") {
		t.Errorf("printing an account shows its token: %s", printed)
	}
}

func TestAPrivateAuthorityIsTrustedOnlyWhenGiven(t *testing.T) {
	k := kanboardtest.Standin(t, standin.Options{})
	server := httptest.NewUnstartedServer(k.Standin)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	r := newReader(t, k, func(o *kanboard.Options) { o.Account.URL = server.URL })
	requireFinding(t, r.Diagnose(t.Context()), connectors.Failure, "Certificate", "--ca-file")

	r.options.Account.CAFile = filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(r.options.Account.CAFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := r.another().Check(t.Context()); err != nil {
		t.Error(err)
	}

	// A CA file is no cure for these.
	r.options.Account.URL = strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
	requireFinding(t, r.another().Diagnose(t.Context()), connectors.Failure, "Certificate", "issued for localhost")
	r.options.Account.URL = strings.Replace(server.URL, "https", "http", 1)
	requireFinding(t, r.another().Diagnose(t.Context()), connectors.Failure, "Address", "try "+server.URL)
}

func TestAnExpiredCertificateNeedsRenewing(t *testing.T) {
	server := httptest.NewUnstartedServer(nil)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	transport := server.Client().Transport.(*http.Transport)
	transport.TLSClientConfig.Time = func() time.Time { return server.Certificate().NotAfter.Add(time.Hour) }
	r := newReader(t, kanboardtest.Standin(t, standin.Options{}), func(o *kanboard.Options) { o.Account.URL, o.Transport = server.URL, transport })
	requireFinding(t, r.Diagnose(t.Context()), connectors.Failure, "Certificate", "renewed")
}

func TestBehindAProxyThatDropsAuthorization(t *testing.T) {
	k := kanboardtest.Standin(t, standin.Options{AuthHeader: "X-API-Auth"})
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Header.Del("Authorization")
		k.Standin.ServeHTTP(w, r)
	}))
	defer proxy.Close()
	r := newReader(t, k, func(o *kanboard.Options) { o.Account.URL = proxy.URL })
	if _, err := r.Check(t.Context()); err == nil || !strings.Contains(err.Error(), "drop the Authorization header") {
		t.Errorf("without the header's name: %v", err)
	}
	r.options.Account.AuthHeader = "X-Other"
	requireFinding(t, r.another().Diagnose(t.Context()), connectors.Failure, "Login", "may not be X-Other")
	r.options.Account.AuthHeader = "X-API-Auth"
	if user, err := r.another().Identity(t.Context()); err != nil || user.Username != k.User {
		t.Errorf("with it: %v, %v", user, err)
	}
}

func TestIdentityIsKept(t *testing.T) {
	k := kanboardtest.Standin(t, standin.Options{})
	k.Standin.Edit(func(s *site.Site) {
		s.User(k.User).Zone, s.User(k.User).Language = mustZone(t, "Asia/Tokyo"), "de_DE_du"
	})
	r := newReader(t, k)
	for range 2 {
		user, err := r.another().Identity(t.Context())
		if got := fmt.Sprint(user); err != nil || got != "{2 dana Dana Whitfield Asia/Tokyo de-DE}" || k.Standin.Counts().Requests != 1 {
			t.Errorf("%s, %v, after %d requests", got, err, k.Standin.Counts().Requests)
		}
	}
}
