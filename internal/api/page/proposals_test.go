package page_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"graft/blueprint"
	"graft/engine/view"
	"graft/fixtures/standin/sample"
	"graft/internal/api/page"
	"graft/internal/service"
	"graft/internal/testkit/pagetest"
	"graft/review"
)

// reassigning sets up a project's tab, and a request to give its one task to Zoe.
func reassigning(t *testing.T) (d *pagetest.Fixture, task int64, request func() *page.ProposeRequest) {
	d = standinFixture(t)
	project := d.App.NewProject()
	task = project.AddTask("Ship it", nil)
	wanted := page.ViewRequest{Feature: d.Save(example(t, "work")), Place: "project_tab", Page: view.Page{"project": project.ID}}
	d.Refresh(wanted.Feature)
	d.App.Standin.ResetLog()
	return d, task, func() *page.ProposeRequest {
		intent := view.Intent{Widget: "tasks", Action: "reassign", Keys: []string{fmt.Sprint(task)}, Values: map[string]any{"owner": sample.Zoe}}
		return &page.ProposeRequest{ViewRequest: wanted, Revision: 1, Intents: []view.Intent{intent}}
	}
}

func TestAPageProposesAndFollowsButLearnsNoDigest(t *testing.T) {
	d, task, request := reassigning(t)
	picking := request().Intents[0]
	picking.Values = nil
	choices := d.Ask(inKanboard, page.Request{Choices: &page.ChoicesRequest{ViewRequest: request().ViewRequest, Intent: picking, Param: "owner"}})
	if !slices.ContainsFunc(choices.Choices, func(c blueprint.Choice) bool { return strings.HasPrefix(c.Label, "Dana") }) {
		t.Errorf("the choices are %+v", choices)
	}

	reply := d.Ask(inKanboard, page.Request{Propose: request()})
	if reply.Proposal == nil {
		t.Fatal(reply.Error)
	}
	id := reply.Proposal.ID
	want := page.Proposal{ID: id, State: "pending", Awaits: id, Items: []page.ProposalItem{{Action: "reassign", Record: blueprint.NumberID(task), State: "pending"}}}
	if diff := cmp.Diff(want, *reply.Proposal, cmp.AllowUnexported(blueprint.ID{})); diff != "" {
		t.Error(diff)
	}
	kept, err := d.Review(t.Context(), id)
	if sent, _ := json.Marshal(reply); err != nil || strings.Contains(string(sent), kept.Digest) {
		t.Errorf("the page was sent %s (%v)", sent, err)
	}
	if _, err := d.Reject(t.Context(), id); err != nil {
		t.Fatal(err)
	}
	if got := d.Ask(inKanboard, page.Request{Follow: []string{"unknown", id}}).Proposals; len(got) != 1 || got[0].State != "rejected" {
		t.Errorf("following gives %+v", got)
	}
	if len(d.App.Standin.WritesSent()) != 0 {
		t.Error("the app was written to")
	}
}

func TestAProposalBeyondWhatIsShownOpensNoReview(t *testing.T) {
	d, _, request := reassigning(t)
	for name, alter := range map[string]func(*page.ProposeRequest){
		"another revision":       func(r *page.ProposeRequest) { r.Revision = 2 },
		"another action":         func(r *page.ProposeRequest) { r.Intents[0].Action = "close" },
		"another project's task": func(r *page.ProposeRequest) { r.Intents[0].Keys = []string{"1"} },
		"a row filtered out":     func(r *page.ProposeRequest) { r.Intents[0].Viewer.Controls = map[string]any{"word": "Ship it"} },
		"nothing":                func(r *page.ProposeRequest) { r.Intents = nil },
	} {
		altered := request()
		alter(altered)
		if reply := d.Ask(inKanboard, page.Request{Propose: altered}); reply.Error == "" {
			t.Errorf("%s: %+v", name, reply.Proposal)
		}
	}
	if listing, err := d.Reviews(t.Context(), review.Filter{}); err != nil || listing.Total != 0 {
		t.Errorf("reviews: %+v, %v", listing, err)
	}
}

func TestToAPageOnlyItsOwnAppsProposalsExist(t *testing.T) {
	d, task, request := reassigning(t)
	var closing service.Selected
	closing.Changes = []blueprint.Change{{Action: "close", Record: blueprint.NumberID(task)}}
	agents, err := d.ProposeSelected(t.Context(), "", closing, "")
	if err != nil {
		t.Fatal(err)
	}
	pages := d.Ask(inKanboard, page.Request{Propose: request()}).Proposal
	for id, from := range map[string]string{agents.ID: inKanboard, pages.ID: "hermes"} {
		if got := d.Ask(from, page.Request{Follow: []string{id}}); got.Error != "" || got.Proposals != nil {
			t.Errorf("following %s gives %+v", id, got)
		}
		if got := d.Ask(from, page.Request{Renew: id}).Error; got != review.ErrNotFound.Error() {
			t.Errorf("renewing %s gives %q", id, got)
		}
	}
}

func TestAStaleProposalIsRenewed(t *testing.T) {
	d, task, request := reassigning(t)
	first := d.Ask(inKanboard, page.Request{Propose: request()}).Proposal
	d.App.Call("updateTask", map[string]any{"id": task, "owner_id": sample.AlexKim})
	d.Confirm(first.ID)
	if got := d.Ask(inKanboard, page.Request{Follow: []string{first.ID}}).Proposals[0]; got.State != "stale" || !got.CanRenew || !slices.Equal(got.Items[0].Changed, []string{"Owner"}) {
		t.Fatalf("after another's edit: %+v", got)
	}
	if reply := d.Ask(inKanboard, page.Request{Renew: first.ID}); reply.Proposal == nil || reply.Proposal.State != "pending" || reply.Proposal.ID == first.ID {
		t.Errorf("renewing gives %+v", reply)
	}
}

func TestAPageRenewsAfterARevisionOnlyWhatTheFeatureStillOffers(t *testing.T) {
	d, _, request := reassigning(t)
	first := d.Ask(inKanboard, page.Request{Propose: request()}).Proposal
	revise := func(base int, document []byte) {
		if _, _, err := d.Publish(t.Context(), service.Publication{ID: request().ViewRequest.Feature, Base: base, Document: document}); err != nil {
			t.Fatal(err)
		}
	}
	revise(1, []byte(strings.ReplaceAll(example(t, "work"), `"reassign"`, `"close"`)))
	if got := d.Ask(inKanboard, page.Request{Renew: first.ID}); !strings.Contains(got.Error, "no longer has this action") {
		t.Errorf("renewing gives %+v", got)
	}
	revise(2, []byte(example(t, "work")))
	renewal := d.Ask(inKanboard, page.Request{Renew: first.ID}).Proposal
	follow := func() page.Proposal { return d.Ask(inKanboard, page.Request{Follow: []string{first.ID}}).Proposals[0] }
	if got := follow(); got.State != "pending" || got.Items[0].State != "pending" || got.Awaits != renewal.ID || got.CanRenew {
		t.Errorf("while the renewal waits: %+v", got)
	}
	d.Confirm(renewal.ID)
	if got := follow(); got.State != "applied" || got.Awaits != "" || got.CanRenew {
		t.Errorf("once it is applied: %+v", got)
	}
}
