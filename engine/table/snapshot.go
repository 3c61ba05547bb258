package table

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	"graft/blueprint"
)

// Table is the records of one entity, in ascending order of id.
type Table struct {
	Len     int
	Columns map[string]Column
	// Former counts the last rows, which stand apart from that order. Those records are gone, and only history refers to them.
	Former int
	// Unknown marks, by field, the rows whose value is missing because history cannot tell.
	Unknown map[string][]bool

	ranks sync.Map // by field and locale
	// origin is the table that this one is an edited copy of. It has the ranks of the words that both share.
	origin *Table
}

// Copy gives a table with the same columns, of which any may then be replaced. If origin is set, the two share their ranks.
func (t *Table) Copy(origin *Table) *Table {
	return &Table{Len: t.Len, Columns: maps.Clone(t.Columns), Former: t.Former, Unknown: t.Unknown, origin: origin}
}

func (t *Table) holdsWords(field string, texts Texts) bool {
	stored, ok := t.Columns[field].(Texts)
	return ok && stored.SameWords(texts)
}

// Ranks remembers how the words of one of the snapshot's text columns sort, so that turning a page
// does not collate them again. It calls rank at most once for each, and always for any other texts.
func (s *Snapshot) Ranks(texts Texts, rank func() []int32) []int32 {
	for _, table := range s.Tables {
		for field := range table.Columns {
			if !table.holdsWords(field, texts) {
				continue
			}
			if table.origin != nil && table.origin.holdsWords(field, texts) {
				table = table.origin
			}
			once, _ := table.ranks.LoadOrStore([2]string{field, s.Locale}, sync.OnceValue(rank))
			return once.(func() []int32)()
		}
	}
	return rank()
}

// Snapshot is an app's data at one moment. It holds at least the fields that were asked for,
// with the id, naming and link fields of every entity among them.
type Snapshot struct {
	Tables map[string]*Table // by stored entity
	Me     int32             // the user's row among the catalog's People, or NoRow
	Zone   *time.Location    // the app user's
	Locale string            // the app user's, as BCP 47

	// Past is nil unless history was asked for.
	Past Past

	// Loading lists what is not whole yet. Whatever reads it shows no figure.
	Loading []FieldName
	// Gaps lists what could not be read. The rest is shown, with these named beside it.
	Gaps []Gap
	// Failed says, by entity, why none of its records can be given. Whatever reads it shows that error.
	Failed map[string]error
	// Replaced lists the blueprint's refs whose record is gone, though another has its id.
	Replaced []string
}

// FieldName is a field of an entity. An empty Field means the entity's records themselves.
// Entity may name a subset: open tasks can be whole while all tasks are not.
type FieldName struct {
	Entity string
	Field  string
}

// Gap is a part of the app that could not be read.
type Gap struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// Demand is the ids of the records whose on-demand fields a view touched, read or not, in ascending order.
// They are a column, of Numbers or of Texts, since a view may touch every record.
type Demand map[FieldName]Column

// IDs lists the records that were touched in one field.
func (d Demand) IDs(name FieldName) []blueprint.ID {
	if d[name] == nil {
		return nil
	}
	ids := make([]blueprint.ID, d[name].Len())
	for row := range ids {
		ids[row] = IDAt(d[name], row)
	}
	return ids
}

// With gives the union of two demands, and changes neither.
func (d Demand) With(other Demand) Demand {
	all := Demand{}
	maps.Copy(all, d)
	for name, ids := range other {
		if numbers, numbered := ids.(Numbers); numbered {
			before, _ := d[name].(Numbers)
			all[name] = Numbers(distinct(slices.Concat(before, numbers)))
			continue
		}
		var texts []string
		for _, id := range slices.Concat(d.IDs(name), other.IDs(name)) {
			texts = append(texts, id.Text())
		}
		all[name] = Encode(distinct(texts))
	}
	return all
}

// OfExisting leaves out the records that only a draft has made.
func (d Demand) OfExisting() Demand {
	existing := Demand{}
	for name, ids := range d {
		rows := slices.DeleteFunc(Sequence(ids.Len()), func(row int32) bool { return IDAt(ids, int(row)).IsNew() })
		if len(rows) > 0 {
			existing[name] = Take(ids, rows)
		}
	}
	return existing
}

func distinct[T cmp.Ordered](values []T) []T {
	slices.Sort(values)
	return slices.Compact(values)
}

// IDAt reads one row of a column of ids.
func IDAt(ids Column, row int) blueprint.ID {
	if texts, ok := ids.(Texts); ok {
		return blueprint.TextID(texts.Words[texts.Codes[row]])
	}
	return blueprint.NumberID(int64(ids.(Numbers)[row]))
}
