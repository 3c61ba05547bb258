package page_test

import (
	"encoding/json"
	"os"
	"testing"

	"graft/connectors/kanboard"
	"graft/fixtures/kanboardtest"
	"graft/internal/page"
	"graft/internal/service"
	"graft/internal/setup"
)

var inKanboard = page.Grant{App: "kanboard"}

// desk is a Graft connected to a Kanboard.
type desk struct {
	*setup.Graft
	t       testing.TB
	app     *kanboardtest.Target
	handler *page.Handler
}

func newDesk(t testing.TB, app *kanboardtest.Target) *desk {
	return newDeskAt(t, app, app.URL)
}

// newDeskAt takes the app's address as the user typed it.
func newDeskAt(t testing.TB, app *kanboardtest.Target, address string) *desk {
	t.Helper()
	graft, err := setup.Open(t.Context(), setup.Options{
		Home: t.TempDir(), Account: kanboard.Account{URL: address, User: app.User, Token: app.Token},
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { graft.Close() })
	return &desk{Graft: graft, t: t, app: app, handler: page.New(graft.Service)}
}

// save stores a blueprint without reading the app, so that the page has to.
func (d *desk) save(document string) string {
	d.t.Helper()
	feature, err := d.Draft([]byte(document))
	if err != nil {
		d.t.Fatalf("%#v", err)
	}
	saved, err := d.Features().Create(d.t.Context(), feature.Content, "")
	if err != nil {
		d.t.Fatal(err)
	}
	return saved.ID
}

// publish stores a blueprint, or the second revision of one, and reads its data.
func (d *desk) publish(document string, revises ...string) string {
	d.t.Helper()
	publication := service.Publication{Document: []byte(document)}
	if revises != nil {
		publication.ID, publication.Base = revises[0], 1
	}
	feature, _, err := d.Publish(d.t.Context(), publication)
	if err != nil {
		d.t.Fatalf("%#v", err)
	}
	return feature.ID
}

func (d *desk) ask(grant page.Grant, request page.Request) page.Reply {
	body, _ := json.Marshal(request)
	return d.handler.Handle(d.t.Context(), grant, body)
}

func example(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name + ".json")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
