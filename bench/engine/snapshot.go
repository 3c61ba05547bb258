package main

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"graft/connectors/kanboard"
	"graft/engine/table"
	"graft/internal/xslices"
)

// buildSnapshot lays the data out as a connector does. It builds no index.
func buildSnapshot(d *dataset) *table.Snapshot {
	return &table.Snapshot{Zone: time.UTC, Locale: "en", Me: 0, Tables: map[string]*table.Table{
		kanboard.Projects: namedTable("Project", d.projects),
		kanboard.Users:    namedTable("Person", d.people),
		kanboard.Tasks:    taskTable(d),
		kanboard.Subtasks: {Len: len(d.subtasks), Columns: map[string]table.Column{
			"id":        table.Numbers(xslices.Map(d.subtasks, func(s subtask) float64 { return float64(s.id) })),
			"done":      table.Bools(xslices.Map(d.subtasks, func(s subtask) table.Truth { return table.TruthOf(s.done) })),
			"estimated": table.Numbers(xslices.Map(d.subtasks, func(s subtask) float64 { return s.estimated })),
		}},
	}}
}

func namedTable(prefix string, n int) *table.Table {
	rows := table.Sequence(n)
	return &table.Table{Len: n, Columns: map[string]table.Column{
		"id":   table.Numbers(xslices.Map(rows, func(row int32) float64 { return float64(row + 1) })),
		"name": table.Encode(xslices.Map(rows, func(row int32) string { return fmt.Sprint(prefix, " ", row+1) })),
		"url":  table.Encode(xslices.Map(rows, func(row int32) string { return fmt.Sprint("https://kanboard.example/board/", row+1) })),
	}}
}

func taskTable(d *dataset) *table.Table {
	numbers := func(value func(task) float64) table.Numbers { return xslices.Map(d.tasks, value) }
	times := func(value func(task) int64) table.Times {
		return xslices.Map(d.tasks, func(t task) int64 { return cmp.Or(value(t), table.NoTime) })
	}
	refs := func(entity string, id func(task) int) table.Refs {
		return table.Refs{Entity: entity, Rows: xslices.Map(d.tasks, func(t task) int32 { return int32(id(t) - 1) })}
	}
	urls := xslices.Map(d.tasks, func(t task) string { return fmt.Sprint("https://kanboard.example/task/", t.id) })
	return &table.Table{Len: len(d.tasks), Columns: map[string]table.Column{
		"id":        numbers(func(t task) float64 { return float64(t.id) }),
		"title":     table.Encode(xslices.Map(d.tasks, func(t task) string { return strings.Clone(t.title) })), // a copy, so that its memory counts
		"url":       table.Texts{Codes: table.Sequence(len(urls)), Words: urls},
		"project":   refs(kanboard.Projects, func(t task) int { return t.project }),
		"owner":     refs(kanboard.Users, func(t task) int { return t.owner }),
		"stage":     table.Texts{Codes: xslices.Map(d.tasks, func(t task) int32 { return int32(t.stage) }), Words: stages, Ranked: true},
		"priority":  numbers(func(t task) float64 { return float64(t.priority) }),
		"score":     numbers(func(t task) float64 { return float64(t.score) }),
		"estimated": numbers(func(t task) float64 { return t.estimated }),
		"spent":     numbers(func(t task) float64 { return t.spent }),
		"open":      table.Bools(xslices.Map(d.tasks, func(t task) table.Truth { return table.TruthOf(t.open) })),
		"due":       times(func(t task) int64 { return t.due }),
		"finished":  times(func(t task) int64 { return t.finished }),
		"subtasks":  subtaskLists(d),
	}}
}

func subtaskLists(d *dataset) table.Lists {
	offsets := make([]int32, len(d.tasks)+1)
	for _, s := range d.subtasks {
		offsets[s.task]++
	}
	for i := 1; i < len(offsets); i++ {
		offsets[i] += offsets[i-1]
	}
	return table.Lists{Offsets: offsets, Items: table.Refs{Entity: kanboard.Subtasks, Rows: table.Sequence(len(d.subtasks))}}
}
