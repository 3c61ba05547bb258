package expr

import (
	"bytes"
	"encoding/binary"

	"graft/blueprint"
	"graft/engine/table"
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
	return m.Search(query, at.count(), len(n.Args)-1, func(i int) table.Column { return m.full(n.Args[i+1], at) })
}

// Search says of n rows whether each word of the query occurs in one of their values.
// It asks for no column when the query is empty.
func (m *Machine) Search(query string, n, columns int, column func(i int) table.Column) table.Bools {
	terms := bytes.Fields(appendFolded(nil, query))
	Limit(len(terms), MaxSearchWords, "the search has", "words", "use fewer")
	if len(terms) == 0 {
		return table.Repeat(table.True, n)
	}
	found := make([]int32, n) // a bit for each term
	for i := range columns {
		m.markTerms(found, terms, column(i))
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
	default:
		codes, words := m.Text(column).InUse()
		m.Spend((len(words) + wordBytes(words)/32) * (1 + len(terms)))
		inWords := termsIn(words, terms)
		table.Split(len(codes), func(from, to int) {
			for i, code := range codes[from:to] {
				if code != table.NoCode {
					found[from+i] |= inWords[code]
				}
			}
		})
	}
}

func termsIn(words []string, terms [][]byte) []int32 {
	found := make([]int32, len(words))
	table.SplitCostly(len(words), 8, func(from, to int) {
		var folded []byte
		for i := from; i < to; i++ {
			folded = folded[:0]
			for t, term := range terms {
				if !mayHold(words[i], term) {
					continue
				}
				if len(folded) == 0 {
					folded = appendFolded(folded, words[i])
				}
				if bytes.Contains(folded, term) {
					found[i] |= 1 << t
				}
			}
		}
	})
	return found
}

// mayHold rules most texts out without folding them. Eight places at a time, it looks in
// ASCII text for the term's first and last bytes, in either case, the right distance apart.
func mayHold(text string, term []byte) bool {
	const caseBits = 0x20 * everyByte
	reach := len(term) - 1
	last := len(text) - reach - 8
	if last < 0 || len(text) < 2*reach { // too short for the two windows to cover it
		return true
	}
	opening, closing := uint64(term[0])*everyByte|caseBits, uint64(term[reach])*everyByte|caseBits
	var signs uint64
	for at := 0; ; at = min(at+8, last) {
		a, b := binary.LittleEndian.Uint64([]byte(text[at:at+8])), binary.LittleEndian.Uint64([]byte(text[at+reach:at+reach+8]))
		differences := (a | caseBits ^ opening) | (b | caseBits ^ closing)
		signs |= (differences-everyByte)&^differences | a | b // a byte's high bit: no difference there, or not ASCII
		if at == last {
			return signs&highBits != 0
		}
	}
}
