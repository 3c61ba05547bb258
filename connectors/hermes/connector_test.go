package hermes_test

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"graft/connectors"
	"graft/connectors/hermes"
	"graft/engine/table"
)

func TestEveryEntityIsRead(t *testing.T) {
	snapshot := busyHome(t).snapshot()
	expect(t, lines(snapshot, "conversations", "id state url last_reply"),
		"asks | waiting | "+askedLink+" | Staging or production?",
		"busy | running | - | -", "done | finished | - | All done.", "old | finished | - | All done.",
		"shelved | waiting | - | Now?", "silent | unanswered | - | -", "stuck | running | - | -")
	expect(t, lines(snapshot, "turns", "conversation doing"), "busy | running tests", "stuck | -")
	expect(t, lines(snapshot, "background_jobs", "title kind state conversation"),
		"Read the logs | delegation | running | busy", "make serve | command | running | -")
	expect(t, lines(snapshot, "scheduled_jobs", "name active failing overdue error"),
		"backup | true | true | false | disk full", "digest | true | false | true | -",
		"due now | true | false | false | -", "paused | false | false | false | -")
	expect(t, lines(snapshot, "goals", "text status turns_used conversation"), "Green build | active | 3 | busy")
	expect(t, lines(snapshot, "usage", "model calls input_tokens cost conversation"), "m | 4 | 200 | 0.75 | done")
	if len(snapshot.Gaps) > 0 {
		t.Error(snapshot.Gaps)
	}
}

func TestAChangedFormatEmptiesOnlyItsOwnEntity(t *testing.T) {
	whole := busyHome(t).snapshot()
	for _, c := range []struct {
		entity string
		left   int
		change func(*fixture)
	}{
		{"turns", 0, func(f *fixture) { f.exec("ALTER TABLE session_turn_leases RENAME expires_at TO ends_at") }},
		{"usage", 0, func(f *fixture) { f.exec("DROP TABLE session_model_usage") }},
		{"goals", 0, func(f *fixture) { f.insert("state_meta", row{"key": "goal:z", "value": `{"aim": "new"}`}) }},
		{"background_jobs", 1, func(f *fixture) { f.exec("DROP TABLE async_delegations") }},
		{"background_jobs", 1, func(f *fixture) { f.write("processes.json", row{"processes": []row{}}) }},
		{"scheduled_jobs", 0, func(f *fixture) { f.write("cron/jobs.json", row{"tasks": []row{}}) }},
		{"scheduled_jobs", 0, func(f *fixture) { f.write("cron/jobs.json", row{"jobs": []row{{"id": "a", "next_run_at": 5}}}) }},
		{"conversations", 7, func(f *fixture) { f.exec("ALTER TABLE messages RENAME content TO body") }},
	} {
		t.Run(c.entity, func(t *testing.T) {
			f := busyHome(t)
			c.change(f)
			snapshot := f.snapshot()
			if len(snapshot.Gaps) != 1 || snapshot.Gaps[0].Name != c.entity {
				t.Errorf("the gaps are %v", snapshot.Gaps)
			}
			for name, records := range snapshot.Tables {
				want := whole.Tables[name].Len
				if name == c.entity {
					want = c.left
				}
				if records.Len != want {
					t.Errorf("%s has %d records, want %d", name, records.Len, want)
				}
			}
		})
	}
}

func TestAViewIsWarnedOnlyOfWhatItReads(t *testing.T) {
	f := busyHome(t)
	f.exec("DROP TABLE sessions")
	connector := open(t, f.dir, time.Now)
	for entity, gaps := range map[string]int{"conversations": 1, "turns": 1, "scheduled_jobs": 0} {
		reading, err := connector.Read(t.Context(), connectors.Need{Fields: []table.FieldName{{Entity: entity, Field: "id"}}})
		if err != nil || len(reading.Snapshot.Gaps) != gaps {
			t.Errorf("%s: gaps %v, error %v", entity, reading.Snapshot.Gaps, err)
		}
	}
}

func TestANewHomeIsEmptyAndStaysSo(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a #1 100% home")
	if _, err := hermes.Open(hermes.Options{Home: dir}); err == nil || !strings.Contains(err.Error(), "not a folder") {
		t.Errorf("a missing home gave %v", err)
	}
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	if gaps := read(t, open(t, dir, time.Now)).Snapshot.Gaps; len(gaps) > 0 || len(contents(t, dir)) > 0 {
		t.Errorf("gaps %v, files %v", gaps, contents(t, dir))
	}

	f := busyHome(t)
	f.exec("VACUUM INTO ?", filepath.Join(dir, "state.db"))
	if got := read(t, open(t, dir, time.Now)).Snapshot.Tables["conversations"].Len; got != 7 {
		t.Errorf("a home with # and %% in its path gave %d conversations", got)
	}
}

func TestReadingChangesNothing(t *testing.T) {
	f := busyHome(t)
	before := contents(t, f.dir)
	f.snapshot()
	if !maps.Equal(before, contents(t, f.dir)) {
		t.Error("the home changed")
	}
}

func TestAnOpenViewSeesAChangeWithinFiveSeconds(t *testing.T) {
	f, now := busyHome(t), noon
	connector := open(t, f.dir, func() time.Time { return now })
	versionAfter := func(wait time.Duration, freshness connectors.Freshness) string {
		now = now.Add(wait)
		if err := connector.Sync(t.Context(), everything(), freshness); err != nil {
			t.Fatal(err)
		}
		return read(t, connector).Version
	}
	first := versionAfter(0, connectors.Poll)
	if versionAfter(5*time.Second, connectors.Poll) != first {
		t.Error("the version changed although the home did not")
	}
	f.chat("new", nil, "Hello")
	if versionAfter(time.Second, connectors.Poll) != first {
		t.Error("a second view read the home again at once")
	}
	second := versionAfter(4*time.Second, connectors.Poll)
	f.chat("newer", nil, "Hello")
	if second == first || versionAfter(0, connectors.Recent) == second {
		t.Error("a new conversation was missed")
	}
}

func TestAJobWhoseProcessIsGoneIsLost(t *testing.T) {
	ended := exec.Command(os.Args[0], "-test.run=^$")
	if err := ended.Run(); err != nil {
		t.Fatal(err)
	}
	f := newFixture(t)
	var commands []row
	for _, scope := range []string{"host", "sandbox"} {
		commands = append(commands, row{"session_id": scope, "command": fmt.Sprint("on ", scope), "pid": ended.Process.Pid, "pid_scope": scope})
	}
	f.write("processes.json", commands)
	expect(t, lines(f.snapshot(), "background_jobs", "title state"), "on host | lost", "on sandbox | running")
}
