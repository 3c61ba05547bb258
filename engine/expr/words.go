package expr

import (
	"graft/engine/parallel"
	"graft/engine/table"
	"graft/internal/xslices"
)

// perWord applies f once to each distinct text.
func perWord[R any](m *Machine, texts table.Texts, missing R, f func(string) R) []R {
	codes, words := texts.InUse()
	m.spendReading(words)
	return table.Gather(eachWord(words, f), codes, missing)
}

func eachWord[R any](words []string, f func(string) R) []R {
	out := make([]R, len(words))
	parallel.SplitCostly(len(words), 16, func(from, to int) {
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
	Limit(len(groups.First), MaxTexts, "an expression builds", "different texts", "narrow the rows with where first")
	args := make([]table.Column, len(c.args))
	for i, arg := range c.args {
		args[i] = arg
		if arg.Len() == c.n {
			args[i] = c.Take(arg, groups.First)
		}
		args[i] = c.Stretch(args[i], len(groups.First))
	}
	built := make([]string, 0, len(groups.First))
	positions := xslices.Repeat(table.NoRow, len(groups.First))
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
