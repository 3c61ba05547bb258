package team_test

import (
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"

	"graft/fixtures/standin"
	"graft/fixtures/standin/api"
	"graft/fixtures/standin/sample"
	"graft/fixtures/standin/site"
	"graft/internal/api/membership"
	"graft/internal/api/owner"
	"graft/internal/team"
	"graft/internal/testkit/teamtest"
)

func TestAPasswordIsRefusedAndNoSecretIsStoredReadably(t *testing.T) {
	r := newRig(t, teamtest.Options{})
	r.wantText(refusalOf(r.Nobody(), "zoe", sample.Password), "That is your password")
	var recorded int
	if err := r.Server.Server().Home.DB.QueryRow("SELECT (SELECT count(*) FROM logins) + (SELECT count(*) FROM members)").Scan(&recorded); err != nil || recorded > 0 {
		t.Errorf("a password left %d rows: %v", recorded, err)
	}
	zoe := r.Join("zoe")
	r.wantText(refusalOf(r.Nobody(), "zoe", sample.Password), "your password does not work here")
	r.wantText(refusalOf(r.Nobody(), "jsonrpc", standin.ApplicationToken), "did not accept")
	for _, secret := range []string{sample.Password, zoe.Token, zoe.AgentKey} {
		if found := filesWith(r.Home, secret); found != nil {
			t.Errorf("%q can be read in %v", secret, found)
		}
	}
}

func TestNoNumberOfWrongTokensLocksAnAccount(t *testing.T) {
	r := newRig(t, teamtest.Options{})
	r.editUser("zoe", func(u *site.User) { u.Token = tokenLike("a") })
	var guessers sync.WaitGroup
	for round := range 3 {
		process := r.Reopen()
		for i := range 10 {
			guessers.Go(func() {
				_, _ = process.SignIn(t.Context(), team.Credentials{Login: "zoe", Token: fmt.Sprintf("%060d", round*10+i)}, "")
				_, _ = process.SignIn(t.Context(), team.Credentials{Login: fmt.Sprint("zoe:", i), Token: "x"}, "")
			})
		}
		r.Advance(400 * 24 * time.Hour)
	}
	guessers.Wait()
	if n := r.failedLogins("zoe"); n != 3 {
		t.Errorf("Kanboard counted %d failures", n)
	}
	// MySQL takes each of these for the same name.
	for _, name := range []string{"ZOE", "zoë", "zo\u200be", " zoe "} {
		r.wantText(refusalOf(r.Nobody(), name, tokenLike("b")), "more could lock the account")
	}
	r.Visitor("zoe").Welcome()
	if refusal := refusalOf(r.Nobody(), "zoe", tokenLike("a")); refusal != "" {
		t.Errorf("after logging in to Kanboard: %s", refusal)
	}
}

func TestSlipsLeaveATryForARealToken(t *testing.T) {
	r := newRig(t, teamtest.Options{})
	r.editUser("zoe", func(u *site.User) { u.Token = tokenLike("a") })
	for range 10 {
		refusalOf(r.Nobody(), "zoe", "an old password")
	}
	if refusal := refusalOf(r.Nobody(), " zoe", tokenLike("a")+"\n"); refusal != "" {
		t.Error(refusal)
	}
}

func TestATryCountsUnlessKanboardIsKnownNotToHaveSeenIt(t *testing.T) {
	r := newRig(t, teamtest.Options{})
	for _, fault := range []standin.Fault{{Kind: standin.StatusBeforeCommit, Status: http.StatusBadGateway}, {Kind: standin.DropAfterCommit}} {
		r.App.Standin.SetFaults(func(api.Request) standin.Fault { return fault })
		for range 8 {
			refusalOf(r.Nobody(), "zoe", tokenLike("b"))
		}
	}
	if n := r.failedLogins("zoe"); n != 3 {
		t.Errorf("Kanboard counted %d failures", n)
	}
}

func TestAFloodOfNamesIsLimited(t *testing.T) {
	r := newRig(t, teamtest.Options{})
	zoe, stranger := r.Join("zoe"), r.Nobody()
	for i := range 60 {
		refusalOf(stranger, fmt.Sprint("name", i), "x")
	}
	if n := r.App.Standin.Counts().Unauthorized; n != 30 {
		t.Errorf("%d were sent", n)
	}
	zoe.SignIn()
	r.Advance(time.Minute)
	r.Join("li")
}

func TestAStrangerCannotKeepAMemberOut(t *testing.T) {
	r := newRig(t, teamtest.Options{})
	zoe, stranger := r.Join("zoe"), r.Nobody()
	guess := func() {
		for i := range 20 {
			refusalOf(stranger, "zoe", fmt.Sprintf("%060d", i))
		}
	}
	guess()
	if n := r.App.Standin.Counts().Unauthorized; n != 0 {
		t.Errorf("%d guesses reached Kanboard", n)
	}
	if refusal := refusalOf(r.Nobody(), "zoe", zoe.Token); refusal != "" {
		t.Error(refusal)
	}

	r.editUser("zoe", func(u *site.User) { u.Token = tokenLike("c") })
	r.Advance(time.Minute)
	guess()
	if refusal := refusalOf(zoe, "zoe", tokenLike("c")); refusal != "" {
		t.Errorf("with a new token, in the browser that was signed in: %s", refusal)
	}
}

