// Package kanboard is all that Graft knows of Kanboard: its catalog, how to read and write it, and its pages.
package kanboard

import (
	"context"
	"database/sql"
	"errors"
	"net/http"
	"net/url"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/connectors/kanboard/rpc"
)

// Options is what a Connector needs.
type Options struct {
	Account Account
	// DB records refused credentials for every process.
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
	account   Account
	base      *url.URL
	transport http.RoundTripper
	client    *rpc.Client
	catalog   *blueprint.Catalog
	now       func() time.Time
}

// Open checks the account's form. It makes no request.
func Open(options Options) (*Connector, error) {
	account := options.Account
	base, err := BaseURL(account.URL)
	if err != nil {
		return nil, err
	}
	if err := account.validate(); err != nil {
		return nil, err
	}
	c := &Connector{account: account, base: base, transport: options.Transport, catalog: Catalog(), now: options.Now}
	if c.now == nil {
		c.now = time.Now
	}
	if c.transport == nil {
		if c.transport, err = account.transport(); err != nil {
			return nil, err
		}
	}
	c.client = rpc.New(rpc.Config{
		Base: base, User: account.User, Token: account.Token, AuthHeader: account.AuthHeader,
		Transport: c.transport, Timeout: options.Timeout, DB: options.DB, LockDir: options.LockDir,
	})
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

// Transport reaches Kanboard, trusting the account's CA. It adds no credentials.
func (c *Connector) Transport() http.RoundTripper { return c.transport }

// Client calls the API as the account's user.
func (c *Connector) Client() *rpc.Client { return c.client }

// Read implements connectors.Source.
func (c *Connector) Read(context.Context, connectors.Need) (*connectors.Reading, error) {
	return nil, errors.ErrUnsupported
}

// Sync implements connectors.Source.
func (c *Connector) Sync(context.Context, connectors.Need, connectors.Freshness) error {
	return errors.ErrUnsupported
}

// Written says that a task in these projects may just have changed, so that the next Sync in any process reads it again.
func (c *Connector) Written(task int64, projects ...int64) error { return nil }

// Identity is who the account's user is.
func (c *Connector) Identity(ctx context.Context) (Identity, error) {
	return c.identify(ctx, c.client.Read)
}

// Check tries the credentials once, even if they were refused before.
func (c *Connector) Check(ctx context.Context) (Identity, error) {
	return c.identify(ctx, c.client.Retry)
}

func (c *Connector) identify(ctx context.Context, read func(context.Context, ...rpc.Call) error) (Identity, error) {
	var p profile
	if err := read(ctx, p.calls()...); err != nil {
		return Identity{}, err
	}
	return p.identity()
}

// Finding is one result of Diagnose.
type Finding struct {
	Level   Level  `json:"level"`
	Subject string `json:"subject"`
	Message string `json:"message"`
	Advice  string `json:"advice,omitempty"`
}

// Level is how much a finding matters.
type Level string

// The levels.
const (
	Fine    Level = "ok"
	Warning Level = "warning"
	Failure Level = "failure"
)

// Diagnose tries the account and says what is wrong.
func (c *Connector) Diagnose(ctx context.Context) []Finding {
	if _, err := c.Check(ctx); err != nil {
		return []Finding{{Level: Failure, Subject: "Login", Message: err.Error()}}
	}
	return []Finding{{Level: Fine, Subject: "Login", Message: c.Name()}}
}
