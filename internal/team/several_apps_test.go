package team_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/redmine"
	redminesite "graft/fixtures/redmine/site"
	"graft/fixtures/standin"
	"graft/fixtures/standin/sample"
	"graft/internal/api/agent"
	"graft/internal/api/membership"
	"graft/internal/api/owner"
	"graft/internal/api/page"
	"graft/internal/service"
	"graft/internal/setup"
	"graft/internal/store"
	"graft/internal/testkit/teamtest"
)

// appsRig is a team with a stand-in Redmine, and maybe a Kanboard before it.
type appsRig struct {
	rig
	redmine *redmine.Server
}

func startRedmine(t *testing.T) (*redmine.Server, string) {
	app := redmine.New(redmine.Options{Data: redmine.Sample(12)})
	server := httptest.NewServer(app)
	t.Cleanup(server.Close)
	return app, server.URL
}

func newAppsRig(t *testing.T, withKanboard bool) appsRig {
	t.Parallel()
	app, address := startRedmine(t)
	var kanboard *kanboardtest.Target
	if withKanboard {
		kanboard = kanboardtest.Standin(t, standin.Options{})
	}
	return appsRig{rig{teamtest.Start(t, kanboard, teamtest.Options{Redmine: address}), t}, app}
}

func (r appsRig) setDanasKey(key string) {
	r.redmine.Edit(func(s *redminesite.Site) { s.UserByLogin("dana").Key = key })
	r.Advance(2 * time.Minute)
}

// addIssue makes one that Dana sees, and has her watches find it.
func (r appsRig) addIssue(p *teamtest.Person, subject string) {
	r.redmine.Edit(func(s *redminesite.Site) {
		must(s.Create(s.UserByLogin("dana"), redmine.Website, redminesite.Change{"subject": subject}, time.Now()))
	})
	r.Advance(2 * time.Minute)
	if err := p.Seat().Graft.RunPass(r.t.Context()); err != nil {
		r.t.Fatal(err)
	}
}

// ownHistoryOf counts the issues in the history that is a member's alone.
func (r rig) ownHistoryOf(p *teamtest.Person) (issues int) {
	const query = "SELECT count(*) FROM history_tasks JOIN history_sites s ON s.key = site WHERE member = ?"
	if err := r.Server.Server().Home.DB.QueryRow(query, p.Member.Key).Scan(&issues); err != nil {
		r.t.Fatal(err)
	}
	return issues
}

func redmineWatch(title string) string {
	return strings.NewReplacer(`"kanboard"`, `"redmine"`, `["own_board"]`, `["own_board", "page"]`, `, {"id": "note", "type": "notes"}`, "").Replace(watchOf(title))
}

func give(p *teamtest.Person, op membership.Op, app, login, token string) string {
	reply := p.Membership(membership.Request{Op: op, App: app, Login: login, Token: token})
	if reply.Error != nil {
		return reply.Error.Text
	}
	return ""
}

func jsonText(value any) string { return string(must(json.Marshal(value))) }

func TestATeamWithRedmineAloneNeverSpeaksOfKanboard(t *testing.T) {
	r := newAppsRig(t, false)
	stranger := r.Nobody()
	r.wantText(give(stranger, membership.OpSignIn, "", "", redmine.Password), "Redmine did not accept that key")
	r.wantText(give(stranger, membership.OpSignIn, "kanboard", "dana", sample.Token), "does not use that app")
	dana := r.JoinWithRedmine("dana")
	id := dana.Publish(redmineWatch("Mine"))
	dana.LogInToRedmine("dana")
	inPage := dana.AskInRedmine(page.Request{Views: []page.ViewRequest{{Feature: id}}})
	r.wantText(jsonText(inPage), r.RedmineURL+"issues/")
	all := jsonText([]any{
		inPage, stranger.Membership(membership.Request{Op: membership.OpWelcome}), dana.Own(owner.Request{Op: owner.OpOverview}),
		dana.MCP("tools/list", nil), dana.Tool("graft_capabilities", nil), dana.Tool("graft_data", nil), dana.Tool("graft_list", nil),
		r.Diagnose(t.Context(), r.Server.Server().Apps()),
	})
	if at := strings.Index(strings.ToLower(all), "kanboard"); at >= 0 {
		t.Errorf("…%s…", all[max(at-100, 0):at+50])
	}
	r.wantText(give(dana, membership.OpRemoveAccount, "redmine", "", ""), "your only account")
}

func TestUsersWithOneIdOrNameInTwoAppsAreTwoPeople(t *testing.T) {
	r := newAppsRig(t, true)
	first, second := r.Join("dana"), r.JoinWithRedmine("dana")
	if first.Member.Key == second.Member.Key || first.Member.UserID != second.Member.UserID {
		t.Fatalf("wanted two members with one id: %+v and %+v", first.Member, second.Member)
	}
	id := first.Publish(watchOf("Private plan"))
	first.LogInToRedmine("dana")
	r.wantText(first.AskInRedmine(page.Request{Views: []page.ViewRequest{{Feature: id}}}).Error, "Log in")
	r.wantText(first.Tool("graft_data", map[string]any{"app": "redmine"}), "You have not given Graft your Redmine token")
	r.wantText(give(first, membership.OpAddAccount, "redmine", "", redmine.Key), "has joined separately")
	r.wantText(give(second, membership.OpAddAccount, "kanboard", "dana", first.Token), "has joined separately")
	first.AddRedmine(redmine.KeyOf("zoe"))
	r.wantText(give(first, membership.OpAddAccount, "redmine", "", redmine.KeyOf("li")), "Give the one of zoe")
}

