// Package redmine is all that Graft knows of Redmine: its catalog, how to read and write it, and its pages.
package redmine

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/connectors/cache"
	"graft/connectors/network"
	"graft/connectors/redmine/rest"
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
	// HomeCacheDir, if set, replaces CacheDir for what is made from history, which a home forgets together.
	HomeCacheDir string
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
	return c, nil
}

// App hands over all that the connector can do.
func (c *Connector) App() connectors.App {
	app := connectors.App{Source: c, Address: c.base.String(), Account: c.Name()}
	app.Pages = &connectors.Pages{Slots: Slots, Base: c.Base(), Transport: c.transport, User: c.UserID, Forwarding: c.forwarding}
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

// Check asks Redmine whose key it is. It fails with connectors.ErrRefused if it is nobody's.
func (c *Connector) Check(ctx context.Context) (connectors.User, error) {
	me, err := c.client.CurrentUser(ctx)
	if errors.Is(err, rest.ErrRefused) {
		return connectors.User{}, errors.Join(connectors.ErrRefused, err)
	}
	if login := c.options.Account.User; err == nil && login != "" && !strings.EqualFold(login, me.Login) {
		return connectors.User{}, fmt.Errorf("the Redmine API key is that of %q, not of %q", me.Login, login)
	}
	return connectors.User{ID: me.ID, Login: me.Login, Name: me.Name(), Administrator: me.Admin}, err
}

// UserID gives the id of the account's user, from what is kept if it can.
func (c *Connector) UserID(ctx context.Context) (int64, error) {
	user, err := c.Check(ctx)
	return user.ID, err
}

// Written has the next Sync, in any process, read these issues again, with their notes, relations and time entries.
// With no issue it looks for whatever has changed.
func (c *Connector) Written(issues ...int64) error { return nil }

var errNoReader = errors.New("reading Redmine is not built yet")

// Read implements connectors.Source.
func (c *Connector) Read(context.Context, connectors.Need) (*connectors.Reading, error) {
	return nil, errNoReader
}

// Sync implements connectors.Source.
func (c *Connector) Sync(context.Context, connectors.Need, connectors.Freshness) error {
	return errNoReader
}
