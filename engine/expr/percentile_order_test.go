package expr

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"graft/engine/table"
)

func TestAPercentileDoesNotDependOnThoseFoundBeforeIt(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		values := make(table.Numbers, 1+random.IntN(200))
		for i := range values {
			values[i] = float64(random.IntN(len(values)))
		}
		m := NewMachine(t.Context(), nil, new(table.Scratch), time.UTC, "en")
		ranked := m.Rank(values, make([]int32, len(values)), 1)
		for range 8 {
			p := float64(random.IntN(41)) * 2.5
			if got, want := m.Percentiles(ranked, p)[0], Percentile(slices.Clone(values), p); got != want {
				t.Fatalf("percentile %v of %v is %v after %v, want %v", p, values, got, ranked.found, want)
			}
		}
	}
}
