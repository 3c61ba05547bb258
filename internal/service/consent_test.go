package service_test

import (
	"encoding/json"
	"strings"
	"testing"

	"graft/engine/view"
	"graft/internal/api/page"
	"graft/internal/service"
	"graft/review"
)

const (
	// bySecret is a watch whose notices name an order.
	bySecret = `, "watches": [{"id": "w", "title": "News", "query": "q", "key": ["order.item"]}]`
	renaming = `, "watches": [{"id": "w", "title": "Rename", "query": "q", "change": {"action": "set_title", "compute": {"title": "order.item"}}}]`
)

var (
	onDashboard = page.ViewRequest{Feature: "launch", Place: "dashboard"}
	exclaimAll  = view.Intent{Widget: "list", Action: "set_title", All: true}
	dashboard   = page.Request{Locations: []page.Location{{App: "kanboard", Place: "dashboard"}}}
)

// fromKanboard gives what a script in Kanboard's page is answered.
func (r *usesRig) fromKanboard(request page.Request) (page.Reply, string) {
	body, err := json.Marshal(request)
	r.must(err)
	reply := page.Handle(r.Context(), r.Workspace.Page("kanboard"), body)
	encoded, err := json.Marshal(reply)
	r.must(err)
	return reply, string(encoded)
}

func (r *usesRig) consent() *service.Consent {
	r.Helper()
	asked, err := r.Consent(r.Context(), "launch")
	r.must(err)
	r.must(r.GiveConsent(r.Context(), "launch", asked.Digest))
	return asked
}

func (r *usesRig) wantInPage(shown bool, when string) {
	r.Helper()
	reply, _ := r.fromKanboard(page.Request{Views: []page.ViewRequest{onDashboard}})
	if result := reply.Results[0]; (result.View != nil) != shown || !shown && !strings.Contains(result.Error, "graft features consent launch") {
		r.Errorf("%s, the page gets a view: %v, and the error %q", when, result.View != nil, result.Error)
	}
}

func (r *usesRig) addThirdOrder() {
	r.writeOrders(strings.Replace(twoOrders, "{", `{"ORD-3": {"item": "SECRET pot", "status": "open"}, `, 1))
}

func TestAPageGetsNoOutsideDataByAnyRouteWithoutConsent(t *testing.T) {
	r := newUsesRig(t)
	r.publish(usingShop(withOrder, "title order.item"))
	drafted := onDashboard
	drafted.Draft = &service.Draft{Revision: 1, Intents: []view.Intent{exclaimAll}}
	routes := map[string]page.Request{
		"view":    {Views: []page.ViewRequest{onDashboard}, Watch: true},
		"all":     {Views: []page.ViewRequest{{Feature: "launch", AllRows: true, Revision: 1}}},
		"what-if": {Views: []page.ViewRequest{drafted}},
		"csv":     {CSV: &page.CSVRequest{ViewRequest: onDashboard, Widget: "list"}},
		"report":  {Report: &page.ReportRequest{ViewRequest: onDashboard, Format: "markdown"}},
		"select":  {Select: &page.SelectRequest{ViewRequest: onDashboard, Widget: "list"}},
		"choices": {Choices: &page.ChoicesRequest{ViewRequest: onDashboard, Intent: exclaimAll, Param: "title"}},
		"propose": {Propose: &page.ProposeRequest{ViewRequest: onDashboard, Revision: 1, Intents: []view.Intent{exclaimAll}}},
		"archive": {Archive: &page.CSVRequest{ViewRequest: onDashboard, Widget: "list"}},
		"enter":   {Enter: &page.EnterRequest{Feature: "launch", Entry: view.Entry{Widget: "list", Key: "seen"}}},
	}
	for name, request := range routes {
		if _, text := r.fromKanboard(request); strings.Contains(text, "SECRET") || !strings.Contains(text, "graft features consent launch") {
			t.Errorf("%s gives %s", name, text)
		}
	}
	if reply, _ := r.fromKanboard(dashboard); len(reply.Placed[0]) != 1 {
		t.Error("the feature is not placed, so the page cannot say what to do")
	}
	r.consent()
	for _, name := range []string{"view", "all", "what-if", "csv", "report"} {
		if _, text := r.fromKanboard(routes[name]); !strings.Contains(text, "SECRET") {
			t.Errorf("after consent, %s gives %s", name, text)
		}
	}
	opened, text := r.fromKanboard(routes["propose"])
	if opened.Proposal == nil {
		t.Fatal(text)
	}
	r.must(r.WithdrawConsent(r.Context(), "launch"))
	r.wantInPage(false, "once consent is withdrawn")
	if reply, text := r.fromKanboard(page.Request{Locations: dashboard.Locations, Follow: []string{opened.Proposal.ID}}); reply.Error != "" || len(reply.Proposals)+len(reply.Pending) > 0 {
		t.Errorf("once consent is withdrawn, the page is told %s", text)
	}
}

