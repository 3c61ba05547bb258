package control

import (
	"math"

	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/table"
	"graft/engine/value"
	"graft/internal/xslices"
)

// columnOf builds a column from values that have been checked against their type. Only a single value may be missing,
// or the ends of a date range.
func columnOf(run *query.Run, t blueprint.Type, values []any) (table.Column, error) {
	if len(values) == 1 && values[0] == nil {
		return table.Missing(t, 1), nil
	}
	switch t.Kind {
	case blueprint.KindBool:
		return convert[table.Bools](values, table.Unknown, func(v any) (table.Truth, error) { return table.TruthOf(v == true), nil })
	case blueprint.KindNumber:
		return convert[table.Numbers](values, math.NaN(), func(v any) (float64, error) { return v.(float64), nil })
	case blueprint.KindDate:
		return convert[table.Dates](values, table.NoDate, func(v any) (int32, error) { return value.Day(v.(string)) })
	case blueprint.KindRef:
		rows, err := convert[[]int32](values, table.NoRow, func(id any) (int32, error) { return run.Find(t.Entity, id) })
		return table.Refs{Entity: t.Entity, Rows: rows}, err
	}
	texts, err := convert[[]string](values, "", func(v any) (string, error) { return v.(string), nil })
	return table.Encode(texts), err
}

func convert[S ~[]T, T any](values []any, missing T, one func(any) (T, error)) (out S, err error) {
	out = xslices.Repeat(missing, len(values))
	for i, v := range values {
		if v == nil {
			continue
		}
		out[i], err = one(v)
		if err != nil {
			return nil, err
		}
	}
	return out, nil
}

// matchOrKeep also accepts what is no longer an option but still means something, such as a person
// whose last task was just handed on. The figures for it are right, and the control shows it as chosen.
func (cs *Choices) matchOrKeep(c *control, all options, given any) (option, error) {
	found, refusal := all.match(given)
	kind := fixedType(given).Kind
	switch {
	case refusal == nil:
		return found, nil
	case c.item.Kind == blueprint.KindRef && kind != "":
		return cs.record(c, given, refusal)
	case c.item.Kind == blueprint.KindDate:
		if date, err := parseDate(given); err == nil && date != nil {
			return optionOf(date), nil
		}
	case c.item.Kind == kind && len(value.Text(given)) <= MaxTextCharacters:
		return optionOf(given), nil
	}
	return option{}, refusal
}

func (cs *Choices) record(c *control, id any, refusal error) (option, error) {
	row, err := cs.Reader.Run.Find(c.item.Entity, id)
	_, numbered := id.(float64)
	switch {
	case err != nil:
		return option{}, err
	case row == table.NoRow && numbered:
		return option{}, errGone
	case row == table.NoRow:
		return option{}, refusal
	}
	records, err := cs.Reader.Values(table.Refs{Entity: c.item.Entity, Rows: []int32{row}})
	if err != nil {
		return option{}, err
	}
	return optionOf(records[0]), nil
}
