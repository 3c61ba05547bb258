package hermes_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"graft/blueprint"
	"graft/connectors/hermes"
	"graft/engine"
	"graft/engine/table"
	"graft/engine/view"
	"graft/internal/xslices"
)

func dutyBoard(t *testing.T, snapshot *table.Snapshot, now time.Time, entries view.Entries) []view.Widget {
	t.Helper()
	return show(t, "duty-board", engine.Input{Snapshot: snapshot, Now: now, Entries: entries})
}

func show(t *testing.T, template string, input engine.Input) []view.Widget {
	t.Helper()
	doc, err := blueprint.Read(hermes.Catalog().Templates[template])
	if err != nil {
		t.Fatal(err)
	}
	plan, err := engine.Compile(doc, hermes.Catalog())
	if err != nil {
		t.Fatal(err)
	}
	expect(t, plan.Places(), engine.OwnBoard)
	out, err := plan.Evaluate(t.Context(), input)
	if err != nil {
		t.Fatal(err)
	}
	return out.View.Widgets
}

// sections writes each section's headings, with the tone of those that have one.
func sections(widgets []view.Widget) (written []string) {
	for _, widget := range widgets {
		var rows []string
		for i, row := range widget.Rows {
			heading := row[widget.Fields[0].Name]
			if ref, ok := heading.(view.Ref); ok {
				heading = ref.Name
			}
			rows = append(rows, strings.TrimSuffix(fmt.Sprintf("%v/%s", heading, widget.Marks[i].Tone), "/"))
		}
		if widget.State != view.Ready {
			rows = []string{string(widget.State), widget.Message}
		}
		written = append(written, strings.TrimSpace(widget.ID+": "+strings.Join(rows, ", ")))
	}
	return written
}

// only keeps the sections with these ids.
func only(sections []string, ids ...string) []string {
	return xslices.Filter(sections, func(section string) bool {
		id, _, _ := strings.Cut(section, ":")
		return slices.Contains(ids, id)
	})
}

func TestTheDutyBoardPutsEachThingInItsSection(t *testing.T) {
	widgets := dutyBoard(t, busyHome(t).snapshot(), noon, nil)
	expect(t, sections(widgets),
		"waiting: asks/warning", "unanswered: silent/danger", "promises:", "undelivered:", "running: stuck/warning, busy/info",
		"background: Read the logs/info, make serve/info", "troubled: digest/warning, backup/danger",
		"upcoming: due now, backup", "paused: paused/muted", "goals: Green build", "finished: done", "others:", "people_labels: Ada")
	if link := widgets[0].Marks[0].Links["title"]; link != askedLink {
		t.Errorf("the thread's link is %q", link)
	}
}

func TestNoTemplateFailsOnAnEmptyHome(t *testing.T) {
	snapshot := read(t, open(t, t.TempDir(), time.Now)).Snapshot
	for name := range hermes.Catalog().Templates {
		for _, widget := range show(t, name, engine.Input{Snapshot: snapshot, Now: noon}) {
			if widget.State != view.Ready {
				t.Errorf("%s, %s: %s %s", name, widget.ID, widget.State, widget.Message)
			}
		}
	}
}

func TestSeenHidesARowUntilItsConversationHasANewMessage(t *testing.T) {
	f := busyHome(t)
	f.chat("also asks", row{"last_activity_at": ago(2 * time.Hour)}, "Go", "Now?")
	token := dutyBoard(t, f.snapshot(), noon, nil)[0].Marks[0].Seen
	seen := view.Entries{"waiting": {view.SeenKey: []any{token}}}
	waiting := func() []string { return sections(dutyBoard(t, f.snapshot(), noon, seen))[:1] }

	expect(t, waiting(), "waiting: also asks/warning")
	f.exec("UPDATE sessions SET title = 'renamed', last_activity_at = ? WHERE id = 'asks'", ago(0))
	expect(t, waiting(), "waiting: also asks/warning")
	f.insert("messages", row{"session_id": "asks", "role": "assistant", "content": "Well?", "timestamp": ago(time.Hour)})
	expect(t, waiting(), "waiting: renamed/warning, also asks/warning")
}

func TestHermesDataHasNoPlaceInAnAppsPage(t *testing.T) {
	doc, err := blueprint.Read([]byte(`{"version": 1, "title": "Leak", "app": "hermes", "places": ["dashboard"],
		"widgets": [{"id": "w", "type": "table", "query": "conversations"}]}`))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := engine.Compile(doc, hermes.Catalog()); err == nil || !strings.Contains(err.Error(), "unknown place") {
		t.Errorf("got %v", err)
	}
}
