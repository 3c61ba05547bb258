// Package draft works out what a snapshot would hold after some changes. A connector's Rules say what each
// action does, by reading and setting records in an Editor, which never changes the snapshot that it was given.
package draft

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"graft/blueprint"
	"graft/engine/table"
)

// Rules says what an app does when it makes a change, derived fields and side effects included.
// An error, which must have a sentence for a person, says why the change would not be made. It comes before any edit.
type Rules func(e *Editor, change blueprint.Change) error

// Lacks is what must be read, beside what a view reads, to work a draft out.
type Lacks struct {
	Fields []table.FieldName
	Demand table.Demand
	// BeyondPage asks for the records outside the page's scope too.
	BeyondPage bool
}

// Editor is a snapshot that is being changed. It copies a column when it first changes it.
//
// A snapshot has only the fields that a view reads. Setting any other does nothing. Reading one gives a missing value
// and notes the field in Lacks, so that the caller can read more and start again. Rules need not check for that.
type Editor struct {
	Catalog *blueprint.Catalog
	Now     time.Time
	// Repeated says that the change being made was sent already, so the snapshot may hold it.
	// Rules then leave out whatever must not be done twice.
	Repeated bool

	source *table.Snapshot
	read   []table.FieldName
	beyond bool
	me     int32
	tables map[string]*table.Table
	copied map[table.FieldName]bool
	added  int

	lacks      Lacks
	incomplete bool
	unforeseen []blueprint.Message
	cards      map[int64]bool
}

// Edit starts from a snapshot that was read for some fields. pageOnly says that it holds only a page's records.
func Edit(catalog *blueprint.Catalog, snapshot *table.Snapshot, read []table.FieldName, pageOnly bool, now time.Time) *Editor {
	return &Editor{
		Catalog: catalog, Now: now.In(cmp.Or(snapshot.Zone, time.UTC)), source: snapshot, read: read, beyond: !pageOnly, me: snapshot.Me,
		tables: maps.Clone(snapshot.Tables), copied: map[table.FieldName]bool{}, cards: map[int64]bool{},
	}
}

// Snapshot gives the data as it stands. It is good until the next edit.
func (e *Editor) Snapshot() *table.Snapshot {
	snapshot := *e.source
	snapshot.Me, snapshot.Tables = e.me, maps.Clone(e.tables)
	for entity, edited := range e.tables {
		if original := e.source.Tables[entity]; edited != original {
			snapshot.Tables[entity] = edited.Copy(original)
		}
	}
	return &snapshot
}

// Lacks gives what was asked for beyond the fields that were read, and says whether all of it was there.
func (e *Editor) Lacks() (lacks Lacks, whole bool) { return e.lacks, !e.incomplete }

// Unforeseen lists what the app may do that the snapshot does not show.
func (e *Editor) Unforeseen() []blueprint.Message { return e.unforeseen }

// CannotForesee adds to Unforeseen.
func (e *Editor) CannotForesee(message blueprint.Message) {
	if !slices.ContainsFunc(e.unforeseen, func(other blueprint.Message) bool { return other.Text == message.Text }) {
		e.unforeseen = append(e.unforeseen, message)
	}
}

// Has says whether the snapshot holds any of these fields, and so whether they are worth working out.
func (e *Editor) Has(entity string, fields ...string) bool {
	records := e.tables[entity]
	return records != nil && slices.ContainsFunc(fields, func(field string) bool { return records.Columns[field] != nil })
}

// Lists says whether the snapshot holds every record of an entity, and not only those that others refer to.
func (e *Editor) Lists(entity string) bool {
	return slices.Contains(e.read, table.FieldName{Entity: entity})
}

// Reads says whether the view reads a field. A snapshot may hold others too.
func (e *Editor) Reads(entity, field string) bool {
	return slices.ContainsFunc(e.read, func(name table.FieldName) bool {
		stored, ok := e.Catalog.Stored(name.Entity)
		return ok && stored.Name == entity && name.Field == field
	})
}

// NeedAll asks for every record of an entity.
func (e *Editor) NeedAll(entity string) {
	if !e.Lists(entity) {
		e.lack(table.FieldName{Entity: entity})
	}
}

// Need asks for a field, as reading it would.
func (e *Editor) Need(entity, field string) { e.column(entity, field) }

// NeedBeyondPage asks for the records that lie outside the page's scope.
func (e *Editor) NeedBeyondPage() {
	e.lacks.BeyondPage, e.incomplete = true, e.incomplete || !e.beyond
}

func (e *Editor) lack(name table.FieldName) {
	e.incomplete = true
	if !slices.Contains(e.lacks.Fields, name) {
		e.lacks.Fields = append(e.lacks.Fields, name)
	}
}

// column is nil for a field that was not read.
func (e *Editor) column(entity, field string) table.Column {
	if !e.Has(entity, field) {
		e.lack(table.FieldName{Entity: entity, Field: field})
		return nil
	}
	return e.tables[entity].Columns[field]
}

// Me is the user's own record.
func (e *Editor) Me() Record { return Record{e, e.Catalog.People, e.me} }

// Find gives the record that has an id. It does not exist if the snapshot has none.
func (e *Editor) Find(entity string, id blueprint.ID) Record {
	row := -1
	switch ids := e.column(entity, "id").(type) {
	case table.Numbers:
		row = slices.Index(ids, float64(id.Number()))
	case table.Texts:
		if code := slices.Index(ids.Words, id.Text()); code >= 0 {
			row = slices.Index(ids.Codes, int32(code))
		}
	}
	return Record{e, entity, int32(row)}
}

// Referring lists, by id, the records of an entity whose field refers to a record.
func (e *Editor) Referring(entity, field string, to Record) (found []Record) {
	refs, _ := e.column(entity, field).(table.Refs)
	for row, target := range refs.Rows {
		if target == to.row && to.Exists() {
			found = append(found, Record{e, entity, int32(row)})
		}
	}
	return found
}

// All lists the records of an entity that the app still has.
func (e *Editor) All(entity string) []Record {
	if e.column(entity, "id") == nil {
		return nil
	}
	records := make([]Record, e.tables[entity].Len-e.tables[entity].Former)
	for row := range records {
		records[row] = Record{e, entity, int32(row)}
	}
	return records
}

// ShowCard says that a record joins the app's own board, or leaves it.
func (e *Editor) ShowCard(record Record, shown bool) { e.cards[record.ID().Number()] = shown }

// Cards gives the cards of the app's own board as they would be. Nil, for no board, stays nil.
func (e *Editor) Cards(present []int64) []int64 {
	if present == nil || len(e.cards) == 0 {
		return present
	}
	cards := slices.DeleteFunc(slices.Clone(present), func(card int64) bool {
		_, changed := e.cards[card]
		return changed
	})
	for card, shown := range e.cards {
		if shown {
			cards = append(cards, card)
		}
	}
	slices.Sort(cards)
	return cards
}
