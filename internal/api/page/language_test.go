package page_test

import (
	"encoding/json"
	"strings"
	"testing"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin/sample"
	"graft/internal/api/page"
	"graft/internal/service"
	"graft/internal/store"
	"graft/internal/testkit/pagetest"
	"graft/renderer"
)

func addTemplate(t *testing.T, d *pagetest.Fixture, name, language string) string {
	t.Helper()
	added, err := d.Manage(t.Context(), service.Command{Action: service.AddTemplate, ID: name, Language: language})
	if err != nil {
		t.Fatal(err)
	}
	d.Refresh(added.ID)
	return added.ID
}

// viewAs gives a feature's view as JSON, without what tells when it was read.
func viewAs(t *testing.T, d *pagetest.Fixture, id, reader string) string {
	t.Helper()
	result := d.Ask(inKanboard, page.Request{Reader: reader, Views: []page.ViewRequest{{Feature: id}}}).Results[0]
	if result.View == nil {
		t.Fatal(result.Error)
	}
	shown, _ := json.Marshal([]any{result.View.Title, result.View.Controls, result.View.Widgets})
	return string(shown)
}

func TestATemplateFollowsTheReadersLanguage(t *testing.T) {
	d := standinFixture(t)
	d.App.NewProject().AddTask("Ship it", nil)
	for _, name := range []string{"release-room", "throughput", "deadline-watch"} {
		added := map[string]string{}
		for _, language := range []string{"en", "de", "ja"} {
			added[language] = addTemplate(t, d, name, language)
		}
		if viewAs(t, d, added["en"], "") == viewAs(t, d, added["de"], "") {
			t.Errorf("with no reader, %s is not shown as it was saved", name)
		}
		for from, id := range added {
			for reader, asAdded := range added {
				if got, want := viewAs(t, d, id, reader), viewAs(t, d, asAdded, ""); got != want {
					t.Errorf("%s from %s to %s:\n%s\nwant\n%s", name, from, reader, got, want)
				}
			}
		}
	}
}

func TestARevisedTemplateKeepsItsOwnWordsAndWhatItCompares(t *testing.T) {
	d := standinFixture(t)
	id := addTemplate(t, d, "throughput", "en")
	saved, _ := d.Saved(t.Context(), id)
	saved.Spec.Title = "Our pace"
	revised := strings.Replace(string(saved.Spec.IndentedJSON()), "? score : 1", "? score * 2 : 1", 1)
	d.Revise(id, revised)

	shown := viewAs(t, d, id, "de-DE")
	if !strings.Contains(shown, "Our pace") || !strings.Contains(shown, `"Points"`) || strings.Contains(shown, `"Burn down"`) {
		t.Errorf("only the template's labels should be German: %s", shown)
	}
	if after, _ := d.Saved(t.Context(), id); string(after.Spec.IndentedJSON()) != revised {
		t.Error("reading changed what is saved")
	}
}

func TestHeadingsAndMessagesComeInTheReadersLanguage(t *testing.T) {
	d := standinFixture(t)
	wanted := page.ViewRequest{Feature: d.Save(example(t, "work"))}
	reply := d.Ask(inKanboard, page.Request{Reader: "de", CSV: &page.CSVRequest{ViewRequest: wanted, Widget: "tasks"}})
	if reply.File == nil || !strings.HasPrefix(reply.File.Text, "\uFEFFTitel,Zuständig\n") {
		t.Errorf("got %+v", reply)
	}
	missing := []page.ViewRequest{{Feature: "missing"}}
	english := d.Ask(inKanboard, page.Request{Views: missing}).Results[0].Error
	if german := d.Ask(inKanboard, page.Request{Reader: "de", Views: missing}).Results[0].Error; german == english || german == "" {
		t.Errorf("%q is not translated", german)
	}
}

func TestATemplatesNoticesFollowTheReadersLanguage(t *testing.T) {
	d := standinFixture(t)
	project := d.App.NewProject()
	id := addTemplate(t, d, "deadline-watch", "de")
	project.AddTask("Late", kanboardtest.Params{"date_due": "2020-01-01 12:00", "owner_id": sample.Dana})
	notice(t, d, id)
	for _, reader := range []string{"en", "de"} {
		inbox, err := d.Inbox(service.ForReader(t.Context(), reader), store.NoticeFilter{})
		if err != nil || len(inbox.Notices) != 1 || inbox.Notices[0].Title != renderer.Translator(reader)("Newly overdue") {
			t.Errorf("%s: got %+v, %v", reader, inbox, err)
		}
	}
}
