package expr

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"graft/engine/parallel"
	"graft/engine/table"
)

// The oracle's worlds are too small to be split among cores.
func TestManyRowsGroupAndReduceAsAPlainLoopDoes(t *testing.T) {
	n := 3*parallel.ChunkRows + 11
	m := NewMachine(t.Context(), nil, new(table.Scratch), time.UTC, "en")
	random := rand.New(rand.NewPCG(1, 4))
	for _, kinds := range []int32{1, 40, 30_000} {
		days, flags, values := make(table.Dates, n), make(table.Bools, n), make(table.Numbers, n)
		members := map[[2]int32][]int32{}
		for row := range int32(n) {
			days[row], flags[row] = []int32{table.NoDate, random.Int32N(kinds)}[min(random.IntN(9), 1)], table.Truth(random.IntN(3))
			values[row] = float64(random.IntN(2000) - 1000)
			if int(row) > n/2 && random.IntN(4) == 0 {
				values[row] = nan
			}
			key := [2]int32{days[row], int32(flags[row])}
			members[key] = append(members[key], row)
		}
		groups, reduced := m.Group(n, days, flags), map[string]table.Numbers{}
		for _, op := range []string{"sum", "avg", "min", "max"} {
			reduced[op] = m.Reduce(op, values, groups.Of, len(groups.First)).(table.Numbers)
		}
		lists := Members(groups.Of, len(groups.First))
		lists.Items = table.Take(values, lists.Items.(table.Refs).Rows)
		if !slices.Equal(m.sumLists(lists), reduced["sum"]) {
			t.Errorf("%d kinds: the sums of lists differ from those of groups", kinds)
		}
		for key, rows := range members {
			group, present := groups.Of[rows[0]], slices.DeleteFunc(table.Gather(values, rows, nan), math.IsNaN)
			if groups.First[group] != rows[0] || int(groups.Sizes[group]) != len(rows) {
				t.Fatalf("group %v starts at %d and has %d rows", key, groups.First[group], groups.Sizes[group])
			}
			if len(present) == 0 {
				continue
			}
			sum := 0.0
			for _, x := range present {
				sum += x
			}
			for op, want := range map[string]float64{"sum": sum, "avg": sum / float64(len(present)), "min": slices.Min(present), "max": slices.Max(present)} {
				if got := reduced[op][group]; got != want {
					t.Fatalf("the %s of group %v is %v, want %v", op, key, got, want)
				}
			}
		}
	}
}
