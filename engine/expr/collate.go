package expr

import (
	"bytes"
	"cmp"
	"slices"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"graft/engine/table"
)

// collatedBytes is how much of a text decides its place by collation; bytes decide the rest.
const collatedBytes = 200

// textRanks gives each row a number that sorts as its text does, or table.NoCode.
func (m *Machine) textRanks(texts table.Texts) []int32 {
	if texts.Ranked {
		return texts.Codes
	}
	if len(texts.Words) > 4*texts.Len() {
		texts.Codes, texts.Words = texts.InUse()
	}
	m.Spend(32*len(texts.Words) + min(wordBytes(texts.Words), len(texts.Words)*collatedBytes))
	words, locale := texts.Words, m.locale
	return table.Gather(m.data.Ranks(texts, func() []int32 { return collationRanks(words, locale) }), texts.Codes, table.NoCode)
}

// collationRanks ranks distinct words as a reader of the locale expects: "task 2" before "Task 10".
func collationRanks(words []string, locale string) []int32 {
	if len(words) < 2 {
		return make([]int32, len(words))
	}
	keys := make([][]byte, len(words))
	table.SplitCostly(len(words), 200, func(from, to int) {
		collator, buffer := collate.New(language.Make(locale), collate.IgnoreCase, collate.Numeric), &collate.Buffer{}
		for i, word := range words[from:to] {
			keys[from+i] = bytes.Clone(collator.KeyFromString(buffer, word[:min(len(word), collatedBytes)]))
			buffer.Reset()
		}
	})
	order := table.Sequence(len(words))
	slices.SortFunc(order, func(a, b int32) int {
		if byKey := bytes.Compare(keys[a], keys[b]); byKey != 0 {
			return byKey
		}
		return cmp.Compare(words[a], words[b])
	})
	return inverse(order)
}
