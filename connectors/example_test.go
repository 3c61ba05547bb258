package connectors_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/engine"
	"graft/engine/table"
)

// shop is a whole connector. A real one would fetch its orders in Sync.
type shop struct{ read time.Time }

func (*shop) Catalog() *blueprint.Catalog {
	return &blueprint.Catalog{
		App: "shop", Title: "Shop",
		Places: []blueprint.Place{{Name: engine.OwnBoard}},
		Entities: []blueprint.Entity{{
			Name: "orders", Doc: "What customers have ordered.", Naming: "item",
			Fields: []blueprint.Field{
				{Name: "id", Label: "ID", Type: blueprint.Number},
				{Name: "item", Label: "Item", Type: blueprint.Text},
				{Name: "price", Label: "Price", Type: blueprint.Number},
				{Name: "large", Label: "Large", Type: blueprint.Bool, Expr: "price >= 20"},
			},
		}},
	}
}

func (s *shop) Sync(context.Context, connectors.Need, connectors.Freshness) error {
	s.read = time.Now()
	return nil
}

func (s *shop) Read(context.Context, connectors.Need) (*connectors.Reading, error) {
	orders := &table.Table{Len: 3, Columns: map[string]table.Column{
		"id":    table.Numbers{1, 2, 3},
		"item":  table.Encode([]string{"Kettle", "Mug", "Teapot"}),
		"price": table.Numbers{35, 8, 24},
	}}
	snapshot := &table.Snapshot{Tables: map[string]*table.Table{"orders": orders}, Me: table.NoRow, Zone: time.UTC, Locale: "en"}
	return &connectors.Reading{Snapshot: snapshot, Version: "1", AsOf: s.read}, nil
}

func ExampleSource() {
	var source connectors.Source = &shop{}
	ctx := context.Background()

	doc := must(blueprint.Read([]byte(`{"version": 1, "title": "Large orders", "app": "shop",
		"queries": [{"id": "large", "from": "orders", "where": "large", "sort": ["price"]}],
		"widgets": [{"id": "list", "type": "table", "query": "large", "columns": [{"field": "item"}, {"field": "price"}]}]}`)))
	plan := must(engine.Compile(doc, source.Catalog()))

	need := connectors.Need{Fields: plan.Fields()}
	if err := source.Sync(ctx, need, connectors.Recent); err != nil {
		log.Fatal(err)
	}
	reading := must(source.Read(ctx, need))
	for _, row := range must(plan.Evaluate(ctx, engine.Input{Snapshot: reading.Snapshot, Now: time.Now()})).View.Widgets[0].Rows {
		fmt.Println(row["item"], row["price"])
	}
	// Output:
	// Teapot 24
	// Kettle 35
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
