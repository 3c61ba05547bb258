package kanboard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"graft/connectors"
	"graft/connectors/cache"
	"graft/connectors/kanboard/rpc"
	"graft/engine/table"
	"graft/engine/value"
)

// maxWitnesses bounds the calls that telling a rename from a replacement takes.
const maxWitnesses = 8

// On SQLite a new record takes the id after the highest, and only a task says when it was created.
// So a record has kept its id if some task has pointed to it, or to a higher id of its kind, all along.
// pointers says how a task points to each entity: by which field, and which time moves when that is set.
var pointers = map[string]struct{ field, time string }{
	Tasks:      {"id", "created"},
	Projects:   {"project", "created"},
	Columns:    {"column", "moved"},
	Swimlanes:  {"swimlane", "moved"},
	Categories: {"category", "modified"},
	Users:      {"owner", "modified"},
}

// factOf is fact for a task as getTask gives it.
func factOf(t rpc.Task, entity string) string {
	fields := map[string]rpc.Int{
		"id": t.ID, "project": t.Project, "column": t.Column, "swimlane": t.Swimlane, "category": t.Category, "owner": t.Owner,
		"created": t.Created, "moved": t.Moved, "modified": t.Modified,
	}
	return fact(entity, string(t.Title), int64(fields[pointers[entity].field]), int64(fields[pointers[entity].time]))
}

// Witnesses implements connectors.Continuity.
func (c *Connector) Witnesses(ctx context.Context, entity string, id int64) ([]connectors.Witness, error) {
	tasks := OpenTasks
	if entity == Tasks {
		tasks = Tasks // the ref has had the closed ones read, and may be one of them
	}
	return c.witnesses(ctx, witnessNeed(tasks, entity), entity, id, time.Time{})
}

// Unreplaced implements connectors.Continuity.
func (c *Connector) Unreplaced(ctx context.Context, entity string, id int64, witnesses []connectors.Witness, since time.Time) (_ bool, err error) {
	if witnesses == nil {
		need := witnessNeed(Tasks, entity)
		if err := c.Sync(ctx, need, connectors.Recent); err != nil {
			return false, err
		}
		witnesses, err = c.witnesses(ctx, need, entity, id, since)
		if err != nil {
			return false, err
		}
	}
	for _, witness := range witnesses {
		var task rpc.Task
		err := c.client.Read(ctx, rpc.Call{Method: "getTask", Params: rpc.Params{"task_id": witness.Record}, Result: &task})
		if err != nil && !errors.Is(err, rpc.ErrForbidden) {
			return false, err
		}
		if factOf(task, entity) == witness.Fact {
			return true, nil
		}
	}
	return false, nil
}

func witnessNeed(tasks, entity string) connectors.Need {
	pointer := pointers[entity]
	return connectors.Need{Fields: []table.FieldName{{Entity: tasks}, {Entity: tasks, Field: pointer.field}, {Entity: tasks, Field: pointer.time}}}
}

// witnesses picks the tasks that have pointed to id or above for longest, since they are the likeliest to go on doing so.
// Unless before is zero, they must have begun by then.
func (c *Connector) witnesses(ctx context.Context, need connectors.Need, entity string, id int64, before time.Time) ([]connectors.Witness, error) {
	reading, err := c.Read(ctx, need)
	if err != nil || len(reading.Snapshot.Loading) > 0 {
		return nil, err
	}
	tasks, pointer := reading.Snapshot.Tables[Tasks].Columns, pointers[entity]
	targets, times := tasks[pointer.field], tasks[pointer.time].(table.Times)
	if refs, isRef := targets.(table.Refs); isRef {
		targets = table.Take(reading.Snapshot.Tables[entity].Columns["id"], refs.Rows)
	}
	var rows []int
	for row, target := range targets.(table.Numbers) {
		if target >= float64(id) && (before.IsZero() || times[row] < before.Unix()) {
			rows = append(rows, row)
		}
	}
	slices.SortFunc(rows, func(a, b int) int { return cmp.Compare(times[a], times[b]) })
	witnesses, titles := []connectors.Witness{}, tasks["title"].(table.Texts)
	for _, row := range rows[:min(len(rows), maxWitnesses)] {
		witnesses = append(witnesses, connectors.Witness{
			Record: int64(tasks["id"].(table.Numbers)[row]),
			Fact:   fact(entity, value.Word(titles, row), int64(targets.(table.Numbers)[row]), times[row]),
		})
	}
	return witnesses, nil
}

// fact sums up how a task points to a record. The title tells apart two tasks that had one id within a second,
// unless a task's new title is the very thing in question.
func fact(entity, title string, target, since int64) string {
	if entity == Tasks {
		title = ""
	}
	return cache.Digest(fmt.Appendf(nil, "%d %d %s", target, since, title))
}
