package table

import (
	"slices"
	"testing"
)

func TestAShelfLendsItsMemoryAgainButNeverTwiceAtOnce(t *testing.T) {
	var s Scratch
	s.Rows.Dirty(8)
	s.Reset()
	first, second := s.Rows.Dirty(4), s.Rows.Dirty(4)
	copy(second, []int32{5, 6, 7, 8})
	_ = append(first, 1)
	if second[0] != 5 {
		t.Error("growing one slice wrote into the next")
	}
	s.Reset()
	if again := s.Rows.Zeros(8); &again[0] != &first[0] || !slices.Equal(again, make([]int32, 8)) {
		t.Errorf("after a reset: %v", again)
	}
}

func TestAShelfKeepsNoMoreThanItsLimit(t *testing.T) {
	var s Scratch
	s.Truths.Dirty(3 * maxShelf)
	s.Reset()
	if lent := s.Truths.Dirty(2 * maxShelf); len(lent) != 2*maxShelf || len(s.Truths.values) > maxShelf {
		t.Errorf("lent %d and holds %d", len(lent), len(s.Truths.values))
	}
}
