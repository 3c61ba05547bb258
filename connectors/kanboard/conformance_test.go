package kanboard_test

import (
	"fmt"
	"testing"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/connectors/kanboard"
	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/internal/testkit/conformance"
)

func TestConformance(t *testing.T) {
	conformance.Run(t, func(t testing.TB, now func() time.Time) conformance.Subject {
		k := kanboardtest.Standin(t, standin.Options{Now: now, Data: standin.Sample(16)})
		on := func(task int64, action string, values map[string]any) blueprint.Change {
			return blueprint.Change{Action: action, Record: blueprint.NumberID(task), Values: values}
		}
		return conformance.Subject{
			Server: k.Standin, Secrets: []string{standin.Token}, Gaps: []string{"Groups"},
			Open: func(env connectors.Environment, address string) connectors.App {
				account := kanboard.Account{URL: address, User: standin.User, Token: standin.Token}
				connector, err := kanboard.Open(kanboard.Options{Account: account, DB: env.DB, CacheDir: env.CacheDir, LockDir: env.LockDir, Now: now})
				if err != nil {
					t.Fatal(err)
				}
				return connector.App()
			},
			Change: func() { k.Call("updateTask", params{"id": 16, "title": fmt.Sprint("Changed at ", now())}) },
			Writes: func() int { return len(k.Standin.WritesSent()) },
			// Each action has tests of its own in edit and whatif.
			Changes:    []blueprint.Change{on(16, "set_title", params{"title": "Renamed"}), on(16, "comment", params{"text": "Seen"}), on(16, "add_tag", params{"tag": "new"})},
			Unforeseen: []string{"comments.url"},
		}
	})
}
