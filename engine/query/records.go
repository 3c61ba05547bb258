package query

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"graft/blueprint"
	"graft/engine/table"
)

// records is a run as expressions see it.
type records struct{ *Run }

func (r records) Shared(name string) table.Column {
	return entry(r.shared, name).get(r.Run, func() table.Column {
		family, id, _ := strings.Cut(name, ".")
		switch family {
		case "now":
			return table.Times{r.input.Now.Unix()}
		case "today":
			return table.Dates{r.machine.Calendar.Day(r.input.Now.Unix())}
		case "me":
			return table.Refs{Entity: r.program.catalog.People, Rows: []int32{r.input.Snapshot.Me}}
		case "page":
			return r.pageRecord(id)
		case "tables":
			return r.ownList(id)
		case "refs":
			return r.ref(id)
		case "answers":
			return orAbort(r.input.Answers.Answer(id))
		default:
			return orAbort(r.input.Control(id))
		}
	})
}

// Member reads a stored field straight from its column. Any other is worked out once for each record.
func (r records) Member(refs table.Refs, name string) table.Column {
	shape := r.program.shapes[refs.Entity]
	if f := shape.field(name); shape.records != "" && f.known != nil && !f.OnDemand && !f.Recorded {
		return r.machine.Take(r.column(f.Origin), refs.Rows)
	}
	target := r.rows(shape)
	codes, used := table.Renumber(refs.Rows, target.len())
	return r.machine.Take(target.Column(name, table.Only(used)), codes)
}

// own gives the app's records behind references, which may point to a query's rows.
func (r records) own(refs table.Refs) (table.Refs, *blueprint.Entity) {
	if shape := r.program.shapes[refs.Entity]; shape != nil && shape.records == "" && shape.Entity() != "" {
		refs = r.Member(refs, Self).(table.Refs)
	}
	entity, _ := r.program.catalog.Entity(refs.Entity)
	return refs, entity
}

// naming gives what records are known by: the entity's naming field, or the first field of a row that is no record.
func (r records) naming(refs table.Refs) table.Column {
	refs, entity := r.own(refs)
	if entity != nil {
		return r.Member(refs, cmp.Or(entity.Naming, "id"))
	}
	if names := r.program.shapes[refs.Entity].names(); len(names) > 0 {
		return r.Member(refs, names[0])
	}
	return r.ids(refs)
}

func (r records) Count(entity string) (int, bool) {
	if stored := r.input.Snapshot.Tables[entity]; stored != nil {
		return stored.Len, true
	}
	return 0, false
}

func (r records) Names(refs table.Refs) table.Texts { return r.machine.Text(r.naming(refs)) }

func (r records) Order(refs table.Refs) table.Column {
	if own, entity := r.own(refs); entity != nil && entity.Order != "" {
		return r.Member(own, entity.Order)
	}
	return r.naming(refs)
}

func (r records) Ranks(texts table.Texts, rank func() []int32) []int32 {
	return r.input.Snapshot.Ranks(texts, rank)
}

// ids gives records' ids. A row that is no record is numbered from 1.
func (r records) ids(refs table.Refs) table.Column {
	refs, entity := r.own(refs)
	if entity != nil {
		return r.Member(refs, "id")
	}
	ids := make(table.Numbers, r.rows(r.program.shapes[refs.Entity]).len())
	for row := range ids {
		ids[row] = float64(row + 1)
	}
	return table.Take(ids, refs.Rows)
}

// Records is how references show, row for row.
type Records struct {
	IDs   table.Column // Numbers or Texts
	Names table.Texts
	Links table.Texts // missing where there is none
}

// Describe gives the id, name and link of each reference.
func (r *Run) Describe(refs table.Refs) (Records, error) {
	return guarded(r, needs{}, func() Records {
		data := records{r}
		described := Records{IDs: data.ids(refs), Names: data.Names(refs), Links: table.Missing(blueprint.Text, refs.Len()).(table.Texts)}
		if own, entity := data.own(refs); entity != nil && entity.Link != "" {
			described.Links = data.Member(own, entity.Link).(table.Texts)
		}
		return described
	})
}

// Find gives the row of the record with an id (a number or a text), or table.NoRow.
// That a record is not there is only known once the entity has loaded.
func (r *Run) Find(entity string, id any) (int32, error) {
	row, err := guarded(r, needs{}, func() int32 { return r.find(entity, id) })
	if err == nil && row == table.NoRow && needRecords(entity).awaits(r.input.Snapshot.Loading) {
		return row, ErrLoading
	}
	return row, err
}

func (r *Run) find(entity string, id any) int32 {
	var ids table.Column
	if stored, ok := r.program.catalog.Stored(entity); ok {
		ids = r.column(table.FieldName{Entity: stored.Name, Field: "id"})
	} else {
		ids = records{r}.ids(table.Refs{Entity: entity, Rows: table.Sequence(r.rows(r.program.shapes[entity]).len())})
	}
	if texts, ok := ids.(table.Texts); ok {
		if code := slices.Index(texts.Words, fmt.Sprint(id)); code >= 0 {
			return int32(slices.Index(texts.Codes, int32(code)))
		}
		return table.NoRow
	}
	return int32(slices.Index(ids.(table.Numbers), numberOf(id)))
}

// numberOf reads a number of any Go type, or one written as text. It gives NaN for anything else.
func numberOf(value any) float64 {
	x, err := strconv.ParseFloat(fmt.Sprint(value), 64)
	if err != nil || math.IsInf(x, 0) {
		return math.NaN()
	}
	return x
}
