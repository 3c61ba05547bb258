package edit_test

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"graft/blueprint"
	"graft/internal/xslices"
	"graft/review"
)

func (r *rig) addCards(count int) (cards []int64) {
	for range count {
		cards = append(cards, r.p.AddTask("Card", nil))
	}
	return cards
}

// cards reads the open tasks of the rig's project, in the order of a column.
func (r *rig) cards() []int64 {
	tasks := r.k.Call("getAllTasks", params{"project_id": r.p.ID}).List()
	slices.SortFunc(tasks, func(a, b value) int {
		return cmp.Or(cmp.Compare(a.Get("position").Int(), b.Get("position").Int()), cmp.Compare(a.Get("id").Int(), b.Get("id").Int()))
	})
	return xslices.Map(tasks, func(task value) int64 { return task.Get("id").Int() })
}

func (r *rig) wantCards(want ...int64) {
	r.Helper()
	if got := r.cards(); !slices.Equal(got, want) {
		r.Fatalf("the column holds %v, want %v", got, want)
	}
}

// The closed task leaves the others at 2, 3 and 4, so Kanboard takes the first for being second already.
func TestReorderingInAColumnWithGaps(t *testing.T) {
	r := onEither(t)
	c := r.addCards(4)
	r.k.Call("closeTask", params{"task_id": c[0]})
	done := r.apply(change("reorder", c[1], "position", 2))
	r.wantText(written(done.Items[0].Edits), "Position: 1 → 2; Above: #")
	r.wantCards(c[2], c[1], c[3])
	r.undo(done)
	r.wantCards(c[1], c[2], c[3])
	r.apply(change("reorder", c[1], "position", 99))
	r.wantCards(c[2], c[3], c[1])
}

func TestSortingAColumnMovesOnlyWhatItMust(t *testing.T) {
	r := onEither(t)
	c := r.addCards(5)
	want := []int64{c[1], c[2], c[3], c[4], c[0]}
	var changes []blueprint.Change
	for i, task := range want {
		changes = append(changes, change("reorder", task, "position", i+1))
	}
	r.wantStates(r.confirm(r.propose(changes...)), review.Applied)
	r.wantCards(want...)
}

func TestATaskKeepsToItsNeighbourWhileOthersEditTheColumn(t *testing.T) {
	r := onEither(t)
	c := r.addCards(4)
	shown, orphan := r.propose(change("reorder", c[3], "before", c[1])), r.propose(change("reorder", c[2], "after", c[0]))
	r.k.Call("closeTask", params{"task_id": c[0]})
	r.wantStates(r.confirm(shown), review.Applied)
	r.wantStates(r.confirm(orphan), review.Stale)
	r.wantCards(c[3], c[1], c[2])
	_, err := r.try(change("reorder", c[1], "before", r.p.AddTask("Elsewhere", params{"column_id": r.p.Columns[1]})))
	r.wantProblem(err, "/changes/0/before", "same column and swimlane")
	_, err = r.try(change("reorder", c[1], "before", c[2], "position", 1))
	r.wantProblem(err, "/changes/0", "not more than one")
}

// Some cards are dragged about, and some of the review's changes are left out. All the other cards must end in the order that was asked for.
func TestRandomDragsGiveTheirOrderWhicheverAreLeftOut(t *testing.T) {
	r := onStandin(t)
	r.addCards(7)
	random := rand.New(rand.NewPCG(18, 0))
	for round := range 24 {
		before := r.cards()
		want := slices.Clone(before)
		var drags []blueprint.Change
		for range 2 + random.IntN(5) {
			from, beside, below := random.IntN(len(want)), random.IntN(len(want)-1), random.IntN(2)
			task := want[from]
			want = slices.Delete(want, from, from+1)
			drags = append(drags, change("reorder", task, []string{"before", "after"}[below], want[beside]))
			want = slices.Insert(want, beside+below, task)
		}
		if slices.Equal(want, before) {
			continue
		}
		shown := r.propose(drags...)
		var keep []int
		var dropped []int64
		for i, item := range shown.Items {
			if i > 0 && round%2 == 1 && random.IntN(2) == 0 {
				dropped = append(dropped, item.Record.Number())
			} else {
				keep = append(keep, item.Index)
			}
		}
		done := r.confirm(shown, keep...)
		kept := func(cards []int64) []int64 {
			return xslices.Filter(cards, func(task int64) bool { return !slices.Contains(dropped, task) })
		}
		if got := r.cards(); done.State != review.Applied || !slices.Equal(kept(got), kept(want)) || len(shown.Items) > len(drags) {
			t.Fatalf("round %d: %d moves took %v to %v, want %v without %v: %s", round, len(shown.Items), before, got, want, dropped, outcomes(done))
		}
		if round%4 < 2 {
			r.undo(done)
			r.wantCards(before...)
		}
	}
}
