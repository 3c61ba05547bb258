package engine_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"
	"time"

	"graft/engine"
	"graft/engine/enginetest"
	"graft/engine/view"
)

func tasksWhere(t *testing.T, condition string) *engine.Plan {
	return enginetest.Plan(t, fmt.Sprintf(`"queries": [{"id": "q", "from": "tasks", "where": %q}],
		"widgets": [{"id": "w", "type": "list", "query": "q"}]`, condition))
}

func evaluateAt(t *testing.T, plan *engine.Plan, input engine.Input, now time.Time) engine.Output {
	input.Now, input.TrackClock = now, true
	out, err := plan.Evaluate(t.Context(), input)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func TestAViewExpiresWhenTheClockCouldNextChangeIt(t *testing.T) {
	now, nextDue := enginetest.Now, time.Date(2027, time.March, 19, 17, 0, 0, 0, enginetest.Zone)
	for condition, want := range map[string]time.Time{
		"score > 1":                              {},
		"due < today":                            {},
		"id == 1 && overdue":                     nextDue,
		"id == 4 && now >= due":                  nextDue,
		"hours_between(due, now) > 1":            now.Add(time.Second),
		"overdue || due < add_hours(now, 100.0)": now.Add(time.Second),
	} {
		if got := evaluateAt(t, tasksWhere(t, condition), enginetest.Input(), now).Expires; !got.Equal(want) {
			t.Errorf("%s expires at %s, want %s", condition, got, want)
		}
	}
	searching := enginetest.Input()
	searching.Viewer.Widgets = map[string]view.WidgetState{"w": {Search: "minutes"}}
	if got := evaluateAt(t, tasksWhere(t, "open"), searching, now).Expires; !got.Equal(now.Add(time.Second)) {
		t.Errorf("a search expires at %s", got)
	}
}

func TestAViewStaysTheSameUntilItExpires(t *testing.T) {
	random, input := rand.New(rand.NewPCG(1, 2)), enginetest.Input()
	for _, condition := range []string{
		"overdue", "due <= now", "now < due", "due == now", "started != now", "day(due) < now", "depends_on.exists(d, d.overdue)",
		"started < now ? due > now : open", "hours_between(due, now) > 0", "due in [now]",
	} {
		plan := tasksWhere(t, condition)
		for range 60 {
			// Days on which a task starts or is due, at an hour when one does, give or take a second.
			day, hour := []int{5, 8, 10, 19}[random.IntN(4)], []int{0, 9, 17}[random.IntN(3)]
			now := time.Date(2027, time.March, day, hour, 0, random.IntN(3)-1, 0, enginetest.Zone)
			first := evaluateAt(t, plan, input, now)
			last := time.Date(2027, time.March, now.Day(), 23, 59, 59, 0, enginetest.Zone)
			if !first.Expires.IsZero() && !first.Expires.After(last) {
				last = first.Expires.Add(-time.Second)
			}
			if !reflect.DeepEqual(first.View, evaluateAt(t, plan, input, last).View) {
				t.Fatalf("%s differs between %s and %s", condition, now, last)
			}
		}
	}
}
