// Package redmine is all that Graft knows of Redmine: its catalog, how to read and write it, and its pages.
package redmine

import (
	"cmp"
	"database/sql"
	"net/http"
	"net/url"
	"path/filepath"
	"sync"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/connectors/cache"
	"graft/connectors/donecolumns"
	"graft/connectors/network"
	"graft/connectors/redmine/edit"
	"graft/connectors/redmine/mirror"
	"graft/connectors/redmine/rest"
	"graft/connectors/redmine/whatif"
)

// Options is what a Connector needs.
type Options struct {
	Account Account
	// Member is the key of the team's member whose account it is, if any. Errors then leave Redmine's own address out.
	Member string
	// LinkBase is where people open Redmine, if that is not the account's address. It ends in a slash.
	LinkBase string
	// DB holds the account's history, and the owner's choice of done statuses.
	DB *sql.DB
	// CacheDir may be deleted at any time. LockDir may not while Graft runs.
	CacheDir, LockDir string
	// Transport stands in for the network, as for the sample.
	Transport http.RoundTripper
	// Timeout bounds each request; zero means the default.
	Timeout time.Duration
	// Now is the clock by which kept data ages; nil means the real one.
	Now func() time.Time
}

// Connector reads one account, with its own key into its own cache. Any number of goroutines and processes may share its files.
type Connector struct {
	options   Options
	base      *url.URL
	linkBase  string
	zone      *time.Location
	transport http.RoundTripper
	client    *rest.Client
	catalog   *blueprint.Catalog

	mirror      *mirror.Mirror
	doneChoices donecolumns.Store
	snapshots   cache.Snapshots
	// histories has an *ownHistory for each id that the key's user has had, which is one.
	histories sync.Map
}

// Open checks the account's form. It makes no request.
func Open(options Options) (_ *Connector, err error) {
	options.Account = options.Account.Trimmed()
	if options.Now == nil {
		options.Now = time.Now
	}
	c := &Connector{options: options, transport: options.Transport, catalog: Catalog()}
	if c.base, err = BaseURL(options.Account.URL); err != nil {
		return nil, err
	}
	if err := options.Account.validate(); err != nil {
		return nil, err
	}
	if c.zone, err = options.Account.zone(); err != nil {
		return nil, err
	}
	if c.transport == nil {
		if c.transport, err = network.Transport(options.Account.CAFile); err != nil {
			return nil, err
		}
	}
	c.linkBase = cmp.Or(options.LinkBase, c.base.String())
	c.client = rest.New(rest.Config{
		Base: c.base, Key: options.Account.Token, Transport: c.transport, Timeout: options.Timeout,
		LockDir: options.LockDir, PrivateAddress: options.Member != "",
	})
	c.mirror = mirror.New(mirror.Config{
		Client: c.client, Identify: c.identify, Name: c.base.String() + options.Account.Token + options.Account.User,
		CacheDir: options.CacheDir, LockDir: options.LockDir, Now: options.Now,
	})
	c.doneChoices = donecolumns.Store{DB: options.DB, Site: c.base.String(), Member: options.Member}
	return c, nil
}

// App hands over all that the connector can do.
func (c *Connector) App() connectors.App {
	app := connectors.App{Source: c, Address: c.base.String(), Account: c.Name()}
	app.Doctor, app.Access, app.Standing, app.Continuity, app.DoneColumns = c, access{c}, c, c, c
	app.History = connectors.OwnHistory{History: accountHistory{c}}
	app.Pages = &connectors.Pages{Slots: Slots, Base: c.Base(), Transport: c.transport, User: c.UserID, Forwarding: c.forwarding}
	app.Writer = edit.New(c, filepath.Join(c.options.LockDir, "writes-"+cache.Digest([]byte(app.Address))), c.options.Now)
	app.WhatIf = whatif.Rules
	return app
}

// Catalog implements connectors.Source.
func (c *Connector) Catalog() *blueprint.Catalog { return c.catalog }

// Base is the address that Redmine's pages lie under. It ends in a slash.
func (c *Connector) Base() *url.URL {
	base := *c.base
	return &base
}

// Name tells this account from any other, and holds no secret.
func (c *Connector) Name() string {
	user := cmp.Or(c.options.Account.User, "key "+cache.Digest([]byte(c.options.Account.Token))[:8])
	return user + " at " + c.base.String()
}

// Client calls the API as the account's user.
func (c *Connector) Client() *rest.Client { return c.client }

// Zone is the one in which Redmine's dates begin and end.
func (c *Connector) Zone() *time.Location { return c.zone }

// Written has the next Sync, in any process, read these issues again, with their notes, relations and time entries.
// With no issue it looks for whatever has changed.
func (c *Connector) Written(issues ...int64) error { return c.mirror.Written(issues...) }
