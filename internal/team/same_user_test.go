package team_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin/sample"
	"graft/fixtures/standin/site"
	"graft/internal/api/membership"
	"graft/internal/api/owner"
	"graft/internal/store"
	"graft/internal/team"
	"graft/internal/testkit/teamtest"
)

// hireAnn makes a user in a project, whose id is the highest. Her task is made after the first such user has joined.
func (r rig) hireAnn(token string) *teamtest.Person {
	var id int64
	r.App.Standin.Edit(func(s *site.Site) {
		s.AddUser(site.User{Username: "ann", Token: token})
		id = s.User("ann").ID
	})
	r.App.As("sean").Call("addProjectUser", kanboardtest.Params{"project_id": sample.Website, "user_id": id})
	ann := r.Nobody()
	ann.Login, ann.Token = "ann", token
	return ann
}

func (r rig) assignTo(user int64) {
	r.App.As("sean").Call("createTask", kanboardtest.Params{"project_id": sample.Website, "title": "Hers", "owner_id": user})
}

func TestANewUserWithADeletedMembersIDAndNameGetsNothingOfTheirs(t *testing.T) {
	r := newRig(t, teamtest.Options{})
	first := r.hireAnn(tokenLike("a"))
	first.SignIn()
	first.AgentKey = first.Membership(membership.Request{Op: membership.OpAddKey, Name: "Test"}).NewKey
	first.Publish(watchOf("Mine"))
	r.assignTo(first.Member.UserID)

	r.App.Standin.Edit(func(s *site.Site) { s.RemoveUser(s.User("ann")) })
	second := r.hireAnn(tokenLike("b"))
	r.assignTo(first.Member.UserID)
	r.wantText(refusalOf(second, "ann", second.Token), "cannot tell whether that was you")
	r.Advance(time.Minute)
	r.wantTools(first, false)

	if err := r.Remove(t.Context(), first.Member); err != nil {
		t.Fatal(err)
	}
	second.SignIn()
	if features := second.Own(owner.Request{Op: owner.OpOverview}).Overview.Features; len(features) > 0 {
		t.Errorf("the second ann begins with %+v", features)
	}
}

func TestAMemberWithANewTokenIsKnownByASessionATaskOrTheServersWord(t *testing.T) {
	r := newRig(t, teamtest.Options{})
	ann := r.hireAnn(tokenLike("a"))
	ann.SignIn()
	key := ann.Member.Key
	renew := func(digit string) string {
		r.editUser("ann", func(u *site.User) { u.Token = tokenLike(digit) })
		return tokenLike(digit)
	}
	wantAnn := func(browser *teamtest.Person, token string) {
		t.Helper()
		if refusal := refusalOf(browser, "ann", token); refusal != "" || browser.Member.Key != key {
			t.Fatalf("signed in as %+v: %s", browser.Member, refusal)
		}
	}
	wantAnn(ann, renew("b"))

	r.wantText(refusalOf(r.Nobody(), "ann", renew("c")), "cannot tell whether that was you")
	must(r.Add(t.Context(), team.Credentials{Login: "ann", Token: tokenLike("c")}))
	wantAnn(ann, tokenLike("c"))

	r.assignTo(ann.Member.UserID)
	r.Advance(2 * time.Hour)
	r.wantSignedIn(ann, true) // so the task was hers while this token worked
	wantAnn(r.Nobody(), renew("d"))
}

func TestRestoringABackupBringsBackNoRevokedKey(t *testing.T) {
	r := newRig(t, teamtest.Options{})
	zoe, sean, dana := r.Join("zoe"), r.Join("sean"), r.Join("dana")
	backup := filepath.Join(restore(t, r), store.FileName)
	zoe.Membership(membership.Request{Op: membership.OpRevokeKey, ID: zoe.Membership(membership.Request{Op: membership.OpKeys}).Keys[0].ID})
	sean.Membership(membership.Request{Op: membership.OpLeave})
	r.Stop()
	if err := os.Rename(backup, filepath.Join(r.Home, store.FileName)); err != nil {
		t.Fatal(err)
	}
	r.Start()
	r.wantTools(zoe, false)
	r.wantTools(sean, false)
	r.wantTools(dana, true)
}
