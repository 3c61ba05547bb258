package owner_test

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"graft/connectors"
	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/fixtures/standin/sample"
	"graft/internal/api/owner"
	"graft/internal/service"
	"graft/internal/testkit/browsertest"
	"graft/internal/testkit/pagetest"
	"graft/internal/transport/web"
	"graft/review"
)

const hostileTitle = `<img src=x onerror="alert(1)"> & <b>bold</b>`

// triage shows the rig's project, with a form for new tasks above it.
func (r *rig) triage() []byte {
	return fmt.Appendf(nil, `{"version": 1, "title": "Triage", "app": "kanboard",
		"queries": [{"id": "here", "from": "projects", "where": "id == %d"},
			{"id": "work", "from": "open_tasks", "where": "project.id == %[1]d", "sort": ["id"]}],
		"widgets": [
			{"id": "project", "type": "table", "title": "Project", "query": "here", "columns": [{"field": "name"}], "actions": [{"type": "create_task"}]},
			{"id": "work", "type": "table", "title": "Open tasks", "query": "work", "page_size": 3,
			 "columns": [{"field": "title"}, {"field": "owner"}, {"field": "due"}, {"field": "score"}],
			 "actions": [{"type": "reassign"}, {"type": "set_due"}, {"type": "set_score"}, {"type": "comment"}, {"type": "close"}]}]}`, r.project.ID)
}

// inApp logs in through a proxy and opens a feature in the app's own page. The browser has seen the pane's link.
func (r *rig) inApp(p *browsertest.Page, feature string) {
	r.t.Helper()
	proxy, err := web.AppProxy(r.t.Context(), r.Graft, r.Main(), r.pane.PublicLink())
	if err != nil {
		r.t.Fatal(err)
	}
	app := httptest.NewServer(proxy)
	r.t.Cleanup(app.Close)
	site := pagetest.Site{URL: app.URL + "/"}
	r.inPane(p, "")
	site.LogIn(p, standin.User)
	p.Go(site.Feature(feature))
	p.Wait(`[data-widget=work] .graft-row-actions`)
}

func row(n int) string { return fmt.Sprintf("[data-widget=work] tbody tr:nth-child(%d) ", n) }

func fromMenu(p *browsertest.Page, n int, action string) {
	p.Click(row(n) + ".graft-more")
	p.ClickText("[role=menuitem]", action)
}

// openReview follows the page's link to the pane, in another tab.
func openReview(p *browsertest.Page) *browsertest.Page {
	p.Wait(".graft-drafts a")
	pane := p.NewTab()
	pane.Go(browsertest.Eval[string](p, `deep(".graft-drafts a").href`))
	return pane
}

func aDraftSurvivesAReloadAndBecomesOneReview(t *testing.T, p *browsertest.Page) {
	r := rigOn(t, kanboardtest.New(t))
	tasks := r.addTasks(hostileTitle, "Renew the certificate", "Write the release notes")
	r.inApp(p, r.publish(service.Publication{Document: r.triage()}))

	p.ClickText(row(1)+"button", "Reassign")
	p.Set(".graft-popup select", "Zoë Müller-Ødegård")
	p.Axe("graft-slot[data-open]")
	p.Screenshots("editing-form")
	p.ClickText(".graft-popup button", "Add to draft")

	p.Click(row(2) + `[aria-label^="Edit Due"]`)
	p.Set(".graft-popup [type=date]", "2027-03-10")
	p.Screenshots("editing-date")
	p.ClickText(".graft-popup button", "Add to draft")
	fromMenu(p, 3, "Close")

	p.Reload()
	p.WaitText(row(1)+".graft-drafted", "Zoë Müller-Ødegård")
	p.WaitText(row(2)+".graft-drafted", "Mar 10, 2027")
	p.Wait(row(3) + "[data-state=draft]")
	p.ClickText(".graft-drafts button", "3 changes")
	p.WaitText(".graft-draft-list", hostileTitle)
	checkAccessibility(p, "graft-slot[data-open]", "editing-draft")
	p.ClickText(".graft-drafts button", "Send for review")
	p.Wait(row(1) + "[data-state=pending]")
	p.Screenshots("editing-pending")

	pane := openReview(p)
	pane.WaitText(".review-heading", "Triage")
	pane.Click(".review-items > li:nth-child(3) > input")
	pane.ClickText("[name=confirm]", "Confirm 2 changes")

	p.Wait(row(2) + "[data-state=applied]")
	p.Wait(row(3) + "[data-state=rejected]")
	p.WaitText(".graft-drafts", "2 of 2 changes applied. You left out 1 change.")
	p.Screenshots("editing-outcome")
	r.wantOwner(tasks[0], sample.Zoe)
	me, _ := r.Main().Read(t.Context(), connectors.Need{})
	if due := time.Unix(r.kanboard.Task(tasks[1]).Get("date_due").Int(), 0).In(me.Snapshot.Zone); due.Format(time.DateTime) != "2027-03-10 17:00:00" {
		t.Errorf("due %s", due)
	}
	if !r.kanboard.Task(tasks[2]).Get("is_active").Bool() {
		t.Error("the dropped change was applied")
	}
}

