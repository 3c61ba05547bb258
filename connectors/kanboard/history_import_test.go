package kanboard_test

import (
	"bytes"
	"database/sql"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"graft/connectors"
	"graft/connectors/history"
	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin/sample"
)

// exporter keeps all of a team's activity, as Kanboard's database would, to make Kanboard's files from.
type exporter struct {
	*team
	activity map[[2]int64]kanboardtest.Value // by time and id
}

// work makes edits, and notes their activity before the feed drops it.
func (x exporter) work(w world, edits int) {
	for done := 1; done <= edits; done++ {
		w.clock.Advance(oneOf[time.Duration](x.team, 3, 17, 4001, 50_003) * time.Second)
		x.edit()
		if done%10 != 0 {
			continue
		}
		for _, p := range x.projects {
			for _, event := range x.people[sample.Dana].Call("getProjectActivity", params{"project_id": p.ID}).List() {
				x.activity[[2]int64{event.Get("date_creation").Int(), event.Get("id").Int()}] = event
			}
		}
	}
	w.clock.Advance(time.Minute)
}

// events leaves out those of deleted tasks, as Kanboard does. It is oldest first.
func (x exporter) events() (events []kanboardtest.Value) {
	for _, key := range slices.SortedFunc(maps.Keys(x.activity), func(a, b [2]int64) int { return slices.Compare(a[:], b[:]) }) {
		task := x.activity[key].Get("task")
		if slices.ContainsFunc(x.live, func(t *trueTask) bool {
			return t.id == task.Get("id").Int() && t.created == task.Get("date_creation").Int()
		}) {
			events = append(events, x.activity[key])
		}
	}
	return events
}

// database has no activity before a time, as after Kanboard's own clean-up. Its transitions go back further.
func (x exporter) database(archivedBefore int64) []byte {
	path := filepath.Join(x.t.TempDir(), "db.sqlite")
	db, _ := sql.Open("sqlite", path+"?_pragma=synchronous(OFF)&_pragma=journal_mode(OFF)")
	defer db.Close()
	run := func(statement string, values ...any) {
		if _, err := db.Exec(statement, values...); err != nil {
			x.t.Fatal(err)
		}
	}
	tables, _ := os.ReadFile("importer/testdata/tables.sql")
	run(string(tables) + "INSERT INTO users VALUES (2, 'dana', '', 'the-password-hash')")
	for _, p := range x.application.Call("getAllProjects", nil).List() {
		for status := range 2 {
			for _, t := range x.application.Call("getAllTasks", params{"project_id": p.Get("id").Int(), "status_id": status}).List() {
				run("INSERT INTO tasks VALUES (?, ?, ?, ?)", t.Get("id").Int(), p.Get("id").Int(), t.Get("date_creation").Int(), t.Get("date_moved").Int())
			}
		}
	}
	for _, e := range x.events() {
		at, by, project, task := e.Get("date_creation").Int(), e.Get("creator_id").Int(), e.Get("task").Get("project_id").Int(), e.Get("task_id").Int()
		if data, _ := json.Marshal(e.Raw); at >= archivedBefore {
			run("INSERT INTO project_activities VALUES (?, ?, ?, ?, ?, ?, ?)", e.Get("id").Int(), at, e.Get("event_name").String(), by, project, task, string(data))
		}
		if e.Get("event_name").String() == "task.move.column" {
			run("INSERT INTO transitions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", by, project, task, e.Get("src_column_id").Int(), e.Get("task").Get("column_id").Int(), at, at-e.Get("date_moved").Int())
		}
	}
	run("INSERT INTO subtasks VALUES (1, ?)", x.live[0].id)
	run("INSERT INTO subtask_time_tracking VALUES (1, 2, 1, ?1, ?1 + 1, 0.37)", x.live[0].created)
	content, _ := os.ReadFile(path)
	return content
}

