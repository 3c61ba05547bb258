package expr

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"graft/blueprint"
	"graft/engine/parallel"
	"graft/engine/table"
	"graft/internal/xslices"
)

// Unreadable counts the values of one field that could not be read as numbers, or as dates.
type Unreadable struct {
	Field    string
	Kind     string
	Count    int
	Examples []string
}

// How many examples are given, and how many characters of each.
const (
	mostExamples  = 3
	exampleLength = 30
)

type reading struct {
	field string
	kind  string
}

// unreadTexts holds how many rows have each text that could not be read.
// A field may be evaluated more than once, as for a page and for its total, so each text keeps its highest count.
type unreadTexts map[reading]map[string]int

// readTexts turns the first argument into values of a type, and notes the texts that are none. A blank text is simply missing.
func readTexts[R any](c call, as blueprint.Type, missing R, read func(string) (R, bool)) []R {
	const readingSteps = 32
	codes, words := c.args[0].(table.Texts).InUse()
	c.Spend(readingSteps*len(words) + wordBytes(words))
	values, failed := xslices.Repeat(missing, len(words)), make([]bool, len(words))
	parallel.SplitCostly(len(words), readingSteps, func(from, to int) {
		for i := from; i < to; i++ {
			if value, ok := read(words[i]); ok {
				values[i] = value
			} else {
				failed[i] = strings.TrimSpace(words[i]) != ""
			}
		}
	})
	if slices.Contains(failed, true) {
		c.noteUnread(reading{cmp.Or(fieldIn(c.node.Args[0]), c.node.Name+"(…)"), string(as.Kind)}, codes, words, failed)
	}
	return table.Gather(values, codes, missing)
}

func (m *Machine) noteUnread(of reading, codes []int32, words []string, failed []bool) {
	rows := make([]int, len(words))
	for _, code := range codes {
		if code != table.NoCode {
			rows[code]++
		}
	}
	for code, word := range words {
		if !failed[code] || rows[code] == 0 { // the dictionary may hold the texts of other rows too
			continue
		}
		if m.unread[of] == nil {
			m.unread[of] = map[string]int{}
		}
		m.unread[of][word] = max(m.unread[of][word], rows[code])
	}
}

// fieldIn names the first field that an expression reads.
func fieldIn(n *Node) string {
	switch n.Kind {
	case Name:
		return n.Name
	case Member:
		return fieldIn(n.Args[0]) + "." + n.Name
	case Variable:
		return fieldIn(n.Over)
	}
	field := cmp.Or(xslices.Map(n.Args, fieldIn)...)
	if n.Is("[]") {
		if key, named := n.Args[1].Text(); named {
			return field + "." + key
		}
	}
	return field
}

// Unreadable lists what number and date could not read in all that was evaluated so far.
func (m *Machine) Unreadable() []Unreadable {
	var all []Unreadable
	for of, counts := range m.unread {
		found := Unreadable{Field: of.field, Kind: of.kind}
		for _, text := range slices.Sorted(maps.Keys(counts)) {
			found.Count += counts[text]
			if len(found.Examples) < mostExamples {
				found.Examples = append(found.Examples, truncate(text, exampleLength))
			}
		}
		all = append(all, found)
	}
	slices.SortFunc(all, func(a, b Unreadable) int { return cmp.Or(cmp.Compare(a.Field, b.Field), cmp.Compare(a.Kind, b.Kind)) })
	return all
}

// oneOf makes a prepare that wants the second argument written out, as one of two texts.
func oneOf(what, either, or string) func(*Node) *Fault {
	return func(n *Node) *Fault {
		if written, _ := n.Args[1].Text(); written != either && written != or {
			return &Fault{Message: fmt.Sprintf("%s must be %q or %q", what, either, or), Hint: "write it out in quotes"}
		}
		return nil
	}
}
