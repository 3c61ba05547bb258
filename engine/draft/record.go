package draft

import (
	"graft/blueprint"
	"graft/engine/table"
)

// Record is one record in an Editor. Two of the same record are equal. One that does not exist has only missing values.
type Record struct {
	e      *Editor
	entity string
	row    int32
}

// Entry is one key of a map, with its value.
type Entry struct{ Key, Value string }

// Exists is false for a missing reference, for a record that was not found, and for the zero Record.
func (r Record) Exists() bool { return r.e != nil && r.row != table.NoRow }

// ID is the record's id.
func (r Record) ID() blueprint.ID { return blueprint.IDOf(r.Get("id")) }

// Get gives a field's value: nil, a bool, a float64, an int64 for a time, an int32 for a date, a string,
// a Record, a []Record, a []string or an []Entry.
func (r Record) Get(field string) any {
	if !r.Exists() {
		return nil
	}
	column := r.e.column(r.entity, field)
	if column == nil || table.IsMissing(column, int(r.row)) {
		return nil
	}
	switch c := column.(type) {
	case table.Bools:
		return c[r.row] == table.True
	case table.Numbers:
		return c[r.row]
	case table.Times:
		return c[r.row]
	case table.Dates:
		return c[r.row]
	case table.Texts:
		return c.Words[c.Codes[r.row]]
	case table.Refs:
		return Record{r.e, c.Entity, c.Rows[r.row]}
	case table.Lists:
		r.demand(field, c)
		return r.items(c)
	default:
		return r.entries(field, column.(table.Maps))
	}
}

func (r Record) items(lists table.Lists) any {
	from, to := lists.Offsets[r.row], lists.Offsets[r.row+1]
	if refs, ok := lists.Items.(table.Refs); ok {
		records := []Record{}
		for _, row := range refs.Rows[from:to] {
			records = append(records, Record{r.e, refs.Entity, row})
		}
		return records
	}
	texts := lists.Items.(table.Texts)
	return table.Gather(texts.Words, texts.Codes[from:to], "")
}

func (r Record) entries(field string, maps table.Maps) (entries []Entry) {
	r.demand(field, maps.Keys)
	for i, key := range r.items(maps.Keys).([]string) {
		entries = append(entries, Entry{key, maps.Values.Words[maps.Values.Codes[int(maps.Keys.Offsets[r.row])+i]]})
	}
	return entries
}

// demand notes that a list which is read on demand was wanted of this record.
func (r Record) demand(field string, lists table.Lists) {
	entity, _ := r.e.Catalog.Entity(r.entity)
	if declared, ok := entity.Field(field); !ok || !declared.OnDemand || r.ID().IsNew() {
		return
	}
	id := table.Take(r.e.column(r.entity, "id"), []int32{r.row})
	r.e.lacks.Demand = r.e.lacks.Demand.With(table.Demand{{Entity: r.entity, Field: field}: id})
	r.e.incomplete = r.e.incomplete || lists.Unread != nil && lists.Unread[r.row]
}

// IsRead says that a list of this record is in the snapshot and has been read. Asking does not demand it.
func (r Record) IsRead(field string) bool {
	if !r.Exists() || !r.e.Has(r.entity, field) {
		return false
	}
	unread := listsOf(r.e.column(r.entity, field)).Unread
	return unread == nil || !unread[r.row]
}

// Known gives a list of texts if it has been read, without demanding it.
func (r Record) Known(field string) []string {
	if !r.IsRead(field) {
		return nil
	}
	return r.items(listsOf(r.e.column(r.entity, field))).([]string)
}

func listsOf(column table.Column) table.Lists {
	if maps, ok := column.(table.Maps); ok {
		return maps.Keys
	}
	lists, _ := column.(table.Lists)
	return lists
}

func valueOf[T any](r Record, field string) T {
	value, _ := r.Get(field).(T)
	return value
}

// Bool is false for a missing value.
func (r Record) Bool(field string) bool { return valueOf[bool](r, field) }

// Number is 0 for a missing value.
func (r Record) Number(field string) float64 {
	return valueOf[float64](r, field)
}

// Text is empty for a missing value.
func (r Record) Text(field string) string { return valueOf[string](r, field) }

// Ref follows a reference.
func (r Record) Ref(field string) Record { return valueOf[Record](r, field) }

// Refs gives a list of records.
func (r Record) Refs(field string) []Record { return valueOf[[]Record](r, field) }

// Texts gives a list of texts.
func (r Record) Texts(field string) []string { return valueOf[[]string](r, field) }

// Entries gives a map, in its order.
func (r Record) Entries(field string) []Entry { return valueOf[[]Entry](r, field) }

// Derive sets a field to what work gives. If the snapshot lacks the field, work is not called, and so reads nothing.
func (r Record) Derive(field string, work func() any) {
	if r.Exists() && r.e.Has(r.entity, field) {
		r.Set(field, work())
	}
}

// CopyFrom gives some fields the values that they have in another record.
func (r Record) CopyFrom(other Record, fields ...string) {
	for _, field := range fields {
		r.Derive(field, func() any { return other.Get(field) })
	}
}

// Increase adds to a number.
func (r Record) Increase(field string, by float64) {
	r.Derive(field, func() any { return r.Number(field) + by })
}
