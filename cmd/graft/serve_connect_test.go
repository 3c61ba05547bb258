package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/redmine"
	"graft/fixtures/standin"
	"graft/internal/testkit/browsertest"
)

func TestAFirstServeConnectsEachAppInThePage(t *testing.T) {
	t.Parallel()
	k, u := kanboardtest.Standin(t, standin.Options{}), newUser(t, nil)
	t.Cleanup(func() { u.keptSecret(k.Token) })
	_, pane := u.serving("serve")
	browser := browsertest.Open(t)
	browser.Go(pane)
	browser.WaitText(".connect-apps", "Redmine")
	browser.Type("[name=url]", k.URL)
	browser.Type("[name=user]", k.User)
	browser.Wait(`#token-help a[href^="` + k.URL + `"]`)
	browser.Type("[name=token]", "wrong")
	browser.ClickText("button", "Connect")
	browser.WaitText(".connect-problem", "not your email address")
	browser.Screenshots("connect")
	if _, err := os.Stat(filepath.Join(u.home, "account.json")); err == nil {
		t.Error("an account that does not work was saved")
	}

	browser.Reload()
	browser.Wait("#token-help a") // the address is still there
	browser.Type("[name=token]", k.Token)
	browser.ClickText("button", "Connect")
	browser.WaitText(".sign-in", "Connected to Kanboard")
	app := browsertest.Eval[string](browser, `deep(".connect-skip").href`)
	browser.ClickText("button", "Browse the templates")
	browser.WaitText(".template-list", "Release room")

	second := httptest.NewServer(redmine.New(redmine.Options{Data: redmine.Team}))
	t.Cleanup(second.Close)
	browser.ClickText("button", "Settings")
	browser.ClickText("a", "Connect Redmine…")
	browser.Type("[name=url]", second.URL+"/projects/website")
	browser.Type("[name=token]", redmine.Key)
	browser.ClickText("button", "Connect")
	browser.WaitText(".sign-in", "Connected to Redmine")
	browser.ClickText("button", "Browse the templates")
	browser.WaitText(".owner-main", "Kanban board")
	browser.Go(app) // the first app has kept its port
	browser.Wait("#form-username")
}

func TestOnlyTheOwnerCanConnectAnAccountAndNoneIsReplaced(t *testing.T) {
	t.Parallel()
	k, u := kanboardtest.Standin(t, standin.Options{}), newUser(t, nil)
	account := `{"app": "kanboard", "try": true, "values": {"url": "` + k.URL + `", "user": "` + k.User + `", "token": "` + k.Token + `"}}`
	post := func(pane string, change func(*http.Request)) int {
		address, secret, _ := strings.Cut(pane, "#key=")
		request, _ := http.NewRequest("POST", address+"connect", strings.NewReader(account))
		request.Header.Set("Authorization", "Bearer "+secret)
		change(request)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		return response.StatusCode
	}
	_, pane := u.serving("serve")
	for name, change := range map[string]func(*http.Request){
		"no secret":      func(r *http.Request) { r.Header.Del("Authorization") },
		"another origin": func(r *http.Request) { r.Header.Set("Origin", k.URL) },
		"another host":   func(r *http.Request) { r.Host = "graft.localhost" },
	} {
		if status := post(pane, change); status != http.StatusUnauthorized && status != http.StatusForbidden {
			t.Errorf("with %s, the status is %d", name, status)
		}
	}
	connected := newUser(t, k)
	_, pane = connected.serving("serve")
	post(pane, func(*http.Request) {})
	overridden := newUser(t, nil).with("GRAFT_KANBOARD_TOKEN=another")
	_, pane = overridden.serving("serve")
	post(pane, func(*http.Request) {})
	for _, home := range []string{u.home, connected.home, overridden.home} {
		if _, err := os.Stat(filepath.Join(home, "account.json")); err == nil {
			t.Errorf("an account was saved in %s", home)
		}
	}
}
