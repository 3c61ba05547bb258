package team_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/fixtures/standin/sample"
	"graft/fixtures/standin/site"
	"graft/internal/api/agent"
	"graft/internal/api/membership"
	"graft/internal/api/owner"
	"graft/internal/channel"
	"graft/internal/service"
	"graft/internal/setup"
	"graft/internal/store"
	"graft/internal/testkit/teamtest"
	"graft/review"
)

const withRef = `{"version": 1, "app": "kanboard", "title": "With a ref", "places": ["own_board"],
	"refs": {"site": {"entity": "projects", "id": 1, "name": "Website Relaunch"}},
	"queries": [{"id": "all", "from": "open_tasks", "where": "project == refs.site"}],
	"widgets": [{"id": "list", "type": "table", "query": "all"}]}`

// useAlone fills a home in one-person mode, and gives its one review.
func useAlone(t *testing.T, home string, account setup.Account) *review.Review {
	t.Helper()
	g := must(setup.Open(t.Context(), setup.Options{Home: home, Accounts: setup.Accounts{"kanboard": account}}))
	defer g.Close()
	if err := setup.Apps()[0].Save(home, account); err != nil {
		t.Fatal(err)
	}
	for tool, arguments := range map[string]string{
		"graft_publish": `{"spec": ` + withRef + `}`,
		"graft_propose": `{"changes": [{"task": 1, "action": "set_title", "title": "From before"}]}`,
	} {
		if result := agent.Call(t.Context(), g.Workspace.Agent(), tool, []byte(arguments)); !result.OK {
			t.Fatal(result.JSON)
		}
	}
	must(g.AddChannel(t.Context(), service.NewChannel{Kind: "webhook", Settings: channel.Settings{"url": "https://example.invalid/"}}))
	if err := errors.Join(g.SetWait(t.Context(), 0), g.ChooseDone(t.Context(), "", 1, []string{"Ready"})); err != nil {
		t.Fatal(err)
	}
	return must(g.Review(t.Context(), must(g.Reviews(t.Context(), review.Filter{})).Reviews[0].ID))
}

func (r rig) wantInherited(p *teamtest.Person, pending *review.Review) {
	r.t.Helper()
	overview := p.Own(owner.Request{Op: owner.OpOverview}).Overview
	if len(overview.Features) != 1 || overview.Features[0].Trouble != "" || len(overview.Channels) != 1 || overview.Channels[0].Failure != nil ||
		overview.Inbox.Unseen != 1 || overview.Wait != 0 || !p.Own(owner.Request{Op: owner.OpDoneColumns}).Boards[0].Chosen {
		r.t.Errorf("%s has %+v", p.Login, overview)
	}
	if reply := p.Own(owner.Request{Op: owner.OpConfirm, ID: pending.ID, Digest: pending.Digest}); reply.Error != "" {
		r.t.Error(reply.Error)
	}
}

func TestAOnePersonHomeBecomesATeamsWithNothingLost(t *testing.T) {
	for name, secret := range map[string]string{"token": sample.Token, "password": sample.Password} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app, home := kanboardtest.Standin(t, standin.Options{}), t.TempDir()
			pending := useAlone(t, home, setup.Account{URL: app.URL, User: "dana", Token: secret})
			r := rig{teamtest.Start(t, app, teamtest.Options{Home: home}), t}
			if members := must(r.Members(t.Context())); len(members) != 1 || members[0].Login != "dana" || members[0].Suspended {
				t.Fatalf("the members are %+v", members)
			}
			if found := filesWith(home, secret); found != nil {
				t.Errorf("the %s can still be read in %v", name, found)
			}
			dana := r.Nobody()
			refusalOf(dana, "dana", sample.Token)
			r.wantInherited(dana, pending)

			_, err := setup.Open(t.Context(), setup.Options{Home: home, Accounts: setup.Accounts{"kanboard": {URL: app.URL, User: "dana", Token: "another"}}})
			if !errors.Is(err, setup.ErrTeamHome) {
				t.Errorf("a terminal with no member's token: %v", err)
			}
			g := must(setup.Open(t.Context(), setup.Options{Home: home, Accounts: setup.Accounts{"kanboard": {User: "dana", Token: sample.Token}}}))
			defer g.Close()
			if features := must(g.Features(t.Context())); len(features) != 1 || g.Links().Pane != r.PaneURL {
				t.Errorf("dana's terminal has %+v and %+v", features, g.Links())
			}
		})
	}
}

