package team_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/internal/api/membership"
	"graft/internal/api/owner"
	"graft/internal/service"
	"graft/internal/setup"
	"graft/internal/store"
	"graft/internal/team"
	"graft/internal/testkit/teamtest"
	"graft/internal/transport/web"
)

func TestOnlyThePanesOwnPageAndCookieOpenIt(t *testing.T) {
	r := newRig(t, teamtest.Options{})
	zoe, li := r.Join("zoe"), r.Join("li")
	key, kanboard := zoe.Member.Key, strings.TrimSuffix(r.URL, "/")
	for name, c := range map[string]struct {
		person  *teamtest.Person
		headers []string
		status  int
	}{
		"its own page":             {zoe, []string{"Graft-Member", key, "Origin", strings.TrimSuffix(r.PaneURL, "/")}, http.StatusOK},
		"a script in Kanboard":     {zoe, []string{"Graft-Member", key, "Origin", kanboard}, http.StatusForbidden},
		"a sandboxed frame":        {zoe, []string{"Graft-Member", key, "Origin", "null"}, http.StatusForbidden},
		"a form":                   {zoe, nil, http.StatusForbidden},
		"a tab of someone else's":  {li, []string{"Graft-Member", key}, http.StatusUnauthorized},
		"a session of Kanboard":    {r.Visitor("zoe"), []string{"Graft-Member", key}, http.StatusUnauthorized},
		"an agent key":             {r.Nobody(), []string{"Graft-Member", key, "Authorization", "Bearer " + zoe.AgentKey}, http.StatusUnauthorized},
		"an agent key as a cookie": {r.Nobody(), []string{"Graft-Member", key, "Cookie", "graft_session=" + zoe.AgentKey}, http.StatusUnauthorized},
	} {
		if reply := c.person.Send("POST", r.PaneURL+"api", []byte(`{"op": "overview"}`), c.headers...); reply.Status != c.status {
			t.Errorf("%s got %d: %.200s", name, reply.Status, reply.Body)
		}
	}
}

func TestBehindHTTPSTheCookieIsSecureAndForThePanesHostAlone(t *testing.T) {
	app := kanboardtest.Standin(t, standin.Options{})
	links := service.Links{Apps: map[string]string{"kanboard": "https://kanboard.localhost/"}, Pane: "https://graft.localhost/"}
	members := must(team.Open(t.Context(), setup.Options{Home: t.TempDir(), Accounts: setup.Accounts{"kanboard": {URL: app.URL}}, Links: links}))
	defer members.Close()
	pane := web.NewTeamPane(t.Context(), members, "test")
	signIn := func(address string) *http.Response {
		body := must(json.Marshal(membership.Request{Op: membership.OpSignIn, Login: app.User, Token: app.Token}))
		request, recorder := httptest.NewRequest("POST", address+"membership", strings.NewReader(string(body))), httptest.NewRecorder()
		request.Header.Set("Graft-Member", "nobody")
		pane.ServeHTTP(recorder, request)
		return recorder.Result()
	}
	own, other := signIn(links.Pane), signIn(links.Apps["kanboard"])
	defer own.Body.Close()
	defer other.Body.Close()
	if c := own.Cookies(); len(c) != 1 || !strings.HasPrefix(c[0].Name, "__Host-") || !c[0].Secure || !c[0].HttpOnly || c[0].Domain != "" || c[0].Path != "/" {
		t.Errorf("the cookies are %v", c)
	}
	if other.StatusCode != http.StatusForbidden {
		t.Errorf("under Kanboard's name the pane answers %d", other.StatusCode)
	}
}

func TestASessionOutlastsARestartUntilItIsEndedOrUnused(t *testing.T) {
	r := newRig(t, teamtest.Options{})
	zoe, phone, tablet, old := r.Join("zoe"), r.Nobody(), r.Nobody(), r.Nobody()
	for _, browser := range []*teamtest.Person{phone, tablet, old} {
		refusalOf(browser, "zoe", zoe.Token)
	}
	r.Stop()
	r.Start()
	r.Advance(store.SessionLifetime - time.Hour)
	for _, browser := range []*teamtest.Person{zoe, phone, tablet} {
		r.wantSignedIn(browser, true)
	}
	r.Advance(2 * time.Hour)
	r.wantSignedIn(old, false)

	tablet.Membership(membership.Request{Op: membership.OpSignOut})
	r.wantSignedIn(tablet, false)
	r.wantSignedIn(phone, true)
	zoe.Membership(membership.Request{Op: membership.OpSignOutEverywhere})
	r.wantSignedIn(phone, false)
	r.wantTools(zoe, true)
}

