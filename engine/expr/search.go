package expr

import (
	"bytes"

	"graft/blueprint"
	"graft/engine/parallel"
	"graft/engine/table"
	"graft/internal/xslices"
)

func prepareSearch(n *Node) *Fault {
	if last := len(n.Args) - 1; !n.Args[0].Shared() && n.Args[last].Shared() { // written as title.search(query)
		n.Args[0], n.Args[last] = n.Args[last], n.Args[0]
	}
	if !n.Args[0].Shared() {
		return &Fault{Message: "the query cannot come from the row", Hint: "write search(controls.ID, title), or compare two fields with contains"}
	}
	if n.Args[0].Type.Kind != blueprint.KindText {
		return misfit
	}
	return nil
}

func search(m *Machine, n *Node, at rows) table.Column {
	query := ""
	if typed := m.eval(n.Args[0], at); !table.IsMissing(typed, 0) {
		query = wordAt(typed, 0)
	}
	return m.Search(query, at.count(), len(n.Args)-1, func(i int) []table.Column { return []table.Column{m.full(n.Args[i+1], at)} })
}

// Search says of n rows whether each word of the query occurs in one of their values.
// It asks for the columns of one field at a time, and for none when the query is empty.
func (m *Machine) Search(query string, n, fields int, columnsOf func(field int) []table.Column) table.Bools {
	terms := bytes.Fields(appendFolded(nil, query))
	Limit(len(terms), MaxSearchWords, "the search has", "words", "use fewer")
	if len(terms) == 0 {
		return xslices.Repeat(table.True, n)
	}
	found := m.scratch.Rows.Zeros(n) // a bit for each term
	for field := range fields {
		for _, column := range columnsOf(field) {
			m.markTerms(found, terms, column)
		}
	}
	return equalTo(found, int32(int64(1)<<len(terms)-1))
}

func (m *Machine) markTerms(found []int32, terms [][]byte, column table.Column) {
	switch values := column.(type) {
	case table.Maps:
		values.Keys.Items = values.Values
		m.markTerms(found, terms, values.Keys)
	case table.Lists:
		inItems := make([]int32, values.Items.Len())
		m.markTerms(inItems, terms, values.Items)
		for item, row := range values.Owners() {
			found[row] |= inItems[item]
		}
	case Written:
		codes, inTexts := m.termsInWritten(values, terms)
		markRows(found, codes, inTexts)
	default:
		codes, words := m.Text(column).InUse()
		m.Spend((len(words) + wordBytes(words)/32) * (1 + len(terms)))
		markRows(found, codes, m.termsIn(words, terms))
	}
}

// markRows adds to each row the terms that were found under its code.
func markRows(found, codes, underCode []int32) {
	parallel.Split(len(codes), func(from, to int) {
		for i, code := range codes[from:to] {
			if code != table.NoCode {
				found[from+i] |= underCode[code]
			}
		}
	})
}

func (m *Machine) termsIn(words []string, terms [][]byte) []int32 {
	found, outlines := m.scratch.Rows.Zeros(len(words)), xslices.Map(terms, outlineOf)
	parallel.SplitCostly(len(words), 8, func(from, to int) {
		var folded []byte
		for i := from; i < to; i++ {
			folded = folded[:0]
			for t := range outlines {
				if !outlines[t].mayBeIn(words[i]) {
					continue
				}
				if len(folded) == 0 {
					folded = appendFolded(folded, words[i])
				}
				if bytes.Contains(folded, terms[t]) {
					found[i] |= 1 << t
				}
			}
		}
	})
	return found
}

// outline is a term's first and last bytes, eight times over and in lower case, and the distance between them.
type outline struct {
	opening, closing uint64
	reach            int
}

const caseBits = 0x20 * everyByte

func outlineOf(term []byte) outline {
	spread := func(b byte) uint64 { return uint64(b)*everyByte&^highBits | caseBits }
	return outline{spread(term[0]), spread(term[len(term)-1]), len(term) - 1}
}

// mayBeIn rules most ASCII texts out without folding them, by looking for the outline in eight places at a time.
func (o *outline) mayBeIn(text string) bool {
	places := len(text) - o.reach
	if places < 8 || places < o.reach { // too short for the two windows to cover it
		return true
	}
	heads, tails := text[:places], text[o.reach:][:places]
	signs := o.signs(firstEight(heads[places-8:]), firstEight(tails[places-8:]))
	for at := 0; at < places-8; at += 8 {
		signs |= o.signs(firstEight(heads[at:at+8]), firstEight(tails[at:at+8]))
	}
	return signs&highBits != 0
}

// signs sets a byte's high bit where both ends match, or the text is not ASCII.
func (o *outline) signs(heads, tails uint64) uint64 {
	differences := (heads | caseBits ^ o.opening) | (tails | caseBits ^ o.closing)
	return (differences - everyByte) | heads | tails
}
