package hermes_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"graft/engine"
	"graft/engine/view"
)

func (f *fixture) delegated(id, session, delivery string, since time.Duration, result string) {
	f.insert("async_delegations", row{
		"delegation_id": id, "parent_session_id": session, "state": "completed", "task_json": fmt.Sprintf(`{"goal": %q}`, id),
		"dispatched_at": ago(since + time.Minute), "completed_at": ago(since), "delivery_state": delivery, "result_json": result,
	})
}

func TestResultsThatWereNeverDelivered(t *testing.T) {
	f := newFixture(t)
	f.delegated("batch", "", "pending", time.Hour, `{"results": [{"summary": "One"}, {"summary": null, "error": "Timed out"}]}`)
	f.delegated("delivered", "", "delivered", time.Hour, `{"summary": "Read"}`)
	f.delegated("dropped", "", "dropped", 72*time.Hour, `{"summary": "Found it"}`)
	f.delegated("just ended", "", "pending", time.Minute, `{"summary": null, "error": "No model"}`)
	snapshot := f.snapshot()
	expect(t, lines(snapshot, "background_jobs", "delivery result"), "pending | One · Timed out", "delivered | -", "dropped | Found it", "pending | No model")
	expect(t, only(sections(dutyBoard(t, snapshot, noon, nil)), "undelivered"), "undelivered: batch/danger, dropped/danger")
}

func TestScheduledJobsStandAsHermesSchedulerSeesThem(t *testing.T) {
	f := newFixture(t)
	f.write("cron/jobs.json", nil)
	file := "\ufeff" + `{"jobs": [
		{"id": "disabled", "enabled": false, "state": "scheduled", "last_error": "x"},
		{"id": "ended", "enabled": false, "state": "completed"},
		{"id": "marked", "enabled": true, "state": "scheduled", "paused_at": "2027-03-01T00:00:00+00:00", "paused_reason": "Holiday"},
		{"id": "old", "origin": "made by a script", "next_run_at": "2027-03-01T09:00:00.5"}]}`
	if err := os.WriteFile(filepath.Join(f.dir, "cron/jobs.json"), []byte(file), 0o600); err != nil {
		t.Fatal(err)
	}
	expect(t, lines(f.snapshot(), "scheduled_jobs", "state active failing overdue paused_reason"),
		"paused | false | false | false | -", "completed | false | false | false | -", "paused | false | false | false | Holiday", "scheduled | true | false | true | -")
}

func TestAJobIsLostWhenItsProcessIDHasPassedToAnother(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux says when a process began")
	}
	f := newFixture(t)
	f.write("processes.json", []row{{"session_id": "p", "command": "make", "pid": os.Getpid(), "host_start_time": 1}})
	expect(t, lines(f.snapshot(), "background_jobs", "state"), "lost")
}

func TestAGoalShowsItsBudgetAndItsLastVerdict(t *testing.T) {
	f := newFixture(t)
	f.insert("state_meta", row{"key": "goal:c", "value": `{"goal": "Ship", "status": "paused", "turns_used": 20, "max_turns": 20,
		"last_verdict": "continue", "last_reason": "Two tests fail", "paused_reason": "turn budget exhausted (20/20)"}`})
	for _, widget := range dutyBoard(t, f.snapshot(), noon, nil) {
		if widget.ID == "goals" {
			goal := widget.Rows[0]
			expect(t, []string{fmt.Sprint([]any{goal["flag"], goal["turns"], goal["judged"], goal["verdict_reason"]})}, "[Out of turns 20 / 20 Not done yet Two tests fail]")
		}
	}
}

func TestTheDutyBoardsThresholdsAreControls(t *testing.T) {
	input := engine.Input{Snapshot: busyHome(t).snapshot(), Now: noon, Viewer: view.Viewer{Controls: map[string]any{"quiet": 5.0, "late": 90.0, "recent": 48.0}}}
	expect(t, only(sections(show(t, "duty-board", input)), "running", "troubled", "finished"),
		"running: stuck/warning, busy/warning", "troubled: backup/danger", "finished: done, old")
}

func TestWhatOthersJobsSayAndFindIsWithheld(t *testing.T) {
	f := newFixture(t)
	theirs := row{"platform": "discord", "user_id": "2"}
	f.write("cron/jobs.json", row{"jobs": []row{{"id": "mine"}, {"id": "theirs", "origin": theirs, "state": "paused", "paused_reason": "SECRET"}}})
	f.chat("cron_mine_20270310_110000", row{"source": "cron"}, "Look", "Mine")
	for _, job := range []string{"theirs", "removed"} {
		f.chat("cron_"+job+"_20270310_110000", row{"source": "cron", "title": "SECRET"}, "SECRET", "SECRET")
	}
	f.chat("guest", thread("2", "SECRET"), "[SECRET] Hello")
	f.delegated("result", "guest", "dropped", time.Hour, `{"summary": "SECRET"}`)
	f.insert("state_meta", row{"key": "goal:guest", "value": `{"goal": "SECRET", "status": "active", "last_reason": "SECRET"}`})
	own := thread("1", "Ada")
	own["session_key"] = "thread:30"
	f.chat("own", own, "[Ada] Hello")
	f.write("processes.json", []row{{"session_id": "before the reset", "command": "SECRET", "session_key": "thread:30", "started_at": ago(9 * time.Hour)}})

	snapshot := f.snapshot("discord:1")
	expect(t, lines(snapshot, "conversations", "mine last_reply person"),
		"true | Mine | -", "false | (withheld) | -", "false | (withheld) | -", "false | (withheld) | discord:2", "true | - | discord:1")
	expect(t, lines(snapshot, "people", "name mine"), "Ada | true", "discord:2 | false")
	for name, records := range snapshot.Tables {
		if strings.Contains(fmt.Sprint(records.Columns), "SECRET") {
			t.Errorf("%s holds someone else's text", name)
		}
	}
}

func TestUsageAddsUpAsInHermesAndAnUnknownPriceIsNotZero(t *testing.T) {
	f := newFixture(t)
	f.chat("a", row{"model": "paid", "input_tokens": 300, "api_call_count": 3, "estimated_cost_usd": 0.75})
	f.chat("b", nil)
	f.insert("session_model_usage", row{"session_id": "a", "model": "paid", "api_call_count": 1, "input_tokens": 100, "cache_write_tokens": 5, "estimated_cost_usd": 0.25, "last_seen": ago(0)})
	for model, status := range map[string]string{"local": "unknown", "plan": "included"} {
		f.insert("session_model_usage", row{"session_id": "b", "model": model, "input_tokens": 10, "estimated_cost_usd": 0, "cost_status": status, "last_seen": ago(0)})
	}
	snapshot := f.snapshot()
	expect(t, lines(snapshot, "usage", "model calls tokens cost"), "paid | 3 | 305 | 0.75", "local | 0 | 10 | NaN", "plan | 0 | 10 | 0")
	totals := show(t, "usage-and-cost", engine.Input{Snapshot: snapshot, Now: noon})[0].Rows[0]
	expect(t, []string{fmt.Sprint(totals["cost"], totals["tokens"], totals["unpriced"])}, "0.75 325 10")
}
