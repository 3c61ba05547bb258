package edit

import (
	"strings"

	"graft/blueprint"
	"graft/connectors/kanboard/rpc"
	"graft/review"
)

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
