package kanboard

import (
	"cmp"
	"slices"
	"time"

	"graft/connectors/kanboard/mirror"
	"graft/engine/table"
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
