package edit

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"graft/blueprint"
	"graft/connectors/kanboard/rpc"
	"graft/review"
)

// creation is how to tell that a record was made. Kanboard keeps no key of the request's,
// so the proof is a record like the one ordered that was not there before.
type creation struct {
	// duplicates lists the ids of the records that are like the one ordered.
	duplicates func(a *attempt) []int64
	// receipt, if set, describes the new record, and says whether id is that record's.
	receipt func(a *attempt, id int64, seen *review.Observation) bool
	// undo, if set, is the change that deletes the new record, given the values that were read after it was made.
	undo func(order review.Order, id int64, after review.Values) blueprint.Change
}

var addComment = action{
	setTarget: func(d *draft) *review.Refusal {
		d.target[keyComment+hash(d.Text("text"))] = d.Text("text")
		return nil
	},
	explain: func(d *draft) { d.undoNote("Graft cannot take a comment back, and others may be notified of it.") },
	call: func(a *attempt) rpc.Call {
		_, text := entryOf(a.order.Target, keyComment)
		return rpc.Call{Method: "createComment", Params: rpc.Params{"task_id": a.taskID(), "user_id": a.me().ID, "content": text}}
	},
	made: &creation{duplicates: duplicateComments},
}

func duplicateComments(a *attempt) []int64 {
	type comment struct {
		ID     rpc.Int  `json:"id"`
		Author rpc.Int  `json:"user_id"`
		Text   rpc.Text `json:"comment"`
	}
	_, text := entryOf(a.order.Target, keyComment)
	var ids []int64
	for _, c := range get[[]comment](a.backend, ofTask("getAllComments", a.taskID())) {
		if c.Author == a.me().ID && string(c.Text) == text {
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
		if params["recurrence_factor"] != nil {
			params["recurrence_status"] = 1
		}
		return rpc.Call{Method: "createTask", Params: params}
	},
	made: &creation{duplicates: duplicateTasks, receipt: newTaskReceipt},
}

// targetNewTask packs the task's fields into one value, so that two new tasks of a project share no key.
func targetNewTask(d *draft) *review.Refusal {
	fields := review.Values{"title": d.Text("title"), "priority": formatInt(d.inProject.Priority)}
	if fields["title"] == "0" {
		return atParam("title", refuse("Kanboard cannot create a task called “0”."))
	}
	if d.checkPriority(d.projectID(), int64(d.inProject.Priority)) != nil {
		delete(fields, "priority")
	}
	for _, param := range slices.Sorted(maps.Keys(d.Args)) {
		if refusal := d.addNewValue(fields, param); refusal != nil {
			return atParam(param, refusal)
		}
	}
	if fields["due"] != "" && startsLate(fields) {
		return atParam("start", refuse("The start date would be after the due date."))
	}
	packed := pack(fields)
	d.target[keyNew+hash(packed)], d.guards = packed, []string{keyName + "project"}
	return d.checkNewTask(d.projectID(), fields)
}

func pack(fields review.Values) string {
	packed, _ := json.Marshal(fields) // they are only texts
	return string(packed)
}

func (b *backend) checkNewTask(project int64, fields review.Values) *review.Refusal {
	if refusal := b.checkBoard(project); refusal != nil {
		return refusal
	}
	if _, alone := b.zoneToWrite(fields); !alone {
		return atParam("due", refuse("To read this date in your time zone, Kanboard would run the project's automatic actions twice. Create the task first, and then set its due date."))
	}
	return atParam("tags", b.checkTags(project, nil, tagNames(fields)))
}

// checkBoard refuses a project whose board has no cell to hold a task.
func (b *backend) checkBoard(project int64) *review.Refusal {
	if b.firstOption("swimlane", project) == "" {
		return atParam("project", refuse("This project has no active swimlane to hold a new task. Enable one in Kanboard first."))
	}
	if b.firstOption("column", project) == "" {
		return atParam("project", refuse("This project has no column to hold a new task. Add one in Kanboard first."))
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

// defaultRecurrence completes the values of a task that is given any of them.
var defaultRecurrence = review.Values{"repeat_every": "1", "repeat_unit": "day", "repeat_from": "due", "repeat_trigger": "close"}

// addNewValue puts one parameter among the fields of a new task.
func (d *draft) addNewValue(fields review.Values, param string) (refusal *review.Refusal) {
	if _, recurs := defaultRecurrence[param]; recurs {
		maps.Copy(fields, merged(defaultRecurrence, fields))
	}
	switch param {
	case "tags":
		for _, typed := range d.Args[param].([]string) {
			name := spelling(d.usableTags(d.projectID()), typed)
			fields[keyTag+name] = present
			d.warnOfNewTag(d.projectID(), name)
		}
	case "start":
		fields["started"], refusal = d.newValue(param)
	case "priority":
		fields[param], refusal = decimal(d.Number(param)), d.checkPriority(d.projectID(), int64(d.Number(param)))
	default:
		fields[param], refusal = d.newValue(param)
	}
	return refusal
}

// newValue is one parameter as a record's values hold it.
func (d *draft) newValue(param string) (string, *review.Refusal) {
	if _, picked := pickers[param]; picked {
		return d.pick(param, d.projectID(), d.Args[param])
	}
	switch given := d.Args[param].(type) {
	case time.Time:
		return formatInt(given.Unix()), nil
	case float64:
		return decimal(given), nil
	default:
		return d.Text(param), nil
	}
}

// fieldsOf gives the fields that a target sets, on a task, on a subtask or on the one it creates.
func fieldsOf(target review.Values) review.Values {
	if _, owner := entryOf(target, keySubtaskOwner); owner != "" {
		return review.Values{"owner": owner}
	}
	_, packed := entryOf(target, keyNew)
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

func duplicateTasks(a *attempt) []int64 {
	var ids []int64
	ordered := fieldsOf(a.order.Target)
	// A listing has no tags.
	maps.DeleteFunc(ordered, func(key, _ string) bool { return strings.HasPrefix(key, keyTag) })
	for _, t := range a.openTasks(a.destination()) {
		if t.Creator == a.me().ID && len(departures(t.inFull(), ordered)) == 0 {
			ids = append(ids, int64(t.ID))
		}
	}
	return ids
}

// inFull is values with all that an order to create a task can have, but for the tags.
func (t *task) inFull() review.Values {
	return merged(t.values(), review.Values{
		"description": string(t.Description), "reference": string(t.Reference), "repeat_every": formatInt(t.RepeatEvery),
		"repeat_unit": optionAt(repeatUnits, int64(t.RepeatUnit)).value, "repeat_from": optionAt(repeatBases, int64(t.RepeatFrom)).value,
		"repeat_trigger": optionAt(repeatTriggers, int64(t.RepeatTrigger)).value,
	})
}

// departures lists the fields in which a task is not as it was ordered.
func departures(held, ordered review.Values) []string {
	return slices.DeleteFunc(slices.Collect(maps.Keys(ordered)), func(key string) bool { return held[key] == ordered[key] })
}

func newTaskReceipt(a *attempt, id int64, seen *review.Observation) bool {
	at, refusal := a.locate("task", id)
	ordered := fieldsOf(a.order.Target)
	if refusal != nil || string(at.onTask.Title) != ordered["title"] {
		return false
	}
	held := at.onTask.inFull()
	if len(tagNames(ordered)) > 0 {
		held = merged(a.values(at.onTask, withTags), held)
	}
	seen.Made = new(a.describe(at))
	seen.Others = a.edits(int64(at.inProject.ID), departures(held, ordered), ordered, held)
	return true
}
