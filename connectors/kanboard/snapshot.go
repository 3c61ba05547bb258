package kanboard

import (
	"cmp"
	"math"
	"slices"
	"time"

	"graft/connectors/kanboard/mirror"
	"graft/connectors/kanboard/rpc"
	"graft/engine/table"
	"graft/internal/xslices"
)

// builder makes a snapshot's tables from the kept copy.
type builder struct {
	*Connector
	kept   *mirror.Copy
	wants  mirror.Wants
	done   doneRule
	zone   *time.Location
	fields map[table.FieldName]bool
	tables map[string]*table.Table

	tasks     taskRows
	groupings map[mirror.Part][]grouping
	pending   []pendingRefs
}

// makers has a way to make each column of an entity. Only the columns that are read are made.
type makers map[string]func() table.Column

// pendingRefs is a column of references that holds ids until the table it refers to exists.
type pendingRefs struct {
	column table.Refs
	ids    []float64
}

func (c *Connector) snapshot(kept *mirror.Copy, wants mirror.Wants, fields []table.FieldName, user Identity, done doneRule) *table.Snapshot {
	b := &builder{Connector: c, kept: kept, wants: wants, done: done, zone: cmp.Or(user.Zone, time.UTC),
		fields: map[table.FieldName]bool{}, tables: map[string]*table.Table{}}
	for _, name := range fields {
		b.fields[table.FieldName{Entity: stored(name.Entity), Field: name.Field}] = true
	}
	b.addProjects()
	b.addGroupings()
	b.addTasks()
	b.addProjectFiles()
	b.addGroups()
	b.addUsers()
	b.resolveRefs()
	return &table.Snapshot{
		Tables: b.tables, Me: b.row(Users, float64(user.ID)), Zone: b.zone, Locale: user.Locale,
		Loading: c.loading(kept, fields), Gaps: kept.Gaps,
	}
}

// loading names everything until the copy is whole.
func (c *Connector) loading(kept *mirror.Copy, fields []table.FieldName) []table.FieldName {
	if kept.Whole {
		return nil
	}
	loading := slices.Clone(fields)
	for _, entity := range c.catalog.Entities {
		loading = append(loading, table.FieldName{Entity: entity.Name})
	}
	return loading
}

func (b *builder) reads(entity, field string) bool {
	return b.fields[table.FieldName{Entity: entity, Field: field}]
}

// add makes an entity's table, with the columns that are read and those that every snapshot has.
func (b *builder) add(name string, ids table.Numbers, columns makers) {
	entity, _ := b.catalog.Entity(name)
	always := []string{entity.Naming, entity.Link, entity.Order, entity.Parent, entity.Handle}
	if entity.Owned != nil {
		always = append(always, entity.Owned.Back)
	}
	made := &table.Table{Len: len(ids), Columns: map[string]table.Column{"id": ids}}
	for field, makeColumn := range columns {
		if b.reads(name, field) || slices.Contains(always, field) {
			made.Columns[field] = makeColumn()
		}
	}
	b.tables[name] = made
}

// refs makes a column of references from ids, 0 meaning none.
func (b *builder) refs(entity string, ids []float64) table.Refs {
	column := table.Refs{Entity: entity, Rows: make([]int32, len(ids))}
	b.pending = append(b.pending, pendingRefs{column, ids})
	return column
}

func (b *builder) resolveRefs() {
	for _, refs := range b.pending {
		find := finder(b.tables[refs.column.Entity].Columns["id"].(table.Numbers))
		for i, id := range refs.ids {
			refs.column.Rows[i] = find(id)
		}
	}
}

func (b *builder) row(entity string, id float64) int32 {
	return rowOf(b.tables[entity].Columns["id"].(table.Numbers), id)
}

// rowOf finds an id among ascending ones.
func rowOf(ids []float64, id float64) int32 {
	if row, found := slices.BinarySearch(ids, id); found {
		return int32(row)
	}
	return table.NoRow
}

// finder is rowOf for many look-ups among few ids.
func finder(ids []float64) func(id float64) int32 {
	var recent [4096]struct {
		id  float64
		row int32
	}
	return func(id float64) int32 {
		slot := &recent[uint64(id)%uint64(len(recent))]
		if id == 0 {
			return table.NoRow
		}
		if slot.id != id {
			slot.id, slot.row = id, rowOf(ids, id)
		}
		return slot.row
	}
}

func floats[T any, N rpc.Int | rpc.Float | float64](rows []T, value func(T) N) table.Numbers {
	return xslices.Map(rows, func(row T) float64 { return float64(value(row)) })
}

func numberColumn[T any, N rpc.Int | rpc.Float | float64](rows []T, value func(T) N) func() table.Column {
	return func() table.Column { return floats(rows, value) }
}

func textColumn[T any, S ~string](rows []T, value func(T) S) func() table.Column {
	return func() table.Column {
		return table.Encode(xslices.Map(rows, func(row T) string { return string(value(row)) }))
	}
}

// optionalTextColumn takes "" to be missing.
func optionalTextColumn[T any, S ~string](rows []T, value func(T) S) func() table.Column {
	return func() table.Column {
		column := textColumn(rows, value)().(table.Texts)
		if empty := int32(slices.Index(column.Words, "")); empty >= 0 {
			column.Words = slices.Delete(column.Words, int(empty), int(empty)+1)
			for i, code := range column.Codes {
				if code == empty {
					column.Codes[i] = table.NoCode
				} else if code > empty {
					column.Codes[i]--
				}
			}
		}
		return column
	}
}

func boolColumn[T any, B ~bool](rows []T, value func(T) B) func() table.Column {
	return func() table.Column {
		return table.Bools(xslices.Map(rows, func(row T) table.Truth { return table.TruthOf(bool(value(row))) }))
	}
}

func timeColumn[T any, N rpc.Int | float64](rows []T, value func(T) N) func() table.Column {
	return func() table.Column {
		return table.Times(xslices.Map(rows, func(row T) int64 { return timeOf(float64(value(row))) }))
	}
}

func refColumn[T any](b *builder, entity string, rows []T, id func(T) rpc.Int) func() table.Column {
	return func() table.Column { return b.refs(entity, floats(rows, id)) }
}

// timeOf reads a Unix time, for which Kanboard writes 0 when it is unset.
func timeOf(seconds float64) int64 {
	if seconds == 0 {
		return table.NoTime
	}
	return int64(seconds)
}

// limitOf reads a task limit, for which Kanboard writes 0 when there is none.
func limitOf(limit rpc.Int) float64 {
	if limit <= 0 {
		return math.NaN()
	}
	return float64(limit)
}

// listsOf lays out one list for each of n rows, and returns their items in order.
func listsOf[T any](n int, list func(row int) []T) (lists table.Lists, items []T) {
	lists.Offsets = make([]int32, n+1)
	for row := range n {
		items = append(items, list(row)...)
		lists.Offsets[row+1] = int32(len(items))
	}
	return lists, items
}
