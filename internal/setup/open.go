// Package setup wires a service to its home and its apps.
package setup

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"time"

	"graft/connectors/hermes"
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
	// Kanboard is nil while there is no usable account.
	Kanboard *kanboard.Connector

	db *sql.DB
}

// ErrUnconnected is what a missing account gives by default.
var ErrUnconnected = errors.New("no Kanboard is connected; run `graft connect`, or add --sample to use sample data")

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
	config := service.Config{Home: g.Home, DB: g.db, LockDir: g.lockDir(), ViewTime: options.ViewTime, Anew: options.Anew, Sample: options.Sample != nil}
	if err := g.connect(ctx, options); err != nil {
		config.Apps, config.Writer = []service.App{unavailable(kanboard.Catalog(), err)}, refusingWriter{err}
	} else {
		config.Account, config.Link, config.Writer = g.Kanboard.Name(), g.Kanboard.Base().String(), kanboard.NewWriter(g.Kanboard)
		config.Apps = []service.App{{Source: g.Kanboard, Site: digest(config.Link)}}
	}
	config.Apps = append(config.Apps, service.App{Source: noApp{config.Apps[0]}}, hermesApp(ctx, options, config.Apps[0]))
	g.Service = service.New(config)
	return g, nil
}

// Close releases the home.
func (g *Graft) Close() error { return g.db.Close() }

func (g *Graft) lockDir() string { return filepath.Join(g.Home, "locks") }

func (g *Graft) connect(ctx context.Context, options Options) (err error) {
	account := options.Account
	var transport http.RoundTripper
	switch {
	case options.Sample != nil:
		account = sampleAccount
		if transport, err = options.Sample.server(ctx, g.db, g.Home, options.ViewTime); err != nil {
			return err
		}
	case account.URL == "" && options.Unconnected != nil:
		return options.Unconnected
	case account.URL == "":
		return ErrUnconnected
	}
	g.Kanboard, err = kanboard.Open(kanboard.Options{
		Account: account, DB: g.db, CacheDir: filepath.Join(g.Home, "cache"), LockDir: g.lockDir(), Transport: transport,
	})
	return err
}

func hermesApp(ctx context.Context, options Options, main service.App) service.App {
	if options.HermesHome == "" {
		return unavailable(hermes.Catalog(), errors.New("reading Hermes' own data is off; turn it on in the plugin's settings, or set GRAFT_HERMES_HOME"))
	}
	zone, locale := ownersWays(ctx, main)
	source, err := hermes.Open(hermes.Options{Home: options.HermesHome, Owner: options.HermesOwner, Zone: zone, Locale: locale})
	if err != nil {
		return unavailable(hermes.Catalog(), err)
	}
	return service.App{Source: source, Site: digest(options.HermesHome)}
}

// digest tells installations apart without giving an address away in an export.
func digest(address string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(address))) }