func TestANewTokenKeepsAllButTheOtherSessionsAndTheAgentKeys(t *testing.T) {
	r := newRig(t, teamtest.Options{})
	zoe, phone := r.Join("zoe"), r.Nobody()
	id := zoe.Publish(watchOf("Mine"))
	r.editUser("zoe", func(u *site.User) { u.Token = tokenLike("c") })
	if refusal := refusalOf(phone, "zoe", tokenLike("c")); refusal != "" || phone.Member.Key != zoe.Member.Key {
		t.Fatalf("signed in as %+v: %s", phone.Member, refusal)
	}
	r.wantSignedIn(phone, true)
	r.wantSignedIn(zoe, false)
	r.wantTools(zoe, false)
	r.wantText(jsonText(phone.Own(owner.Request{Op: owner.OpOverview})), id)
	r.wantText(refusalOf(zoe, "zoe", zoe.Token), "did not accept")
}

func TestADisabledUserIsShutOutWithinAMinuteAndCanComeBack(t *testing.T) {
	for _, withReader := range []bool{false, true} {
		t.Run(fmt.Sprint("reader token ", withReader), func(t *testing.T) {
			r := newRig(t, teamtest.Options{ReaderToken: withReader})
			zoe := r.Join("zoe")
			id := zoe.Publish(watchOf("Mine"))
			r.editUser("zoe", func(u *site.User) { u.Disabled = true })
			for range 5 {
				r.Advance(time.Minute)
				r.wantSignedIn(zoe, false)
				r.wantTools(zoe, false)
				if err := r.RunPass(t.Context()); err != nil {
					t.Error(err)
				}
			}
			if welcome := zoe.Membership(membership.Request{Op: membership.OpWelcome}); welcome.Member != nil || !welcome.Welcome.Suspended {
				t.Errorf("the pane is told %+v", welcome)
			}
			r.wantText(refusalOf(zoe, "zoe", zoe.Token), "may be disabled")
			if n := r.failedLogins("zoe"); n > 3 {
				t.Errorf("Kanboard counted %d failures", n)
			}

			r.editUser("zoe", func(u *site.User) { u.Disabled = false })
			zoe.SignIn()
			r.wantText(zoe.Tool("graft_list", nil), id)
		})
	}
}

func TestAnIDOrANameThatIsUsedAgainIsSomeoneElse(t *testing.T) {
	r := newRig(t, teamtest.Options{})
	create := func(login, token string) {
		r.App.Standin.Edit(func(s *site.Site) { s.AddUser(site.User{Username: login, Token: token}) })
	}
	join := func(login, token string) *teamtest.Person {
		p := r.Nobody()
		if refusal := refusalOf(p, login, token); refusal != "" {
			t.Fatal(refusal)
		}
		if features := p.Own(owner.Request{Op: owner.OpOverview}).Overview.Features; len(features) > 0 {
			t.Errorf("%s begins with %+v", login, features)
		}
		p.AgentKey = p.Membership(membership.Request{Op: membership.OpAddKey, Name: "Test"}).NewKey
		p.Publish(`{"version": 1, "app": "none", "title": "Mine", "widgets": [{"id": "note", "type": "notes"}]}`)
		return p
	}
	create("ann", tokenLike("a"))
	ann := join("ann", tokenLike("a"))

	r.App.Standin.Edit(func(s *site.Site) { s.RemoveUser(s.User("ann")) })
	create("bob", tokenLike("b"))
	if bob := join("bob", tokenLike("b")); bob.Member.UserID != ann.Member.UserID {
		t.Fatalf("the id was not used again: %d", bob.Member.UserID)
	}
	create("ann", tokenLike("c"))
	join("ann", tokenLike("c"))
	r.wantSignedIn(ann, false)
	r.wantTools(ann, false)
	if found := must(r.Find(t.Context(), "ann")); len(found) != 2 {
		t.Errorf("the members called ann are %+v", found)
	}
}

func TestARenamedUserKeepsTheirReviews(t *testing.T) {
	r := newRig(t, teamtest.Options{})
	zoe := r.Join("zoe")
	id := r.propose(zoe, 1, "Renamed")
	r.editUser("zoe", func(u *site.User) { u.Username = "zoe.m" })
	zoe.Login = "zoe.m"
	zoe.SignIn()
	if reply := zoe.Own(owner.Request{Op: owner.OpReview, ID: id}); reply.Review == nil {
		t.Error(reply.Error)
	}
}
