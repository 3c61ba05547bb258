// Package setup wires a service to its home and its apps.
package setup

import (
	"context"
	"database/sql"
	"fmt"
	"path/filepath"
	"time"

	"graft/connectors"
	"graft/connectors/kanboard"
	"graft/internal/service"
	"graft/internal/store"
)

// Options is all that Open uses. It reads neither the environment nor saved credentials.
type Options struct {
	Home string
	// Account may be empty. Only features with no app then work.
	Account kanboard.Account
	// Unconnected replaces the advice given while Account is empty.
	Unconnected error
	// Sample, if set, stands in for the account, in a home of its own.
	Sample *Sample
	// HermesHome turns on the Hermes connector. With HermesOwner, other people's text is withheld.
	HermesHome  string
	HermesOwner []string
	// Settings are given to every connector.
	Settings map[string]string
	// MoreApps are opened beside those that are built in.
	MoreApps []connectors.Opener
	// ViewTime fixes the clock of views.
	ViewTime time.Time
	// Anew makes every refresh read all that its view uses.
	Anew bool
}

// Graft is a service with what it was made of.
type Graft struct {
	*service.Service
	// Home is the folder in use, which for a sample is below the one asked for.
	Home string

	db   *sql.DB
	apps []connectors.App
}

// Open opens the home. An account that cannot be used fails only what needs it.
func Open(ctx context.Context, options Options) (*Graft, error) {
	g := &Graft{Home: options.Home}
	if options.Sample != nil {
		g.Home = options.Sample.home(options.Home)
	}
	var err error
	if g.db, err = store.Open(ctx, g.Home); err != nil {
		return nil, err
	}
	env := g.environment(options)
	for _, open := range g.openers(ctx, options) {
		g.apps = append(g.apps, open(env))
	}
	g.Service = service.New(service.Config{
		Home: g.Home, DB: g.db, LockDir: env.LockDir, Apps: g.apps, ViewTime: options.ViewTime, Anew: options.Anew, Sample: options.Sample != nil,
	})
	return g, nil
}

func (g *Graft) environment(options Options) connectors.Environment {
	return connectors.Environment{Settings: options.Settings, DB: g.db, CacheDir: filepath.Join(g.Home, "cache"), LockDir: filepath.Join(g.Home, "locks")}
}

// Close releases the home.
func (g *Graft) Close() error { return g.db.Close() }

// Main is the app that is meant where none is named, and whose pages are served.
func (g *Graft) Main() connectors.App { return service.Main(g.apps) }

// CheckPages says why the main app's pages cannot be served, if they cannot.
func (g *Graft) CheckPages() error {
	app := g.Main()
	if app.Unavailable == nil && app.Pages == nil {
		return fmt.Errorf("%s has no pages that show features", app.Catalog().Title)
	}
	return app.Unavailable
}
