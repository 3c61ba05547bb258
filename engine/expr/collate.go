package expr

import (
	"cmp"
	"encoding/binary"
	"slices"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"graft/engine/table"
	"graft/internal/xslices"
)

// collatedBytes is how much of a text decides its place by collation; bytes decide the rest.
const collatedBytes = 200

func collated(text string) string { return text[:min(len(text), collatedBytes)] }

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

// collationRanks ranks distinct texts as a reader of the locale expects: "task 2" before "Task 10".
// Letters and numbers decide first, then accents, then bytes.
func collationRanks(texts []string, locale string) []int32 {
	if len(texts) < 2 {
		return make([]int32, len(texts))
	}
	tag := language.Make(locale)
	keys := letterKeys(texts, tag)
	var accents *collate.Collator
	var buffer *collate.Buffer
	order := xslices.Map(table.Sequence(len(texts)), func(text int32) candidate { return candidate{row: text} })
	sortByKeys(order, keys, 0, func(alike []candidate) {
		if accents == nil {
			accents, buffer = collate.New(tag, collate.IgnoreCase, collate.Numeric), &collate.Buffer{}
		}
		buffer.Reset()
		for _, c := range alike {
			keys[c.row] = accents.KeyFromString(buffer, collated(texts[c.row]))
		}
		sortByKeys(alike, keys, 0, func(same []candidate) {
			slices.SortFunc(same, func(a, b candidate) int { return cmp.Compare(texts[a.row], texts[b.row]) })
		})
	})
	return inverse(xslices.Map(order, func(c candidate) int32 { return c.row }))
}

// sortByKeys orders rows whose keys agree up to a depth, and leaves each run of equal keys to tied.
// It looks at eight bytes at a time, so an opening that many texts share is read once for each, not once for each comparison.
func sortByKeys(rows []candidate, keys [][]byte, depth int, tied func([]candidate)) {
	longest := 0
	for i := range rows {
		key := keys[rows[i].row]
		longest, rows[i].key = max(longest, len(key)), eightBytes(key, depth)
	}
	if longest <= depth {
		tied(rows)
		return
	}
	slices.SortFunc(rows, func(a, b candidate) int { return cmp.Compare(a.key, b.key) })
	for len(rows) > 0 {
		run := 1
		for run < len(rows) && rows[run].key == rows[0].key {
			run++
		}
		if run > 1 {
			sortByKeys(rows[:run], keys, depth+8, tied)
		}
		rows = rows[run:]
	}
}

// eightBytes reads zeros past the end of a key.
func eightBytes(key []byte, at int) uint64 {
	if at+8 <= len(key) {
		return binary.BigEndian.Uint64(key[at:])
	}
	var padded [8]byte
	copy(padded[:], key[min(at, len(key)):])
	return binary.BigEndian.Uint64(padded[:])
}
