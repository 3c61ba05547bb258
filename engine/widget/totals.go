package widget

import (
	"fmt"
	"slices"

	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/view"
)

// Total describes the figure under one column.
type Total struct {
	Op    string     `json:"op"`
	Field view.Field `json:"field"`
}

// totals works out the figures under a table's columns.
type totals struct {
	aggregates []blueprint.Aggregate
	fields     []Total // beside aggregates, each under its column's name
	overall    *query.Query
	sheet      *Sheet
}

func (b *Builder) totals() *totals {
	t := &totals{}
	for i, column := range b.Spec.Columns {
		if column.Total == "" || b.try(column.Field) == nil {
			continue
		}
		aggregate := blueprint.Aggregate{As: fmt.Sprintf("column_total_%d", i), Op: column.Total, Field: column.Field}
		key := fmt.Sprintf("columns/%d/total", i)
		if slices.ContainsFunc(t.aggregates, func(other blueprint.Aggregate) bool { return other.Field == column.Field }) {
			b.Problem(key, fmt.Sprintf("%q already has a total", column.Field), "compute a copy of it in the query, and show that")
			continue
		}
		figure := b.Over(b.Derive(key, blueprint.Query{Aggregate: []blueprint.Aggregate{aggregate}})).Field(key, aggregate.As)
		if figure == nil {
			continue
		}
		if counts := column.Total == "count" || column.Total == "distinct"; !counts && column.Format != "" {
			figure.Format = column.Format
		}
		figure.Name, figure.Label = column.Field, heading(column.Total)
		t.aggregates, t.fields = append(t.aggregates, aggregate), append(t.fields, Total{Op: column.Total, Field: figure.Field})
	}
	if t.aggregates != nil {
		t.overall = b.Derive("columns", blueprint.Query{Aggregate: t.aggregates})
		t.sheet = b.Over(t.overall).Plain(t.figures(b.Over(t.overall))...)
	}
	return t
}

func (b *Builder) refuseTotals(key string, columns []blueprint.Column) {
	for i, column := range columns {
		if column.Total != "" {
			b.Problem(fmt.Sprintf("%s/%d/total", key, i), "only a table's own columns have totals", "aggregate in the query")
		}
	}
}

// figures compiles the totals on rows that were aggregated by them.
func (t *totals) figures(over *Builder) []*Field {
	var fields []*Field
	for _, aggregate := range t.aggregates {
		fields = append(fields, over.Field("columns", aggregate.As))
	}
	return fields
}

func (t *totals) byColumn(aggregated view.Row) view.Row {
	if t.aggregates == nil {
		return nil
	}
	row := view.Row{}
	for i, aggregate := range t.aggregates {
		row[t.fields[i].Field.Name] = aggregated[aggregate.As]
	}
	return row
}

// over aggregates some rows into one.
func (t *totals) over(c *Context, rows *query.Rows) (view.Row, error) {
	if t.overall == nil {
		return nil, nil
	}
	aggregated, err := rows.Apply(t.overall)
	if err != nil {
		return nil, err
	}
	var overall view.Widget
	if err := t.sheet.Fill(c, aggregated, &overall); err != nil {
		return nil, err
	}
	return overall.Rows[0], nil
}
