package table

import "sync"

// Scratch is the memory for the columns that one evaluation makes on its way. A later evaluation uses it again,
// since fresh memory can cost more than the arithmetic done in it. The zero value lends nothing but fresh memory.
// It serves one goroutine.
type Scratch struct {
	Rows    Shelf[int32] // also codes and dates
	Numbers Shelf[float64]
	Times   Shelf[int64]
	Truths  Shelf[Truth]
}

var spareScratch = sync.Pool{New: func() any { return new(Scratch) }}

// BorrowScratch gives the memory of an evaluation that has ended, if there is one.
func BorrowScratch() *Scratch { return spareScratch.Get().(*Scratch) }

// Return ends the use of every column made in the scratch.
func (s *Scratch) Return() {
	s.Reset()
	spareScratch.Put(s)
}

// Reset is Return for a caller that will use the scratch again itself.
func (s *Scratch) Reset() {
	s.Rows.reset()
	s.Numbers.reset()
	s.Times.reset()
	s.Truths.reset()
}

// maxShelf is the most values that a shelf holds. What goes past it is left to the garbage collector.
const maxShelf = 2_500_000

// Shelf lends slices of one type.
type Shelf[T any] struct {
	values []T
	lent   int
	asked  int
	needed int // the most that an earlier evaluation asked for
}

// Dirty lends n values that hold anything, so each must be written.
func (s *Shelf[T]) Dirty(n int) []T {
	if values := s.lend(n); values != nil {
		return values
	}
	return make([]T, n)
}

// Zeros lends n zeros.
func (s *Shelf[T]) Zeros(n int) []T {
	if values := s.lend(n); values != nil {
		clear(values)
		return values
	}
	return make([]T, n)
}

func (s *Shelf[T]) lend(n int) []T {
	if s.needed > len(s.values) {
		s.values = make([]T, min(s.needed+s.needed/4, maxShelf))
	}
	s.asked += n
	if n > len(s.values)-s.lent {
		return nil
	}
	s.lent += n
	return s.values[s.lent-n : s.lent : s.lent]
}

func (s *Shelf[T]) reset() {
	s.needed, s.asked, s.lent = min(max(s.needed, s.asked), maxShelf), 0, 0
}