func oneEditByKeyboardGoesStaleAndIsProposedAgain(t *testing.T, p *browsertest.Page) {
	r := newRig(t)
	task := r.addTasks("Renew the certificate")[0]
	r.inApp(p, r.publish(service.Publication{Document: r.triage()}))

	p.Exec(`deep(%s).focus()`, row(1)+".graft-more")
	p.Press(kb.Enter)
	p.Wait("[role=menu]")
	p.Press(kb.ArrowDown + kb.Enter)
	p.Type(".graft-popup [data-kind=number]", "13"+kb.Enter)
	p.Wait(row(1) + "[data-state=pending]")
	p.Until(`focused().matches(".graft-more")`)

	r.kanboard.Call("updateTask", kanboardtest.Params{"id": task, "score": 5})
	r.kanboard.Standin.ResetLog()
	r.confirmOnly()
	p.Wait(row(1) + "[data-state=stale]")
	p.ClickText(".graft-drafts button", "Propose again")
	p.Wait(row(1) + "[data-state=pending]")

	r.publish(service.Publication{ID: "triage", Base: 1, Document: bytes.Replace(r.triage(), []byte("Open tasks"), []byte("Revised"), 1)})
	p.WaitText("[data-widget=work]", "Revised")
	p.Wait(row(1) + "[data-state=stale]")
	r.wantWrites(0)

	p.ClickText(".graft-drafts button", "Propose again")
	p.Wait(row(1) + "[data-state=pending]")
	if edit := r.confirmOnly().Items[0].Edits[0]; edit.Before.Text != "5" || edit.After.Text != "13" {
		t.Errorf("proposed again as %+v", edit)
	}
	p.Wait(row(1) + "[data-state=applied]")
	r.wantWrites(1)
}

// confirmOnly confirms the one open review.
func (r *rig) confirmOnly() *review.Review {
	r.t.Helper()
	open := r.onlyOpen()
	return r.call(owner.Request{Op: owner.OpConfirm, ID: open.ID, Digest: open.Digest}).Review
}

func (r *rig) onlyOpen() *review.Review {
	r.t.Helper()
	open := r.call(owner.Request{Op: owner.OpOverview}).Overview.Open
	if len(open) != 1 {
		r.t.Fatalf("%d reviews are open", len(open))
	}
	return r.call(owner.Request{Op: owner.OpReview, ID: open[0].ID}).Review
}

