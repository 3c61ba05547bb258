// Package kanboard is all that Graft knows of Kanboard: its catalog, how to read and write it, and its pages.
package kanboard

import (
	"cmp"
	"context"
	"database/sql"
	"net/http"
	"net/url"
	"strings"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/connectors/cache"
	"graft/connectors/history"
	"graft/connectors/history/past"
	"graft/connectors/kanboard/done"
	"graft/connectors/kanboard/edit"
	"graft/connectors/kanboard/mirror"
	"graft/connectors/kanboard/rpc"
	"graft/connectors/kanboard/whatif"
)

// Options is what a Connector needs.
type Options struct {
	Account Account
	// Member is the key of the team's member whose account it is, if any.
	Member string
	// LinkBase is where people open Kanboard, if that is not the account's address. It ends in a slash.
	LinkBase string
	// DB records refused credentials for every process, and the owner's choice of done columns.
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

// Connector reads one account. Any number of goroutines and processes may share its files.
type Connector struct {
	account     Account
	base        *url.URL
	linkBase    string
	transport   http.RoundTripper
	client      *rpc.Client
	reader      *rpc.Reader // nil without a reader token
	catalog     *blueprint.Catalog
	mirror      *mirror.Mirror
	recorder    *history.Recorder
	cacheDir    string
	now         func() time.Time
	past        *past.Reader
	doneChoices done.Store
	snapshots   cache.Snapshots
	lastTasks   taskRows // used only while snapshots is building one
}

// Open checks the account's form. It makes no request.
func Open(options Options) (*Connector, error) {
	account := options.Account.Trimmed()
	base, err := BaseURL(account.URL)
	if err != nil {
		return nil, err
	}
	if err := account.validate(); err != nil {
		return nil, err
	}
	c := &Connector{account: account, base: base, linkBase: cmp.Or(options.LinkBase, base.String()), transport: options.Transport, catalog: Catalog(), cacheDir: options.CacheDir}
	if options.Now == nil {
		options.Now = time.Now
	}
	var paceClock func() time.Time // a stand-in has no database to spare
	c.now = options.Now
	if c.transport == nil {
		paceClock = options.Now
		c.transport, err = account.transport()
		if err != nil {
			return nil, err
		}
	}
	config := rpc.Config{
		Base: base, User: account.User, Token: account.Token, AuthHeader: account.AuthHeader,
		Transport: c.transport, Timeout: options.Timeout, DB: options.DB, LockDir: options.LockDir, PaceClock: paceClock,
	}
	c.client = rpc.New(config)
	c.doneChoices = done.Store{DB: options.DB, Site: base.String(), Member: options.Member}
	c.mirror = mirror.New(c.client, c.Name(), options.CacheDir, options.LockDir, options.Now)
	if account.ReaderToken != "" {
		config.Token = account.ReaderToken
		c.reader = rpc.NewReader(config)
		c.mirror.UseReader(c.reader)
	}
	c.recorder = c.newRecorder(options)
	c.past = past.NewReader(past.Options{Store: c.recorder.Store(), Catalog: c.catalog, CacheDir: options.CacheDir, Now: options.Now})
	return c, nil
}

// Catalog implements connectors.Source.
func (c *Connector) Catalog() *blueprint.Catalog { return c.catalog }

// Base is the address that Kanboard's pages lie under. It ends in a slash.
func (c *Connector) Base() *url.URL {
	base := *c.base
	return &base
}

// Name tells this account from any other, and holds no secret.
func (c *Connector) Name() string { return c.account.User + nameSeparator + c.base.String() }

const nameSeparator = " at "

// UserOfName gives the user name in a connector's Name, or nothing for any other text.
func UserOfName(name string) string {
	return name[:max(strings.LastIndex(name, nameSeparator+"http"), 0)]
}

// Client calls the API as the account's user.
func (c *Connector) Client() *rpc.Client { return c.client }

// App hands over all that the connector can do.
func (c *Connector) App() connectors.App {
	return connectors.App{
		Source: withPast{c}, Address: c.base.String(), Account: c.Name(),
		Writer: NewWriter(c), WhatIf: whatif.Rules(deadlineOf), Doctor: c, Continuity: c, DoneColumns: c, History: c.recorder, Importer: c, Access: c.Access(), Standing: c,
		Pages: &connectors.Pages{Slots: Slots, Base: c.Base(), Transport: c.transport, User: c.userID, Forwarding: c.forwarding},
	}
}

// NewWriter returns what a review ledger needs to change this account's tasks.
func NewWriter(c *Connector) *edit.Writer { return edit.New(c) }

// Reconnect implements connectors.Doctor.
func (c *Connector) Reconnect(ctx context.Context) error {
	if _, err := c.Check(ctx); err != nil {
		return err
	}
	if err := c.CheckReader(ctx); err != nil {
		return err
	}
	return c.Sync(ctx, connectors.Need{}, connectors.Anew)
}

func (c *Connector) userID(ctx context.Context) (int64, error) {
	identity, err := c.Identity(ctx)
	return identity.ID, err
}
