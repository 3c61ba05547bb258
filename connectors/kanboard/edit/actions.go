package edit

import (
	"graft/blueprint"
	"graft/connectors/kanboard/rpc"
	"graft/review"
)

// action is how one of the catalog's action types is carried out.
type action struct {
	needs detail
	// setTarget fills in the values that the draft is to write, or says why Kanboard should not be asked.
	setTarget func(*draft) *review.Refusal
	// explain adds what the owner should know first. It may be nil.
	explain func(*draft)
	// recheck says why an order can no longer be sent, beyond what holds for every action. It may be nil.
	recheck func(*attempt) *review.Refusal
	// call is the one write. prelude, if set, gives what must be sent just before it, and changes nothing that a person sees.
	call    func(*attempt) rpc.Call
	prelude func(*attempt) []rpc.Call
	// repeats says that the target is a deed and not a state, so an earlier change with the same one does not make it needless or stale.
	repeats bool
	// undo is the change that restores the values before an order; nil when there is none.
	undo func(order review.Order, before review.Values) blueprint.Change
	// made is set for an action that creates a record instead of setting values.
	made *creation
}

var actions = map[string]action{
	"reassign":        setPicked("owner"),
	"set_category":    setPicked("category"),
	"set_color":       setPicked("color"),
	"set_title":       setTitle,
	"set_description": setDescription,
	"set_priority":    setPriority,
	"set_score":       setNumber("score", "score"),
	"set_estimated":   setHours("estimated"),
	"set_spent":       setHours("spent"),

	"set_due":     onDates(setDates(map[string]string{"date": "due"})),
	"set_start":   onDates(setDates(map[string]string{"date": "started"})),
	"set_dates":   onDates(setDates(map[string]string{"start": "started", "due": "due"})),
	"shift_due":   onDates(shiftDates("due")),
	"shift_start": onDates(shiftDates("started")),
	"shift_dates": onDates(shiftDates("started", "due")),
	"clear_due":   onDates(targetValue("due", none)),
	"clear_start": onDates(targetValue("started", none)),

	"move_column":   moveTo("column", "column"),
	"move_stage":    moveTo("stage", "column"),
	"move_swimlane": moveTo("swimlane", "swimlane"),
	"reorder":       reorder,
	"move_project":  moveProject,
	"duplicate":     duplicate,
	"close":         closeTask,
	"reopen":        reopenTask,

	"add_tag":     onTags(present, "remove_tag", explainNewTag),
	"remove_tag":  onTags("", "add_tag", nil),
	"set_custom":  setCustom,
	"comment":     addComment,
	"create_task": createTask,

	"create_subtask":        createSubtask,
	"set_subtask_status":    setSubtaskStatus,
	"set_subtask_title":     setSubtaskTitle,
	"set_subtask_owner":     setSubtaskOwner,
	"set_subtask_estimated": setSubtaskHours("estimated"),
	"set_subtask_spent":     setSubtaskHours("spent"),
	"remove_subtask":        removeSubtask,

	"add_link":      addLink,
	"remove_link":   removeLink,
	"unlink":        unlink,
	"attach_report": attachReport,
	"remove_file":   removeFile,
}

// undoOnly declares the actions that take back what Graft itself has added. Nobody can propose them.
// The parameter "as" is how Graft left the record, so that one which has changed since is not deleted.
var undoOnly = []blueprint.ActionType{
	{Name: "remove_subtask", Label: "Remove subtask", Entity: "subtasks", Key: "subtask", Params: []blueprint.Param{{Name: "as", Type: blueprint.Text}}},
	{Name: "unlink", Label: "Remove link", Entity: "tasks", Key: "task",
		Params: []blueprint.Param{{Name: "label", Type: blueprint.Text}, {Name: "other", Type: blueprint.RefTo("tasks")}}},
	{Name: "remove_file", Label: "Remove file", Entity: "projects", Key: "project",
		Params: []blueprint.Param{{Name: "file", Type: blueprint.Number}, {Name: "as", Type: blueprint.Text}}},
}

// change is a change to the record of an order, with pairs of parameter and value.
func change(order review.Order, action string, pairs ...any) blueprint.Change {
	values := map[string]any{}
	for i := 0; i < len(pairs); i += 2 {
		values[pairs[i].(string)] = pairs[i+1]
	}
	return blueprint.Change{Action: action, Record: order.Change.Record, Values: values}
}

// changeOf is change for another record than the order's own.
func changeOf(record int64, action string, pairs ...any) blueprint.Change {
	return change(review.Order{Change: blueprint.Change{Record: blueprint.NumberID(record)}}, action, pairs...)
}