func TestARefusedKeyClosesOnlyItsApp(t *testing.T) {
	r := newAppsRig(t, true)
	dana, thief := r.Join("dana"), r.Nobody()
	dana.AddRedmine(redmine.Key)
	thief.Member = *thief.Membership(membership.Request{Op: membership.OpSignIn, App: "redmine", Token: redmine.Key}).Member
	r.wantSignedIn(thief, true)
	id := dana.Publish(redmineWatch("Issues"))
	r.addIssue(dana, "Fresh issue")
	r.wantText(dana.Tool("graft_propose", map[string]any{"app": "redmine", "changes": []any{map[string]any{"task": 13, "action": "set_title", "title": "Renamed"}}}), "review_id")
	seen := func() string {
		return dana.Tool("graft_inbox", nil) + dana.Tool("graft_reviews", nil) + dana.Tool("graft_data", map[string]any{"feature_id": id}) + jsonText(dana.Own(owner.Request{Op: owner.OpOverview}))
	}
	r.wantText(dana.Tool("graft_inbox", nil), "Fresh issue")

	r.setDanasKey("another key")
	r.wantSignedIn(thief, false)
	r.wantSignedIn(dana, true)
	if text := seen(); strings.Contains(text, "Fresh issue") || !strings.Contains(text, "Redmine no longer accepts your token") {
		t.Errorf("with a refused key, she sees %s", text)
	}
	r.wantText(dana.Tool("graft_data", nil), `"ok":true`)

	dana.AddRedmine("another key")
	r.wantSignedIn(dana, true)
	r.wantSignedIn(thief, false)
	r.wantTools(dana, false) // the thief could have made that key
	dana.AgentKey = dana.Membership(membership.Request{Op: membership.OpAddKey, Name: "New"}).NewKey
	r.wantText(dana.Tool("graft_inbox", nil), "Fresh issue")
	r.wantText(dana.Tool("graft_reviews", nil), `{"app":"redmine"`)
}

func TestAnAgentMeansItsMembersFirstAppEvenWhileThatIsRefused(t *testing.T) {
	r := newAppsRig(t, true)
	dana := r.JoinWithRedmine("dana")
	r.wantText(give(dana, membership.OpAddAccount, "kanboard", "dana", sample.Token)+dana.Tool("graft_data", nil), `"app":"redmine"`)
	r.setDanasKey("another key")
	r.wantText(dana.Tool("graft_data", nil), "Redmine no longer accepts your token")
	r.wantText(dana.Tool("graft_data", map[string]any{"app": "kanboard"}), `"ok":true`)
}

func TestRemovingAnAccountOrLeavingErasesWhatItRead(t *testing.T) {
	for _, op := range []membership.Op{membership.OpRemoveAccount, membership.OpLeave} {
		t.Run(string(op), func(t *testing.T) {
			r := newAppsRig(t, true)
			dana := r.Join("dana")
			dana.AddRedmine(redmine.Key)
			dana.Publish(redmineWatch("Issues"))
			r.addIssue(dana, "Fresh issue")
			dana.Tool("graft_data", map[string]any{"app": "redmine", "queries": []any{map[string]any{"id": "all", "from": "events"}}})
			if r.ownHistoryOf(dana) == 0 || filesWith(r.Home, "Fresh issue") == nil || filesWith(r.Home, redmine.Key) != nil {
				t.Fatal("wanted history and a notice in the home, and no key")
			}
			if refusal := give(dana, op, "redmine", "", ""); refusal != "" {
				t.Fatal(refusal)
			}
			recorded := r.ownHistoryOf(dana)
			if left := filesWith(r.Home, "Fresh issue"); left != nil || recorded > 0 {
				t.Errorf("left %v, and the history of %d issues", left, recorded)
			}
			r.wantSignedIn(dana, op == membership.OpRemoveAccount)
		})
	}
}

