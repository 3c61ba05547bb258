package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/thlib/go-timezone-local/tzlocal"

	"graft/blueprint"
	"graft/connectors"
	"graft/connectors/hermes"
	"graft/connectors/kanboard"
	"graft/connectors/shop"
	"graft/engine"
	"graft/engine/table"
)

// openers lists every app, in order of preference. A new connector adds its line here.
func (g *Graft) openers(ctx context.Context, options Options) []connectors.Opener {
	return []connectors.Opener{
		func(env connectors.Environment) connectors.App { return g.kanboardApp(ctx, options, env) },
		func(connectors.Environment) connectors.App { return connectors.App{Source: noApp{}} },
		func(connectors.Environment) connectors.App { return hermesApp(options) },
		shop.Open,
	}
}

func (g *Graft) openApps(ctx context.Context, options Options) {
	for _, open := range g.openers(ctx, options) {
		app := open(g.environment(options))
		if app.Source == nil {
			continue
		}
		if app.Catalog().People == "" {
			app.Source = userless{app.Source, g}
		}
		g.apps = append(g.apps, app)
	}
	if options.member.Key != "" {
		g.apps[0].Account = options.member.Login // a team has one installation, whose own address is not the members' concern
	}
}

// ErrUnconnected is what a missing account gives by default.
var ErrUnconnected = errors.New("no Kanboard is connected; run `graft connect`, or add --sample to use sample data")

func (g *Graft) kanboardApp(ctx context.Context, options Options, env connectors.Environment) connectors.App {
	connector, err := g.openKanboard(ctx, options, env)
	if err != nil {
		return connectors.Unavailable(kanboard.Catalog(), err)
	}
	return connector.App()
}

func (g *Graft) openKanboard(ctx context.Context, options Options, env connectors.Environment) (_ *kanboard.Connector, err error) {
	given := kanboard.Options{Account: options.Account, Member: env.Member, LinkBase: options.Links.App, DB: env.DB, CacheDir: env.CacheDir, LockDir: env.LockDir, Now: options.Now}
	given.Team, given.HomeCacheDir = options.team, cacheDir(g.home, "")
	if options.Sample != nil {
		given.Account = sampleAccount
		if given.Transport, err = options.Sample.server(ctx, env.DB, g.Home, options.ViewTime); err != nil {
			return nil, err
		}
	}
	if given.Account.URL == "" {
		return nil, cmp.Or(options.Unconnected, ErrUnconnected)
	}
	return kanboard.Open(given)
}

func hermesApp(options Options) connectors.App {
	if options.HermesHome == "" {
		return connectors.Unavailable(hermes.Catalog(), errors.New("reading Hermes' own data is off; turn it on in the plugin's settings, or set GRAFT_HERMES_HOME"))
	}
	source, err := hermes.Open(hermes.Options{Home: options.HermesHome, Owner: options.HermesOwner})
	if err != nil {
		return connectors.Unavailable(hermes.Catalog(), err)
	}
	return connectors.App{Source: source, Address: options.HermesHome}
}

// noApp is the source of features that bring their own rows.
type noApp struct{}

func (noApp) Catalog() *blueprint.Catalog { return engine.NoAppCatalog() }

func (noApp) Sync(context.Context, connectors.Need, connectors.Freshness) error { return nil }

func (noApp) Read(context.Context, connectors.Need) (*connectors.Reading, error) {
	return &connectors.Reading{Snapshot: &table.Snapshot{Me: table.NoRow}}, nil
}

// userless is a source that has no user of its own. It takes the zone and language of the main app's user once
// they are known, and until then this machine's zone.
type userless struct {
	connectors.Source
	graft *Graft
}

func (u userless) Read(ctx context.Context, need connectors.Need) (*connectors.Reading, error) {
	reading, err := u.Source.Read(ctx, need)
	if err != nil {
		return nil, err
	}
	snapshot := *reading.Snapshot
	snapshot.Zone, snapshot.Locale = zoneAndLocale(ctx, u.graft.Main())
	reading.Snapshot, reading.Version = &snapshot, fmt.Sprint(reading.Version, snapshot.Zone, snapshot.Locale)
	return reading, nil
}

func zoneAndLocale(ctx context.Context, main connectors.App) (*time.Location, string) {
	if main.Unavailable == nil && main.Catalog().People != "" {
		reading, err := main.Read(ctx, connectors.Need{})
		if err == nil && !reading.AsOf.IsZero() {
			return reading.Snapshot.Zone, reading.Snapshot.Locale
		}
	}
	name, _ := tzlocal.RuntimeTZ() // a machine that names no zone keeps UTC
	zone, _ := time.LoadLocation(name)
	return cmp.Or(zone, time.UTC), "en"
}
