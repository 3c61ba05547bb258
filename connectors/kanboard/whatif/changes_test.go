package whatif_test

import (
	"fmt"
	"math/rand/v2"
	"time"

	"graft/blueprint"
	"graft/engine/view"
	"graft/internal/xslices"
)

// records is what the test may change, as the app holds it now: rows by entity, each with an id and a project.
type records map[string][]view.Row

// dice makes random changes. Many are refused by the review, and so never reach the draft either.
type dice struct {
	*rand.Rand
	records records
	now     time.Time
	// focus holds a few tasks that most changes go to, so that changes meet.
	focus []view.Row
}

func oneOf[T any](d *dice, options ...T) T { return options[d.IntN(len(options))] }

func idOf(value any) any {
	ref, _ := value.(view.Ref)
	return ref.ID
}

func (d *dice) record(entity string) view.Row {
	if entity == "tasks" && d.IntN(4) > 0 {
		return oneOf(d, d.focus...)
	}
	return oneOf(d, d.records[entity]...)
}

func (d *dice) change(action blueprint.ActionType) blueprint.Change {
	record := d.record(action.Entity)
	if action.Name == "reopen" {
		record = oneOf(d, append(xslices.Filter(d.records["tasks"], func(task view.Row) bool { return task["open"] == false }), record)...)
	}
	project := idOf(record["home"])
	change := blueprint.Change{Action: action.Name, Record: blueprint.IDOf(record["id"]), Values: map[string]any{}}
	for _, param := range action.Params {
		// Kanboard's defaults for these are not foreseen, which another test covers.
		always := action.Name == "create_task" && (param.Name == "color" || param.Name == "priority")
		switch {
		case param.Optional && !always && d.IntN(2+len(action.Params)/4) > 0, action.Ranking != nil && len(change.Values) > 0, action.Attaches:
		case param.Clearable && d.IntN(6) == 0:
			change.Values[param.Name] = nil
		default:
			change.Values[param.Name] = d.value(param, record, project)
		}
		if param.Name == "project" && change.Values["project"] != nil {
			project = change.Values["project"]
		}
	}
	return change
}

func (d *dice) value(param blueprint.Param, record view.Row, project any) any {
	words := map[string][]any{
		"color": {"red", "teal", "Deep orange"}, "status": {"todo", "in_progress", "done"}, "name": {"risk", "client"},
		"tag": {"urgent", "URGENT", "backend", "fresh"}, "tags": {[]any{"urgent"}, []any{"zeta", "backend"}},
		"label":       {"relates to", "blocks", "is blocked by", "is a milestone of", "targets milestone"},
		"repeat_unit": {"day", "month", "year"}, "repeat_from": {"due", "trigger"}, "repeat_trigger": {"close", "leave_first_column", "enter_last_column"},
		"days": {-9.0, -1.0, 3.0, 120.0}, "priority": {0.0, 1.0, 3.0}, "score": {0.0, 3.0, 13.0}, "position": {1.0, 2.0, 99.0}, "repeat_every": {1.0, 3.0},
	}
	switch {
	case words[param.Name] != nil:
		return oneOf(d, words[param.Name]...)
	case param.Name == "stage":
		return d.within("columns", project)["name"]
	case param.Name == "before" || param.Name == "after":
		return oneOf(d, xslices.Filter(d.records["tasks"], func(task view.Row) bool { return idOf(task["column"]) == idOf(record["column"]) })...)["id"]
	case param.Type.Entity == "tasks" || param.Type.Entity == "projects":
		return d.record(param.Type.Entity)["id"]
	case param.Type.Entity == "users":
		return oneOf(d, d.records["users"]...)[oneOf(d, "id", "id", "name")]
	case param.Type.Kind == blueprint.KindRef:
		return d.within(param.Type.Entity, project)[oneOf(d, "id", "name")]
	case param.Type.Kind == blueprint.KindTime:
		return d.now.AddDate(0, 0, d.IntN(20)-6).Format(time.DateOnly) + oneOf(d, "", " 00:00", " 09:30")
	case param.Type.Kind == blueprint.KindNumber:
		return oneOf(d, 0, 0.1, 2.5, 8)
	case param.Each:
		return oneOf(d, "One step", "First\nSecond")
	default:
		return fmt.Sprint(oneOf(d, "Alpha", "zèbre", "Ship it 🚀"), " ", d.IntN(99))
	}
}

// within picks one of a project's columns, swimlanes or categories.
func (d *dice) within(entity string, project any) view.Row {
	own := xslices.Filter(d.records[entity], func(part view.Row) bool { return idOf(part["home"]) == project })
	if len(own) == 0 {
		return oneOf(d, d.records[entity]...)
	}
	return oneOf(d, own...)
}
