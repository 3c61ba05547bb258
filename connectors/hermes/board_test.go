package hermes_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"graft/blueprint"
	"graft/connectors/hermes"
	"graft/engine"
	"graft/engine/table"
	"graft/engine/view"
)

func dutyBoard(t *testing.T, snapshot *table.Snapshot, now time.Time, entries view.Entries) []view.Widget {
	t.Helper()
	doc, err := blueprint.Read(hermes.Catalog().Templates["duty-board"])
	if err != nil {
		t.Fatal(err)
	}
	plan, err := engine.Compile(doc, hermes.Catalog())
	if err != nil {
		t.Fatal(err)
	}
	expect(t, plan.Places(), engine.OwnBoard)
	out, err := plan.Evaluate(t.Context(), engine.Input{Snapshot: snapshot, Now: now, Entries: entries})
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

func TestTheDutyBoardPutsEachThingInItsSection(t *testing.T) {
	widgets := dutyBoard(t, busyHome(t).snapshot(), noon, nil)
	expect(t, sections(widgets),
		"waiting: asks/warning", "unanswered: silent/danger", "running: stuck/warning, busy/info",
		"background: Read the logs/info, make serve/info", "troubled: digest/warning, backup/danger",
		"upcoming: due now, backup", "finished: done", "goals: Green build")
	if link := widgets[0].Marks[0].Links["title"]; link != "https://discord.com/channels/10/30" {
		t.Errorf("the thread's link is %q", link)
	}
}

func TestTheDutyBoardOfAnEmptyHomeHasNoErrors(t *testing.T) {
	expect(t, sections(dutyBoard(t, read(t, open(t, t.TempDir(), time.Now)).Snapshot, noon, nil)),
		"waiting:", "unanswered:", "running:", "background:", "troubled:", "upcoming:", "finished:", "goals:")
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