func TestConsentCoversOnlyWhatWasRead(t *testing.T) {
	r := newUsesRig(t)
	r.publish(usingShop(withOrder, "title order.price"))
	first := r.consent()
	if got := strings.Join(first.Tables[0].Fields, " "); got != "ID Item Price" {
		t.Errorf("the owner was shown %q", got)
	}
	r.publish(usingShop(withOrder, "title owner"))
	r.wantInPage(true, "after a revision that reads less")
	r.publish(usingShop(withOrder, "title order.price", `, "watches": [{"id": "w", "title": "News", "query": "q", "key": ["order.status"]}]`))
	r.wantInPage(false, "after a watch reads another field")
	r.publish(usingShop(withOrder, "title order.shipped"))
	r.wantInPage(false, "after a field is derived from another")
	if r.GiveConsent(r.Context(), "launch", first.Digest) == nil {
		t.Error("the digest of an earlier revision was taken")
	}
	if added := r.consent().Tables[0].Added; len(added) != 1 || added[0] != "Status" {
		t.Errorf("the owner was told that %q is new", added)
	}
	r.wantInPage(true, "after the second consent")
	r.settings["shop_file"] += ".other"
	r.after(0)
	r.wantInPage(false, "with the same name at another address")
}

func TestACopyOrAnImportCarriesNoConsent(t *testing.T) {
	r := newUsesRig(t)
	r.publish(usingShop(withOrder, "title order.price"))
	r.consent()
	exported, err := r.Export(r.Context(), "launch")
	r.must(err)
	for _, command := range []service.Command{{Action: service.Copy, ID: "launch"}, {Action: service.Import, Document: exported}} {
		made, err := r.Manage(r.Context(), command)
		r.must(err)
		if asked, err := r.Consent(r.Context(), made.ID); err != nil || asked.Given || made.ID == "launch" {
			t.Errorf("%s gives %s with %+v: %v", command.Action, made.ID, asked, err)
		}
	}
}

func TestWhatAWatchFoundWithoutConsentNeverReachesAPage(t *testing.T) {
	for name, watch := range map[string]string{"notice": bySecret, "rule": renaming} {
		t.Run(name, func(t *testing.T) {
			r := newUsesRig(t)
			r.publish(usingShop(withOrder, "title", watch))
			r.addThirdOrder()
			r.tick("")
			r.publish(watched(urgentTasks, tellOfRows, `, "places": ["dashboard"]`)) // it now needs no consent
			if reply, text := r.fromKanboard(dashboard); reply.Placed[0][0].Unseen > 0 || len(reply.Pending) > 0 {
				t.Errorf("the page is told %s", text)
			}
		})
	}
}

func TestAPageGetsNoticesOnlyWhileThereIsConsent(t *testing.T) {
	r := newUsesRig(t)
	r.publish(usingShop(withOrder, "title", bySecret))
	r.consent()
	r.addThirdOrder()
	r.tick("")
	if reply, text := r.fromKanboard(dashboard); reply.Placed[0][0].Unseen != 1 {
		t.Errorf("with consent, the page is told %s", text)
	}
	r.must(r.WithdrawConsent(r.Context(), "launch"))
	if reply, text := r.fromKanboard(dashboard); reply.Placed[0][0].Unseen != 0 {
		t.Errorf("without it, the page is told %s", text)
	}
}

func TestAChangeFromOutsideDataSaysSoAndNeedsThatDataStill(t *testing.T) {
	r := newUsesRig(t)
	r.publish(usingShop(withOrder, "title", renaming))
	r.addThirdOrder()
	pending, err := r.Review(r.Context(), r.tick("review")[0].Review)
	r.must(err)
	if len(pending.Caveats) != 1 || !strings.Contains(pending.Caveats[0].Text, "data from Shop") {
		t.Errorf("the review's caveats are %v", pending.Caveats)
	}
	r.writeOrders(twoOrders)
	r.must(r.SetWait(r.Context(), 0))
	_, err = r.Confirm(r.Context(), pending.ID, pending.Digest, nil)
	r.must(err)
	done, err := r.Apply(r.Context(), pending.ID, review.UntilDone)
	r.must(err)
	if done.Items[0].State != review.Stale {
		t.Errorf("the change for an order that is gone is %s", done.Items[0].State)
	}
}

func TestAPageSaysThatWhatAFeatureUsesIsGone(t *testing.T) {
	r := newUsesRig(t)
	r.publish(usingShop(withOrder, "title order.price"))
	r.consent()
	r.settings = nil
	r.after(0)
	reply, text := r.fromKanboard(page.Request{Locations: dashboard.Locations, Views: []page.ViewRequest{onDashboard}})
	if len(reply.Placed[0]) != 1 || !strings.Contains(reply.Results[0].Error, "no app or source of that name") {
		t.Errorf("the page is told %s", text)
	}
}
