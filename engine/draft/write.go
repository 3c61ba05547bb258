package draft

import (
	"maps"
	"math"
	"slices"

	"graft/blueprint"
	"graft/engine/table"
	"graft/internal/xslices"
)

// Set gives a field a value of the kind that Get gives. Nil is a missing value, or an empty list.
func (r Record) Set(field string, value any) {
	if !r.Exists() || !r.e.Has(r.entity, field) {
		return
	}
	column := r.e.own(r.entity, field)
	switch c := column.(type) {
	case table.Bools:
		c[r.row] = table.Unknown
		if truth, given := value.(bool); given {
			c[r.row] = table.TruthOf(truth)
		}
	case table.Numbers:
		c[r.row] = or(value, math.NaN())
	case table.Times:
		c[r.row] = or(value, table.NoTime)
	case table.Dates:
		c[r.row] = or(value, table.NoDate)
	case table.Texts:
		c.Codes[r.row] = table.NoCode
		if text, given := value.(string); given {
			c.Codes[r.row] = codeOf(&c, text)
		}
		column = c
	case table.Refs:
		c.Rows[r.row] = rowOf(or(value, Record{}))
	case table.Lists:
		column = withList(c, r.row, value)
	case table.Maps:
		entries := or(value, []Entry{})
		values := xslices.Map(entries, func(entry Entry) int32 { return codeOf(&c.Values, entry.Value) })
		c.Values.Codes = slices.Replace(c.Values.Codes, int(c.Keys.Offsets[r.row]), int(c.Keys.Offsets[r.row+1]), values...)
		c.Keys = withList(c.Keys, r.row, xslices.Map(entries, func(entry Entry) string { return entry.Key }))
		column = c
	}
	r.e.tables[r.entity].Columns[field] = column
}

func or[T any](value any, missing T) T {
	if given, ok := value.(T); ok {
		return given
	}
	return missing
}

func rowOf(r Record) int32 {
	if !r.Exists() {
		return table.NoRow
	}
	return r.row
}

// codeOf finds a word, or adds it.
func codeOf(texts *table.Texts, word string) int32 {
	if code := slices.Index(texts.Words, word); code >= 0 {
		return int32(code)
	}
	texts.Words = append(texts.Words, word)
	return int32(len(texts.Words) - 1)
}

func withList(lists table.Lists, row int32, value any) table.Lists {
	from, to := int(lists.Offsets[row]), int(lists.Offsets[row+1])
	var added []int32
	switch items := lists.Items.(type) {
	case table.Refs:
		added = xslices.Map(or(value, []Record{}), rowOf)
		items.Rows = slices.Replace(items.Rows, from, to, added...)
		lists.Items = items
	case table.Texts:
		added = xslices.Map(or(value, []string{}), func(word string) int32 { return codeOf(&items, word) })
		items.Codes = slices.Replace(items.Codes, from, to, added...)
		lists.Items = items
	}
	for later := int(row) + 1; later < len(lists.Offsets); later++ {
		lists.Offsets[later] += int32(len(added) - (to - from))
	}
	return lists
}

// ownTable gives a table whose set of columns may be changed.
func (e *Editor) ownTable(entity string) *table.Table {
	if original := e.source.Tables[entity]; e.tables[entity] == original {
		e.tables[entity] = original.Copy(nil)
	}
	return e.tables[entity]
}

// own gives a column that may be changed in place.
func (e *Editor) own(entity, field string) table.Column {
	columns, name := e.ownTable(entity).Columns, table.FieldName{Entity: entity, Field: field}
	if !e.copied[name] {
		columns[field], e.copied[name] = cloned(columns[field]), true
	}
	return columns[field]
}

