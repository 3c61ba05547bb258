package redmine

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"graft/blueprint"
	"graft/connectors/redmine/mirror"
	"graft/connectors/redmine/rest"
	"graft/engine/table"
	"graft/internal/xslices"
)

// builder makes a snapshot's tables from the kept copy.
type builder struct {
	*Connector
	kept   *mirror.Copy
	wants  mirror.Wants
	fields readFields
	// forOthers leaves out what the project's other members may not see.
	forOthers bool
	done      map[int64]bool // by status

	issues []*mirror.Issue
	tables map[string]*table.Table
	// named has, by entity, what the records that were read call those that they refer to.
	named map[string]map[int64]string
	// references holds the ids of each column of references until every table exists.
	references []reference
	days       map[rest.Date]int64
}

type reference struct {
	column table.Refs
	ids    []int64
}

func (b *builder) build(snapshot table.Snapshot) *table.Snapshot {
	b.tables, b.named, b.days = map[string]*table.Table{}, map[string]map[int64]string{}, map[rest.Date]int64{}
	b.issues = xslices.Filter(b.kept.Visible(b.wants), func(issue *mirror.Issue) bool { return !issue.Private || !b.forOthers })
	b.addTasks()
	b.addTimeEntries()
	b.addProjects()
	b.addVersions()
	b.addChoices()
	b.addUsers()
	for _, r := range b.references {
		for i, id := range r.ids {
			r.column.Rows[i] = b.row(r.column.Entity, id)
		}
	}
	snapshot.Tables, snapshot.Me = b.tables, b.row(Users, b.kept.Directory.Me.ID)
	return &snapshot
}

func (b *builder) row(entity string, id int64) int32 {
	if row, found := slices.BinarySearch(b.tables[entity].Columns["id"].(table.Numbers), float64(id)); found {
		return int32(row)
	}
	return table.NoRow
}

func (b *builder) refs(entity string, ids []int64) table.Refs {
	column := table.Refs{Entity: entity, Rows: make([]int32, len(ids))}
	b.references = append(b.references, reference{column, ids})
	return column
}

// name notes a record that another refers to, so that it has a row even if no list of Redmine's has it.
func (b *builder) name(entity string, ref rest.Ref) {
	if b.named[entity] == nil {
		b.named[entity] = map[int64]string{}
	}
	if ref.ID != 0 {
		b.named[entity][ref.ID] = ref.Name
	}
}

// completed gives the records of a list, with a made-up one for each other that was named, in order of id.
func completed[T any](b *builder, entity string, listed []T, id func(T) int64, makeUp func(rest.Ref) T) []T {
	unlisted := maps.Clone(b.named[entity])
	for _, record := range listed {
		delete(unlisted, id(record))
	}
	all := slices.Clone(listed)
	for id, name := range unlisted {
		all = append(all, makeUp(rest.Ref{ID: id, Name: name}))
	}
	slices.SortFunc(all, func(x, y T) int { return cmp.Compare(id(x), id(y)) })
	return all
}

// sheet fills an entity's table from its records. A column is made only if it is read, or is one that every snapshot has.
type sheet[T any] struct {
	*builder
	entity  *blueprint.Entity
	records []T
}

// newSheet takes records in order of id.
func newSheet[T any](b *builder, name string, records []T, id func(T) int64) sheet[T] {
	entity, _ := b.catalog.Entity(name)
	ids := table.Numbers(xslices.Map(records, func(record T) float64 { return float64(id(record)) }))
	b.tables[name] = &table.Table{Len: len(records), Columns: map[string]table.Column{"id": ids}}
	return sheet[T]{b, entity, records}
}

func (s sheet[T]) column(field string, build func() table.Column) {
	always := []string{s.entity.Naming, s.entity.Link, s.entity.Order, s.entity.Parent, s.entity.Handle, "task"}
	if slices.Contains(always, field) || s.fields.has(s.entity.Name, field) {
		s.tables[s.entity.Name].Columns[field] = build()
	}
}

func (s sheet[T]) number(field string, value func(T) float64) {
	s.column(field, func() table.Column { return table.Numbers(xslices.Map(s.records, value)) })
}

func (s sheet[T]) text(field string, value func(T) string) {
	s.column(field, func() table.Column { return table.Encode(xslices.Map(s.records, value)) })
}

// oneOf is a text that sorts as the words do, and is missing where it is none of them.
func (s sheet[T]) oneOf(field string, words []string, value func(T) string) {
	s.column(field, func() table.Column {
		column := table.Texts{Words: table.Encode(words).Words, Ranked: true}
		codes := map[string]int32{}
		for code, word := range column.Words {
			codes[word] = int32(code) + 1
		}
		column.Codes = xslices.Map(s.records, func(record T) int32 { return codes[value(record)] - 1 })
		return column
	})
}

func (s sheet[T]) truth(field string, value func(T) bool) {
	s.column(field, func() table.Column {
		return table.Bools(xslices.Map(s.records, func(record T) table.Truth { return table.TruthOf(value(record)) }))
	})
}

// instant takes Unix seconds, of which 0 is none.
func (s sheet[T]) instant(field string, value func(T) int64) {
	s.column(field, func() table.Column {
		return table.Times(xslices.Map(s.records, func(record T) int64 { return cmp.Or(value(record), table.NoTime) }))
	})
}

// day gives a date as its first moment in the user's zone.
func (s sheet[T]) day(field string, value func(T) rest.Date) {
	s.instant(field, func(record T) int64 {
		date := value(record)
		if _, known := s.days[date]; !known {
			s.days[date] = mirror.Seconds(date.In(s.zone))
		}
		return s.days[date]
	})
}

func (s sheet[T]) ref(field, entity string, id func(T) int64) {
	s.column(field, func() table.Column { return s.refs(entity, xslices.Map(s.records, id)) })
}

// namedRef is ref for a record whose name comes with its id.
func (s sheet[T]) namedRef(field, entity string, ref func(T) rest.Ref) {
	for _, record := range s.records {
		s.name(entity, ref(record))
	}
	s.ref(field, entity, func(record T) int64 { return ref(record).ID })
}

func (s sheet[T]) refList(field, entity string, ids func(T) []int64) {
	s.column(field, func() table.Column {
		lists, items := flatten(s.records, ids)
		lists.Items = s.refs(entity, items)
		return lists
	})
}

func (s sheet[T]) custom(fields func(T) []rest.CustomField) {
	s.column("custom", func() table.Column {
		keys, items := flatten(s.records, func(record T) []rest.CustomField {
			return xslices.Filter(fields(record), func(f rest.CustomField) bool { return len(f.Value) > 0 && !s.forOthers })
		})
		keys.Items = table.Encode(xslices.Map(items, func(f rest.CustomField) string { return f.Name }))
		return table.Maps{Keys: keys, Values: table.Encode(xslices.Map(items, s.kept.CustomText))}
	})
}

// flatten lays out a list for each record, and gives their items in order.
func flatten[T, I any](records []T, list func(T) []I) (lists table.Lists, items []I) {
	lists.Offsets = make([]int32, 1, len(records)+1)
	for _, record := range records {
		items = append(items, list(record)...)
		lists.Offsets = append(lists.Offsets, int32(len(items)))
	}
	return lists, items
}

// positionOf counts from 1, and is missing for a record that a list lacks.
func positionOf[T any](list []T, matches func(T) bool) float64 {
	if at := slices.IndexFunc(list, matches); at >= 0 {
		return float64(at + 1)
	}
	return math.NaN()
}
