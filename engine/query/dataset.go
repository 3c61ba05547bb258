package query

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"graft/blueprint"
	"graft/engine/expr"
	"graft/engine/table"
)

// datasetValues says how each type of a dataset's field is written.
var datasetValues = map[blueprint.Kind]string{
	blueprint.KindText:   "text in quotes",
	blueprint.KindNumber: "a number, without quotes",
	blueprint.KindBool:   "true or false",
	blueprint.KindDate:   `a date such as "2027-03-01"`,
	blueprint.KindTime:   `a time such as "2027-03-01 17:00"`,
}

func (c *Compiler) declareDataset(path string, dataset blueprint.Dataset) {
	if c.isTaken(dataset.ID) {
		c.problems.Add(path+"/id", fmt.Sprintf("%q is already the name of an entity or dataset", dataset.ID), "rename it")
		return
	}
	if _, ok := expr.ParseDate(dataset.AsOf); !ok {
		c.problems.Add(path+"/as_of", fmt.Sprintf("%q is not a date", dataset.AsOf), `write "2027-03-01"`)
	}
	q := &Query{}
	for _, name := range slices.Sorted(maps.Keys(dataset.Fields)) {
		q.add(c.datasetField(path, dataset, name))
		if f := q.field(name); f.Type.Kind != "" {
			f.known = func(r *Run) table.Column { return r.rows(q).whole(name) }
		}
	}
	c.checkDatasetKeys(path, dataset, q.names())
	q.input = func(r *Run) *relation {
		columns := map[string]table.Column{}
		for _, f := range q.fields {
			columns[f.Name], _ = datasetColumn(dataset.Rows, f.Field, r.machine.Calendar)
		}
		return r.materialised(len(dataset.Rows), columns)
	}
	c.datasets[dataset.ID] = q
}

func (c *Compiler) datasetField(path string, dataset blueprint.Dataset, name string) *field {
	kind, fieldPath := blueprint.Kind(dataset.Fields[name]), path+blueprint.Pointer("fields", name)
	if datasetValues[kind] == "" {
		c.problems.Add(fieldPath, fmt.Sprintf("unknown type %q", kind), blueprint.Suggest(string(kind), []string{"text", "number", "bool", "date", "time"}))
		return faulty(name)
	}
	if !c.checkName(fieldPath, name) {
		return faulty(name)
	}
	f := &field{Field: Field{Name: name, Type: blueprint.Type{Kind: kind}}}
	_, misfits := datasetColumn(dataset.Rows, f.Field, expr.Calendar{Zone: time.UTC})
	for _, row := range misfits {
		c.problems.Add(fmt.Sprintf("%s/rows/%d/%s", path, row, name), fmt.Sprintf("%s must be %s", name, datasetValues[kind]), "null leaves it empty")
	}
	return f
}

func (c *Compiler) checkDatasetKeys(path string, dataset blueprint.Dataset, known []string) {
	for i, row := range dataset.Rows {
		for _, key := range slices.Sorted(maps.Keys(row)) {
			if _, declared := dataset.Fields[key]; !declared {
				c.problems.Add(fmt.Sprintf("%s/rows/%d%s", path, i, blueprint.Pointer(key)), fmt.Sprintf("%q is not among the dataset's fields", key), blueprint.Suggest(key, known))
			}
		}
	}
}

// datasetColumn reads one field of every row, and lists the rows whose value is not of its type.
func datasetColumn(rows []map[string]any, f Field, calendar expr.Calendar) (column table.Column, misfits []int) {
	cells := []table.Column{table.Empty(f.Type)}
	for i, row := range rows {
		cell, ok := datasetCell(row[f.Name], f.Type, calendar)
		if !ok {
			cell, misfits = table.Missing(f.Type, 1), append(misfits, i)
		}
		cells = append(cells, cell)
	}
	return table.Concat(cells...), misfits
}

func datasetCell(value any, t blueprint.Type, calendar expr.Calendar) (table.Column, bool) {
	written, isText := value.(string)
	switch {
	case value == nil:
		return table.Missing(t, 1), true
	case t.Kind == blueprint.KindText:
		return table.Encode([]string{written}), isText
	case t.Kind == blueprint.KindDate:
		day, ok := expr.ParseDate(written)
		return table.Dates{day}, ok
	case t.Kind == blueprint.KindTime:
		instant, ok := calendar.ParseTime(written)
		return table.Times{instant}, ok
	case t.Kind == blueprint.KindBool:
		truth, ok := value.(bool)
		return table.Bools{table.TruthOf(truth)}, ok
	default:
		x := numberOf(value)
		return table.Numbers{x}, !isText && !math.IsNaN(x)
	}
}
