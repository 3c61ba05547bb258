package expr

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"graft/engine/table"
)

func TestSortAndLeadingAgreeWithAPlainSort(t *testing.T) {
	m := NewMachine(t.Context(), nil, new(table.Scratch), time.UTC, "en")
	for seed := range uint64(200) {
		random, down := rand.New(rand.NewPCG(seed, 1)), seed%2 == 0
		values := make(table.Numbers, random.IntN(1500))
		for i := range values {
			values[i] = []float64{math.NaN(), math.Copysign(0, -1), float64(random.IntN(5) - 2), random.NormFloat64() * 1e9}[random.IntN(1+int(seed%4))]
		}
		want := table.Sequence(len(values))
		slices.SortStableFunc(want, func(a, b int32) int {
			x, y := values[a], values[b]
			if down {
				x, y = -x, -y
			}
			return cmp.Or(cmp.Compare(bit(math.IsNaN(x)), bit(math.IsNaN(y))), cmp.Compare(x, y))
		})
		if got := m.Sort(table.Sequence(len(values)), m.SortKeys(values, down)); !slices.Equal(got, want) {
			t.Fatalf("seed %d: the order differs", seed)
		}
		count := 1 + random.IntN(20)
		leading := m.Leading(values, down, count).Rows()
		for _, row := range want[:min(count, len(want))] {
			if !slices.Contains(leading, row) {
				t.Fatalf("seed %d: row %d is not among the leading", seed, row)
			}
		}
	}
}
