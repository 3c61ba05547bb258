package page_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"graft/engine/view"
	"graft/internal/api/page"
	"graft/internal/testkit/pagetest"
	"graft/renderer"
)

const private = `{"version": 1, "title": "Private", "app": "none",
  "data": [{"id": "pay", "as_of": "2027-01-01", "fields": {"who": "text"}, "rows": [{"who": "a secret"}]}],
  "widgets": [{"id": "w", "type": "table", "query": "pay"}]}`

// watchUntilWhole polls as a page does.
func watchUntilWhole(t *testing.T, d *pagetest.Fixture, wanted page.ViewRequest) page.ViewResult {
	t.Helper()
	for range 100 {
		result := d.Ask(inKanboard, page.Request{Views: []page.ViewRequest{wanted}, Watch: true}).Results[0]
		if result.Error != "" {
			t.Fatal(result.Error)
		}
		if result.View.Widgets[0].State == view.Ready {
			return result
		}
	}
	t.Fatal("the view never became whole")
	return page.ViewResult{}
}

func TestOnlyAPollCallsTheApp(t *testing.T) {
	d := standinFixture(t)
	wanted := page.ViewRequest{Feature: d.Save(example(t, "work")), Place: "page"}
	locations := []page.Location{{App: "kanboard", Place: "page"}}
	first := d.Ask(inKanboard, page.Request{Locations: locations, Views: []page.ViewRequest{wanted}})
	d.Ask(inKanboard, page.Request{Locations: locations, Watch: true})
	if calls := d.App.Standin.Calls(); len(calls) != 0 || first.Results[0].View.Widgets[0].State != view.Loading {
		t.Fatalf("calls %v, and the view %+v", calls, first.Results[0])
	}
	if result := watchUntilWhole(t, d, wanted); result.View.Widgets[0].Total == 0 || result.AsOf == nil {
		t.Errorf("after the poll: %+v", result)
	}
}

func TestAViewIsSentOnlyWhenItDiffers(t *testing.T) {
	d := standinFixture(t)
	wanted := page.ViewRequest{Feature: d.Save(example(t, "work"))}
	wanted.Version = watchUntilWhole(t, d, wanted).Version
	see := func(wanted page.ViewRequest) page.ViewResult {
		return d.Ask(inKanboard, page.Request{Views: []page.ViewRequest{wanted}}).Results[0]
	}

	if result := see(wanted); result.View != nil || result.Version != wanted.Version || result.AsOf == nil {
		t.Errorf("unchanged: %+v", result)
	}
	sorted := wanted
	sorted.Viewer.Widgets = map[string]view.WidgetState{"tasks": {Sort: "-title"}}
	if see(sorted).View == nil {
		t.Error("a new order was called unchanged")
	}
	d.Revise(wanted.Feature, strings.Replace(example(t, "work"), `"Work"`, `"Toil"`, 1))
	if result := see(wanted); result.View == nil || result.View.Title != "Toil" || result.Revision != 2 {
		t.Errorf("revised: %+v", result)
	}
}

func TestFeaturesArePlacedWhereTheyBelong(t *testing.T) {
	d := standinFixture(t)
	here, there := d.App.NewProject(), d.App.NewProject()
	locations := []page.Location{
		{App: "kanboard", Place: "page"},
		{App: "kanboard", Place: "project_tab", Page: view.Page{"project": here.ID}},
		{App: "kanboard", Place: "project_tab", Page: view.Page{"project": there.ID}},
		{App: "kanboard", Place: "task_page"},
	}
	if !d.Ask(inKanboard, page.Request{Locations: locations}).Unused {
		t.Error("nothing is saved, yet Graft is not called unused")
	}
	work := page.Entry{Feature: d.Save(example(t, "work")), Title: "Work"}
	local := page.Entry{Title: "Local", Feature: d.Save(fmt.Sprintf(`{"version": 1, "title": "Local", "app": "kanboard",
	  "places": ["project_tab"], "when": "page.project.name == '%s'", "widgets": [{"id": "w", "type": "table", "query": "open_tasks"}]}`, here.Name))}
	d.Save(private)

	got := d.Ask(inKanboard, page.Request{Locations: locations, Watch: true})
	if diff := cmp.Diff(page.Reply{Placed: [][]page.Entry{{work}, {work, local}, {work}, {}}}, got); diff != "" {
		t.Error(diff)
	}
}

func TestAPageReachesOneAppsVisibleFeatures(t *testing.T) {
	d := standinFixture(t)
	other, hidden, shown := d.Save(private), d.Save(example(t, "work")), d.Save(example(t, "work"))
	if err := d.Store.SetHidden(t.Context(), hidden, true); err != nil {
		t.Fatal(err)
	}
	requests := func(id string) []page.Request {
		wanted := page.ViewRequest{Feature: id}
		return []page.Request{
			{Views: []page.ViewRequest{wanted}, Watch: true},
			{CSV: &page.CSVRequest{ViewRequest: wanted, Widget: "w"}},
			{Choices: &page.ChoicesRequest{ViewRequest: wanted}},
			{Propose: &page.ProposeRequest{ViewRequest: wanted, Revision: 1}},
		}
	}
	for id, from := range map[string]string{other: inKanboard, hidden: inKanboard, shown: ""} {
		for i, request := range requests(id) {
			if diff := cmp.Diff(d.Ask(from, requests("no-such")[i]), d.Ask(from, request)); diff != "" {
				t.Errorf("%s can be told from no feature: %s", id, diff)
			}
		}
	}
	if reply := d.Ask(inKanboard, page.Request{Locations: []page.Location{{App: "none", Place: "own_board"}}}); reply.Error == "" {
		t.Errorf("another app's features were listed: %+v", reply)
	}
	results := d.Ask(pagetest.OwnBoard, page.Request{Views: []page.ViewRequest{{Feature: "no-such"}, {Feature: other}}}).Results
	if results[0].Error == "" || results[1].View.Widgets[0].Rows[0]["who"] != "a secret" {
		t.Errorf("the owner's board sees %+v", results)
	}
}

