package edit

import (
	"cmp"

	"graft/blueprint"
	"graft/connectors/kanboard/rpc"
	"graft/internal/xslices"
	"graft/review"
)

// titleKey holds a subtask's title, which is also the name that tells it from a later one with its id.
func titleKey(id string) string { return keyName + keySubtask + id }

func subtaskValues(subtasks []subtask) review.Values {
	values := review.Values{}
	var estimated, spent float64
	for _, s := range subtasks {
		id := formatInt(s.ID)
		values[keySubtask+id], values[titleKey(id)], values[keySubtaskOwner+id] = formatInt(s.Status), string(s.Title), formatInt(s.Owner)
		values[keySubtaskEstimated+id], values[keySubtaskSpent+id] = decimal(float64(s.Estimated)), decimal(float64(s.Spent))
		if s.Timing {
			values[keyTimer+id] = present
		}
		estimated, spent = estimated+float64(s.Estimated), spent+float64(s.Spent)
	}
	values[keySum+"estimated"], values[keySum+"spent"] = decimal(estimated), decimal(spent)
	return values
}

// subtaskHours holds the key of each of a subtask's hours, by the task's field that sums it.
var subtaskHours = map[string]string{"estimated": keySubtaskEstimated, "spent": keySubtaskSpent}

// subtaskID is the id of the subtask that a change is made to.
func subtaskID(change blueprint.Change) string { return formatInt(change.Record.Number()) }

// onSubtask makes the action that sets one value of a subtask. prefix begins its key, and param is its name in updateSubtask.
func onSubtask(prefix, param string, asParam func(string) any, setTarget func(d *draft, key string) *review.Refusal) action {
	return action{
		needs: withSubtasks,
		setTarget: func(d *draft) *review.Refusal {
			d.guards = []string{titleKey(subtaskID(d.Change))}
			d.foreseeHours(nil)
			return setTarget(d, prefix+subtaskID(d.Change))
		},
		explain: func(d *draft) {
			for i := range d.description.Edits { // the subtask is the review's subject
				d.description.Edits[i].Key = ""
			}
			d.warnOfHours()
		},
		call: func(a *attempt) rpc.Call {
			id, value := entryOf(a.order.Target, prefix)
			return rpc.Call{Method: "updateSubtask", Params: rpc.Params{"id": toInt(id), "task_id": a.taskID(), param: asParam(value)}}
		},
	}
}

var setSubtaskStatus = func() action {
	status := onSubtask(keySubtask, "status", asInt, targetSubtaskStatus)
	status.explain = explainSubtaskStatus
	status.recheck = func(a *attempt) *review.Refusal { return a.checkOwnersTimer(a.task(a.taskID()), a.order.Target) }
	status.undo = func(order review.Order, before review.Values) blueprint.Change {
		return change(order, "set_subtask_status", "status", statusOf(before[keySubtask+subtaskID(order.Change)]).value)
	}
	return status
}()

func targetSubtaskStatus(d *draft, key string) *review.Refusal {
	status, refusal := d.pick("status", d.projectID(), d.Args["status"])
	if refusal != nil {
		return atParam("status", refusal)
	}
	d.target[key] = formatInt(indexOf(statuses, status))
	if !d.changes(key) || d.target[key] != formatInt(subtaskDone) {
		return nil
	}
	timer := keyTimer + subtaskID(d.Change)
	d.target[timer], d.guards = "", append(d.guards, timer)
	return atParam("status", d.checkOwnersTimer(d.onTask, d.target))
}

func explainSubtaskStatus(d *draft) {
	d.description.Edits[0].Label, d.description.Edits[0].Key = "Status", ""
	if d.changes(keyTimer + subtaskID(d.Change)) {
		d.warn("Your timer on this subtask will be stopped, and its time added to the hours spent.")
		d.undoNote("An undo does not restart the timer or take its time back.")
	}
	d.warnOfHours()
}

var setSubtaskTitle = func() action {
	title := onSubtask(titleKey(""), "title", asText, func(d *draft, key string) *review.Refusal {
		d.target[key] = d.Text("title")
		return nil
	})
	title.explain = func(d *draft) {
		key := titleKey(subtaskID(d.Change))
		d.description.Edits = d.edits(d.projectID(), []string{"title"}, review.Values{"title": d.now[key]}, review.Values{"title": d.target[key]})
		d.warnOfHours()
	}
	title.undo = restoreSubtask("title", titleKey(""), asText)
	return title
}()

