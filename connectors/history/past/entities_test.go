package past_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"graft/blueprint"
	"graft/connectors/history"
	"graft/connectors/history/past"
	"graft/engine/view"
	"graft/internal/testkit/historytest"
)

type state = historytest.State

// week is a task that has a bit of everything happen to it, and one that is deleted.
func week() *historytest.World {
	w := historytest.New(now, 2, 10)
	w.Create(w.Ago(9), 1).Move(w.Ago(8), historytest.Review).Move(w.Ago(7), historytest.Doing).
		Change(w.Ago(6.5), func(s *state) { s.Due = w.Ago(2.5) }).Change(w.Ago(6), func(s *state) { s.Due = w.Ago(-1) }).
		Change(w.Ago(5), func(s *state) { s.Owner = 2 }).Change(w.Ago(4), func(s *state) { s.Tags = []string{"bug", "ui"} }).
		Change(w.Ago(3), func(s *state) { s.Tags = []string{"bug", "web"} }).Change(w.Ago(2), func(s *state) { s.Closed = true })
	w.Create(w.Ago(8.5), 2).Change(w.Ago(5.5), func(s *state) { s.Score = 3 }).Deleted = w.Ago(1)
	return w
}

const lately = `"from": "events", "where": "at > add_days(now, -10)`

func TestEventsTellEachChangeAsTextAndByType(t *testing.T) {
	h := record(t, week())
	h.expect("1|created|-|-|-; 2|created|-|-|-; 1|changed|column|Backlog|Review; 1|changed|column|Review|Doing; 1|changed|due|-|2027-03-08; "+
		"1|changed|due|2027-03-08|2027-03-11 12:00; 2|changed|score|0|3; 1|changed|owner|-|Person 2; 1|changed|tags|-|bug, ui; "+
		"1|changed|tags|bug, ui|bug, web; 1|closed|open|true|false; 2|deleted|-|-|-", "", lately+`"`, "task_id", "kind", "field", "before", "after")
	h.expect("Review|Doing|3", "", lately+` && backwards"`, "before_stage", "after_column", "after_column.position")
	h.expect("3", "", lately+` && slipped"`, "days_between(before_time, after_time)")
	h.expect("-|Person 2", "", lately+` && field == 'owner'"`, "before_user", "after_user")
	h.expect("bug, ui|; web|ui", "", lately+` && field == 'tags'"`, "added", "removed")
	h.expect("Task 2|-|-|3", "", lately+` && field == 'score'"`, "title", "task", "url", "after_number - before_number")
	h.expect("Backlog|24; Review|24; Doing|120; Backlog|180", "", `"from": "stays", "where": "entered > add_days(now, -10)"`, "stage", "hours")
}

func TestAChangeBetweenTwoReadsSaysSo(t *testing.T) {
	w := week()
	h := record(t, w, func(log *history.Log) {
		i := slices.IndexFunc(log.Events, func(e history.Event) bool { return e.Field == "owner" })
		log.Events[i].Since, log.Events[i].By = w.Ago(5.25), blueprint.ID{}
	})
	h.expect("false|6|-", "gaps between 2027-03-05 06:00 and 2027-03-05 11:59", lately+` && field == 'owner'"`, "exact", "hours_between(earliest, at)", "by")
	h.expect("-|Person 2", "cannot tell", `"from": "tasks"`, "was(owner, add_hours(now, -121))", "was(owner, add_hours(now, -120))")
}

func TestWhatIsGoneKeepsItsNameButIsNotListed(t *testing.T) {
	w := week()
	w.Gone = map[string][]int{"columns": {4}, "users": {2}}
	h := record(t, w)
	h.expect("Review|Review|true", "", lately+` && after_stage == 'Doing'"`, "before", "before_column", "backwards")
	h.expect("Person 2", "", lately+` && field == 'owner'"`, "after_user")
	h.expect("11", "History begins", `[{"id": "all", "from": "stays"},
		{"id": "q", "from": "columns", "join": [{"from": "all", "as": "s", "many": true, "on": {"self": "column"}}], "aggregate": [{"as": "n", "op": "count"}]}]`, "n")
}

