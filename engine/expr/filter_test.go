package expr

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"graft/engine/table"
	"graft/internal/xslices"
)

func TestTestsPassTheRowsThatComparisonsMakeTrue(t *testing.T) {
	m := NewMachine(t.Context(), nil, new(table.Scratch), time.UTC, "en")
	random := rand.New(rand.NewPCG(1, 3))
	for _, values := range []table.Column{
		table.Numbers{nan, -nan, -math.MaxFloat64, -1, math.Copysign(0, -1), 0, math.SmallestNonzeroFloat64, 1, math.Nextafter(1, 2), math.MaxFloat64},
		table.Times{table.NoTime, firstDay * secondsPerDay, -1, 0, 1, lastDay * secondsPerDay},
		table.Dates{table.NoDate, firstDay, -1, 0, 1, lastDay},
	} {
		column := table.Take(values, xslices.Map(table.Sequence(150), func(int32) int32 { return random.Int32N(int32(values.Len())) }))
		check := func(test table.Test, want table.Bools, what ...any) {
			marks := table.MarkAll(column.Len())
			marks.Keep(test)
			if !slices.Equal(marks, want.Marks()) {
				t.Error("the wrong rows pass", what)
			}
		}
		for row := range int32(values.Len()) {
			other := table.Take(values, []int32{row})
			for _, o := range []outcomes{{1, 0, 0}, {1, 1, 0}, {0, 1, 1}, {0, 0, 1}} {
				want := m.compare(column.Len(), column, m.Stretch(other, column.Len()), o)
				check(orderingTest(column, other, o), want, o, other)
				if !slices.Equal(m.compare(column.Len(), column, other, o), want) {
					t.Error("comparing with one value differs from comparing with a column of it", o, other)
				}
			}
			if same := equalityTest(column, other, true); same != nil {
				want := equal(call{Machine: m, node: &Node{Args: []*Node{{}, {}}}, args: []table.Column{column, other}, n: column.Len()})
				check(same, want, "==", other)
				check(equalityTest(column, other, false), negate(want), "!=", other)
			}
		}
	}
}