func allMatchingRowsAndNewTasksShareADraft(t *testing.T, p *browsertest.Page) {
	r := newRig(t)
	tasks := r.addTasks("Fix login", "Fix search", "Write docs", "Fix export", "Fix import", "Plan the party")
	r.inApp(p, r.publish(service.Publication{Document: r.triage()}))

	_, before := p.Centre(row(3), "")
	p.Click(row(3) + ".graft-select")
	p.WaitText(".graft-bulk", "1 selected")
	if _, after := p.Centre(row(3), ""); after != before {
		t.Error("selecting a row moved it")
	}
	p.Type("[data-widget=work] [type=search]", "fix")
	p.WaitText(row(3), "Fix export")
	p.WaitGone(".graft-bulk") // the row that was selected is out of sight
	p.Click("[data-widget=work] thead .graft-select")
	p.ClickText(".graft-bulk button", "Select all 4 that match")
	p.Axe("graft-slot[data-open]")
	p.Screenshots("editing-bulk")
	p.ClickText(".graft-bulk button", "Reassign")
	p.Set(".graft-popup select", "Zoë Müller-Ødegård")
	p.ClickText(".graft-popup button", "Add to draft")
	p.Type("[data-widget=work] [type=search]", "party")
	p.WaitText(row(1), "Plan the party")

	for _, title := range []string{"Book a room", "Order cake"} {
		p.ClickText("[data-widget=project] button", "New task")
		p.ClickText(".graft-popup button", "More fields")
		p.Set(".graft-ask:nth-last-of-type(12) select", "2")
		p.Type(".graft-popup [type=text]", title)
		p.Screenshots("editing-create")
		p.Press(kb.Enter)
		p.WaitGone(".graft-popup")
	}
	p.WaitText(".graft-drafts", "6 changes")
	p.ClickText(".graft-drafts button", "Send for review")
	p.Wait(".graft-drafts [data-state=pending]")
	p.Press(kb.Tab) // the tick box of the what-if view
	p.Press(kb.Tab)
	p.Until(`textOf(focused()) === "Open the review"`)

	var got, want []string
	for _, item := range r.onlyOpen().Items {
		got = append(got, fmt.Sprint(item.Record, item.Values["title"], item.Values["priority"]))
	}
	for _, task := range []int64{tasks[0], tasks[1], tasks[3], tasks[4]} {
		want = append(want, fmt.Sprint(task, nil, nil))
	}
	want = append(want, fmt.Sprint(r.project.ID, "Book a room", 2), fmt.Sprint(r.project.ID, "Order cake", 2))
	if !slices.Equal(got, want) {
		t.Errorf("proposed %q, want %q", got, want)
	}
}

func aRefusalKeepsTheDraftAndThePageCannotConfirm(t *testing.T, p *browsertest.Page) {
	r := newRig(t)
	task := r.project.AddTask("Renew the certificate", kanboardtest.Params{"owner_id": sample.Zoe})
	r.addTasks()
	r.inApp(p, r.publish(service.Publication{Document: r.triage()}))

	p.ClickText(row(1)+"button", "Reassign")
	p.Set(".graft-popup select", "Zoë Müller-Ødegård")
	p.ClickText(".graft-popup button", "Send for review")
	p.WaitText(".graft-drafts [role=alert]", "already")
	p.Wait(row(1) + "[data-state=draft]")

	p.ClickText(row(1)+"button", "Reassign")
	p.Set(".graft-popup select", "None")
	p.ClickText(".graft-popup button", "Send for review")
	p.Wait(row(1) + "[data-state=pending]")
	pending := r.onlyOpen()

	known := browsertest.Eval[string](p, `JSON.stringify([document.documentElement.outerHTML, document.cookie, {...localStorage}, deep(".graft-drafts a").href])`)
	if strings.Contains(known, secretOf(r.pane)) || strings.Contains(known, pending.Digest) {
		t.Error("the page knows the pane's secret or the digest")
	}
	request := r.request(owner.Request{Op: owner.OpConfirm, ID: pending.ID, Digest: pending.Digest})
	request.Header.Set("Authorization", "Bearer "+browsertest.Eval[string](p, `JSON.parse(deep("script[data-graft]").dataset.graft).credential`))
	if status, _, _ := r.send(request); status != http.StatusUnauthorized {
		t.Errorf("the page's credential got %d", status)
	}
	r.wantWrites(0)

	r.confirmOnly()
	p.Wait(row(1) + "[data-state=applied]")
	r.wantOwner(task, 0)
}
