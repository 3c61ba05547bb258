package past_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"graft/engine/parallel"
	"graft/internal/testkit/historytest"
	"graft/internal/xslices"
)

// These tests compare answers with what a simulated team really did, which they work out state by state.

func simulated(t *testing.T, seed uint64) *home {
	w := historytest.New(now, 3, 41)
	w.Simulate(seed, 40, 1500)
	return record(t, w)
}

func person(id int) any {
	if id == 0 {
		return nil
	}
	return fmt.Sprint("Person ", id)
}

func compare(t *testing.T, what string, want, got []string, unknown string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" || len(want) == 0 || unknown != "" {
		t.Fatalf("%s: %s (-truth +answer)\n%s", what, unknown, diff)
	}
}

func TestAtGivesTheTrueState(t *testing.T) {
	fields := []string{"id", "title", "project", "stage", "swimlane", "owner", "score", "due", "open", "done", "overdue", "tags",
		"task != null", "finished", "closed", "moved", "began", "times_back", "times_slipped"}
	for seed := range uint64(2) {
		h := simulated(t, seed)
		changed := h.Tasks[40].Last().From
		for _, at := range []int64{h.Ago(30), h.Ago(3.3), changed - 1, changed, now.Unix()} {
			var want []string
			for _, task := range h.Tasks {
				if s, existed := task.At(at); existed {
					f := task.Flow(at)
					want = append(want, line(float64(task.ID), s.Title, fmt.Sprint("Project ", s.Project), historytest.Stages[s.Stage], fmt.Sprint("Lane ", s.Lane+1),
						person(s.Owner), float64(s.Score), written(s.Due), !s.Closed, s.IsDone(), !s.IsDone() && s.Due != 0 && s.Due < at, strings.Join(s.Tags, ", "),
						task.Deleted == 0, written(f.Finished), written(f.Closed), written(f.Moved), written(f.Began), f.Back, f.Slipped))
				}
			}
			parallel.Eagerly(func() {
				got, unknown := h.ask(fmt.Sprintf(`"from": "tasks", "at": "add_hours(now, %d / 3600)"`, at-now.Unix()), fields...)
				compare(t, fmt.Sprint("seed ", seed, " at ", written(at)), want, got, unknown)
			})
		}
	}
}

func TestTasksKnowTheirFlowAndTheirEarlierValues(t *testing.T) {
	h := simulated(t, 2)
	var want []string
	for _, task := range h.Tasks {
		if task.Deleted != 0 {
			continue
		}
		f, was := task.Flow(now.Unix()), []any{nil, nil}
		if s, existed := task.At(h.Ago(float64(task.ID % 30))); existed {
			was = []any{historytest.Stages[s.Stage], person(s.Owner)}
		}
		want = append(want, line(float64(task.ID), written(f.Began), written(f.Finished), f.Back, f.Slipped, was[0], was[1]))
	}
	got, unknown := h.ask(`"from": "tasks", "compute": [{"as": "then", "expr": "add_days(now, -(id % 30))"}]`,
		"id", "began", "finished", "times_back", "times_slipped", "was(stage, then)", "was(owner, then)")
	compare(t, "tasks", want, got, unknown)
}

func TestCumulativeFlowCountsEachTaskInTheLaneThatItThenHad(t *testing.T) {
	h := simulated(t, 3)
	counts := map[string]float64{}
	for back := range 31 {
		day := now.AddDate(0, 0, -back)
		end := min(time.Date(day.Year(), day.Month(), day.Day()+1, 0, 0, -1, 0, now.Location()).Unix(), now.Unix())
		for _, task := range h.Tasks {
			if s, existed := task.At(end); existed && s.Lane > 0 && !s.Closed {
				counts[line(day.Format(time.DateOnly), historytest.Stages[s.Stage], fmt.Sprint("Lane ", s.Lane+1))]++
			}
		}
	}
	got, unknown := h.ask(`[{"id": "some", "from": "stays", "where": "swimlane.position > 1 && open"},
		{"id": "q", "from": "some", "as_of": {"start": "entered", "end": "left", "as": "day", "range": {"from": "add_days(today, -30)"}},
		"group": ["day", "stage", "swimlane.name"], "aggregate": [{"as": "n", "op": "count"}], "having": "n > 0"}]`, "day", "stage", "swimlane.name", "n")
	slices.Sort(got)
	compare(t, "flow", xslices.Map(slices.Sorted(maps.Keys(counts)), func(key string) string { return line(key, counts[key]) }), got, unknown)
}

func TestAStayLastsFromMoveToMove(t *testing.T) {
	h := simulated(t, 4)
	var want []string
	for _, task := range h.Tasks {
		for _, stay := range task.Stays() {
			want = append(want, line(float64(task.ID), historytest.Stages[stay.Last.Stage], fmt.Sprint("Lane ", stay.Last.Lane+1), written(stay.Entered), written(stay.Left), true))
		}
	}
	got, unknown := h.ask(`"from": "stays", "where": "entered > add_days(now, -41)"`, "task_id", "stage", "swimlane", "entered", "left", "exact")
	compare(t, "stays", want, got, unknown)
}
