package hermes_test

import (
	"fmt"
	"testing"
	"time"

	"graft/connectors"
	"graft/internal/testkit/conformance"
)

func TestConformance(t *testing.T) {
	conformance.Run(t, func(tb testing.TB, now func() time.Time) conformance.Subject {
		f := busyHome(tb.(*testing.T))
		return conformance.Subject{
			Open: func(connectors.Environment, string) connectors.App {
				return connectors.App{Source: open(tb, f.dir, now)}
			},
			Change: func() { f.chat(fmt.Sprint("chat at ", now().Unix()), nil, "Hello") },
			Break: func() (mend func()) {
				f.exec("ALTER TABLE sessions RENAME TO chats")
				return func() { f.exec("ALTER TABLE chats RENAME TO sessions") }
			},
		}
	})
}
