package team_test

import (
	"strings"
	"sync"
	"testing"
	"time"

	"graft/engine/view"
	"graft/fixtures/standin"
	"graft/fixtures/standin/api"
	"graft/fixtures/standin/sample"
	"graft/fixtures/standin/site"
	"graft/internal/api/membership"
	"graft/internal/api/owner"
	"graft/internal/api/page"
	"graft/internal/service"
	"graft/internal/testkit/teamtest"
	"graft/review"
)

// share saves a feature as a person's and shares it. It gives the feature's id.
func (r rig) share(p *teamtest.Person, title string, with service.Sharing) string {
	r.t.Helper()
	id := p.Publish(`{"version": 1, "app": "kanboard", "title": "` + title + `", "places": ["dashboard"],
		"queries": [{"id": "first", "from": "open_tasks", "where": "id == 1"}],
		"widgets": [{"id": "list", "type": "table", "query": "first", "actions": [{"type": "set_title"}]}]}`)
	if reply := p.Own(owner.Request{Op: owner.OpShare, ID: id, Revision: 1, Sharing: with}); reply.Error != "" {
		r.t.Fatal(reply.Error)
	}
	return id
}

func TestAShareOutlastsTheReuseOfItsAuthorsID(t *testing.T) {
	r := newRig(t, teamtest.Options{})
	zoe := r.Join("zoe")
	hire := func(login, token string) *teamtest.Person {
		r.App.Standin.Edit(func(s *site.Site) { s.AddUser(site.User{Username: login, Token: token}) })
		p := r.Nobody()
		p.Login, p.Token = login, token
		p.SignIn()
		p.AgentKey = p.Membership(membership.Request{Op: membership.OpAddKey, Name: "Test"}).NewKey
		return p
	}
	r.share(hire("ann", tokenLike("a")), "From Ann", service.Sharing{People: []string{zoe.Member.Key}})
	r.App.Standin.Edit(func(s *site.Site) { s.RemoveUser(s.User("ann")) })
	hire("bob", tokenLike("b"))

	r.wantSignedIn(zoe, true)
	r.wantText(zoe.Tool("graft_list", nil), "From Ann")
	preview := zoe.Own(owner.Request{Op: owner.OpPreviewShare, ID: zoe.Publish(watchOf("Mine"))})
	if preview.Share == nil || len(preview.Share.People) != 1 {
		t.Errorf("zoe is offered more than bob: %+v", preview)
	}
}

func TestAShareByRightPausesWhileItsAuthorIsSuspended(t *testing.T) {
	r := newRig(t, teamtest.Options{})
	admin, zoe := r.Join("admin"), r.Join("zoe")
	r.share(admin, "For all", service.Sharing{Everyone: true})
	r.share(admin, "By name", service.Sharing{People: []string{zoe.Member.Key}})
	r.editUser("admin", func(u *site.User) { u.Disabled = true })
	r.pass() // it makes none for someone who is suspended
	listed := zoe.Tool("graft_list", nil)
	if strings.Contains(listed, "For all") || !strings.Contains(listed, "By name") {
		t.Errorf("zoe has %s", listed)
	}
	r.editUser("admin", func(u *site.User) { u.Disabled = false })
	admin.SignIn()
	r.wantText(zoe.Tool("graft_list", nil), "For all")
}

// proposeFromShare has Zoë propose a change from a feature that is shared with one of her projects. It gives the review.
func (r rig) proposeFromShare() (*teamtest.Person, *review.Review) {
	r.t.Helper()
	sean, zoe := r.Join("sean"), r.Join("zoe")
	zoe.Own(owner.Request{Op: owner.OpSetWait, Seconds: 0})
	shown := page.ViewRequest{Feature: r.share(sean, "Room", service.Sharing{Projects: []int64{sample.Hidden}}), Place: "dashboard"}
	zoe.Tool("graft_data", map[string]any{"feature_id": shown.Feature})
	rename := view.Intent{Widget: "list", Action: "set_title", Keys: []string{"1"}, Values: map[string]any{"title": "Renamed"}}
	reply := zoe.Ask(page.Request{Propose: &page.ProposeRequest{ViewRequest: shown, Revision: 1, Intents: []view.Intent{rename}}})
	if reply.Proposal == nil {
		r.t.Fatal(reply.Error)
	}
	return zoe, zoe.Own(owner.Request{Op: owner.OpReview, ID: reply.Proposal.ID}).Review
}

func TestAReviewFromASharedFeatureOutlastsAnOutage(t *testing.T) {
	for name, interrupt := range map[string]func(rig){
		"of Kanboard": func(r rig) {
			r.App.Standin.SetFaults(func(api.Request) standin.Fault { return standin.Fault{Kind: standin.StatusBeforeCommit} })
			r.Advance(time.Minute)
		},
		"of the author's token": func(r rig) {
			r.editUser("sean", func(u *site.User) { u.Disabled = true })
			r.pass()
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, teamtest.Options{})
			zoe, _ := r.proposeFromShare()
			interrupt(r)
			reply := zoe.Own(owner.Request{Op: owner.OpOverview})
			if reply.Overview == nil || len(reply.Overview.Features) > 0 || len(reply.Overview.Open) != 1 {
				t.Errorf("zoe has %+v %s", reply.Overview, reply.Error)
			}
		})
	}
}

func TestAProofThatFallsDueDoesNotStopAConfirmedChange(t *testing.T) {
	r := newRig(t, teamtest.Options{})
	zoe, proposed := r.proposeFromShare()
	graft := zoe.Seat().Graft // as the server holds it once the pane is closed
	must(graft.Confirm(t.Context(), proposed.ID, proposed.Digest, []int{proposed.Items[0].Index}))
	ageProof := sync.OnceFunc(func() { r.Advance(time.Minute) })
	r.App.Standin.SetFaults(func(request api.Request) standin.Fault {
		if request.Has("getTask") { // the last read before the write, while no other call can be made
			ageProof()
		}
		return standin.Fault{}
	})
	if ended := must(graft.Apply(t.Context(), proposed.ID, review.UntilDone)); ended.State != review.Applied {
		t.Errorf("it is %s: %+v", ended.State, ended.Items[0].Outcome)
	}
}