func TestAShareGoesByTheProjectsAndRolesOfItsOwnApp(t *testing.T) {
	r := newAppsRig(t, true)
	r.redmine.Edit(func(s *redminesite.Site) {
		manager := s.Roles.Get(redmine.Manager)
		manager.Permissions = append(manager.Permissions, "manage_members")
	})
	sean, li, dana, zoe := r.JoinWithRedmine("sean"), r.JoinWithRedmine("li"), r.JoinWithRedmine("dana"), r.Join("zoe")
	id := sean.Publish(redmineWatch("Shared plan"))
	share := func(p *teamtest.Person, id string, with service.Sharing) string {
		return p.Own(owner.Request{Op: owner.OpShare, ID: id, Revision: 1, Sharing: with}).Error
	}
	reached := func() (logins []string) {
		for _, p := range []*teamtest.Person{li, dana, zoe} {
			if strings.Contains(p.Tool("graft_list", nil), "Shared plan") {
				logins = append(logins, p.Login)
			}
		}
		return logins
	}
	for project, wanted := range map[int64]string{redmine.Hidden: "[li]", redmine.Website: "[li dana]"} {
		if refusal := share(sean, id, service.Sharing{Projects: []int64{project}}); refusal != "" || fmt.Sprint(reached()) != wanted {
			t.Errorf("a share with project %d reached %v, and not %s: %s", project, reached(), wanted, refusal)
		}
	}

	// Redmine's administrator is not the team's.
	admin := r.JoinWithRedmine("admin")
	own := admin.Publish(`{"version": 1, "app": "none", "title": "Notes", "widgets": [{"id": "note", "type": "notes"}]}`)
	if admin.Member.Administrator || share(admin, own, service.Sharing{Everyone: true}) == "" {
		t.Error("a second app's administrator may act for the whole team")
	}
	share(sean, id, service.Sharing{})
	if refusal := share(admin, admin.Publish(redmineWatch("Shared plan")), service.Sharing{Everyone: true}); fmt.Sprint(reached()) != "[li dana]" {
		t.Errorf("a share with everyone reached %v: %s", reached(), refusal)
	}
	if reply := dana.Own(owner.Request{Op: owner.OpSetRecording, App: "redmine"}); reply.Error != "" || !li.Own(owner.Request{Op: owner.OpHistoryStatus}).Recorded.Recording {
		t.Errorf("a member must be able to stop their own history, and no other: %s", reply.Error)
	}
}

func TestOnePersonWithTwoAppsBecomesOneMemberWithBoth(t *testing.T) {
	t.Parallel()
	kanboard, home, ctx := kanboardtest.Standin(t, standin.Options{}), t.TempDir(), t.Context()
	_, address := startRedmine(t)
	options := setup.Options{Home: home, Accounts: setup.Accounts{
		"kanboard": {URL: kanboard.URL, User: "dana", Token: sample.Token}, "redmine": {URL: address, Token: redmine.Key},
	}}
	for _, app := range setup.Apps() {
		must(app.Connect(ctx, options, setup.Account{}))
	}
	alone := must(setup.Open(ctx, options))
	for _, app := range []string{"kanboard", "redmine"} {
		arguments := fmt.Sprintf(`{"app": %q, "changes": [{"task": 2, "action": "set_title", "title": "Renamed in %[1]s"}]}`, app)
		if result := agent.Call(ctx, alone.Workspace.Agent(), "graft_propose", []byte(arguments)); !strings.Contains(result.JSON, "review_id") {
			t.Fatal(result.JSON)
		}
	}
	if err := errors.Join(alone.SetQuietHours(ctx, store.QuietHours{From: "22:00", To: "07:00"}), alone.RunPass(ctx)); err != nil {
		t.Fatal(err)
	}
	recorded := must(alone.HistoryStatus(ctx, "redmine")).Tasks
	if err := alone.Close(); err != nil {
		t.Fatal(err)
	}

	r := rig{teamtest.Start(t, kanboard, teamtest.Options{Home: home, Redmine: address}), t}
	dana := r.JoinWithRedmine("dana")
	if members := must(r.Members(ctx)); len(members) != 1 || len(members[0].Accounts) != 2 || filesWith(home, redmine.Key) != nil {
		t.Fatalf("the members are %+v, and the key is in %v", members, filesWith(home, redmine.Key))
	}
	r.wantText(dana.Tool("graft_reviews", nil), "Renamed in kanboard")
	r.wantText(dana.Tool("graft_reviews", nil), "Renamed in redmine")
	r.wantText(must(dana.Seat().Graft.QuietHours(ctx)).From, "22:00")
	if now := r.ownHistoryOf(dana); recorded == 0 || now != recorded {
		t.Errorf("of the %d issues in her history, %d are hers as a member", recorded, now)
	}
}

func TestAMovedRedmineKeepsEachMembersHistory(t *testing.T) {
	r := newAppsRig(t, false)
	dana := r.JoinWithRedmine("dana")
	dana.Tool("graft_data", map[string]any{"queries": []any{map[string]any{"id": "all", "from": "events"}}})
	recorded := r.ownHistoryOf(dana)
	r.Stop()
	moved := httptest.NewServer(r.redmine)
	t.Cleanup(moved.Close)
	if _, _, err := setup.MoveTeam(t.Context(), setup.Options{Home: r.Home}, "", moved.URL); err != nil {
		t.Fatal(err)
	}
	after := rig{teamtest.Start(t, nil, teamtest.Options{Home: r.Home, Redmine: moved.URL}), t}
	after.JoinWithRedmine("dana").Tool("graft_data", map[string]any{"queries": []any{map[string]any{"id": "all", "from": "events"}}})
	if now := after.ownHistoryOf(dana); recorded == 0 || now != recorded {
		t.Errorf("her history of %d issues has become one of %d", recorded, now)
	}
}
