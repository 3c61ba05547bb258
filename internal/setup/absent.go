package setup

import (
	"cmp"
	"context"
	"time"

	"github.com/thlib/go-timezone-local/tzlocal"

	"graft/blueprint"
	"graft/connectors"
	"graft/engine"
	"graft/engine/table"
	"graft/internal/service"
	"graft/review"
)

// unavailable is an app that is not set up. Blueprints for it still compile.
func unavailable(catalog *blueprint.Catalog, why error) service.App {
	return service.App{Source: catalogOnly{catalog: catalog}, Unavailable: why}
}

type catalogOnly struct {
	connectors.Source
	catalog *blueprint.Catalog
}

func (c catalogOnly) Catalog() *blueprint.Catalog { return c.catalog }

// refusingWriter is the writer while there is no account.
type refusingWriter struct{ why error }

func (w refusingWriter) Plan(context.Context, []blueprint.Change) (*review.Survey, error) {
	return nil, w.why
}

func (w refusingWriter) Begin(context.Context, review.Order) (review.Attempt, error) {
	return nil, w.why
}

func (w refusingWriter) Observe(context.Context, review.Order, review.Values) (*review.Observation, error) {
	return nil, w.why
}

func (w refusingWriter) Choices(context.Context, string, string, []int64) ([]blueprint.Choice, error) {
	return nil, w.why
}

// noApp is the source of features that bring their own rows.
type noApp struct{ main service.App }

func (noApp) Catalog() *blueprint.Catalog { return engine.NoAppCatalog() }

func (noApp) Sync(context.Context, connectors.Need, connectors.Freshness) error { return nil }

func (n noApp) Read(ctx context.Context, _ connectors.Need) (*connectors.Reading, error) {
	zone, locale := ownersWays(ctx, n.main)
	return &connectors.Reading{Snapshot: &table.Snapshot{Me: table.NoRow, Zone: zone, Locale: locale}}, nil
}

// ownersWays gives the zone and language for data that has no user of its own:
// those of the main app's user once known, and until then this machine's zone.
func ownersWays(ctx context.Context, main service.App) (*time.Location, string) {
	if main.Unavailable == nil {
		if reading, err := main.Read(ctx, connectors.Need{}); err == nil && !reading.AsOf.IsZero() {
			return reading.Snapshot.Zone, reading.Snapshot.Locale
		}
	}
	name, _ := tzlocal.RuntimeTZ() // a machine that names no zone keeps UTC
	zone, _ := time.LoadLocation(name)
	return cmp.Or(zone, time.UTC), "en"
}
