package edit

import (
	"cmp"
	"slices"

	"graft/blueprint"
	"graft/connectors/kanboard/rpc"
	"graft/internal/xslices"
	"graft/review"
)

var setSubtaskStatus = action{
	needs:     withSubtasks,
	setTarget: targetSubtaskStatus,
	explain:   explainSubtaskStatus,
	recheck:   func(a *attempt) *review.Refusal { return a.checkOwnersTimer(a.task(a.taskID()), a.order.Target) },
	call: func(a *attempt) rpc.Call {
		id, status := entryOf(a.order.Target, keySubtask)
		return rpc.Call{Method: "updateSubtask", Params: rpc.Params{"id": toInt(id), "task_id": a.taskID(), "status": toInt(status)}}
	},
	undo: func(order review.Order, before review.Values) blueprint.Change {
		return change(order, "set_subtask_status", "status", statusOf(before[keySubtask+formatInt(order.Change.Record.Number())]).value)
	},
}

func targetSubtaskStatus(d *draft) *review.Refusal {
	status, refusal := d.pick("status", d.projectID(), d.args["status"])
	if refusal != nil {
		return atParam("status", refusal)
	}
	key, timer := keySubtask+formatInt(d.Record.Number()), keyTimer+formatInt(d.Record.Number())
	d.target[key] = formatInt(slices.IndexFunc(statuses, func(o option) bool { return o.value == status }))
	d.guards = []string{keyName + key}
	if !d.changes(key) || d.target[key] != formatInt(subtaskDone) {
		return nil
	}
	d.target[timer], d.guards = "", append(d.guards, timer)
	return atParam("status", d.checkOwnersTimer(d.onTask, d.target))
}

func explainSubtaskStatus(d *draft) {
	d.description.Edits[0].Label, d.description.Edits[0].Key = "Status", ""
	if d.changes(keyTimer + formatInt(d.Record.Number())) {
		d.warn("Your timer on this subtask will be stopped, and its time added to the hours spent.")
		d.undoNote("An undo does not restart the timer or take its time back.")
	}
	var estimated, spent float64
	for _, s := range d.subtasks(d.onTask) {
		estimated, spent = estimated+float64(s.Estimated), spent+float64(s.Spent)
	}
	if decimal(estimated) != d.now["estimated"] || decimal(spent) != d.now["spent"] {
		d.warn("Kanboard will replace the task's hours with the sums of its subtasks': {estimated} estimated, {spent} spent.",
			"estimated", decimal(estimated), "spent", decimal(spent))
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
