package table

import (
	"math/bits"
	"slices"

	"graft/engine/parallel"
	"graft/internal/xslices"
)

// Marks has a bit for each row, the first row's being the lowest.
type Marks []uint64

// MarksPerWord is how many rows a Test judges at once.
const MarksPerWord = 64

// Test gives a bit for each of the rows from first on that passes. Bits past the last row mean nothing.
type Test func(first int) uint64

// Window gives the values that a Test judges, with zeros past the last.
func Window[S ~[]T, T any](values S, first int) *[MarksPerWord]T {
	if rest := values[first:]; len(rest) >= MarksPerWord {
		return (*[MarksPerWord]T)(rest)
	}
	padded := new([MarksPerWord]T)
	copy(padded[:], values[first:])
	return padded
}

// MarkAll marks each of n rows.
func MarkAll(n int) Marks {
	marks := Marks(xslices.Repeat(^uint64(0), (n+MarksPerWord-1)/MarksPerWord))
	if last := n % MarksPerWord; last != 0 {
		marks[len(marks)-1] = 1<<last - 1
	}
	return marks
}

// MarkNone has room for n rows.
func MarkNone(n int) Marks { return make(Marks, (n+MarksPerWord-1)/MarksPerWord) }

// Mark marks the listed rows.
func (m Marks) Mark(rows []int32) {
	for _, row := range rows {
		m[row/MarksPerWord] |= 1 << (row % MarksPerWord)
	}
}

// Keep unmarks the rows that fail a test.
func (m Marks) Keep(test Test) {
	parallel.SplitCostly(len(m), MarksPerWord, func(from, to int) {
		for word := from; word < to; word++ {
			if m[word] != 0 {
				m[word] &= test(word * MarksPerWord)
			}
		}
	})
}

func (m Marks) count() int {
	count := 0
	for _, word := range m {
		count += bits.OnesCount64(word)
	}
	return count
}

// Before counts the marks before each of some places, none of which is past the end of the rows.
func (m Marks) Before(places []int32, scratch *Scratch) []int32 {
	words, earlier := append(slices.Clip(m), 0), make([]int32, len(m)+1)
	for i, word := range m {
		earlier[i+1] = earlier[i] + int32(bits.OnesCount64(word))
	}
	counts := scratch.Rows.Dirty(len(places))
	parallel.Split(len(places), func(from, to int) {
		part := counts[from:to]
		for i, place := range places[from:to] {
			word, within := uint32(place)/MarksPerWord, uint32(place)%MarksPerWord
			part[i] = earlier[word] + int32(bits.OnesCount64(words[word]&(1<<within-1)))
		}
	})
	return counts
}

// list fills rows with the marked ones from first on, which begins a word.
func (m Marks) list(rows []int32, first int) {
	for next := 0; next < len(rows); first += MarksPerWord {
		for word := m[first/MarksPerWord]; word != 0; word &= word - 1 {
			rows[next] = int32(first + bits.TrailingZeros64(word))
			next++
		}
	}
}
