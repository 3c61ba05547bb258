package team_test

import (
	"os"
	"path/filepath"
	"testing"

	"graft/engine/view"
	"graft/internal/api/membership"
	"graft/internal/api/owner"
	"graft/internal/channel"
	"graft/internal/store"
	"graft/internal/testkit/teamtest"
)

// fill gives a member one of everything, each marked with a text. It gives the id of their pending review.
func (r rig) fill(p *teamtest.Person, mark string) string {
	id := p.Publish(watchOf("Feature " + mark))
	p.Own(owner.Request{Op: owner.OpEnter, ID: id, Entry: view.Entry{ID: mark, Widget: "note", Value: "Note " + mark}})
	p.Own(owner.Request{Op: owner.OpChooseDone, Project: 1, Columns: []string{"Ready"}})
	p.Membership(membership.Request{Op: membership.OpAddKey, Name: "Key " + mark})
	r.pass()
	review := r.propose(p, 1, "Title "+mark)
	r.addChannel(p, "Channel "+mark, "webhook", channel.Settings{"url": "https://example.invalid/"}) // added last, so that nothing is sent
	return review
}

func TestLeavingErasesAllThatWasTheirsFromTheDisk(t *testing.T) {
	r := newRig(t, teamtest.Options{})
	zoe, alex := r.Join("zoe"), r.Join("alex.kim")
	kept := r.fill(alex, "staying")
	r.fill(zoe, "leaving")
	late := zoe.Seat().Graft
	if filesWith(r.Home, "leaving") == nil {
		t.Fatal("the mark cannot be found even before")
	}
	if reply := zoe.Membership(membership.Request{Op: membership.OpLeave}); reply.Error != nil {
		t.Fatal(reply.Error)
	}
	wantErased := func() {
		t.Helper()
		if found := filesWith(r.Home, "leaving"); found != nil {
			t.Errorf("the mark is still in %v", found)
		}
		if _, err := os.Stat(filepath.Join(r.Home, "members", zoe.Member.Key)); !os.IsNotExist(err) {
			t.Errorf("their folder: %v", err)
		}
	}
	wantErased()
	r.wantSignedIn(zoe, false)
	r.wantTools(zoe, false)
	r.wantText(alex.Tool("graft_reviews", nil)+alex.Tool("graft_list", nil), kept)

	// A request that was under way stores something afterwards.
	must(store.NewFeatures(r.Server.Server().Home.DB, late.Member).Create(t.Context(), "late", must(late.Draft([]byte(watchOf("leaving")))).Content, ""))
	r.pass()
	wantErased()

	zoe.SignIn()
	if overview := zoe.Own(owner.Request{Op: owner.OpOverview}).Overview; len(overview.Features)+len(overview.Open)+len(overview.Channels) > 0 {
		t.Errorf("on joining again: %+v", overview)
	}
}
