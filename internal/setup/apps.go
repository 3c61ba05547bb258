package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/thlib/go-timezone-local/tzlocal"

	"graft/blueprint"
	"graft/connectors"
	"graft/connectors/hermes"
	"graft/connectors/shop"
	"graft/engine"
	"graft/engine/table"
)

// otherApps lists those that need no account, in order of preference. A connector of that kind adds its line here.
func otherApps(options Options) []connectors.Opener {
	return []connectors.Opener{
		func(connectors.Environment) connectors.App { return connectors.App{Source: noApp{}} },
		func(connectors.Environment) connectors.App { return hermesApp(options) },
		shop.Open,
	}
}

// openApps puts the apps that the person has set up first, in the order of Apps.
func (g *Graft) openApps(ctx context.Context, options Options) {
	var unconnected []connectors.App
	for _, app := range Apps() {
		opened, err := g.openApp(ctx, app, options)
		if err != nil {
			opened = connectors.Unavailable(app.catalog(), err)
		}
		if opened.Account != "" && options.member != "" {
			opened.Account = app.MemberAccount(options.Accounts[app.Name].User)
		}
		if options.expects(app) {
			g.apps, g.expected = append(g.apps, opened), append(g.expected, app.Name)
		} else {
			unconnected = append(unconnected, opened)
		}
	}
	g.apps = append(g.apps, unconnected...)
	for _, open := range otherApps(options) {
		app := open(g.environment(options))
		if app.Source == nil {
			continue
		}
		if app.Catalog().People == "" {
			app.Source = userless{app.Source, g}
		}
		g.apps = append(g.apps, app)
	}
}

// expects says whether the person means to use an app, even if its settings are wrong.
func (o Options) expects(app *App) bool {
	account := o.Accounts[app.Name]
	return account.URL != "" || o.unusable[app.Name] != nil
}

func (g *Graft) openApp(ctx context.Context, app *App, options Options) (_ connectors.App, err error) {
	o := g.opening(options, options.Accounts[app.Name])
	if o.account.URL == "" {
		return connectors.App{}, cmp.Or(options.unusable[app.Name], options.unconnected(app))
	}
	if options.Sample != nil {
		if o.transport, err = options.Sample.server(ctx, o.DB, g.Home, options.ViewTime); err != nil {
			return connectors.App{}, err
		}
	}
	if o.account.User == "" && !app.Asks(userSetting) {
		o.account.User = app.userOfToken(ctx, o)
	}
	return app.open(o)
}

func (g *Graft) opening(options Options, account Account) opening {
	return opening{Environment: g.environment(options), Options: options, account: account.trimmed(), homeCacheDir: cacheDir(g.home, "")}
}

// unconnected says how to connect an app.
func (o Options) unconnected(app *App) error {
	switch {
	case o.member != "":
		return blueprint.Say("The team does not use that app.").Err()
	case o.inPlugin:
		return app.missingInPlugin(Account{})
	case app == Apps()[0] && !slices.ContainsFunc(Apps(), o.expects):
		return fmt.Errorf("no %s is connected; run `%s`, or add --sample to use sample data", app.Title, app.connectCommand())
	default:
		return fmt.Errorf("no %s is connected; run `graft connect --app %s`", app.Title, app.Name)
	}
}

// putFirst orders the apps so that those with these names lead.
func (g *Graft) putFirst(names []string) {
	rank := func(app connectors.App) int {
		if at := slices.Index(names, app.Catalog().App); at >= 0 {
			return at
		}
		return len(names)
	}
	slices.SortStableFunc(g.apps, func(a, b connectors.App) int { return rank(a) - rank(b) })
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
