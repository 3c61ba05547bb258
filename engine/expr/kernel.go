package expr

import (
	"math"

	"graft/engine/table"
)

var nan = math.NaN()

// finite keeps infinities, which JSON cannot hold, and negative zero out of results.
func finite(x float64) float64 { return x + (x - x) }

// Finite makes the infinities among numbers missing, in place.
func Finite(numbers table.Numbers) table.Numbers {
	for i, x := range numbers {
		numbers[i] = finite(x)
	}
	return numbers
}

// mask is what a row number is ANDed with to index an argument: a single row stands for all.
func mask(length int) int {
	if length == 1 {
		return 0
	}
	return -1
}

// each applies f to every value.
func each[S ~[]A, A, R any](values S, f func(A) R) []R {
	out := make([]R, len(values))
	table.SplitCostly(len(values), 2, func(from, to int) {
		for i := from; i < to; i++ {
			out[i] = f(values[i])
		}
	})
	return out
}

// pairs applies f to the values of n rows.
func pairs[SA ~[]A, SB ~[]B, A, B, R any](n int, a SA, b SB, f func(A, B) R) []R {
	out := make([]R, n)
	maskA, maskB := mask(len(a)), mask(len(b))
	table.SplitCostly(n, 2, func(from, to int) {
		for i := from; i < to; i++ {
			out[i] = f(a[i&maskA], b[i&maskB])
		}
	})
	return out
}

// perDay applies f to every date, once for each day when there are fewer days than rows.
func perDay[R any](days table.Dates, missing R, f func(int32) R) []R {
	first, last, _ := bounds(days, table.NoDate)
	if span := int(last) - int(first) + 1; span < len(days) {
		results := make([]R, span)
		for i := range results {
			results[i] = f(first + int32(i))
		}
		out := make([]R, len(days))
		table.Split(len(days), func(from, to int) {
			for i := from; i < to; i++ {
				if offset := uint(int(days[i]) - int(first)); offset < uint(len(results)) {
					out[i] = results[offset]
				} else {
					out[i] = missing
				}
			}
		})
		return out
	}
	return each(days, func(day int32) R {
		if day == table.NoDate {
			return missing
		}
		return f(day)
	})
}

// bounds finds the least and greatest values, given that missing is below every other.
func bounds[S ~[]T, T int32 | int64](values S, missing T) (least, greatest T, found bool) {
	// One less than the lowest integer wraps around to the highest, which takes missing out of the minimum.
	least, greatest = missing-1, missing
	for _, value := range values {
		least, greatest = min(least, value-1), max(greatest, value)
	}
	if greatest == missing {
		return 0, 0, false
	}
	return least + 1, greatest, true
}

// perWord applies f once to each distinct text.
func perWord[R any](m *Machine, texts table.Texts, missing R, f func(string) R) []R {
	codes, words := texts.InUse()
	m.spendReading(words)
	return table.Gather(eachWord(words, f), codes, missing)
}

func eachWord[R any](words []string, f func(string) R) []R {
	out := make([]R, len(words))
	table.SplitCostly(len(words), 16, func(from, to int) {
		for i := from; i < to; i++ {
			out[i] = f(words[i])
		}
	})
	return out
}

func (m *Machine) spendReading(words []string) { m.Spend(len(words) + wordBytes(words)/16) }

func wordBytes(words []string) int {
	bytes := 0
	for _, word := range words {
		bytes += len(word)
	}
	return bytes
}

// perTexts applies f to the texts of each row, once per distinct text when either side is shared.
func perTexts[R any](c call, missing R, f func(a, b string) R) []R {
	a, b := c.args[0].(table.Texts), c.args[1].(table.Texts)
	switch {
	case a.Len() == c.n && b.Len() == 1 && b.Codes[0] != table.NoCode:
		return perWord(c.Machine, a, missing, func(word string) R { return f(word, b.Words[b.Codes[0]]) })
	case b.Len() == c.n && a.Len() == 1 && a.Codes[0] != table.NoCode:
		c.Spend(len(wordAt(a, 0)) * min(len(b.Words), c.n) / 16)
		return perWord(c.Machine, b, missing, func(word string) R { return f(a.Words[a.Codes[0]], word) })
	}
	c.Spend((textBytes(a, c.n) + textBytes(b, c.n)) / 16)
	return pairs(c.n, a.Codes, b.Codes, func(x, y int32) R {
		if x == table.NoCode || y == table.NoCode {
			return missing
		}
		return f(a.Words[x], b.Words[y])
	})
}

// textBytes is the length of the texts of n rows.
func textBytes(texts table.Texts, n int) int {
	bytes, rowMask := 0, mask(texts.Len())
	for i := range n {
		if code := texts.Codes[i&rowMask]; code != table.NoCode {
			bytes += len(texts.Words[code])
		}
	}
	return bytes
}

// perDistinct builds a text from the arguments, once for each distinct combination of them.
// A missing argument gives missing. build gets columns of equal length and a row of them.
func (c call) perDistinct(build func(args []table.Column, row int) string) table.Texts {
	var varying []table.Column
	for _, arg := range c.args {
		if arg.Len() == c.n {
			varying = append(varying, arg)
		}
	}
	groups := c.Group(c.n, varying...).Packed()
	args := make([]table.Column, len(c.args))
	for i, arg := range c.args {
		if args[i] = arg; arg.Len() == c.n {
			args[i] = c.Take(arg, groups.First)
		}
		args[i] = c.Stretch(args[i], len(groups.First))
	}
	built := make([]string, 0, len(groups.First))
	positions := table.Repeat(table.NoRow, len(groups.First))
	for row := range positions {
		if !anyMissing(args, row) {
			positions[row] = int32(len(built))
			built = append(built, build(args, row))
			c.spendText(16 + len(built[len(built)-1]))
		}
	}
	texts := table.Encode(built)
	texts.Codes = table.Gather(table.Gather(texts.Codes, positions, table.NoCode), groups.Of, table.NoCode)
	return texts
}

func anyMissing(columns []table.Column, row int) bool {
	for _, column := range columns {
		if table.IsMissing(column, row) {
			return true
		}
	}
	return false
}

func wordAt(column table.Column, row int) string {
	texts := column.(table.Texts)
	return texts.Words[texts.Codes[row]]
}

// wholeAt reads a count, kept within what an int holds on any machine.
func wholeAt(column table.Column, row int) int {
	return int(max(min(column.(table.Numbers)[row], math.MaxInt32), math.MinInt32))
}

// Absence says of each row whether its value is missing.
func Absence(column table.Column) table.Bools {
	switch c := column.(type) {
	case table.Bools:
		return equalTo(c, table.Unknown)
	case table.Times:
		return equalTo(c, table.NoTime)
	case table.Dates:
		return equalTo(c, table.NoDate)
	case table.Texts:
		return equalTo(c.Codes, table.NoCode)
	case table.Refs:
		return equalTo(c.Rows, table.NoRow)
	case table.Numbers:
		return each(c, func(x float64) table.Truth { return table.TruthOf(math.IsNaN(x)) })
	}
	out := make(table.Bools, column.Len())
	for row := range out {
		out[row] = table.TruthOf(table.IsMissing(column, row))
	}
	return out
}

// Present selects the rows that have a value.
func Present(column table.Column) table.Selection {
	return table.All(column.Len()).Where(negate(Absence(column)))
}
