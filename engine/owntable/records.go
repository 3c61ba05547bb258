package owntable

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"graft/blueprint"
	"graft/engine/expr"
	"graft/engine/table"
	"graft/engine/view"
)

// Records is what one column may refer to, as far as the viewer can read it. All its columns run in ascending order of id.
type Records struct {
	// Refs has each record's row in the snapshot.
	Refs table.Refs
	IDs  table.Column
	// Handles and Parents tell namesakes apart. They are empty where the entity has none.
	Names, Handles, Parents table.Texts
	// Replaced has the keys of chosen records whose ids other records have taken.
	Replaced []string
	// Preferred, if set, marks the snapshot's rows of those that a name means first.
	Preferred []bool

	// holders counts the records by the code of their name. byName costs far more, and is for what people type.
	holders []int32
	byName  map[string][]int
}

// At describes the record at a position.
func (r *Records) At(at int) view.Record {
	return view.Record{Entity: r.Refs.Entity, ID: table.IDAt(r.IDs, at), Name: word(r.Names, at), Handle: word(r.Handles, at), Within: word(r.Parents, at)}
}

func word(texts table.Texts, at int) string {
	if at >= texts.Len() || texts.Codes[at] == table.NoCode {
		return ""
	}
	return texts.Words[texts.Codes[at]]
}

// Label is a text by which exactly this record is found again: its name, with what tells it from any namesake.
func (r *Records) Label(at int) string {
	if r.holders == nil {
		r.holders = make([]int32, len(r.Names.Words))
		for _, code := range r.Names.Codes {
			if code != table.NoCode {
				r.holders[code]++
			}
		}
	}
	record := r.At(at)
	isPlain := record.Name != "" && record.Name == strings.TrimSpace(record.Name)
	switch {
	case isPlain && r.holders[r.Names.Codes[at]] == 1:
		return record.Name
	case r.detailTells(at):
		return withDetail(record)
	default:
		return record.Name + " (#" + record.ID.String() + ")"
	}
}

// detailTells says that a record is the only one with its name and its handle or parent.
func (r *Records) detailTells(at int) bool {
	record := r.At(at)
	return withDetail(record) != record.Name && len(r.named(withDetail(record))) == 1
}

func withDetail(record view.Record) string {
	if detail := cmp.Or(record.Handle, record.Within); detail != "" {
		return record.Name + " (" + detail + ")"
	}
	return record.Name
}

// withID finds a record by its id.
func (r *Records) withID(id blueprint.ID) (at int, found bool) {
	if numbers, numbered := r.IDs.(table.Numbers); numbered {
		return slices.BinarySearch(numbers, float64(id.Number()))
	}
	for at := range r.IDs.Len() {
		if table.IDAt(r.IDs, at) == id {
			return at, true
		}
	}
	return 0, false
}

// of finds the record that a cell stands for. A text, as in a starting row, stands for the one record of that name.
func (r *Records) of(cell view.Cell) (at int, found bool) {
	if cell.Record == nil {
		matches := r.find(plainText(cell.Value))
		if len(matches) != 1 {
			return 0, false
		}
		return matches[0], true
	}
	at, found = r.withID(cell.Record.ID)
	return at, found && cell.Record.Entity == r.Refs.Entity && !slices.Contains(r.Replaced, cell.Record.Key())
}

// writtenID matches "#12", "#12 Fix the door" and "Fix the door (#12)".
var writtenID = regexp.MustCompile(`(?s)^#(\S+)(?:\s+(.*))?$|^(.*?)\s*\(#([^\s()]+)\)$`)

// find lists the records that a person may mean by a name, a handle or an id.
func (r *Records) find(written string) []int {
	written = strings.TrimSpace(written)
	matches := r.named(written)
	if len(matches) == 0 {
		return r.identified(written)
	}
	matches = narrow(matches, func(at int) bool { return word(r.Names, at) == written })
	return narrow(matches, func(at int) bool { return r.Preferred != nil && r.Preferred[r.Refs.Rows[at]] })
}

// identified reads an id. A name beside it must be that record's, since the id may come from another installation.
func (r *Records) identified(written string) []int {
	id, name := written, ""
	if parts := writtenID.FindStringSubmatch(written); parts != nil {
		id, name = parts[1]+parts[4], parts[2]+parts[3]
	}
	wanted := blueprint.TextID(id)
	if _, numbered := r.IDs.(table.Numbers); numbered {
		_ = wanted.UnmarshalJSON([]byte(id)) // anything but a whole number is no record's id
	}
	at, found := r.withID(wanted)
	if found && (name == "" || nameKey(name) == nameKey(word(r.Names, at))) {
		return []int{at}
	}
	return r.named(name)
}

// narrow keeps the matches that pass a test, if any does.
func narrow(matches []int, passes func(at int) bool) []int {
	if slices.ContainsFunc(matches, passes) {
		return slices.DeleteFunc(slices.Clone(matches), func(at int) bool { return !passes(at) })
	}
	return matches
}

func (r *Records) named(name string) []int {
	if r.byName == nil {
		r.byName = map[string][]int{}
		for at := range r.IDs.Len() {
			record := r.At(at)
			names := []string{nameKey(record.Name), nameKey(withDetail(record))}
			if record.Handle != "" {
				names = append(names, nameKey(record.Handle), nameKey("@"+record.Handle))
			}
			slices.Sort(names)
			for _, key := range slices.Compact(names) {
				r.byName[key] = append(r.byName[key], at)
			}
		}
		delete(r.byName, "")
	}
	return r.byName[nameKey(name)]
}

// nameKey disregards case, accents and spacing.
func nameKey(name string) string { return strings.Join(strings.Fields(expr.Fold(name)), " ") }

// fullLabel is Label for another installation, where a name that is unique here may not be.
func (r *Records) fullLabel(at int) string {
	if record := r.At(at); record.Within != "" && r.detailTells(at) {
		return withDetail(record)
	}
	return r.Label(at)
}
