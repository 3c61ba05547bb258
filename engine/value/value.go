// Package value turns columns into the plain values that a view holds.
package value

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"graft/engine/decimal"
	"graft/engine/query"
	"graft/engine/table"
	"graft/engine/view"
	"graft/internal/xslices"
)

const (
	secondsPerDay = 24 * 60 * 60
	// sharedValues is how many values of one column are remembered at most.
	sharedValues = 512
)

// Reader reads the columns of one run.
type Reader struct {
	Run      *query.Run
	Snapshot *table.Snapshot
	Zone     *time.Location
}

// Eval gives an expression's value for each row, in the form that view.Row holds.
func (r Reader) Eval(rows *query.Rows, e *query.Expr) ([]any, error) {
	column, err := rows.Eval(e)
	if err != nil {
		return nil, err
	}
	return r.Values(column)
}

// Values converts a column to the form that view.Row holds.
func (r Reader) Values(column table.Column) ([]any, error) {
	at, err := r.accessor(column)
	if err != nil {
		return nil, err
	}
	values := make([]any, column.Len())
	for i := range values {
		if !table.IsMissing(column, i) {
			values[i] = at(i)
		}
	}
	return values, nil
}

// accessor gives the function that reads one value of a column, where it is not missing.
func (r Reader) accessor(column table.Column) (func(row int) any, error) {
	switch c := column.(type) {
	case table.Bools:
		return func(i int) any { return c[i] == table.True }, nil
	case table.Numbers:
		return func(i int) any { return number(c[i]) }, nil
	case table.Times:
		return func(i int) any { return time.Unix(c[i], 0).In(r.Zone).Format(time.RFC3339) }, nil
	case table.Dates:
		return sharing(c, func(i int) any { return Date(c[i]) }), nil
	case table.Texts:
		return sharing(c.Codes, func(i int) any { return c.Words[c.Codes[i]] }), nil
	case table.Refs:
		return r.refs(c)
	case table.Lists:
		items, err := r.Values(c.Items)
		return func(i int) any { return items[c.Offsets[i]:c.Offsets[i+1]:c.Offsets[i+1]] }, err
	default:
		return func(i int) any { return entries(column.(table.Maps), i) }, nil
	}
}

func (r Reader) refs(refs table.Refs) (func(row int) any, error) {
	records, err := r.Run.Describe(refs)
	if err != nil {
		return nil, err
	}
	id, err := r.accessor(records.IDs)
	return sharing(refs.Rows, func(i int) any { return view.Ref{ID: id(i), Name: Word(records.Names, i)} }), err
}

// sharing lets rows with equal codes share one value, since many rows mostly have few values.
func sharing(codes []int32, read func(row int) any) func(row int) any {
	type madeValue struct {
		code  int32
		value any
	}
	made := make([]madeValue, min(len(codes), sharedValues))
	return func(row int) any {
		slot := &made[int(uint32(codes[row])%uint32(len(made)))]
		if slot.value == nil || slot.code != codes[row] {
			*slot = madeValue{codes[row], read(row)}
		}
		return slot.value
	}
}

// number keeps out what JSON cannot hold or people would not write.
func number(n float64) any {
	switch {
	case math.IsInf(n, 0):
		return nil
	case n == 0:
		return 0.0
	}
	return n
}

func entries(column table.Maps, row int) map[string]string {
	out := map[string]string{}
	for item := column.Keys.Offsets[row]; item < column.Keys.Offsets[row+1]; item++ {
		out[Word(column.Keys.Items.(table.Texts), int(item))] = Word(column.Values, int(item))
	}
	return out
}

// Word is one row of a text column; empty when it is missing.
func Word(texts table.Texts, row int) string {
	if row >= len(texts.Codes) || texts.Codes[row] == table.NoCode {
		return ""
	}
	return texts.Words[texts.Codes[row]]
}

// Date writes a day of a table.Dates as YYYY-MM-DD.
func Date(day int32) string {
	return time.Unix(int64(day)*secondsPerDay, 0).UTC().Format(time.DateOnly)
}

// Day reads YYYY-MM-DD as a day of a table.Dates.
func Day(date string) (int32, error) {
	midnight, err := time.Parse(time.DateOnly, date)
	return int32(midnight.Unix() / secondsPerDay), err
}

// Wire is the form in which a viewer or a proposal gives a value: a reference becomes its id.
func Wire(v any) any {
	switch v := v.(type) {
	case view.Ref:
		return v.ID
	case []any:
		return xslices.Map(v, Wire)
	}
	return v
}

// Text writes a value plainly: a reference by its name, and nothing for a missing one.
func Text(v any) string {
	switch v := v.(type) {
	case nil:
		return ""
	case view.Ref:
		return v.Name
	case string:
		return v
	case float64:
		return decimal.Text(v)
	case []any:
		return strings.Join(xslices.Map(v, Text), ", ")
	case map[string]string:
		var pairs []string
		for _, key := range slices.Sorted(maps.Keys(v)) {
			pairs = append(pairs, key+": "+v[key])
		}
		return strings.Join(pairs, ", ")
	}
	return fmt.Sprint(v)
}

// Bytes is how much text some values hold.
func Bytes(values []any) (bytes int) {
	for _, v := range values {
		switch v := v.(type) {
		case string:
			bytes += len(v)
		case view.Ref:
			bytes += len(v.Name)
		case []any:
			bytes += Bytes(v)
		case map[string]string:
			for key, text := range v {
				bytes += len(key) + len(text)
			}
		}
	}
	return bytes
}

// Key identifies a value among those of its type. Only a missing value has the key null.
func Key(v any) string {
	switch v := Wire(v).(type) {
	case nil:
		return "null"
	case string:
		return strconv.Quote(v)
	case float64: // with the digits that Text drops
		return strconv.FormatFloat(v, 'f', -1, 64)
	default:
		return Text(v)
	}
}