// cloned shares a text's words until one is added, so that their order need not be worked out again.
func cloned(column table.Column) table.Column {
	switch c := column.(type) {
	case table.Bools:
		return slices.Clone(c)
	case table.Numbers:
		return slices.Clone(c)
	case table.Times:
		return slices.Clone(c)
	case table.Dates:
		return slices.Clone(c)
	case table.Texts:
		c.Codes, c.Words = slices.Clone(c.Codes), slices.Clip(c.Words)
		return c
	case table.Refs:
		c.Rows = slices.Clone(c.Rows)
		return c
	case table.Lists:
		return table.Lists{Offsets: slices.Clone(c.Offsets), Items: cloned(c.Items), Unread: slices.Clone(c.Unread), Absent: slices.Clone(c.Absent)}
	default:
		maps := c.(table.Maps)
		return table.Maps{Keys: cloned(maps.Keys).(table.Lists), Values: cloned(maps.Values).(table.Texts)}
	}
}

// Add makes a record that has a stand-in for its id, empty lists, and no other value.
func (e *Editor) Add(entity string) Record {
	if e.column(entity, "id") == nil {
		return Record{}
	}
	records := e.ownTable(entity)
	added := Record{e, entity, int32(records.Len)}
	for field := range records.Columns {
		records.Columns[field] = longer(e.own(entity, field))
	}
	records.Len++
	records.Unknown = maps.Clone(records.Unknown)
	for field, unknown := range records.Unknown {
		records.Unknown[field] = longerIfSet(slices.Clip(unknown))
	}
	e.added++
	added.Set("id", blueprint.NewRecordID(e.added, e.Catalog.IDType(entity)).Value())
	return added
}

func longer(column table.Column) table.Column {
	switch c := column.(type) {
	case table.Bools:
		return append(c, table.Unknown)
	case table.Numbers:
		return append(c, math.NaN())
	case table.Times:
		return append(c, table.NoTime)
	case table.Dates:
		return append(c, table.NoDate)
	case table.Texts:
		c.Codes = append(c.Codes, table.NoCode)
		return c
	case table.Refs:
		c.Rows = append(c.Rows, table.NoRow)
		return c
	case table.Lists:
		if len(c.Offsets) == 0 {
			c.Offsets = []int32{0}
		}
		c.Offsets = append(c.Offsets, c.Offsets[len(c.Offsets)-1])
		c.Unread, c.Absent = longerIfSet(c.Unread), longerIfSet(c.Absent)
		return c
	default:
		maps := c.(table.Maps)
		maps.Keys = longer(maps.Keys).(table.Lists)
		return maps
	}
}

func longerIfSet(flags []bool) []bool {
	if flags == nil {
		return nil
	}
	return append(flags, false)
}

// IsReferredTo says whether any field in the snapshot refers to the record.
func (r Record) IsReferredTo() bool {
	for _, records := range r.e.tables {
		for _, column := range records.Columns {
			if slices.Contains(refsTo(r.entity, column), r.row) {
				return true
			}
		}
	}
	return r == r.e.Me()
}

// refsTo gives the rows that a column of references, or of lists of them, holds of an entity.
func refsTo(entity string, column table.Column) []int32 {
	if lists, ok := column.(table.Lists); ok {
		column = lists.Items
	}
	if refs, ok := column.(table.Refs); ok && refs.Entity == entity {
		return refs.Rows
	}
	return nil
}

// HasPast says that the snapshot holds history, which refers to records by their place. None of those may be removed.
func (e *Editor) HasPast() bool { return e.source.Past != nil }

// Remove deletes a record that nothing refers to. Any other Record of its entity must then be found again.
func (r Record) Remove() {
	if !r.Exists() {
		return
	}
	e, records := r.e, r.e.ownTable(r.entity)
	kept := slices.Delete(table.Sequence(records.Len), int(r.row), int(r.row)+1)
	for field, column := range records.Columns {
		records.Columns[field] = table.Take(column, kept)
		delete(e.copied, table.FieldName{Entity: r.entity, Field: field})
	}
	records.Len--
	for entity, others := range e.tables {
		for field, column := range others.Columns {
			if refsTo(r.entity, column) != nil {
				closeGap(refsTo(r.entity, e.own(entity, field)), r.row)
			}
		}
	}
	if r.entity == e.Catalog.People && e.me > r.row {
		e.me--
	}
}

func closeGap(rows []int32, removed int32) {
	for i, row := range rows {
		if row > removed {
			rows[i]--
		}
	}
}
