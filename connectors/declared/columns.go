package declared

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"graft/engine/expr"
	"graft/engine/table"
	"graft/internal/xslices"
)

// layOut gives every entity a table. That of one which is not needed is empty.
func (s *Source) layOut(all state, needed []*Entity, zone *time.Location) *table.Snapshot {
	shown := state{}
	for _, e := range needed {
		shown[e.Name] = all[e.Name]
	}
	snapshot := &table.Snapshot{Tables: map[string]*table.Table{}}
	for i := range s.manifest.Entities {
		e := &s.manifest.Entities[i]
		rows := s.place(shown, e)
		columns := map[string]table.Column{}
		for at, field := range e.Fields {
			columns[field.Name] = columnOf(field.Type, xslices.Map(rows, func(p placed) any { return p.values[at] }), zone)
		}
		columns["id"] = columnOf(string(s.catalog.IDType(e.Name).Kind), xslices.Map(rows, func(p placed) any { return p.id.Value() }), zone)
		if at := e.fieldIndex(e.Link); at >= 0 {
			columns[linkField] = textsOf(xslices.Map(rows, func(p placed) any { return webAddress(p.values[at]) }))
		}
		if e.ForEach != nil {
			columns[e.ForEach.As] = table.Refs{Entity: e.ForEach.Entity, Rows: xslices.Map(rows, func(p placed) int32 { return p.parent })}
			snapshot.Tables[e.ForEach.Entity].Columns[e.Name] = s.childLists(shown, e, rows)
		}
		snapshot.Tables[e.Name] = &table.Table{Len: len(rows), Columns: columns}
	}
	return snapshot
}

func webAddress(value any) any {
	if text, _ := value.(string); strings.HasPrefix(text, "https://") || strings.HasPrefix(text, "http://") {
		return text
	}
	return nil
}

// childLists gives each parent its rows, in the source's order. A list that could not be read whole is missing, and never short.
func (s *Source) childLists(all state, e *Entity, rows []placed) table.Lists {
	parents := s.perParent(all, e)
	members := make([][]int32, len(parents))
	for at, p := range rows {
		members[p.parent] = append(members[p.parent], int32(at))
	}
	lists, items := table.Lists{Offsets: []int32{0}}, table.Refs{Entity: e.Name}
	for at, asked := range parents {
		isWhole := asked.request == nil
		if !isWhole {
			g := all[e.Name].Groups[asked.request.key()]
			isWhole = g != nil && !g.Short
		}
		if isWhole {
			slices.SortFunc(members[at], func(a, b int32) int { return cmp.Compare(rows[a].order, rows[b].order) })
			items.Rows = append(items.Rows, members[at]...)
		}
		lists.Offsets, lists.Absent = append(lists.Offsets, int32(len(items.Rows))), append(lists.Absent, !isWhole)
	}
	lists.Items = items
	return lists
}

func columnOf(kind string, values []any, zone *time.Location) table.Column {
	switch kind {
	case typeBool:
		return table.Bools(convert(values, table.Unknown, table.TruthOf))
	case typeNumber:
		return table.Numbers(convert(values, math.NaN(), func(number float64) float64 { return number }))
	case typeDate:
		return table.Dates(convert(values, table.NoDate, func(text string) int32 { day, _ := expr.ParseDate(text); return day }))
	case typeTime:
		calendar := expr.Calendar{Zone: zone}
		return table.Times(convert(values, table.NoTime, func(text string) int64 { instant, _ := calendar.ParseTime(text); return instant }))
	case typeList:
		lists, items := table.Lists{Offsets: []int32{0}}, []any{}
		for _, value := range values {
			list, _ := value.([]any)
			items = append(items, list...)
			lists.Offsets = append(lists.Offsets, int32(len(items)))
		}
		lists.Items = textsOf(items)
		return lists
	default:
		return textsOf(values)
	}
}

func convert[From, To any](values []any, missing To, to func(From) To) []To {
	return xslices.Map(values, func(value any) To {
		if present, isThere := value.(From); isThere {
			return to(present)
		}
		return missing
	})
}

func textsOf(values []any) table.Texts {
	var texts table.Texts
	codes := map[string]int32{}
	texts.Codes = convert(values, table.NoCode, func(word string) int32 {
		if _, isKnown := codes[word]; !isKnown {
			codes[word], texts.Words = int32(len(texts.Words)), append(texts.Words, word)
		}
		return codes[word]
	})
	return texts
}