func TestAnAgentKeyIsItsMembersAloneAndEndsAtOnce(t *testing.T) {
	r := newRig(t, teamtest.Options{})
	zoe, li := r.Join("zoe"), r.Join("li")
	call := []byte(`{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}`)
	accept := []string{"Content-Type", "application/json", "Accept", "application/json, text/event-stream"}
	if reply := zoe.Send("POST", r.PaneURL+"mcp", call, accept...); reply.Status != http.StatusUnauthorized {
		t.Errorf("the pane's cookie got %d", reply.Status)
	}
	if reply := zoe.Send("POST", r.PaneURL+"mcp", call, append(accept, "Authorization", "Bearer "+zoe.AgentKey, "Origin", r.URL)...); reply.Status != http.StatusForbidden {
		t.Errorf("another origin got %d", reply.Status)
	}

	id := r.propose(zoe, 1, "Renamed")
	digest := zoe.Own(owner.Request{Op: owner.OpReview, ID: id}).Review.Digest
	shown := zoe.Tool("graft_show", map[string]any{"review_id": id}) + zoe.Tool("graft_reviews", map[string]any{"review_id": id})
	r.wantText(shown, r.PaneURL+"#review="+id)
	if strings.Contains(shown, digest) || strings.Contains(shown, r.App.URL) {
		t.Errorf("the agent is told the digest, or Kanboard's own address: %s", shown)
	}
	r.wantText(li.Own(owner.Request{Op: owner.OpConfirm, ID: id, Digest: digest}).Error, "no such review")

	keys := zoe.Membership(membership.Request{Op: membership.OpKeys}).Keys
	if len(keys) != 1 || keys[0].Used == nil {
		t.Fatalf("the keys are %+v", keys)
	}
	li.Membership(membership.Request{Op: membership.OpRevokeKey, ID: keys[0].ID})
	r.wantTools(zoe, true)
	zoe.Membership(membership.Request{Op: membership.OpRevokeKey, ID: keys[0].ID})
	r.wantTools(zoe, false)
	r.wantTools(li, true)
}

func TestAClientThatDrawsNoViewsIsNotOfferedTheirTool(t *testing.T) {
	zoe := newRig(t, teamtest.Options{}).Join("zoe")
	for extensions, wanted := range map[string]bool{`{}`: false, `{"io.modelcontextprotocol/ui": {}}`: true} {
		zoe.MCP("initialize", json.RawMessage(`{"protocolVersion": "2025-11-25", "clientInfo": {"name": "test", "version": "1"}, "capabilities": {"extensions": `+extensions+`}}`))
		if listed := string(zoe.MCP("tools/list", map[string]any{})); strings.Contains(listed, `"graft_page"`) != wanted || !strings.Contains(listed, "graft_publish") {
			t.Errorf("with the extensions %s, the tools are %.300s", extensions, listed)
		}
	}
}

func TestEachMemberHasTheirOwnFeaturesAndChoices(t *testing.T) {
	r := newRig(t, teamtest.Options{})
	zoe, li := r.Join("zoe"), r.Join("li")
	const text = `{"version": 1, "app": "none", "title": "Same", "widgets": [{"id": "a", "type": "text", "text": "Written by WHO"}]}`
	for _, p := range []*teamtest.Person{zoe, li} {
		if id := p.Publish(strings.ReplaceAll(text, "WHO", p.Login)); id != "same" {
			t.Errorf("the feature of %s is %s", p.Login, id)
		}
	}
	for _, p := range []*teamtest.Person{zoe, li} {
		r.wantText(p.Tool("graft_show", map[string]any{"feature_id": "same"}), "Written by "+p.Login)
	}
	zoe.Own(owner.Request{Op: owner.OpSetWait, Seconds: 8})
	if boards := zoe.Own(owner.Request{Op: owner.OpChooseDone, Project: 1, Columns: []string{"Ready"}}).Boards; !boards[0].Chosen {
		t.Errorf("zoe has %+v", boards[0])
	}
	before := li.Own(owner.Request{Op: owner.OpOverview}).Overview
	r.propose(zoe, 1, "Renamed")
	after := li.Own(owner.Request{Op: owner.OpOverview}).Overview
	if after.Wait == 8 || after.Stamp != before.Stamp || after.Inbox.Unseen > 0 || li.Own(owner.Request{Op: owner.OpDoneColumns}).Boards[0].Chosen {
		t.Errorf("li has %+v", after)
	}
}

func TestNothingOfTheServersOwnIsOpenToAMember(t *testing.T) {
	r := newRig(t, teamtest.Options{Settings: map[string]string{"shop_file": t.TempDir() + "/shop.json"}})
	zoe, admin := r.Join("zoe"), r.Join("admin")
	for _, op := range []owner.Op{owner.OpSetRecording, owner.OpForget, owner.OpImportHistory} {
		r.wantText(zoe.Own(owner.Request{Op: op}).Error, "only an administrator")
	}
	if reply := admin.Own(owner.Request{Op: owner.OpSetRecording, On: true}); reply.Error != "" {
		t.Error(reply.Error)
	}
	if catalogs := zoe.Seat().Graft.Catalogs(); len(catalogs) != 1 {
		t.Errorf("zoe has %d apps", len(catalogs))
	}
	report := zoe.Tool("graft_data", map[string]any{"feature_id": zoe.Publish(watchOf("Mine")), "format": "markdown"})
	r.wantText(report, `"text"`)
	if strings.Contains(report, r.Home) {
		t.Errorf("a report names a path: %.300s", report)
	}
}