func (x exporter) transitions(p *teamProject) []byte {
	names := map[int64]string{}
	for _, column := range x.application.Call("getColumns", params{"project_id": p.ID}).List() {
		names[column.Get("id").Int()] = column.Get("title").String()
	}
	var out bytes.Buffer
	writer := csv.NewWriter(&out)
	for _, e := range slices.Backward(x.events()) {
		if at := e.Get("date_creation").Int(); e.Get("event_name").String() == "task.move.column" && e.Get("task").Get("project_id").Int() == p.ID {
			_ = writer.Write([]string{
				e.Get("task_id").String(), x.application.Task(e.Get("task_id").Int()).Get("title").String(), names[e.Get("src_column_id").Int()], names[e.Get("task").Get("column_id").Int()],
				e.Get("author").String(), time.Unix(at, 0).UTC().Format("02/01/2006 15:04"), fmt.Sprintf("%.2f", float64(at-e.Get("date_moved").Int())/3600),
			})
		}
	}
	writer.Flush()
	return out.Bytes()
}

func (r reader) importFile(file []byte) *connectors.ImportReport {
	r.t.Helper()
	report, err := r.App().Importer.ImportHistory(r.t.Context(), bytes.NewReader(file), connectors.ImportOptions{})
	if err != nil {
		r.t.Fatal(err)
	}
	return report
}

// check wants each recorded event and known value to be true, and the moves that Kanboard has a transition for to be among them.
func (x exporter) check(log *history.Log) {
	c := historyCheck{team: x.team, log: log, counts: map[string]int{}}
	events := x.events()
	for _, truth := range x.live {
		task := log.Tasks[slices.IndexFunc(log.Tasks, func(t history.Task) bool { return t.ID.Number() == truth.id && t.Created == truth.created })]
		c.checkEvents(task, truth)
		c.checkStates(task, truth)
		for _, e := range events {
			isIt := func(move history.Event) bool { return move.Exact() && move.At == e.Get("date_creation").Int() }
			if e.Get("event_name").String() == "task.move.column" && e.Get("task_id").Int() == truth.id && !slices.ContainsFunc(changesOf(log, task.Key, "column"), isIt) {
				x.t.Errorf("task %d lacks its move at %d", truth.id, e.Get("date_creation").Int())
			}
		}
	}
}

func TestAnImportAddsTheTruePastOnce(t *testing.T) {
	for seed := *historySeed; seed < *historySeed+max(*historySeeds, 2); seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			w := newWorld(t, sample.Cast)
			x := exporter{newTeam(t, w.Target, seed, w.clock.Now), map[[2]int64]kanboardtest.Value{}}
			x.work(w, 30)
			archived := w.clock.Now().Unix()
			x.work(w, 220)
			w.record(connectors.Anew)
			x.work(w, 30)
			database, transitions := x.database(archived), x.transitions(x.projects[2])

			if seed%2 == 0 {
				w.importFile(transitions)
				w.clock.Advance(time.Minute)
			}
			if report := w.importFile(database); !report.Changed {
				t.Errorf("nothing was taken: %+v", report)
			}
			first := w.recorded()
			x.check(first)
			if !slices.ContainsFunc(first.Time, func(e history.TimeEntry) bool { return e.Hours == 0.37 && e.Exact }) {
				t.Errorf("the timer is not among %v", first.Time)
			}
			for _, file := range [][]byte{database, transitions} {
				w.clock.Advance(time.Minute)
				report, again := w.importFile(file), w.recorded()
				if diff := cmp.Diff(fmt.Sprint(first.Events, first.Time), fmt.Sprint(again.Events, again.Time)); report.Changed || diff != "" {
					t.Errorf("it has changed again: %+v %s", report, diff)
				}
			}
			w.requireNotKept("the-password-hash")
		})
	}
}

func TestNothingIsImportedWhileRecordingIsOff(t *testing.T) {
	w := newWorld(t, sample.Cast)
	if err := w.App().History.SetRecording(t.Context(), false); err != nil {
		t.Fatal(err)
	}
	_, err := w.App().Importer.ImportHistory(t.Context(), strings.NewReader("1,a,b,c,d,2027-01-01 10:00,1"), connectors.ImportOptions{})
	if !strings.Contains(fmt.Sprint(err), "turned off") {
		t.Errorf("got %v", err)
	}
}