func TestOnlyReadableProjectsHaveAPast(t *testing.T) {
	w := historytest.New(now, 2, 10)
	w.Create(w.Ago(9), 1).Change(w.Ago(5), func(s *state) { s.Project = 2 }).Change(w.Ago(4), func(s *state) { s.Title = "Secret" })
	w.Create(w.Ago(9), 2).Change(w.Ago(8), func(s *state) { s.Score = 7 }).Change(w.Ago(7), func(s *state) { s.Score = 1 }).
		Change(w.Ago(5), func(s *state) { s.Project = 1 })
	w.Lost = []int{2}
	h := record(t, w, func(log *history.Log) {
		log.Events = append(log.Events, history.Event{Task: 2, Project: blueprint.NumberID(1), Kind: history.Commented, Since: w.Ago(1), At: w.Ago(1), Audience: "managers"})
		log.Time = []history.TimeEntry{{Task: 2, At: w.Ago(6), Hours: 8}, {Task: 2, At: w.Ago(3), Hours: 1.5, User: blueprint.NumberID(3), Exact: true}}
	})
	h.expect("Task 1|-|-|-; Task 2|project|-|Project 1; Task 2|column|-|Backlog; Task 2|swimlane|-|Lane 1", "", lately+`"`, "title", "field", "before", "after")
	h.expect("1", "", `"from": "tasks", "at": "add_days(now, -6)"`, "id")
	h.expect("2", "", `"from": "tasks", "at": "add_days(now, -3)"`, "id")
	h.expect("-|-", "cannot tell", `"from": "tasks"`, "was(score, add_hours(now, -180))", "times_back")
	h.expect("Task 2|Person 3|1.5", "", `"from": "time_entries", "where": "at > add_days(now, -10)"`, "title", "user", "hours")
}

func TestAPageNarrowsThePast(t *testing.T) {
	h := record(t, week())
	count := `, "aggregate": [{"as": "n", "op": "count"}]`
	h.page = view.Page{"project": 2}
	h.expect("3", "", lately+`"`+count, "n")
	h.expect("2", "", `"from": "open_tasks", "at": "add_days(now, -3)"`, "id")
	h.expect("12", "", lately+`", "scope": "all"`+count, "n")
	h.page = view.Page{"project": 1, "task": 1}
	h.expect("9", "", lately+`"`+count, "n")
}

func TestFinishedOutlastsLaterMovesAndReadsNoBlocks(t *testing.T) {
	w := historytest.New(now, 1, 10)
	finished := func() *historytest.Task { return w.Create(w.Ago(9), 1).Move(w.Ago(8), historytest.Done) }
	finished().Change(w.Ago(3), func(s *state) { s.Lane = 1 })
	finished().Move(w.Ago(3), historytest.Shipped).Change(w.Ago(2), func(s *state) { s.Closed = true })
	finished().Move(w.Ago(3), historytest.Doing).Move(w.Ago(3), historytest.Done)
	unrecorded := finished().Change(w.Ago(7), func(s *state) { s.Lane = 1 })
	h := record(t, w)
	unrecorded.Move(w.Ago(2), historytest.Doing).Move(w.Ago(1), historytest.Done)
	h.expect("8; 8; 3; 1", "", `"from": "tasks"`, "days_between(finished, now)")

	later := finished().Change(w.Ago(1), func(s *state) { s.Lane = 2 })
	h.add(w.Log([]*historytest.Task{later}, nil))
	h.reader = past.NewReader(h.options)
	h.expect("8; 8; 3; 1; 8", "", `"from": "tasks"`, "days_between(finished, now)")
	if blocks, _ := filepath.Glob(filepath.Join(h.options.CacheDir, "*", "*", "blocks")); len(blocks) > 0 {
		t.Error("a view of finished made the copy of all history")
	}
}

func TestANewEventCostsOnlyItsBlock(t *testing.T) {
	w := historytest.New(now, 1, 10)
	for range history.BlockSize + 1 {
		w.Create(w.Ago(9), 1)
	}
	h := record(t, w)
	count := lately + `", "aggregate": [{"as": "n", "op": "count"}]`
	h.expect("513", "", count, "n")
	files, _ := filepath.Glob(filepath.Join(h.options.CacheDir, "*", "*", "blocks", "block-*"))
	before, _ := os.Stat(files[0])

	h.add(w.Log([]*historytest.Task{w.Create(w.Ago(1), 1)}, nil))
	other := past.NewReader(h.options)
	for _, h.reader = range []*past.Reader{other, h.reader} {
		h.expect("514", "", count, "n")
	}
	if after, _ := os.Stat(files[0]); len(files) != 2 || !os.SameFile(before, after) {
		t.Errorf("the first of %v was written again", files)
	}
	if err := os.WriteFile(files[0], []byte("damaged by something"), 0o600); err != nil {
		t.Fatal(err)
	}
	h.reader = past.NewReader(h.options)
	h.expect("514", "", count, "n")
}

