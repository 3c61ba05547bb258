// Package shop is an example connector, written to be copied. Its app is a JSON file of orders,
// such as testdata/orders.json, and it is off unless GRAFT_SHOP_FILE names that file.
package shop

import (
	"embed"
	"path/filepath"

	"graft/blueprint"
	"graft/connectors"
	"graft/connectors/permit"
	"graft/engine"
)

// Open implements connectors.Opener.
func Open(env connectors.Environment) connectors.App {
	if env.Settings["shop_file"] == "" {
		return connectors.App{}
	}
	file, err := filepath.Abs(env.Settings["shop_file"])
	if err != nil {
		return connectors.Unavailable(Catalog(), err)
	}
	shop := client{file: file, lock: permit.Pool{Path: filepath.Join(env.LockDir, "shop"), Size: 1}}
	return connectors.App{Source: newSource(shop, env.CacheDir), Writer: writer{shop}, Address: file, Account: "Shop at " + file}
}

//go:embed templates/*.json
var templateFiles embed.FS

var statuses = []string{"open", "packed", "shipped"}

// Catalog lists all that a blueprint may use. An agent learns about the shop from its Doc strings.
func Catalog() *blueprint.Catalog {
	return &blueprint.Catalog{
		App: "shop", Title: "Shop", Templates: connectors.Templates(templateFiles), Example: "orders",
		Places: []blueprint.Place{{Name: engine.OwnBoard, Doc: "Graft's own board."}},
		Entities: []blueprint.Entity{{
			Name: "orders", Doc: "What customers have ordered.", Naming: "item",
			Fields: []blueprint.Field{
				{Name: "id", Label: "ID", Type: blueprint.Text, Doc: "such as ORD-7"},
				{Name: "item", Label: "Item", Type: blueprint.Text},
				{Name: "price", Label: "Price", Type: blueprint.Number},
				{Name: "status", Label: "Status", Type: blueprint.Text, Doc: "open, packed or shipped"},
				{Name: "shipped", Label: "Shipped", Type: blueprint.Bool, Expr: `status == "shipped"`},
				{Name: "notes", Label: "Notes", Type: blueprint.ListOf(blueprint.Text), OnDemand: true},
			},
		}},
		Actions: []blueprint.ActionType{{
			Name: "set_status", Label: "Set status", Doc: "Marks how far an order has come.", Entity: "orders", Key: "order",
			Params: []blueprint.Param{{Name: "status", Label: "Status", Doc: "open, packed or shipped", Type: blueprint.Text, Edits: "status", Listed: true}},
		}},
		Gaps: []string{"When an order was placed or shipped: the shop keeps no dates."},
	}
}
