// Package kanboard is all that Graft knows of Kanboard: its catalog, how to read and write it, and its pages.
package kanboard

import (
	"cmp"
	"context"
	"database/sql"
	"net/http"
	"net/url"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/connectors/donecolumns"
	"graft/connectors/history"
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
	// Team, if set, has the copy and the history that the member shares. Its address, reader token and clock then hold.
	Team *Team
	// LinkBase is where people open Kanboard, if that is not the account's address. It ends in a slash.
	LinkBase string
	// DB records refused credentials for every process, and the owner's choice of done columns.
	DB *sql.DB
	// CacheDir may be deleted at any time. LockDir may not while Graft runs.
	CacheDir, LockDir string
	// HomeCacheDir, if set, replaces CacheDir for what is made from history, which all of a home's accounts share and forget together.
	HomeCacheDir string
	// Transport stands in for the network, as for the sample.
	Transport http.RoundTripper
	// Timeout bounds each request; zero means the default.
	Timeout time.Duration
	// Now is the clock by which kept data ages; nil means the real one.
	Now func() time.Time

	// privateAddress is set for a team, whose members are not told the account's address.
	privateAddress bool
}

// Connector reads one account. Any number of goroutines and processes may share its files.
type Connector struct {
	*installation
	account     Account
	linkBase    string
	client      *rpc.Client
	recorder    *history.Recorder
	cacheDir    string
	doneChoices donecolumns.Store

	// mirror is own in one-person mode, and member in a team. The other is nil.
	mirror keptCopy
	own    *mirror.Mirror
	member *mirror.Member
	team   *Team
}

// keptCopy is what an account may see of the data that is kept in step with Kanboard.
type keptCopy interface {
	Copy(mirror.Wants) *mirror.Copy
	Sync(context.Context, mirror.Wants, connectors.Freshness) error
	Written(mirror.Write) error
	ActivityOf(projects []int64, freshness connectors.Freshness) mirror.WantedActivity
	Username(user int64) string
}

// Open checks the account's form. It makes no request.
func Open(options Options) (_ *Connector, err error) {
	c := &Connector{account: options.Account.Trimmed(), cacheDir: options.CacheDir, team: options.Team}
	if c.team != nil {
		c.installation = c.team.installation
	} else if c.installation, err = newInstallation(options); err != nil {
		return nil, err
	}
	if err := c.account.validate(); err != nil {
		return nil, err
	}
	config := c.config
	config.User, config.Token = c.account.User, c.account.Token
	c.client, c.linkBase = rpc.New(config), cmp.Or(options.LinkBase, c.base.String())
	c.doneChoices = donecolumns.Store{DB: options.DB, Site: c.base.String(), Member: options.Member}
	if c.team != nil {
		c.team.join(c, options)
		return c, nil
	}
	c.own = mirror.New(c.client, c.Name(), options.CacheDir, options.LockDir, c.now)
	c.own.UseReader(c.reader)
	c.record(observer{c}, c.account.User, options)
	c.mirror, c.recorder = c.own, c.installation.recorder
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
func (c *Connector) Name() string { return c.account.User + " at " + c.base.String() }

// Client calls the API as the account's user.
func (c *Connector) Client() *rpc.Client { return c.client }

// App hands over all that the connector can do.
func (c *Connector) App() connectors.App {
	return connectors.App{
		Source: withPast{c}, Address: c.base.String(), Account: c.Name(),
		Writer: NewWriter(c), Files: c, WhatIf: whatif.Rules(deadlineOf), Doctor: c, Continuity: c, DoneColumns: c, History: c.history(), Importer: c, Access: c.Access(), Standing: c,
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
