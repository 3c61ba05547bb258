// Package pagetest puts Graft in front of a test's Kanboard, as `graft serve` does, and logs a browser in.
package pagetest

import (
	"encoding/json"
	"testing"

	"graft/connectors"
	"graft/fixtures/kanboardtest"
	"graft/internal/api/page"
	"graft/internal/service"
	"graft/internal/setup"
	"graft/internal/store"
	"graft/review"
)

// Fixture is a Graft, in a home of its own, that is connected to a Kanboard.
type Fixture struct {
	*setup.Graft
	App *kanboardtest.Target
	// Store saves what publishing would first try, or refuse.
	Store *store.Features

	t testing.TB
}

// New connects as the target's user.
func New(t testing.TB, app *kanboardtest.Target) *Fixture { return NewAt(t, app, app.URL) }

// NewAt takes the app's address as a user would type it.
func NewAt(t testing.TB, app *kanboardtest.Target, address string) *Fixture {
	t.Helper()
	account := setup.Account{URL: address, User: app.User, Token: app.Token, CAFile: app.CAFile, AuthHeader: app.AuthHeader}
	d := Connect(t, setup.Accounts{"kanboard": account})
	d.App = app
	return d
}

// Connect is for any app. It leaves App nil.
func Connect(t testing.TB, accounts setup.Accounts) *Fixture {
	t.Helper()
	graft, err := setup.Open(t.Context(), setup.Options{Home: t.TempDir(), Accounts: accounts})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { graft.Close() })
	db, err := store.Open(t.Context(), graft.Home)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return &Fixture{Graft: graft, Store: store.NewFeatures(db, ""), t: t}
}

// Save stores a blueprint without reading the app, so that a page has to. It gives the feature's id.
func (d *Fixture) Save(document string) string {
	d.t.Helper()
	feature, err := d.Draft([]byte(document))
	d.check(err)
	saved, err := d.Store.Create(d.t.Context(), service.FeatureID(feature.Spec.Title), feature.Content, "")
	d.check(err)
	return saved.ID
}

// Revise stores the next revision of a feature.
func (d *Fixture) Revise(id, document string) {
	d.t.Helper()
	current, err := d.Store.Get(d.t.Context(), id)
	d.check(err)
	feature, err := d.Draft([]byte(document))
	d.check(err)
	_, err = d.Store.Revise(d.t.Context(), id, current.Revision, feature.Content, "")
	d.check(err)
}

// Refresh reads again the fields that a feature uses.
func (d *Fixture) Refresh(id string) {
	d.t.Helper()
	feature, err := d.Feature(d.t.Context(), id)
	d.check(err)
	d.check(d.Main().Sync(d.t.Context(), connectors.Need{Fields: feature.Plan.Fields()}, connectors.Anew))
}

// OwnBoard stands for Graft's own board where Ask takes an app.
const OwnBoard = "(own board)"

// Ask sends one request of the page protocol, from a page of an app.
func (d *Fixture) Ask(app string, request page.Request) page.Reply {
	d.t.Helper()
	body, err := json.Marshal(request)
	d.check(err)
	if app == OwnBoard {
		return page.Handle(d.t.Context(), d.OwnBoardPage(), body)
	}
	return page.Handle(d.t.Context(), d.Workspace.Page(app), body)
}

// Confirm applies a review as the owner would, outside the page.
func (d *Fixture) Confirm(id string) {
	d.t.Helper()
	ctx := d.t.Context()
	pending, err := d.Review(ctx, id)
	d.check(err)
	d.check(d.SetWait(ctx, 0))
	_, err = d.Owner.Confirm(ctx, id, pending.Digest, nil)
	d.check(err)
	_, err = d.Apply(ctx, id, review.UntilDone)
	d.check(err)
}

func (d *Fixture) check(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatalf("%v\n%#v", err, err)
	}
}
