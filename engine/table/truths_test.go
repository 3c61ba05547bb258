package table_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"graft/engine/parallel"
	"graft/engine/table"
)

// The lengths straddle a word, a run of 64 and a chunk.
func TestTruthsByTheWordEqualTruthsOneByOne(t *testing.T) {
	const f, y, u = table.False, table.True, table.Unknown
	and := [3][3]table.Truth{f: {f, f, f}, y: {f, y, u}, u: {f, u, u}}
	or := [3][3]table.Truth{f: {f, y, u}, y: {y, y, y}, u: {u, y, u}}
	not := [3]table.Truth{f: y, y: f, u: u}
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{0, 1, 7, 8, 9, 63, 64, 65, 130, parallel.ChunkRows - 1, 2*parallel.ChunkRows + 77} {
		a, b := make(table.Bools, n), make(table.Bools, n)
		for i := range n {
			a[i], b[i] = table.Truth(random.IntN(3)), table.Truth(random.IntN(3))
		}
		both, either, opposite := slices.Clone(a), slices.Clone(a), make(table.Bools, n)
		both.Connect(b, f)
		either.Connect(b, y)
		opposite.Negate(a)

		var counts [3]int
		var trueRows []int32
		for i := range n {
			if both[i] != and[a[i]][b[i]] || either[i] != or[a[i]][b[i]] || opposite[i] != not[a[i]] {
				t.Fatalf("row %d of %d: %d and %d gave %d, %d, %d", i, n, a[i], b[i], both[i], either[i], opposite[i])
			}
			counts[a[i]]++
			if a[i] == y {
				trueRows = append(trueRows, int32(i))
			}
		}
		if got := [3]int{a.Count(f), a.Count(y), a.Count(u)}; got != counts {
			t.Errorf("%d rows: counted %v, want %v", n, got, counts)
		}
		if !slices.Equal(table.All(n).Where(a).Rows(), trueRows) {
			t.Errorf("%d rows: the wrong ones were selected", n)
		}
	}
}
