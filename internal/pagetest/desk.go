// Package pagetest puts Graft in front of a test's Kanboard, as `graft serve` does, and logs a browser in.
package pagetest

import (
	"encoding/json"
	"testing"

	"graft/connectors"
	"graft/connectors/kanboard"
	"graft/fixtures/kanboardtest"
	"graft/internal/page"
	"graft/internal/setup"
)

// Desk is a Graft, in a home of its own, that is connected to a Kanboard.
type Desk struct {
	*setup.Graft
	App     *kanboardtest.Target
	Handler *page.Handler

	t testing.TB
}

// NewDesk connects as the target's user.
func NewDesk(t testing.TB, app *kanboardtest.Target) *Desk { return NewDeskAt(t, app, app.URL) }

// NewDeskAt takes the app's address as a user would type it.
func NewDeskAt(t testing.TB, app *kanboardtest.Target, address string) *Desk {
	t.Helper()
	account := kanboard.Account{URL: address, User: app.User, Token: app.Token, CAFile: app.CAFile, AuthHeader: app.AuthHeader}
	graft, err := setup.Open(t.Context(), setup.Options{Home: t.TempDir(), Account: account})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { graft.Close() })
	return &Desk{Graft: graft, App: app, Handler: page.New(graft.Service), t: t}
}

// Save stores a blueprint without reading the app, so that a page has to. It gives the feature's id.
func (d *Desk) Save(document string) string {
	d.t.Helper()
	feature, err := d.Draft([]byte(document))
	d.check(err)
	saved, err := d.Features().Create(d.t.Context(), feature.Content, "")
	d.check(err)
	return saved.ID
}

// Revise stores the next revision of a feature.
func (d *Desk) Revise(id, document string) {
	d.t.Helper()
	current, err := d.Features().Get(d.t.Context(), id)
	d.check(err)
	feature, err := d.Draft([]byte(document))
	d.check(err)
	_, err = d.Features().Revise(d.t.Context(), id, current.Revision, feature.Content, "")
	d.check(err)
}

// Refresh reads again the fields that a feature uses.
func (d *Desk) Refresh(id string) {
	d.t.Helper()
	feature, err := d.Feature(d.t.Context(), id)
	d.check(err)
	d.check(d.Kanboard.Sync(d.t.Context(), connectors.Need{Fields: feature.Plan.Fields()}, connectors.Anew))
}

// Ask sends one request of the page protocol.
func (d *Desk) Ask(grant page.Grant, request page.Request) page.Reply {
	d.t.Helper()
	body, err := json.Marshal(request)
	d.check(err)
	return d.Handler.Handle(d.t.Context(), grant, body)
}

// Confirm applies a review as the owner would, outside the page.
func (d *Desk) Confirm(id string) {
	d.t.Helper()
	ctx, ledger := d.t.Context(), d.Reviews()
	pending, err := ledger.Get(ctx, id)
	d.check(err)
	d.check(ledger.SetWait(ctx, 0))
	_, err = ledger.Confirm(ctx, id, pending.Digest, nil)
	d.check(err)
	_, err = ledger.Apply(ctx, id)
	d.check(err)
}

func (d *Desk) check(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatalf("%v\n%#v", err, err)
	}
}
