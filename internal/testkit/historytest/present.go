package historytest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/connectors/history/past"
	"graft/engine/table"
	"graft/internal/xslices"
)

// Present gives what reads the world as it is now, for past.Reader.Read.
func (w *World) Present() func(context.Context, connectors.Need) (past.Present, error) {
	present := past.Present{
		Reading: &connectors.Reading{Snapshot: w.snapshot(), AsOf: w.Now, Version: fmt.Sprint(time.Now().UnixNano())},
		DoneRule: func() past.DoneRule {
			return func(_ blueprint.ID, column string) bool { return slices.Index(Stages, column) >= Done }
		},
	}
	return func(context.Context, connectors.Need) (past.Present, error) { return present, nil }
}

func numbers[T any](items []T, value func(T) int) table.Numbers {
	return xslices.Map(items, func(item T) float64 { return float64(value(item)) })
}

func truths[T any](items []T, value func(T) bool) table.Bools {
	return xslices.Map(items, func(item T) table.Truth { return table.TruthOf(value(item)) })
}

func refs(tables map[string]*table.Table, entity string, ids table.Numbers) table.Refs {
	return table.Refs{Entity: entity, Rows: xslices.Map(ids, func(id float64) int32 {
		if row, found := slices.BinarySearch(tables[entity].Columns["id"].(table.Numbers), id); found {
			return int32(row)
		}
		return table.NoRow
	})}
}

func (w *World) snapshot() *table.Snapshot {
	named, tables := w.named(), map[string]*table.Table{}
	for project := 1; project <= w.Projects; project++ {
		named["projects"] = append(named["projects"], record{id: project, project: project, name: projectName(project)})
	}
	for _, entity := range []string{"projects", "users", "columns", "swimlanes", "categories"} {
		rows := xslices.Filter(named[entity], func(r record) bool {
			return !slices.Contains(w.Lost, r.project) && !slices.Contains(w.Gone[entity], r.id)
		})
		names := table.Encode(xslices.Map(rows, func(r record) string { return r.name }))
		tables[entity] = &table.Table{Len: len(rows), Columns: map[string]table.Column{
			"id": numbers(rows, func(r record) int { return r.id }), "name": names, "username": names, "url": names,
			"position": numbers(rows, func(r record) int { return r.position }),
			"active":   truths(rows, func(record) bool { return true }),
			"writable": truths(rows, func(record) bool { return true }),
		}}
		tables[entity].Columns["project"] = refs(tables, "projects", numbers(rows, func(r record) int { return r.project }))
		if entity == "columns" {
			tables[entity].Columns["done"] = truths(rows, func(r record) bool { return r.position > Done })
			tables[entity].Columns["stage"] = table.Texts{Words: Stages, Ranked: true, Codes: xslices.Map(rows, func(r record) int32 { return int32(r.position - 1) })}
		}
	}
	tables["tasks"] = w.taskTable(tables)
	return &table.Snapshot{Tables: tables, Zone: w.Now.Location(), Locale: "en"}
}

func (w *World) taskTable(tables map[string]*table.Table) *table.Table {
	tasks := xslices.Filter(w.Tasks, func(t *Task) bool { return t.Deleted == 0 && !slices.Contains(w.Lost, t.Last().Project) })
	states := xslices.Map(tasks, (*Task).Last)
	open := truths(states, func(s State) bool { return !s.Closed })
	return &table.Table{Len: len(tasks), Columns: map[string]table.Column{
		"id":       numbers(tasks, func(t *Task) int { return t.ID }),
		"title":    table.Encode(xslices.Map(states, func(s State) string { return s.Title })),
		"url":      table.Encode(xslices.Map(tasks, func(t *Task) string { return fmt.Sprint("https://tracker.example/task/", t.ID) })),
		"project":  refs(tables, "projects", numbers(states, func(s State) int { return s.Project })),
		"column":   refs(tables, "columns", numbers(states, State.Column)),
		"stage":    table.Texts{Words: Stages, Ranked: true, Codes: xslices.Map(states, func(s State) int32 { return int32(s.Stage) })},
		"created":  table.Times(xslices.Map(tasks, func(t *Task) int64 { return t.States[0].From })),
		"swimlane": refs(tables, "swimlanes", numbers(states, State.Swimlane)),
		"owner":    refs(tables, "users", numbers(states, func(s State) int { return s.Owner })),
		"score":    numbers(states, func(s State) int { return s.Score }),
		"due":      table.Times(xslices.Map(states, func(s State) int64 { return cmp.Or(s.Due, table.NoTime) })),
		"open":     open, "current": open,
		"done":     truths(states, State.IsDone),
		"finished": table.Times(xslices.Map(tasks, (*Task).appFinished)),
	}}
}

// appFinished is what an app can tell of when a task became done: it knows only its last move, and when it was closed.
func (t *Task) appFinished() int64 {
	f := t.Flow(table.Forever)
	moved, closed := f.Moved, f.Closed
	switch last := t.Last(); {
	case last.Stage >= Done && (!last.Closed || moved < closed):
		return moved
	case last.Closed:
		return closed
	}
	return table.NoTime
}