func TestMistakesAreRefusedWithAHint(t *testing.T) {
	const at = `"from": "tasks", "at": "today"`
	for rest, want := range map[string]string{
		tableOf(at, "subtask_count"):                                      "read task.subtask_count",
		tableOf(at, "description"):                                        "history does not keep description",
		tableOf(at, "self.owner"):                                         `no field "owner"`,
		tableOf(`"from": "events", "at": "today"`, "kind"):                "at reads tasks as they stood",
		tableOf(`"from": "tasks", "at": "due"`, "id"):                     `unknown field "due"`,
		tableOf(`"from": "tasks", "at": "3"`, "id"):                       "a date or a time",
		tableOf(`"from": "past tasks"`, "id"):                             "unknown entity",
		tableOf(`"from": "tasks"`, "was(position, now)"):                  "history does not keep position",
		tableOf(`"from": "tasks"`, "was('due', now)"):                     "with no quotes",
		tableOf(`"from": "events"`, "was(project, now)"):                  "was(task.column, time)",
		tableOf(`"from": "tasks"`, "was(owner.name, now)"):                "was reads a field of tasks",
		tableOf(`"from": "tasks", "group": ["owner"]`, "was(owner, now)"): "before grouping",
		`"queries": [{"id": "q", ` + at + `}], "widgets": [{"id": "w", "type": "table", "query": "q", "actions": [{"type": "close", "on": "task"}]}]`: "of the past",
	} {
		_, err := compile(rest)
		problems, _ := err.(blueprint.Problems) //nolint:errorlint // Compile wraps nothing
		if len(problems) == 0 || !strings.Contains(problems[0].Message+" "+problems[0].Hint, want) {
			t.Errorf("%s\n got %v\nwant %s", rest, []blueprint.Problem(problems), want)
		}
	}
}

func TestABlueprintsOwnNamesWin(t *testing.T) {
	h := record(t, week())
	h.expect("Task 1", "", `[{"id": "events", "from": "tasks"}, {"id": "q", "from": "events"}]`, "title")
	out := h.evaluate(`"places": ["own_board"], "data": [{"id": "stays", "as_of": "2027-03-01", "fields": {"hotel": "text"}, "rows": [{"hotel": "Ritz"}]}], `+
		tableOf(`"from": "stays"`, "hotel"), view.Viewer{})
	if rows := out.View.Widgets[0].Rows; len(rows) != 1 {
		t.Errorf("the dataset gave %v", rows)
	}
}

func TestRowsLinkToTheirTasksAndOfferNothingOnceThoseAreDeleted(t *testing.T) {
	h := record(t, week())
	out := h.evaluate(`"controls": [{"id": "when", "type": "date", "label": "When"}],
		"queries": [{"id": "e", "from": "events", "where": "kind == 'created'"}, {"id": "then", "from": "tasks", "at": "controls.when"}], "widgets": [
		{"id": "e", "type": "table", "query": "e", "actions": [{"type": "reassign", "on": "task"}]}, {"id": "b", "type": "board", "query": "then", "lane": "stage"}]`,
		view.Viewer{Controls: map[string]any{"when": "2027-03-05"}})
	for _, w := range out.View.Widgets {
		if len(w.Marks) != 2 {
			t.Fatalf("%s has the rows %v", w.ID, w.Rows)
		}
		for i, mark := range w.Marks {
			exists := w.Rows[i]["title"] == "Task 1"
			if (mark.Links["title"] == "https://tracker.example/task/1") != exists || (len(mark.Targets) > 0) != (exists && w.ID == "e") {
				t.Errorf("%s: %v has %+v", w.ID, w.Rows[i], mark)
			}
		}
	}
}

func TestAStayEndsWhenItsTaskGoesOutOfSight(t *testing.T) {
	w := historytest.New(now, 1, 10)
	w.Create(w.Ago(9), 1)
	h := record(t, w, func(log *history.Log) {
		values := log.Tasks[0].Values
		log.Events = append(log.Events, history.Event{Task: 1, Kind: history.Changed, Field: "project", Before: values["project"], Since: w.Ago(7), At: w.Ago(7)})
		delete(values, "project")
	})
	h.expect("48|false", "", `"from": "stays", "where": "entered > add_days(now, -10)"`, "hours", "exact")
}
