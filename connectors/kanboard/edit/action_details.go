package edit

import (
	"slices"
	"strings"

	"graft/blueprint"
	"graft/connectors/kanboard/rpc"
	"graft/review"
)

var setCustom = action{
	needs: withCustom,
	aim: func(d *draft) *review.Refusal {
		d.target[keyCustom+d.text("name")] = ""
		if d.args["value"] != nil {
			d.target[keyCustom+d.text("name")] = present + d.text("value")
		}
		return nil
	},
	call: func(a *attempt) rpc.Call {
		name, value := entryOf(a.order.Target, keyCustom)
		if text, sets := strings.CutPrefix(value, present); sets {
			return rpc.Call{Method: "saveTaskMetadata", Params: rpc.Params{"task_id": a.taskID(), "values": map[string]string{name: text}}}
		}
		return rpc.Call{Method: "removeTaskMetadata", Params: rpc.Params{"task_id": a.taskID(), "name": name}}
	},
	undo: func(order review.Order, before review.Values) blueprint.Change {
		name, _ := entryOf(order.Target, keyCustom)
		if text, was := strings.CutPrefix(before[keyCustom+name], present); was {
			return change(order, "set_custom", "name", name, "value", text)
		}
		return change(order, "set_custom", "name", name, "value", nil)
	},
}

var setSubtaskStatus = action{
	needs: withSubtasks,
	aim: func(d *draft) *review.Refusal {
		status, refusal := d.pick("status", d.projectID(), d.args["status"])
		key := keySubtask + whole(d.Record)
		d.target[key] = whole(slices.IndexFunc(statuses, func(o option) bool { return o.value == status }))
		d.guards = []string{keyName + key}
		return about("status", refusal)
	},
	explain: explainSubtaskStatus,
	call: func(a *attempt) rpc.Call {
		id, status := entryOf(a.order.Target, keySubtask)
		return rpc.Call{Method: "updateSubtask", Params: rpc.Params{"id": toInt(id), "task_id": a.taskID(), "status": toInt(status)}}
	},
	undo: func(order review.Order, before review.Values) blueprint.Change {
		return change(order, "set_subtask_status", "status", statusOf(before[keySubtask+whole(order.Change.Record)]).value)
	},
}

func explainSubtaskStatus(d *draft) {
	d.description.Edits[0].Label, d.description.Edits[0].Key = "Status", ""
	var estimated, spent float64
	for _, s := range d.subtasks(d.on) {
		estimated, spent = estimated+float64(s.Estimated), spent+float64(s.Spent)
	}
	if decimal(estimated) != d.now["estimated"] || decimal(spent) != d.now["spent"] {
		d.warn("Kanboard will replace the task's hours with the sums of its subtasks': {estimated} estimated, {spent} spent.",
			"estimated", decimal(estimated), "spent", decimal(spent))
		d.undoNote("An undo does not restore the task's hours.")
	}
}

// entryOf finds the key of a target that starts with prefix, and gives the rest of it and its value.
func entryOf(target review.Values, prefix string) (name, value string) {
	for key, value := range target {
		if name, found := strings.CutPrefix(key, prefix); found {
			return name, value
		}
	}
	return "", ""
}
