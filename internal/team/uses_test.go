package team_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"graft/internal/api/owner"
	"graft/internal/api/page"
	"graft/internal/service"
	"graft/internal/testkit/teamtest"
)

func (r rig) own(p *teamtest.Person, request owner.Request) owner.Reply {
	r.t.Helper()
	reply := p.Own(request)
	if reply.Error != "" {
		r.t.Fatalf("%s cannot %s: %s", p.Login, request.Op, reply.Error)
	}
	return reply
}

func TestEachViewerOfASharedJoinNeedsTheirOwnRightAndConsent(t *testing.T) {
	var rows atomic.Value
	rows.Store(`[{"id": 1, "name": "SECRET one"}]`)
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, rows.Load()) }))
	t.Cleanup(api.Close)
	r := newRig(t, teamtest.Options{Settings: map[string]string{"channel_networks": api.Listener.Addr().String()}})
	admin, zoe := r.Join("admin"), r.Join("zoe")
	manifest := `{"url": "` + api.URL + `", "entities": [{"name": "all", "path": "/", "fields": [{"name": "id", "type": "number"}, {"name": "name", "type": "text"}]}]}`
	draft := r.own(admin, owner.Request{Op: owner.OpDraftSource, ID: "deals", Document: manifest}).Sources.Drafts[0]
	r.own(admin, owner.Request{Op: owner.OpGrantSource, Digest: draft.Digest})
	id := admin.Publish(`{"version": 1, "app": "kanboard", "uses": ["deals"], "title": "Deals", "places": ["dashboard"],
		"widgets": [{"id": "list", "type": "table", "query": "deals"}], "watches": [{"id": "new", "title": "New", "query": "deals"}]}`)
	r.own(admin, owner.Request{Op: owner.OpShare, ID: id, Revision: 1, Sharing: service.Sharing{Everyone: true}})
	consent := func(p *teamtest.Person) {
		r.own(p, owner.Request{Op: owner.OpGiveConsent, ID: id, Digest: r.own(p, owner.Request{Op: owner.OpConsent, ID: id}).Consent.Digest})
	}
	inPage := func(p *teamtest.Person) string {
		result := p.Ask(page.Request{Views: []page.ViewRequest{{Feature: id, AllRows: true}}}).Results[0]
		return fmt.Sprint(result.Error, result.View)
	}
	letRead := func(logins ...string) {
		r.own(admin, owner.Request{Op: owner.OpSourceReaders, ID: "deals", Source: service.SourceConsent{Readers: &service.SourceReaders{Logins: logins}}})
	}

	consent(admin)
	r.wantText(inPage(admin), "SECRET one")
	r.wantText(inPage(zoe), "no app or source of that name")
	letRead("admin", "zoe")
	r.wantText(inPage(zoe), "To allow that")
	consent(zoe)
	r.wantText(inPage(zoe), "SECRET one")

	r.own(zoe, owner.Request{Op: owner.OpSubscribe, ID: id, On: true, Inbox: owner.InboxRequest{Watch: "new"}})
	r.pass()
	rows.Store(`[{"id": 1, "name": "SECRET one"}, {"id": 2, "name": "SECRET two"}]`)
	admin.Publish(`{"version": 1, "app": "none", "uses": ["deals"], "title": "Reread", "widgets": [{"id": "list", "type": "table", "query": "deals"}],
		"watches": [{"id": "new", "title": "New", "query": "deals"}]}`) // a new watch has its source read anew
	r.pass()
	r.wantText(zoe.Tool("graft_inbox", nil), "SECRET two")

	letRead("admin")
	r.Stop()
	r.Start()
	if all := inPage(zoe) + zoe.Tool("graft_inbox", nil) + zoe.Tool("graft_data", map[string]any{"feature_id": id}); strings.Contains(all, "SECRET") {
		t.Errorf("zoe has lost the source, and is given %s", all)
	}
}
