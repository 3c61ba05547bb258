package setup_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"graft/internal/setup"
	"graft/internal/store"
)

func TestASessionKeepsItsHomeAndFollowsTheAccount(t *testing.T) {
	home := filepath.Join(t.TempDir(), "home")
	t.Setenv("GRAFT_HOME", home)
	var session setup.Session
	defer session.Close()
	open := func() (*setup.Graft, error) { return session.Open(t.Context(), must(setup.FromEnvironment())) }
	connect := func(user string) *setup.Graft {
		if err := setup.Apps()[0].Save(home, setup.Account{URL: "https://kanboard.invalid/", User: user, Token: "t"}); err != nil {
			t.Fatal(err)
		}
		return must(open())
	}

	if err := os.WriteFile(home, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := open(); err == nil {
		t.Fatal("a file was opened as a home")
	}
	_ = os.Remove(home)
	unconnected := must(open())
	if unconnected.Status(t.Context()).Connected {
		t.Error("connected with no account")
	}
	if connected := connect("dana"); connected != must(open()) {
		t.Error("it was opened again though nothing had changed")
	}
	if account := connect("zoe").Main().Account; !strings.HasPrefix(account, "zoe at") {
		t.Errorf("the account is %q", account)
	}
	must(unconnected.Features(t.Context())) // a call that is under way keeps its database

	if runtime.GOOS == "windows" { // it deletes no open file
		return
	}
	_ = os.RemoveAll(home)
	must(open())
	must(os.Stat(filepath.Join(home, store.FileName)))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