var setSubtaskOwner = func() action {
	owner := onSubtask(keySubtaskOwner, "user_id", asInt, func(d *draft, key string) (refusal *review.Refusal) {
		d.target[key], refusal = d.pick("owner", d.projectID(), d.Args["owner"])
		return atParam("owner", refusal)
	})
	owner.undo = restoreSubtask("owner", keySubtaskOwner, asInt)
	return owner
}()

func setSubtaskHours(field string) action {
	hours := onSubtask(subtaskHours[field], apiParams[field].name, asFloat, func(d *draft, key string) *review.Refusal {
		d.target[key] = decimal(d.Number("hours"))
		d.foreseeHours(map[string]float64{field: toFloat(d.target[key]) - toFloat(d.now[key])})
		return nil
	})
	hours.undo = restoreSubtask("hours", subtaskHours[field], asFloat)
	return hours
}

// restoreSubtask is restore for a subtask's value.
func restoreSubtask(param, prefix string, asParam func(string) any) func(review.Order, review.Values) blueprint.Change {
	return func(order review.Order, before review.Values) blueprint.Change {
		return change(order, order.Change.Action, param, asParam(before[prefix+subtaskID(order.Change)]))
	}
}

// foreseeHours works out the task's hours after a change that adds so much to its subtasks'. Kanboard sums them at every such write.
func (d *draft) foreseeHours(added map[string]float64) {
	for field := range subtaskHours {
		sum := decimal(toFloat(d.now[keySum+field]) + added[field])
		d.foreseen[field], d.foreseen[keySum+field] = sum, sum
	}
}

// warnOfHours tells of hours that were entered on the task itself, and will be lost.
// Each change of a review does, since the owner may leave out the first.
func (d *draft) warnOfHours() {
	ownHours := func(values review.Values) bool {
		return values["estimated"] != values[keySum+"estimated"] || values["spent"] != values[keySum+"spent"]
	}
	if ownHours(d.now) || ownHours(d.values(d.onTask, withSubtasks)) {
		d.warn("Kanboard will replace the task's hours with the sums of its subtasks': {estimated} estimated, {spent} spent.",
			"estimated", d.foreseen["estimated"], "spent", d.foreseen["spent"])
		d.undoNote("An undo does not restore the task's hours.")
	}
}

// finishedBy lists the subtasks that a target marks done, by itself or by closing their task.
func (b *backend) finishedBy(t *task, target review.Values) []subtask {
	id, status := entryOf(target, keySubtask)
	closes := target["open"] == "false"
	if !closes && status != formatInt(subtaskDone) {
		return nil
	}
	return xslices.Filter(b.subtasks(t), func(s subtask) bool { return s.Status != subtaskDone && (closes || formatInt(s.ID) == id) })
}

// checkOwnersTimer refuses to finish a subtask while its owner's timer runs. Kanboard's page would stop it, but the API cannot.
func (b *backend) checkOwnersTimer(t *task, target review.Values) *review.Refusal {
	for _, s := range b.finishedBy(t, target) {
		if s.Owner == 0 || s.Owner == b.me().ID {
			continue
		}
		if find[rpc.Flag](b, lookup{method: "hasSubtaskTimer", key: "subtask_id", id: int64(s.ID), user: int64(s.Owner)}) {
			return refuse("{name} has a timer running on this subtask, which Graft may not stop. Finish the subtask in Kanboard, which stops it.",
				"name", string(cmp.Or(s.OwnerName, s.OwnerUsername)))
		}
	}
	return nil
}

// timerStops are the calls that stop the user's own timers on the subtasks that an order finishes. They fire no automatic action.
func (a *attempt) timerStops() []rpc.Call {
	if a.taskID() == 0 {
		return nil
	}
	var calls []rpc.Call
	for _, s := range a.finishedBy(a.task(a.taskID()), a.order.Target) {
		if s.Timing {
			calls = append(calls, rpc.Call{Method: "setSubtaskEndTime", Params: rpc.Params{"subtask_id": s.ID, "user_id": a.me().ID}})
		}
	}
	return calls
}
