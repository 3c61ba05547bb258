package table

import (
	"math/rand/v2"
	"slices"
	"testing"

	"graft/engine/parallel"
	"graft/internal/xslices"
)

// awkwardSizes lie around the ends of a word and of a chunk, and past where the work is split.
var awkwardSizes = []int{0, 1, 63, 64, 65, parallel.ChunkRows - 1, parallel.ChunkRows, parallel.ChunkRows + 1, 4*parallel.ChunkRows + 7}

func TestMarksEqualAPlainLoop(t *testing.T) {
	for _, n := range awkwardSizes {
		random, truths := rand.New(rand.NewPCG(uint64(n), 1)), make(Bools, n)
		rows, before := []int32{}, []int32{0}
		for row := range truths {
			truths[row] = Truth(random.IntN(3))
			if truths[row] == True {
				rows = append(rows, int32(row))
			}
			before = append(before, int32(len(rows)))
		}
		if !slices.Equal(All(n).Where(truths).Rows(), rows) {
			t.Errorf("of %d rows, the wrong ones are kept", n)
		}
		marks := MarkNone(n)
		marks.Mark(rows)
		if !slices.Equal(marks, truths.Marks()) {
			t.Errorf("of %d rows, the wrong ones are marked", n)
		}
		if !slices.Equal(marks.Before(Sequence(n+1), new(Scratch)), before) {
			t.Errorf("of %d rows, the marks are miscounted", n)
		}
	}
}

func TestOwnersEqualAPlainLoop(t *testing.T) {
	for _, n := range awkwardSizes {
		random, lists, want := rand.New(rand.NewPCG(uint64(n), 2)), Lists{Offsets: []int32{0}}, []int32{}
		for row := range int32(n) {
			want = append(want, xslices.Repeat(row, max(random.IntN(6)-2, 0))...)
			lists.Offsets = append(lists.Offsets, int32(len(want)))
		}
		lists.Items = Dates(want)
		if !slices.Equal(lists.Owners(), want) {
			t.Errorf("the items of %d lists have the wrong owners", n)
		}
	}
}