func TestACSVHoldsEveryRow(t *testing.T) {
	d := standinFixture(t)
	project := d.App.NewProject()
	for i := range 30 {
		project.AddTask(fmt.Sprint("=Größe ", i), nil)
	}
	wanted := page.ViewRequest{Feature: d.Save(example(t, "work")), Place: "project_tab", Page: view.Page{"project": project.ID}}
	reply := d.Ask(inKanboard, page.Request{CSV: &page.CSVRequest{ViewRequest: wanted, Widget: "tasks"}})
	if reply.File == nil {
		t.Fatal(reply.Error)
	}
	if text := reply.File.Text; !strings.HasPrefix(text, "\uFEFFTitle,") || strings.Count(text, "\n'=Größe") != 30 {
		t.Errorf("the file holds %q", text)
	}
	if !strings.HasPrefix(reply.File.Name, wanted.Feature+"-tasks-20") {
		t.Errorf("its name is %s", reply.File.Name)
	}
}

func TestABadRequestNamesItsFault(t *testing.T) {
	d := standinFixture(t)
	for body, want := range map[string]string{
		``:                          "cannot be read",
		`{"confirm": "r1"}`:         `unknown field "confirm"`,
		`{"looks": [{"cards": 1}]}`: "cannot be read",
		`{} {}`:                     "after its end",
		`{"renew": "a", "csv": {}}`: "at most 1 of",
		`{"looks": [` + strings.Repeat("{},", page.MaxViews) + `{}]}`:      "at most 32 looks",
		`{"spots": [` + strings.Repeat("{},", page.MaxLocations) + `{}]}`:  "at most 16 spots",
		`{"follow": [` + strings.Repeat(`"",`, page.MaxFollowed) + `""]}`:  "at most 100 reviews",
		`{"renew": "` + strings.Repeat("x", 2*page.MaxRequestBytes) + `"}`: "at most 2097152 bytes",
	} {
		reply := page.Handle(t.Context(), d.Workspace.Page(inKanboard), []byte(body))
		if !strings.Contains(reply.Error, want) {
			t.Errorf("%.40s: %.200s, want %q", body, reply.Error, want)
		}
	}
}

func TestEveryLanguageIsSentByItsTag(t *testing.T) {
	d := standinFixture(t)
	files, _ := fs.Glob(renderer.Locales, "locales/*.json")
	for _, file := range files {
		text, _ := fs.ReadFile(renderer.Locales, file)
		var want map[string]any
		if err := json.Unmarshal(text, &want); err != nil {
			t.Fatalf("%s: %v", file, err)
		}
		tag := strings.TrimSuffix(strings.TrimPrefix(file, "locales/"), ".json")
		for _, asked := range []string{tag, strings.Split(tag, "-")[0] + "-XX"} {
			if got := d.Ask(inKanboard, page.Request{Language: asked}).Messages; !cmp.Equal(got, want) && !strings.Contains(tag, "-") {
				t.Errorf("%s gives %d messages, want the %d of %s", asked, len(got), len(want), file)
			}
		}
	}
	if got := d.Ask(inKanboard, page.Request{Language: "../locales/de"}).Messages; got != nil {
		t.Errorf("a path gives %v", got)
	}
}

func FuzzHandle(f *testing.F) {
	d := standinFixture(f)
	id := d.Save(example(f, "work"))
	d.Refresh(id)
	d.Save(private)
	for _, seed := range []string{
		`{"language": "de", "spots": [{"app": "kanboard", "place": "project_tab", "page": {"project": 1}}]}`,
		`{"looks": [{"feature": "ID", "cards": [1], "viewer": {"controls": {"word": 1}, "widgets": {"tasks": {"offset": -1, "sort": "-"}}}}]}`,
		`{"looks": [{"feature": "private"}], "follow": ["1"], "renew": "1"}`,
		`{"csv": {"look": {"feature": "ID"}, "widget": "tasks"}}`,
		`{"choices": {"look": {"feature": "ID"}, "intent": {"widget": "tasks", "action": "reassign", "keys": ["1"]}, "param": "owner"}}`,
		`{"propose": {"look": {"feature": "ID"}, "revision": 1, "intents": [{"widget": "tasks", "action": "reassign", "keys": ["1"], "values": {"owner": 3}}]}}`,
	} {
		f.Add([]byte(strings.ReplaceAll(seed, "ID", id)))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		answer := page.Handle(t.Context(), d.Workspace.Page(inKanboard), body)
		if told, _ := json.Marshal([]any{answer.Proposal, answer.Proposals}); strings.Contains(string(told), `"digest"`) {
			t.Fatalf("a review's digest was sent: %s", told)
		}
		answer.Messages = nil // the translations speak of secrets
		reply, err := json.Marshal(answer)
		if err != nil {
			t.Fatal(err)
		}
		for _, never := range []string{d.App.Token, "a secret", "a fault in Graft"} {
			if strings.Contains(string(reply), never) && !strings.Contains(string(body), never) {
				t.Fatalf("the reply holds %s: %s", never, reply)
			}
		}
		if len(d.App.Standin.WritesSent()) != 0 {
			t.Fatal("a page wrote to the app")
		}
	})
}
