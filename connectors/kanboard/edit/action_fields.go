package edit

import (
	"strings"
	"time"

	"graft/blueprint"
	"graft/connectors/kanboard/rpc"
	"graft/review"
)

// apiParams gives, for each field, its parameter in updateTask and createTask, and the JSON value that the parameter takes.
var apiParams = map[string]struct {
	name  string
	value func(string) any
}{
	"title": {"title", asText}, "description": {"description", asText}, "color": {"color_id", asText},
	"owner": {"owner_id", asInt}, "column": {"column_id", asInt}, "swimlane": {"swimlane_id", asInt}, "category": {"category_id", asInt},
	"priority": {"priority", asInt}, "score": {"score", asInt}, "due": {"date_due", asInt}, "started": {"date_started", asInt},
	"estimated": {"time_estimated", asFloat}, "spent": {"time_spent", asFloat}, "reference": {"reference", asText},
	"repeat_every": {"recurrence_factor", asInt}, "repeat_unit": {"recurrence_timeframe", asIndex(repeatUnits)},
	"repeat_from": {"recurrence_basedate", asIndex(repeatBases)}, "repeat_trigger": {"recurrence_trigger", asIndex(repeatTriggers)},
}

func asText(value string) any  { return value }
func asInt(value string) any   { return toInt(value) }
func asFloat(value string) any { return toFloat(value) }

func asIndex(options []option) func(string) any {
	return func(value string) any { return indexOf(options, value) }
}

// params writes values as Kanboard takes them.
func (b *backend) params(values review.Values) rpc.Params {
	params := rpc.Params{}
	zone, _ := b.zoneToWrite(values)
	for key, value := range values {
		param := apiParams[key]
		switch {
		case strings.HasPrefix(key, keyTag):
			params["tags"] = tagNames(values)
		case key != "due" && key != "started":
			params[param.name] = param.value(value)
		case value == none:
			params[param.name] = ""
		default:
			params[param.name] = time.Unix(toInt(value), 0).In(zone).Format(wallLayout)
		}
	}
	return params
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
		return change(order, order.Change.Action, param, apiParams[key].value(before[key]))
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
		d.target[key], refusal = d.pick(key, d.projectID(), d.Args[param])
		return atParam(param, refusal)
	}
}

var setTitle = action{
	setTarget: func(d *draft) *review.Refusal {
		d.target["title"] = d.Text("title")
		return nil
	},
	call: updateTask,
	undo: restore("title", "title"),
}

// setDescription aims at the text's digest, which is all that a task's values hold of it.
var setDescription = action{
	needs: withText,
	setTarget: func(d *draft) *review.Refusal {
		if text := d.Text("description"); review.Diff(d.now[keyText], text) != nil {
			d.target["description"], d.foreseen[keyText] = hash(text), text
		}
		return nil
	},
	explain: func(d *draft) {
		was, is := d.now[keyText], d.foreseen[keyText]
		edit := &d.description.Edits[0]
		edit.Before, edit.After, edit.Diff = d.show(0, keyText, "", was), d.show(0, keyText, "", is), review.Diff(was, is)
	},
	call: func(a *attempt) rpc.Call {
		return rpc.Call{Method: "updateTask", Params: rpc.Params{"id": a.taskID(), "description": a.order.Foreseen[keyText]}}
	},
	undo: func(order review.Order, before review.Values) blueprint.Change {
		return change(order, "set_description", "description", before[keyText])
	},
}

var setPriority = action{setTarget: targetPriority, call: updateTask, undo: restore("priority", "priority")}

func targetPriority(d *draft) *review.Refusal {
	priority := int64(d.Number("priority"))
	d.target["priority"] = formatInt(priority)
	return atParam("priority", d.checkPriority(d.projectID(), priority))
}

func setNumber(param, key string) action {
	setTarget := func(d *draft) *review.Refusal {
		d.target[key] = decimal(d.Number(param))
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
		d.target[keyCustom+d.Text("name")] = ""
		if d.Args["value"] != nil {
			d.target[keyCustom+d.Text("name")] = present + d.Text("value")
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
