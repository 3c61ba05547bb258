package page_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"graft/engine/view"
	"graft/internal/api/page"
	"graft/internal/service"
	"graft/internal/testkit/pagetest"
)

var onOwnBoard = pagetest.OwnBoard

func kanboardFeature(members string) string {
	return `{"version": 1, "title": "Mine", "app": "kanboard", ` + members + `}`
}

// everyRequest names a feature's widget w in each way that the protocol has.
func everyRequest(id, place string) []page.Request {
	wanted, intent := page.ViewRequest{Feature: id, Place: place}, view.Intent{Widget: "w", Action: "reassign"}
	return []page.Request{
		{Views: []page.ViewRequest{wanted}, Watch: true},
		{CSV: &page.CSVRequest{ViewRequest: wanted, Widget: "w"}},
		{Choices: &page.ChoicesRequest{ViewRequest: wanted, Intent: intent, Param: "owner"}},
		{Propose: &page.ProposeRequest{ViewRequest: wanted, Revision: 1, Intents: []view.Intent{intent}}},
		{Locations: []page.Location{{App: "kanboard", Place: place}}, Watch: true},
	}
}

func TestAPageCannotTellWhatIsNotPlacedInItFromNothing(t *testing.T) {
	const table = `"widgets": [{"id": "w", "type": "table", "query": "open_tasks", "actions": [{"type": "reassign"}]}]`
	saving := func(members string) func(*pagetest.Fixture) string {
		return func(d *pagetest.Fixture) string { return d.Save(kanboardFeature(members)) }
	}
	// altered stores what publishing would refuse, as another installation or release may have left it.
	altered := func(d *pagetest.Fixture, members, site, query string) string {
		feature, err := d.Draft([]byte(kanboardFeature(members)))
		must(t, err)
		feature.Site += site
		feature.Spec.Widgets[0].Query += query
		saved, err := d.Store.Create(t.Context(), service.FeatureID(feature.Spec.Title), feature.Content, "")
		must(t, err)
		return saved.ID
	}
	empty := standinFixture(t)
	for name, save := range map[string]func(*pagetest.Fixture) string{
		"tasks on the own board": saving(`"places": ["own_board"], ` + table),
		"notes":                  saving(`"widgets": [{"id": "w", "type": "notes"}]`),
		"supplied rows":          func(d *pagetest.Fixture) string { return d.Save(strings.Replace(private, `"none"`, `"kanboard"`, 1)) },
		"archived": func(d *pagetest.Fixture) string {
			id := saving(table)(d)
			must(t, d.Store.SetArchived(t.Context(), id, true))
			return id
		},
		"no longer compiles": func(d *pagetest.Fixture) string { return altered(d, table, "", "_gone") },
		"of another site": func(d *pagetest.Fixture) string {
			return altered(d, `"refs": {"p": {"entity": "projects", "id": 1, "name": "P"}}, `+table, "other", "")
		},
	} {
		d := standinFixture(t)
		id := save(d)
		for _, place := range []string{"", "own_board", "page", "board"} {
			for _, request := range everyRequest(id, place) {
				if diff := cmp.Diff(empty.Ask(inKanboard, request), d.Ask(inKanboard, request)); diff != "" {
					t.Errorf("%s, in %q: %s", name, place, diff)
				}
			}
		}
	}
}

func TestAPageSeesOnlyTheWidgetsPlacedInIt(t *testing.T) {
	d := standinFixture(t)
	id := d.Save(kanboardFeature(`"places": ["own_board"], "widgets": [
	  {"id": "w", "type": "table", "title": "Only mine", "query": "open_tasks", "actions": [{"type": "reassign"}]},
	  {"id": "size", "type": "badge", "query": "open_tasks", "value": "score"}]`))
	d.Refresh(id)
	for place, wantsBadge := range map[string]bool{"": true, "board": true, "own_board": false, "page": false, "anywhere": false} {
		requests := everyRequest(id, place)
		result := d.Ask(inKanboard, requests[0]).Results[0]
		if shown := result.View != nil; shown != wantsBadge || shown && (len(result.View.Widgets) != 1 || result.View.Widgets[0].ID != "size") {
			t.Errorf("in %q the page sees %+v", place, result)
		}
		for _, request := range requests[1:4] {
			if got := d.Ask(inKanboard, request).Error; !strings.HasPrefix(got, "there is no") {
				t.Errorf("in %q the table's refusal is %q", place, got)
			}
		}
	}
	if reply := d.Ask(onOwnBoard, everyRequest(id, "own_board")[1]); reply.File == nil {
		t.Errorf("the own board has lost its table: %s", reply.Error)
	}
}

func TestEntriesStayBehindWhenAFeatureMovesIntoTheApp(t *testing.T) {
	d := standinFixture(t)
	id := d.Save(kanboardFeature(`"widgets": [{"id": "w", "type": "notes"}]`))
	_, err := d.Enter(t.Context(), id, view.Entry{Widget: "w", Key: "text", Value: "a secret"})
	must(t, err)
	d.Revise(id, kanboardFeature(`"places": ["page", "own_board"], "widgets": [{"id": "w", "type": "table", "query": "open_tasks"}]`))
	d.Refresh(id)
	sent, _ := json.Marshal(d.Ask(inKanboard, everyRequest(id, "page")[0]))
	if text := string(sent); !strings.Contains(text, `"rows"`) || strings.Contains(text, "a secret") {
		t.Errorf("the page was sent %.500s", text)
	}
}

func TestAPageKnowsNoReviewFromTheOwnBoard(t *testing.T) {
	d, _, request := reassigning(t)
	reply := d.Ask(onOwnBoard, page.Request{Propose: request()})
	if reply.Proposal == nil {
		t.Fatal(reply.Error)
	}
	id := reply.Proposal.ID
	if diff := cmp.Diff(d.Ask(inKanboard, page.Request{Renew: "unknown"}), d.Ask(inKanboard, page.Request{Renew: id})); diff != "" {
		t.Error(diff)
	}
	for from, want := range map[string]int{inKanboard: 0, onOwnBoard: 1} {
		if got := d.Ask(from, page.Request{Follow: []string{id}}).Proposals; len(got) != want {
			t.Errorf("%+v follows %+v", from, got)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
