package edit

import (
	"strings"
	"time"

	"graft/blueprint"
	"graft/connectors/kanboard/rpc"
	"graft/review"
)

// apiNames gives the parameter of updateTask and createTask for each field.
var apiNames = map[string]string{
	"title": "title", "description": "description", "owner": "owner_id", "due": "date_due", "started": "date_started",
	"column": "column_id", "swimlane": "swimlane_id", "category": "category_id", "color": "color_id",
	"priority": "priority", "score": "score", "estimated": "time_estimated", "spent": "time_spent",
}

// params writes values as Kanboard takes them.
func (b *backend) params(values review.Values) rpc.Params {
	params := rpc.Params{}
	zone, _ := b.zoneToWrite(values)
	for key, value := range values {
		switch {
		case key != "due" && key != "started":
			params[apiNames[key]] = literal(key, value)
		case value == none:
			params[apiNames[key]] = ""
		default:
			params[apiNames[key]] = time.Unix(toInt(value), 0).In(zone).Format(wallLayout)
		}
	}
	return params
}

// literal is a field's value as JSON has it.
func literal(key, value string) any {
	switch key {
	case "title", "description", "color":
		return value
	case "estimated", "spent":
		return toFloat(value)
	default:
		return toInt(value)
	}
}

// updateTask sends the id and the changed fields, and nothing else.
func updateTask(a *attempt) rpc.Call {
	params := a.params(a.order.Target)
	params["id"] = a.taskID()
	return rpc.Call{Method: "updateTask", Params: params}
}

// restore undoes an action by making it again with the field's earlier value.
func restore(param, key string) func(review.Order, review.Values) blueprint.Change {
	return func(order review.Order, before review.Values) blueprint.Change {
		return change(order, order.Change.Action, param, literal(key, before[key]))
	}
}

// setPicked sets a field that takes one of its project's options.
func setPicked(key string) action {
	return action{setTarget: targetOption(key, key), call: updateTask, undo: restore(key, key)}
}

func targetValue(key, value string) func(*draft) *review.Refusal {
	return func(d *draft) *review.Refusal {
		d.target[key] = value
		return nil
	}
}

func targetOption(param, key string) func(*draft) *review.Refusal {
	return func(d *draft) (refusal *review.Refusal) {
		d.target[key], refusal = d.pick(key, d.projectID(), d.args[param])
		return atParam(param, refusal)
	}
}

var setTitle = action{
	setTarget: func(d *draft) *review.Refusal {
		d.target["title"] = d.text("title")
		return nil
	},
	call: updateTask,
	undo: restore("title", "title"),
}

var setPriority = action{setTarget: targetPriority, call: updateTask, undo: restore("priority", "priority")}

func targetPriority(d *draft) *review.Refusal {
	priority := int64(d.number("priority"))
	d.target["priority"] = formatInt(priority)
	return atParam("priority", d.checkPriority(d.projectID(), priority))
}

func setNumber(param, key string) action {
	setTarget := func(d *draft) *review.Refusal {
		d.target[key] = decimal(d.number(param))
		return nil
	}
	return action{setTarget: setTarget, call: updateTask, undo: restore(param, key)}
}

func setHours(key string) action {
	hours := setNumber("hours", key)
	hours.needs = withProgress
	hours.explain = func(d *draft) {
		if subtasks, _ := d.progress(d.onTask); subtasks > 0 {
			d.warn("Kanboard replaces these hours with the sum of the subtasks' whenever a subtask changes.")
		}
	}
	return hours
}

var setCustom = action{
	needs: withCustom,
	setTarget: func(d *draft) *review.Refusal {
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

// entryOf finds the key of a target that starts with prefix, and gives the rest of it and its value.
func entryOf(target review.Values, prefix string) (name, value string) {
	for key, value := range target {
		if name, found := strings.CutPrefix(key, prefix); found {
			return name, value
		}
	}
	return "", ""
}
