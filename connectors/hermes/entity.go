package hermes

import (
	"math"
	"slices"
	"time"

	"graft/blueprint"
	"graft/engine/table"
	"graft/internal/xslices"
)

// entity declares a kind of record once, for both the catalog and the snapshot.
type entity[T any] struct {
	name, doc, naming, link string
	brief                   []string
	fields                  []field[T]
	// nameIsFree is for an entity that came after features could be saved with a query of its name.
	nameIsFree bool
}

type field[T any] struct {
	blueprint.Field
	column func(records []T) table.Column
}

func (e entity[T]) declare() blueprint.Entity {
	fields := xslices.Map(e.fields, func(f field[T]) blueprint.Field { return f.Field })
	return blueprint.Entity{Name: e.name, Doc: e.doc, Naming: e.naming, Link: e.link, Brief: e.brief, Fields: fields, NameIsFree: e.nameIsFree}
}

// table takes records in order of id.
func (e entity[T]) table(records []T) *table.Table {
	built := &table.Table{Len: len(records), Columns: map[string]table.Column{}}
	for _, f := range e.fields {
		built.Columns[f.Name] = f.column(records)
	}
	return built
}

func newField[T, V any](name, label, doc string, typ blueprint.Type, value func(T) V, pack func([]V) table.Column) field[T] {
	return field[T]{
		Field:  blueprint.Field{Name: name, Label: label, Doc: doc, Type: typ},
		column: func(records []T) table.Column { return pack(xslices.Map(records, value)) },
	}
}

// text is missing where value gives "".
func text[T any](name, label, doc string, value func(T) string) field[T] {
	return newField(name, label, doc, blueprint.Text, value, func(values []string) table.Column {
		column := table.Encode(values)
		for i, value := range values {
			if value == "" {
				column.Codes[i] = table.NoCode
			}
		}
		return column
	})
}

// oneOf is text with known values. They count as such even while no record has them, so naming one is not taken for a typo.
func oneOf[T any](known []string, name, label, doc string, value func(T) string) field[T] {
	f := text(name, label, doc, value)
	found := f.column
	f.column = func(records []T) table.Column {
		column := found(records).(table.Texts)
		for _, word := range known {
			if !slices.Contains(column.Words, word) {
				column.Words = append(column.Words, word)
			}
		}
		return column
	}
	return f
}

func number[T any](name, label, doc string, value func(T) float64) field[T] {
	return newField(name, label, doc, blueprint.Number, value, func(v []float64) table.Column { return table.Numbers(v) })
}

func flag[T any](name, label, doc string, value func(T) bool) field[T] {
	truth := func(record T) table.Truth { return table.TruthOf(value(record)) }
	return newField(name, label, doc, blueprint.Bool, truth, func(v []table.Truth) table.Column { return table.Bools(v) })
}

// instant is missing where value gives 0.
func instant[T any](name, label, doc string, value func(T) epoch) field[T] {
	seconds := func(record T) int64 {
		if at := value(record); at > 0 {
			return int64(at)
		}
		return table.NoTime
	}
	return newField(name, label, doc, blueprint.Time, seconds, func(v []int64) table.Column { return table.Times(v) })
}

// reference is missing where row gives nil.
func reference[T any](name, label, doc, entity string, row func(T) *int32) field[T] {
	rowOrNone := func(record T) int32 {
		if found := row(record); found != nil {
			return *found
		}
		return table.NoRow
	}
	return newField(name, label, doc, blueprint.RefTo(entity), rowOrNone,
		func(rows []int32) table.Column { return table.Refs{Entity: entity, Rows: rows} })
}

func conversationOf[T any](value func(T) *conversation) field[T] {
	return reference("conversation", "Conversation", "The conversation it belongs to.", "conversations", func(record T) *int32 {
		if c := value(record); c != nil {
			return &c.row
		}
		return nil
	})
}

// epoch is a time as Hermes stores it, in Unix seconds; 0 is missing.
type epoch float64

func epochOf(t time.Time) epoch { return epoch(t.UnixMilli()) / 1000 }

// positive turns Hermes' 0 for "unknown" into a missing number.
func positive(n float64) float64 {
	if n > 0 {
		return n
	}
	return math.NaN()
}
