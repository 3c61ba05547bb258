package enginetest

import (
	"math"
	"slices"
	"time"
	_ "time/tzdata" // the same zone rules on every machine

	"graft/blueprint"
	"graft/engine/table"
	"graft/internal/xslices"
)

// Zone is the made-up user's, and Now the clock: Wednesday 10 March 2027, 09:00, when it is still Tuesday in America.
var (
	Zone = must(time.LoadLocation("Asia/Tokyo"))
	Now  = time.Date(2027, time.March, 10, 9, 0, 0, 0, Zone)
)

// Snapshot turns records into columns.
func Snapshot(records map[string][]Record) *table.Snapshot {
	snapshot := &table.Snapshot{Tables: map[string]*table.Table{}, Zone: Zone, Locale: "en-US"}
	for _, entity := range entities() {
		if entity.Subset != nil {
			continue
		}
		rows := records[entity.Name]
		columns := map[string]table.Column{}
		for _, field := range entity.Fields {
			if field.Expr == "" {
				columns[field.Name] = column(records, field.Type, xslices.Map(rows, func(row Record) any { return row[field.Name] }))
			}
		}
		snapshot.Tables[entity.Name] = &table.Table{Len: len(rows), Columns: columns}
	}
	return snapshot
}

func column(records map[string][]Record, t blueprint.Type, values []any) table.Column {
	switch t.Kind {
	case blueprint.KindBool:
		return table.Bools(xslices.Map(values, func(v any) table.Truth { return table.TruthOf(v == true) }))
	case blueprint.KindNumber:
		return table.Numbers(xslices.Map(values, number))
	case blueprint.KindTime:
		return table.Times(xslices.Map(values, instant))
	case blueprint.KindRef:
		return table.Refs{Entity: t.Entity, Rows: xslices.Map(values, func(id any) int32 {
			return int32(slices.IndexFunc(records[t.Entity], func(row Record) bool { return row["id"] == id }))
		})}
	case blueprint.KindList:
		offsets, items := []int32{0}, []any{}
		for _, v := range values {
			list, _ := v.([]any)
			items = append(items, list...)
			offsets = append(offsets, int32(len(items)))
		}
		return table.Lists{Offsets: offsets, Items: column(records, *t.Item, items)}
	}
	return table.Encode(xslices.Map(values, func(v any) string {
		text, _ := v.(string)
		return text
	}))
}

func number(v any) float64 {
	switch n := v.(type) {
	case int:
		return float64(n)
	case float64:
		return n
	}
	return math.NaN()
}

func instant(v any) int64 {
	if v == nil {
		return table.NoTime
	}
	return must(time.ParseInLocation("2006-01-02 15:04", v.(string), Zone)).Unix()
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
