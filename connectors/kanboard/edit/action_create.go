package edit

import (
	"encoding/json"
	"maps"
	"slices"
	"time"

	"graft/connectors/kanboard/rpc"
	"graft/review"
)

// creation is how to tell that a record was made. Kanboard keeps no key of the request's,
// so the proof is a record like the one ordered that was not there before.
type creation struct {
	// duplicates lists the ids of the records that are like the one ordered.
	duplicates func(b *backend, order review.Order) []int64
	// receipt, if set, describes the new record, and says whether id is that record's.
	receipt func(b *backend, order review.Order, id int64, seen *review.Observation) bool
}

var addComment = action{
	setTarget: func(d *draft) *review.Refusal {
		d.target[keyComment+hash(d.text("text"))] = d.text("text")
		return nil
	},
	explain: func(d *draft) { d.undoNote("Graft cannot take a comment back, and others may be notified of it.") },
	call: func(a *attempt) rpc.Call {
		_, text := entryOf(a.order.Target, keyComment)
		return rpc.Call{Method: "createComment", Params: rpc.Params{"task_id": a.taskID(), "user_id": a.me().ID, "content": text}}
	},
	made: &creation{duplicates: duplicateComments},
}

func duplicateComments(b *backend, order review.Order) []int64 {
	type comment struct {
		ID     rpc.Int  `json:"id"`
		Author rpc.Int  `json:"user_id"`
		Text   rpc.Text `json:"comment"`
	}
	_, text := entryOf(order.Target, keyComment)
	var ids []int64
	for _, c := range get[[]comment](b, ofTask("getAllComments", toInt(order.Basis[keyID]))) {
		if c.Author == b.me().ID && string(c.Text) == text {
			ids = append(ids, int64(c.ID))
		}
	}
	return ids
}

var createTask = action{
	setTarget: targetNewTask,
	explain:   explainNewTask,
	recheck:   func(a *attempt) *review.Refusal { return a.checkNewTask(a.projectID(), fieldsOf(a.order.Target)) },
	call: func(a *attempt) rpc.Call {
		params := a.params(fieldsOf(a.order.Target))
		params["project_id"] = a.projectID()
		return rpc.Call{Method: "createTask", Params: params}
	},
	made: &creation{duplicates: duplicateTasks, receipt: newTaskReceipt},
}

// targetNewTask packs the task's fields into one value, so that two new tasks of a project share no key.
func targetNewTask(d *draft) *review.Refusal {
	fields := review.Values{"title": d.text("title"), "priority": formatInt(d.inProject.Priority)}
	if fields["title"] == "0" {
		return atParam("title", refuse("Kanboard cannot create a task called “0”."))
	}
	if d.checkPriority(d.projectID(), int64(d.inProject.Priority)) != nil {
		delete(fields, "priority")
	}
	for _, param := range slices.Sorted(maps.Keys(d.args)) {
		var refusal *review.Refusal
		fields[param], refusal = d.newValue(param)
		if refusal != nil {
			return atParam(param, refusal)
		}
	}
	packed, _ := json.Marshal(fields)
	d.target[keyNewTask+hash(string(packed))], d.guards = string(packed), []string{keyName + "project"}
	return d.checkNewTask(d.projectID(), fields)
}

func (b *backend) checkNewTask(project int64, fields review.Values) *review.Refusal {
	if b.firstOption("swimlane", project) == "" {
		return atParam("project", refuse("This project has no active swimlane to hold a new task. Enable one in Kanboard first."))
	}
	if b.firstOption("column", project) == "" {
		return atParam("project", refuse("This project has no column to hold a new task. Add one in Kanboard first."))
	}
	if _, alone := b.zoneToWrite(fields); !alone {
		return atParam("due", refuse("To read this date in your time zone, Kanboard would run the project's automatic actions twice. Create the task first, and then set its due date."))
	}
	return nil
}

// firstOption is where Kanboard puts a new task by default. It is empty if there is none.
func (b *backend) firstOption(key string, project int64) string {
	if options := pickers[key].options(b, project); len(options) > 0 {
		return options[0].value
	}
	return ""
}

func (d *draft) newValue(param string) (string, *review.Refusal) {
	if _, picked := pickers[param]; picked {
		return d.pick(param, d.projectID(), d.args[param])
	}
	switch given := d.args[param].(type) {
	case time.Time:
		return formatInt(given.Unix()), nil
	case float64:
		return decimal(given), d.checkPriority(d.projectID(), int64(given))
	default:
		return d.text(param), nil
	}
}

// fieldsOf gives the fields that a target sets, on a task or on the one it creates.
func fieldsOf(target review.Values) review.Values {
	_, packed := entryOf(target, keyNewTask)
	var fields review.Values
	if json.Unmarshal([]byte(packed), &fields) != nil {
		return target
	}
	return fields
}

func explainNewTask(d *draft) {
	fields := fieldsOf(d.target)
	d.description.Edits = d.edits(d.projectID(), slices.Collect(maps.Keys(fields)), nil, fields)
	d.undoNote("Graft cannot delete a task. It can be closed afterwards.")
	byDefault := review.Values{"open": "true", "column": d.firstOption("column", d.projectID()), "swimlane": d.firstOption("swimlane", d.projectID())}
	d.warnOfLimits(nil, merged(byDefault, fields))
}

func duplicateTasks(b *backend, order review.Order) []int64 {
	var ids []int64
	me, ordered := b.me().ID, fieldsOf(order.Target)
	for _, t := range b.openTasks(toInt(order.Basis["project"])) {
		if t.Creator == me && len(departures(t, ordered)) == 0 {
			ids = append(ids, int64(t.ID))
		}
	}
	return ids
}

// inFull is values with the description itself, as an order to create a task has it.
func (t *task) inFull() review.Values {
	return merged(t.values(), review.Values{"description": string(t.Description)})
}

// departures lists the fields in which a task is not as it was ordered.
func departures(t *task, ordered review.Values) []string {
	held := t.inFull()
	return slices.DeleteFunc(slices.Collect(maps.Keys(ordered)), func(key string) bool { return held[key] == ordered[key] })
}

func newTaskReceipt(b *backend, order review.Order, id int64, seen *review.Observation) bool {
	at, refusal := b.locate("task", id)
	ordered := fieldsOf(order.Target)
	if refusal != nil || string(at.onTask.Title) != ordered["title"] {
		return false
	}
	seen.Made = new(b.describe(at))
	seen.Others = b.edits(int64(at.inProject.ID), departures(at.onTask, ordered), ordered, at.onTask.inFull())
	return true
}
