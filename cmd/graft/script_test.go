package main

import (
	"errors"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/redmine"
	"graft/fixtures/standin"
)

func TestScripts(t *testing.T) {
	room, err := os.ReadFile(releaseRoom)
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", RequireExplicitExec: true, RequireUniqueNames: true,
		Setup: func(env *testscript.Env) error {
			k := kanboardtest.Standin(t, standin.Options{BasePath: "/kanboard"})
			env.Setenv("GRAFT_HOME", filepath.Join(env.WorkDir, "home"))
			env.Setenv("URL", k.URL)
			env.Setenv("TOKEN", k.Token)
			other := httptest.NewServer(redmine.New(redmine.Options{Data: redmine.Sample(12), BasePath: "/redmine"}))
			env.Defer(other.Close)
			env.Setenv("REDMINE", other.URL+"/redmine")
			env.Setenv("KEY", redmine.Key)
			return errors.Join(
				os.WriteFile(filepath.Join(env.WorkDir, "token"), []byte(k.Token+"\r\n"), 0o600),
				os.WriteFile(filepath.Join(env.WorkDir, "room.json"), room, 0o600),
			)
		},
	})
}
