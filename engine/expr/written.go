package expr

import (
	"bytes"
	"math"

	"graft/engine/parallel"
	"graft/engine/table"
)

// Written is a column for Search of numbers that stand for texts, such as amounts or days.
// The text of each different number is written once, searched and dropped.
type Written struct {
	Values table.Numbers
	// Write may be called from several goroutines. It gets no missing value.
	Write func(float64) string
	// Match is nil to find a term anywhere.
	Match Match
}

// Len is the number of rows.
func (w Written) Len() int { return len(w.Values) }

// Match says whether a text holds a term. Both are folded.
type Match func(text, term []byte) bool

// WholeNumbers suits dates: 5 finds the 5th but not the 15th, and 2 not the year 2027.
// A longer term may end inside a number, since it may not be typed to its end yet.
func WholeNumbers(text, term []byte) bool {
	joined := func(at int) bool {
		return at > 0 && at < len(text) && isDigit(rune(text[at-1])) && isDigit(rune(text[at]))
	}
	for at := range text {
		if bytes.HasPrefix(text[at:], term) && !joined(at) && (!isShortNumber(term) || !joined(at+len(term))) {
			return true
		}
	}
	return false
}

// NoShortNumbers suits what stands beside a date, so that "Mar 5" does not find every day of March at 5:00.
func NoShortNumbers(text, term []byte) bool { return !isShortNumber(term) && WholeNumbers(text, term) }

func isShortNumber(term []byte) bool {
	return len(term) <= 2 && isDigit(rune(term[0])) && isDigit(rune(term[len(term)-1]))
}

// DayNumbers gives days as the values of a Written.
func DayNumbers(days table.Dates) table.Numbers {
	return perDay(days, nan, func(day int32) float64 { return float64(day) })
}

// termsInWritten gives each row a code, and each code a bit for every term that its text holds.
func (m *Machine) termsInWritten(w Written, terms [][]byte) (codes, found []int32) {
	const writingSteps = 16
	groups := m.Group(w.Len(), w.Values).Packed()
	m.Spend(len(groups.First) * (writingSteps + len(terms)))
	match := w.Match
	if match == nil {
		match = bytes.Contains
	}
	found = make([]int32, len(groups.First))
	parallel.SplitCostly(len(found), writingSteps, func(from, to int) {
		var folded []byte
		for code := from; code < to; code++ {
			value := w.Values[groups.First[code]]
			if math.IsNaN(value) {
				continue
			}
			folded = appendFolded(folded[:0], w.Write(value))
			for t, term := range terms {
				if match(folded, term) {
					found[code] |= 1 << t
				}
			}
		}
	})
	return groups.Of, found
}
