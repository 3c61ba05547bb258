package shop_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/connectors/shop"
	"graft/internal/testkit/conformance"
)

func TestConformance(t *testing.T) {
	conformance.Run(t, func(t testing.TB, _ func() time.Time) conformance.Subject {
		file := filepath.Join(t.TempDir(), "orders.json")
		orders, err := os.ReadFile("testdata/orders.json")
		if err != nil {
			t.Fatal(err)
		}
		save := func(data []byte) {
			if err := os.WriteFile(file, data, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		save(orders)
		return conformance.Subject{
			Open: func(env connectors.Environment, _ string) connectors.App {
				env.Settings = map[string]string{"shop_file": file}
				return shop.Open(env)
			},
			Change: func() {
				orders = bytes.Replace(orders, []byte("Kettle"), []byte("Kettle, large"), 1)
				save(orders)
			},
			Break: func() (mend func()) {
				save(orders[:20])
				return func() { save(orders) }
			},
			Changes: []blueprint.Change{{Action: "set_status", Record: blueprint.TextID("ORD-1"), Values: map[string]any{"status": "packed"}}},
		}
	})
}
