package team_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/redmine"
	redminesite "graft/fixtures/redmine/site"
	"graft/fixtures/standin/sample"
	"graft/internal/api/owner"
	"graft/internal/service"
	"graft/internal/testkit/teamtest"
)

// proposeCopy has a person's agent propose to give task 1 a title from a joined row, and gives the review's id.
func (r rig) proposeCopy(p *teamtest.Person, joined, title string) string {
	r.t.Helper()
	text := p.Tool("graft_propose", json.RawMessage(`{"queries": [`+joined+`,
		{"id": "q", "from": "open_tasks", "join": [{"from": "other", "as": "other", "on": {"id": "one"}}], "where": "id == 1"}],
		"change": {"action": "set_title", "compute": {"title": "`+title+`"}}}`))
	var result struct {
		ID string `json:"review_id"`
	}
	if json.Unmarshal([]byte(text), &result) != nil || result.ID == "" {
		r.t.Fatalf("%s cannot propose: %s", p.Login, text)
	}
	return result.ID
}

// wantShown checks whether a secret is anywhere in a person's inbox, or in each of some reviews.
func (r rig) wantShown(p *teamtest.Person, wanted bool, reviews ...string) {
	r.t.Helper()
	for _, id := range reviews {
		all := jsonText(p.Own(owner.Request{Op: owner.OpReview, ID: id})) + p.Tool("graft_reviews", map[string]any{"review_id": id})
		if strings.Contains(all, "SECRET") != wanted || strings.Contains(p.Tool("graft_reviews", nil), id) != wanted {
			r.t.Errorf("the review is to be shown: %v, and %s is given %.600s", wanted, p.Login, all)
		}
	}
}

func TestAReviewThatCopiedFromALostSourceIsWithheldWithItsUndo(t *testing.T) {
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `[{"id": 1, "name": "SECRET"}]`) }))
	t.Cleanup(api.Close)
	r := newRig(t, teamtest.Options{Settings: map[string]string{"channel_networks": api.Listener.Addr().String()}})
	admin, zoe := r.Join("admin"), r.Join("zoe")
	manifest := `{"url": "` + api.URL + `", "entities": [{"name": "all", "path": "/", "fields": [{"name": "id", "type": "number"}, {"name": "name", "type": "text"}]}]}`
	draft := r.own(admin, owner.Request{Op: owner.OpDraftSource, ID: "deals", Document: manifest}).Sources.Drafts[0]
	r.own(admin, owner.Request{Op: owner.OpGrantSource, Digest: draft.Digest})
	letRead := func(logins ...string) {
		r.own(admin, owner.Request{Op: owner.OpSourceReaders, ID: "deals", Source: service.SourceConsent{Readers: &service.SourceReaders{Logins: logins}}})
	}
	letRead("admin", "zoe")
	copied := r.proposeCopy(zoe, `{"id": "other", "from": "deals", "compute": [{"as": "one", "expr": "1"}]}`, "other.name")
	r.own(zoe, owner.Request{Op: owner.OpSetWait, Seconds: 0})
	r.own(zoe, owner.Request{Op: owner.OpConfirm, ID: copied, Digest: r.own(zoe, owner.Request{Op: owner.OpReview, ID: copied}).Review.Digest})
	r.own(zoe, owner.Request{Op: owner.OpApply, ID: copied})
	undo, plain := r.own(zoe, owner.Request{Op: owner.OpUndo, ID: copied}).Review.ID, r.propose(zoe, 2, "No SECRET")
	r.wantShown(zoe, true, copied, undo)

	letRead("admin")
	r.wantShown(zoe, false, copied, undo)
	r.wantShown(zoe, true, plain)
	letRead("admin", "zoe")
	r.wantShown(zoe, true, copied, undo)
}

func TestALostProjectOfAUsedAppLeavesTheInboxAndTheReviews(t *testing.T) {
	r := newAppsRig(t, true)
	setMember := func(isMember bool) {
		r.redmine.Edit(func(s *redminesite.Site) { s.Projects.Get(redmine.Hidden).Public = isMember })
		r.Advance(2 * time.Minute)
	}
	setMember(true)
	dana := r.Join("dana")
	dana.AddRedmine(redmine.KeyOf("dana"))
	dana.Publish(`{"version": 1, "app": "kanboard", "uses": ["redmine"], "title": "Issues", "places": ["own_board"],
		"queries": [{"id": "all", "from": "redmine.open_tasks"}], "widgets": [{"id": "list", "type": "table", "query": "all"}],
		"watches": [{"id": "new", "title": "New", "query": "all"}]}`)
	r.pass()
	r.redmine.Edit(func(s *redminesite.Site) {
		must(s.Create(s.UserByLogin("sean"), redmine.Hidden, redminesite.Change{"subject": "SECRET"}, time.Now()))
	})
	r.Advance(time.Minute)
	r.pass()
	r.wantText(dana.Tool("graft_inbox", nil), "SECRET")
	copied := r.proposeCopy(dana, `{"id": "other", "from": "redmine.open_tasks", "where": "title == 'SECRET'", "compute": [{"as": "one", "expr": "1"}]}`, "other.title")
	r.wantShown(dana, true, copied)

	r.setDanasKey(strings.Repeat("f", 40))
	if inbox := dana.Tool("graft_inbox", nil); inbox == "" || strings.Contains(inbox, "SECRET") {
		t.Errorf("Redmine refuses dana's key, and she is told %s", inbox)
	}
	r.wantShown(dana, false, copied)
	r.setDanasKey(redmine.KeyOf("dana"))
	dana.AddRedmine(redmine.KeyOf("dana"))
	r.wantText(dana.Tool("graft_inbox", nil), "SECRET")

	setMember(false)
	if inbox := dana.Tool("graft_inbox", nil); strings.Contains(inbox, "SECRET") {
		t.Errorf("dana has lost the project, and is told %s", inbox)
	}
	r.wantShown(dana, false, copied)
	setMember(true)
	r.wantShown(dana, true, copied)
}

func TestAnOpenInboxLearnsThatSeenNoticesAreGone(t *testing.T) {
	r := newRig(t, teamtest.Options{})
	zoe := r.Join("zoe")
	zoe.Publish(watchOf("Mine"))
	r.pass()
	r.addTask(sample.Website, "Secret task")
	r.pass()
	before := r.own(zoe, owner.Request{Op: owner.OpSeen, On: true, Inbox: owner.InboxRequest{UpTo: 1}}).Overview
	r.App.As("sean").Call("removeProjectUser", kanboardtest.Params{"project_id": sample.Website, "user_id": sample.Zoe})
	r.Advance(time.Minute)
	if after := r.own(zoe, owner.Request{Op: owner.OpOverview}).Overview; before.Inbox.Unseen != 0 || after.InboxStamp == before.InboxStamp {
		t.Errorf("the overview said %q, and says %q", before.InboxStamp, after.InboxStamp)
	}
}
