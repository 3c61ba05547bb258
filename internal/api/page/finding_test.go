package page_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/google/go-cmp/cmp"

	"graft/connectors/kanboard"
	"graft/engine/view"
	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/internal/api/page"
	"graft/internal/service"
	"graft/internal/testkit/pagetest"
	"graft/internal/xslices"
)

func manage(t *testing.T, d *pagetest.Fixture, command service.Command) {
	t.Helper()
	if _, err := d.Manage(t.Context(), command); err != nil {
		t.Fatal(err)
	}
}

func addTemplates(t *testing.T, d *pagetest.Fixture, names ...string) {
	t.Helper()
	for _, name := range names {
		manage(t, d, service.Command{Action: service.AddTemplate, ID: name})
	}
}

func saveText(d *pagetest.Fixture, title, place string) string {
	return d.Save(`{"version": 1, "title": "` + title + `", "app": "kanboard", "places": ["` + place + `"], "widgets": [{"id": "t", "type": "text", "text": "Hello"}]}`)
}

var sevenTemplates = []string{"my-day", "release-room", "throughput", "stand-up", "workload", "timesheet", "weekly-status"}

func TestEveryTemplateHasAGroup(t *testing.T) {
	for name := range kanboard.Catalog().Templates {
		if kanboard.Catalog().TemplateGroups[name] == "" {
			t.Errorf("give %s a line in connectors/kanboard/template_groups.go", name)
		}
	}
}

func TestAListGetsHeadingsWhenItIsLongOrTheOwnerGroupsIt(t *testing.T) {
	d := pagetest.New(t, kanboardtest.Standin(t, standin.Options{}))
	want := func(headings ...string) {
		t.Helper()
		placed := d.Ask("kanboard", page.Request{Locations: []page.Location{{App: "kanboard", Place: "page"}}}).Placed[0]
		if diff := cmp.Diff(headings, xslices.Map(placed, func(e page.Entry) string { return e.Heading })); diff != "" {
			t.Error(diff)
		}
	}
	own := saveText(d, "Mine", "page")
	addTemplates(t, d, "my-day", "release-room")
	want("", "", "")
	manage(t, d, service.Command{Action: service.Group, ID: own, Group: "  planning "})
	want("Planning", "Daily work", "Planning")
	manage(t, d, service.Command{Action: service.Group, ID: own})
	want("", "", "")
	addTemplates(t, d, "my-day", "my-day", "release-room", "release-room")
	want("Your features", "Daily work", "Planning", "Daily work", "Daily work", "Planning", "Planning")
	if _, err := d.Manage(t.Context(), service.Command{Action: service.Group, ID: own, Group: strings.Repeat("x", 41)}); err == nil {
		t.Error("a name over the limit was taken")
	}
}

func TestTheSwitcherOffersOnlyWhatThePageMaySeeAndReach(t *testing.T) {
	d := pagetest.New(t, kanboardtest.Standin(t, standin.Options{}))
	for _, place := range []string{"page", "project_tab", "task_page", "own_board"} {
		saveText(d, place, place)
	}
	manage(t, d, service.Command{Action: service.Hide, ID: saveText(d, "Hidden", "page")})
	for _, c := range []struct {
		page view.Page
		want []string
	}{
		{view.Page{}, []string{"page "}},
		{view.Page{"project": 2}, []string{"page ", "project_tab ?controller=BoardViewController&action=show&project_id=2"}},
	} {
		found := d.Ask("kanboard", page.Request{Destinations: &c.page}).Destinations
		if got := xslices.Map(found, func(d service.Destination) string { return d.Title + " " + d.Address }); !slices.Equal(got, c.want) {
			t.Errorf("from %v: %q", c.page, got)
		}
	}
}

func TestAFeatureIsFoundInTheSidebarOrByKeyAndAChangeIsCopied(t *testing.T) {
	d := pagetest.New(t, kanboardtest.New(t))
	project := d.App.NewProject()
	saveText(d, "Café <b>notes</b>", "page")
	saveText(d, "Project facts", "project_tab")
	addTemplates(t, d, sevenTemplates...)
	app, p := visit(t, d)
	const headings, switcher = ".sidebar [aria-expanded]", ".graft-switcher"

	until(p, `shownAll("`+headings+`").map(textOf)`, []string{"Your features", "Daily work", "Planning", "Flow of work", "Reports"})
	p.ClickText(entry, "Café")
	p.ClickText(headings, "Planning")
	p.ClickText(headings, "Your features")
	p.Reload()
	p.WaitText(headings+"[aria-expanded=false]", "Planning")
	if links := p.Texts(entry); slices.Contains(links, "Workload") || !slices.Contains(links, "Café <b>notes</b>") {
		t.Errorf("a folded group should show only the open feature: %q", links)
	}
	p.Screenshots("sidebar")
	p.ClickText(".sidebar button", "Find a feature")
	p.Wait(switcher + " [role=option]")
	p.Screenshots("switcher")
	p.Axe(switcher)
	p.Press(kb.Escape)
	p.Until(`!deep("graft-switcher") && textOf(focused()).includes("Find a feature")`)

	// On a board, the letters that follow g are not taken for the app's shortcuts, even before the list has come.
	p.Go(app.Board(project.ID))
	p.WaitText(entry, "Project facts")
	p.Exec(`window.sameDocument = true`)
	p.PressShortcut("g")
	p.Press("facts" + kb.Enter)
	p.Until(`window.sameDocument && document.title === "Project facts"`)
	p.PressShortcut("g")
	p.Press("cafe" + kb.Enter)
	p.Until(`document.title === "Café <b>notes</b>"`)

	p.Exec(`void (navigator.clipboard.write = async ([item]) => { window.copied = await (await item.getType("text/plain")).text(); })`)
	p.Click(`[aria-label="Change this…"]`)
	p.Type("dialog textarea", "Go bigger"+kb.Enter)
	p.WaitText("dialog [role=status]", "Copied")
	p.Until(`window.copied === "Revise the Graft feature cafe-b-notes-b: Go bigger" && !deep("graft-switcher")`)
	p.Screenshot("change-this")
}
