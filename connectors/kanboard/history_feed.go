package kanboard

import (
	"cmp"
	"slices"

	"github.com/segmentio/encoding/json"

	"graft/blueprint"
	"graft/connectors/history"
	"graft/connectors/kanboard/mirror"
	"graft/connectors/kanboard/rpc"
)

// audiencesOf lists the restricted comments that someone with an application role may see, by their visibility.
func audiencesOf(role string) []string {
	return map[string][]string{"app-admin": {"app-admin", "app-manager"}, "app-manager": {"app-manager"}}[role]
}

// feedOf is a project's part of a list of events.
func feedOf(p *mirror.Project, mark mirror.Mark, shared bool, load func() ([]mirror.Event, bool)) history.Feed {
	return history.Feed{When: momentOf(mark), Shared: shared, Load: func() (entries []history.Entry, names []history.Name, from int64, ok bool) {
		events, ok := load()
		from = mirror.ReachOf(events)
		for i := range events {
			if events[i].Project != p.ID {
				continue
			}
			entry, named, understood := entryOf(&events[i])
			if !understood {
				from = max(from, int64(events[i].At)+1)
				continue
			}
			entries = append(entries, entry)
			names = append(names, slices.DeleteFunc(named, func(n history.Name) bool { return slices.Contains(names, n) })...)
		}
		return entries, names, from, ok
	}}
}

// stampLag is how long after a task's row is written its event may be.
const stampLag = 2

// entryOf says what an event of the activity feed did, and gives the names that come with it.
func entryOf(e *mirror.Event) (entry history.Entry, names []history.Name, understood bool) {
	var task taskRow
	if json.Unmarshal(e.TaskAfter, &task) != nil || task.ID == 0 || task.Created == 0 {
		return entry, nil, false
	}
	entry = history.Entry{Number: int64(e.ID), At: int64(e.At), By: blueprint.NumberID(int64(e.Author)), Task: task.snapshot()}
	movesStamp := true
	switch e.Name {
	case "task.create":
		entry.Kind = history.Created
	case "task.update", "task.assignee_change":
		entry.Changed = editedFields(e)
		if e.Name == "task.update" {
			entry.Touched = []string{"tags"}
		}
	case "task.close", "task.open":
		entry.Changed = []string{"open"}
	case "task.move.column", "task.move.swimlane", "task.move.position":
		describeMove(&entry, e, task)
		movesStamp = e.Name != "task.move.position"
	case "task.move.project":
		entry.Changed, entry.Touched = []string{"project", "column", "swimlane"}, []string{"category", "owner", "priority", "open"}
		// The move sets no stamp. It reopens a task, and leaves the time at which that was closed.
		for _, field := range entry.Task.Fields {
			if field.Name == "open" && task.Closed != nil {
				field.Stamp = cmp.Or(field.Stamp, int64(*task.Closed))
			}
			entry.Before = append(entry.Before, history.FieldValue{Name: field.Name, Stamp: field.Stamp})
		}
		movesStamp = false
	case "subtask.create", "subtask.update":
		entry.Touched, entry.Part, movesStamp = []string{"estimated", "spent"}, subtaskIn(e), false
	case "comment.create":
		entry.Kind, movesStamp = history.Commented, false
		if e.Comment != nil && e.Comment.Visibility != nil && *e.Comment.Visibility != "app-user" {
			entry.Audience = string(*e.Comment.Visibility)
		}
	default:
		movesStamp = false
	}
	if lag := e.At - task.Modified; movesStamp && lag > 0 && lag <= stampLag {
		entry.At = int64(task.Modified)
	}
	return entry, namesInEvent(e, task), true
}

// changeKeys names the field behind each key of an event's changes.
var changeKeys = map[string]string{
	"title": "title", "description": "description", "reference": "reference", "color_id": "color", "priority": "priority", "score": "score",
	"time_estimated": "estimated", "time_spent": "spent", "date_due": "due", "date_started": "started",
	"category_id": "category", "owner_id": "owner", "column_id": "column", "swimlane_id": "swimlane", "is_active": "open",
}

func editedFields(e *mirror.Event) (fields []string) {
	var changes map[string]json.RawMessage
	_ = json.Unmarshal(e.Changes, &changes) // with no changes, it is an empty list
	for key := range changes {
		if field, kept := changeKeys[key]; kept {
			fields = append(fields, field)
		}
	}
	return fields
}

// describeMove uses the column that a move started from, and the time since which the task had been there.
// A move to another swimlane and column makes two events, of which either may be the only one in the feed.
func describeMove(entry *history.Entry, e *mirror.Event, task taskRow) {
	column := history.FieldValue{Name: "column", Stamp: int64(e.MovedBefore)}
	if e.FromColumn != 0 {
		column.Value = refValue(e.FromColumn)
	}
	entry.Before = []history.FieldValue{column, {Name: "swimlane", Stamp: int64(e.MovedBefore)}}
	switch {
	case e.Name == "task.move.column":
		entry.Changed, entry.Touched = []string{"column"}, []string{"swimlane"}
	case e.Name == "task.move.position":
	case e.FromColumn != 0 && e.FromColumn != task.Column:
		entry.Changed = []string{"swimlane", "column"}
	default:
		entry.Changed, entry.Touched = []string{"swimlane"}, []string{"column"}
	}
}

func subtaskIn(e *mirror.Event) *history.Part {
	var subtask mirror.Item
	if json.Unmarshal(e.Subtask, &subtask) != nil || subtask.ID == 0 {
		return nil
	}
	return &history.Part{ID: int64(subtask.ID), New: e.Name == "subtask.create", Hours: float64(subtask.Spent)}
}

func namesInEvent(e *mirror.Event, task taskRow) []history.Name {
	name := func(entity string, id, project rpc.Int, name rpc.Text) history.Name {
		return history.Name{Entity: entity, ID: blueprint.NumberID(int64(id)), Project: blueprint.NumberID(int64(project)), Name: string(name)}
	}
	column := name(Columns, task.Column, e.Project, task.ColumnName)
	column.Position = int(task.ColumnPosition)
	return slices.DeleteFunc([]history.Name{
		column,
		name(Swimlanes, task.Swimlane, e.Project, task.SwimlaneName),
		name(Categories, task.Category, e.Project, task.CategoryName),
		name(Users, task.Owner, 0, cmp.Or(task.OwnerName, task.OwnerUsername)),
		name(Users, e.Author, 0, cmp.Or(e.AuthorName, e.AuthorUsername)),
	}, func(n history.Name) bool { return n.Name == "" || n.ID == blueprint.ID{} })
}
