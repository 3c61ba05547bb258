package conformance

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"graft/engine/table"
	"graft/internal/xslices"
)

// cell is the place of one value in a snapshot.
type cell struct{ entity, id, field string }

// records has each value of a snapshot as text. A reference is its entity and id, such as users#3.
type records map[cell]string

func recordsOf(snapshot *table.Snapshot) records { return writer{snapshot: snapshot}.records() }

// writer writes a snapshot's values.
type writer struct {
	snapshot *table.Snapshot
	// known, if set, has the records that keep their ids. Any other is numbered, since a draft cannot know its id.
	known records
}

func (w writer) records() records {
	all := records{}
	for entity, rows := range w.snapshot.Tables {
		for row := range rows.Len - rows.Former {
			id := w.id(entity, row)
			for field, column := range rows.Columns {
				all[cell{entity, id, field}] = w.value(column, row)
			}
			all[cell{entity, id, "id"}] = id
		}
	}
	return all
}

func (w writer) id(entity string, row int) string {
	ids := w.snapshot.Tables[entity].Columns["id"]
	isNew := func(row int) bool { return w.known[cell{entity, table.IDAt(ids, row).String(), "id"}] == "" }
	if w.known == nil || !isNew(row) {
		return table.IDAt(ids, row).String()
	}
	earlier := slices.DeleteFunc(table.Sequence(row), func(other int32) bool { return !isNew(int(other)) })
	return fmt.Sprint("new ", len(earlier)+1)
}

func (w writer) value(column table.Column, row int) string {
	if table.IsMissing(column, row) {
		return "null"
	}
	switch c := column.(type) {
	case table.Bools:
		return fmt.Sprint(c[row] == table.True)
	case table.Numbers:
		return fmt.Sprint(c[row])
	case table.Times:
		return fmt.Sprint(c[row])
	case table.Dates:
		return fmt.Sprint(c[row])
	case table.Texts:
		return fmt.Sprintf("%q", c.Words[c.Codes[row]])
	case table.Refs:
		return c.Entity + "#" + w.id(c.Entity, int(c.Rows[row]))
	case table.Lists:
		return w.items(c, row, func([]string) {}, c.Items)
	default:
		entries := column.(table.Maps)
		return w.items(entries.Keys, row, slices.Sort, entries.Keys.Items, entries.Values)
	}
}

// items writes a list, or with a second column a map.
func (w writer) items(lists table.Lists, row int, order func([]string), columns ...table.Column) string {
	if lists.Unread != nil && lists.Unread[row] {
		return "(unread)"
	}
	var texts []string
	for item := lists.Offsets[row]; item < lists.Offsets[row+1]; item++ {
		texts = append(texts, strings.Join(xslices.Map(columns, func(column table.Column) string { return w.value(column, int(item)) }), ": "))
	}
	order(texts)
	return "[" + strings.Join(texts, ", ") + "]"
}

func hasUnread(snapshot *table.Snapshot) bool {
	for _, rows := range snapshot.Tables {
		for _, column := range rows.Columns {
			lists, _ := column.(table.Lists)
			entries, _ := column.(table.Maps)
			if slices.Contains(lists.Unread, true) || slices.Contains(entries.Keys.Unread, true) {
				return true
			}
		}
	}
	return false
}

// maxDifferences is how many a failure lists.
const maxDifferences = 8

// differences is "" if the two hold the same, but for the fields that are ignored, such as "tasks.url".
func (r records) differences(want records, ignored ...string) string {
	var lines []string
	both := maps.Clone(r)
	maps.Copy(both, want)
	for at := range both {
		if r[at] != want[at] && !slices.Contains(ignored, at.entity+"."+at.field) {
			lines = append(lines, fmt.Sprintf("\n%s %s has %s %.200s, want %.200s", at.entity, at.id, at.field, orAbsent(r[at]), orAbsent(want[at])))
		}
	}
	slices.Sort(lines)
	return strings.Join(lines[:min(len(lines), maxDifferences)], "")
}

func orAbsent(value string) string {
	if value == "" {
		return "(absent)"
	}
	return value
}
