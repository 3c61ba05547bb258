package web

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"reflect"
	"slices"
	"sync"
	"time"

	"graft/internal/api/owner"
	"graft/internal/setup"
	"graft/internal/xslices"
	"graft/renderer"
)

const (
	maxConnectBytes = 16 << 10
	// connectLimit bounds one try of an account.
	connectLimit = 45 * time.Second
	// accountsEvery is how often a server looks for an account that `graft connect` has saved.
	accountsEvery = time.Second
)

// ErrAccountSaved ends the servers, so that they can be started again with a new or changed account.
var ErrAccountSaved = errors.New("an account was saved")

// Settings gives the options with which Graft would be opened now.
type Settings func() (setup.Options, error)

// connectPage answers the pane's page that connects an app. It never replaces the account of one that is served.
type connectPage struct {
	graft *setup.Graft
	// settings is nil where no account can be connected, as with the sample.
	settings Settings
	served   []owner.ServedApp

	// trying lets one try run at a time, and keeps the servers up until it is answered.
	trying sync.Mutex
	saved  map[string]bool
}

func (s *Servers) offerConnecting(ctx context.Context, g *setup.Graft, settings Settings) error {
	page := &connectPage{graft: g, saved: map[string]bool{}}
	page.served = xslices.Map(s.Apps, func(app AppLink) owner.ServedApp { return owner.ServedApp(app) })
	s.pane.routes.Handle("POST /connect", s.pane.forOwner(page))
	if settings == nil {
		return nil
	}
	before, err := settings()
	if err != nil || before.Sample != nil {
		return err
	}
	page.settings = settings
	s.running.Go(func() error { return page.awaitAccount(ctx, before.Accounts, s.pane.confirmer) })
	return nil
}

// ConnectLink opens the page that connects an account. It holds the pane's secret.
func (l Links) ConnectLink() string { return l.Pane + "&connect" }

// IsEmpty says that a Graft has nothing to show until an account is connected.
func IsEmpty(ctx context.Context, g *setup.Graft) bool {
	features, err := g.Features(ctx)
	usable, _ := g.Usable() // what cannot be listed cannot be shown
	return err == nil && len(features) == 0 && len(usable) == 0
}

func (c *connectPage) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request owner.ConnectRequest
	if json.NewDecoder(http.MaxBytesReader(w, r.Body, maxConnectBytes)).Decode(&request) != nil {
		refuse(w, http.StatusBadRequest, "cannot read the request") // the decoder's own words could quote the token
		return
	}
	reply, err := c.answer(r.Context(), request)
	if err != nil {
		reply.Error = c.graft.Explain(err).Error()
	}
	reply.Messages = renderer.Messages(request.Language)
	answer(w, http.StatusOK, reply)
}

func (c *connectPage) answer(ctx context.Context, request owner.ConnectRequest) (owner.ConnectReply, error) {
	if c.settings == nil {
		return owner.ConnectReply{Served: c.served}, nil
	}
	options, err := c.settings()
	if err != nil {
		return owner.ConnectReply{}, err
	}
	reply := owner.ConnectReply{Served: c.served, Empty: len(c.served) == 0 && IsEmpty(ctx, c.graft)}
	reply.Apps = xslices.Map(xslices.Filter(setup.Apps(), c.lacks), func(app *setup.App) owner.ConnectableApp { return connectable(app, options.Accounts[app.Name]) })
	if request.App == "" {
		return reply, nil
	}
	app, err := setup.FindApp(request.App)
	if err != nil || !c.lacks(app) {
		return reply, err
	}
	account := app.TypedAccount(request.Values)
	reply.TokenPage = app.TokenAddress(account.URL)
	if request.Try {
		c.try(ctx, app, options, account, &reply)
	}
	return reply, nil
}

func (c *connectPage) lacks(app *setup.App) bool {
	return !slices.ContainsFunc(c.served, func(served owner.ServedApp) bool { return served.Name == app.Name })
}

func connectable(app *setup.App, known setup.Account) owner.ConnectableApp {
	return owner.ConnectableApp{Name: app.Name, Title: app.Title, Fields: xslices.Map(app.Fields, func(field setup.Field) owner.ConnectField {
		return owner.ConnectField{Name: field.Name, Label: field.Label, Secret: field.Secret, Value: known.Shown(field)}
	})}
}

// try outlives its request, so that a tab closed at that moment leaves no account half saved.
func (c *connectPage) try(ctx context.Context, app *setup.App, options setup.Options, account setup.Account, reply *owner.ConnectReply) {
	c.trying.Lock()
	defer c.trying.Unlock()
	if !c.saved[app.Name] { // otherwise another tab was first
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), connectLimit)
		defer cancel()
		connected, failure := app.ConnectTyped(ctx, options, account)
		if failure != nil {
			reply.Error, reply.Advice = failure.Message, failure.Advice
			return
		}
		c.saved[app.Name], reply.Warnings = true, connected.Warnings
	}
	reply.Saved = true
}

// awaitAccount gives ErrAccountSaved once this page, or a command in another terminal, has saved an account.
// It lets a confirmed review end first, since stopping the servers would cut it short.
func (c *connectPage) awaitAccount(ctx context.Context, before setup.Accounts, reviews *confirmer) error {
	ticks := time.Tick(accountsEvery)
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-ticks:
		}
		c.trying.Lock()
		now, err := c.settings()
		changed := len(c.saved) > 0 || err == nil && !reflect.DeepEqual(now.Accounts, before)
		c.trying.Unlock()
		if changed && reviews.applying.Load() == 0 {
			return ErrAccountSaved
		}
	}
}