func TestWhatWasOnePersonsWaitsForThemAndNobodyElse(t *testing.T) {
	t.Parallel()
	app, home := kanboardtest.Standin(t, standin.Options{}), t.TempDir()
	pending := useAlone(t, home, setup.Account{URL: app.URL, User: "dana", Token: sample.Token})
	if err := os.Remove(filepath.Join(home, "account.json")); err != nil { // as if variables had named the account
		t.Fatal(err)
	}
	r := rig{teamtest.Start(t, app, teamtest.Options{Home: home}), t}
	if overview := r.Join("zoe").Own(owner.Request{Op: owner.OpOverview}).Overview; len(overview.Features)+len(overview.Channels)+len(overview.Open) > 0 {
		t.Errorf("zoe has %+v", overview)
	}
	r.wantInherited(r.Join("dana"), pending)
}

func TestAHomeThatUsedThePublicAddressIsTheTeamsToo(t *testing.T) {
	r := newRig(t, teamtest.Options{})
	pending := useAlone(t, r.Home, setup.Account{URL: r.URL, User: "dana", Token: sample.Token})
	r.Stop()
	r.Start()
	dana := r.Nobody()
	refusalOf(dana, "dana", sample.Token)
	r.wantInherited(dana, pending)
}

func TestTokensGoToAnotherAddressOnlyAfterAMove(t *testing.T) {
	r := newRig(t, teamtest.Options{})
	dana := r.Join("dana")
	id := dana.Publish(withRef)
	r.Stop()
	r.App = kanboardtest.Standin(t, standin.Options{})
	r.editUser("dana", func(u *site.User) { u.Token = dana.Token })
	options := setup.Options{Home: r.Home, Accounts: setup.Accounts{"kanboard": {URL: r.App.URL}}}
	if _, err := setup.OpenServer(t.Context(), options); err == nil {
		t.Fatal("the home opened for another address")
	}
	if _, _, err := setup.MoveTeam(t.Context(), options, "", r.App.URL); err != nil {
		t.Fatal(err)
	}
	r.Start()
	r.wantText(dana.Tool("graft_data", map[string]any{"feature_id": id}), `"ok":true`)
}

func TestABackupOfATeamRestoresWhole(t *testing.T) {
	r := newRig(t, teamtest.Options{})
	zoe := r.Join("zoe")
	pending := r.fill(zoe, "mine")
	r.Home = restore(t, r)
	if found := filesWith(r.Home, zoe.Token); found != nil {
		t.Errorf("the token can be read in %v", found)
	}
	key := must(store.ReadSecret(r.Server.Server().Home.Dir, store.SealKeyFile))
	withKey := restore(t, r)
	if err := os.WriteFile(filepath.Join(withKey, store.SealKeyFile), []byte(key), 0o600); err != nil {
		t.Fatal(err)
	}

	r.Stop()
	r.Start()
	r.wantTools(zoe, false)
	zoe.SignIn()
	r.wantText(zoe.Tool("graft_reviews", nil), pending)

	r.Stop()
	r.Home = withKey
	r.Start()
	r.wantText(zoe.Tool("graft_reviews", nil), pending)
	zoe.SignIn()
	if channels := zoe.Own(owner.Request{Op: owner.OpOverview}).Overview.Channels; len(channels) != 1 || channels[0].Failure != nil {
		t.Errorf("the channels are %+v", channels)
	}
	if keys := zoe.Membership(membership.Request{Op: membership.OpKeys}).Keys; len(keys) != 2 {
		t.Errorf("the keys are %+v", keys)
	}
}

// restore gives a new home that holds nothing but a backup.
func restore(t *testing.T, r rig) string {
	home, from := t.TempDir(), r.Server.Server().Home
	must(store.WriteBackup(t.Context(), from.DB, from.Dir, filepath.Join(home, store.FileName), false))
	return home
}
