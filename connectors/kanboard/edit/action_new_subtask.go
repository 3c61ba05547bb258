package edit

import (
	"cmp"
	"maps"
	"slices"

	"graft/blueprint"
	"graft/connectors/kanboard/rpc"
	"graft/review"
)

var createSubtask = action{
	needs:     withSubtasks,
	repeats:   true, // a checklist may well name a step twice
	setTarget: targetNewSubtask,
	explain:   explainNewSubtask,
	call: func(a *attempt) rpc.Call {
		fields := fieldsOf(a.order.Target)
		return rpc.Call{Method: "createSubtask", Params: rpc.Params{
			"task_id": a.taskID(), "title": fields["title"], "user_id": toInt(fields["owner"]), "status": toInt(fields[keySubtask]),
			"time_estimated": toFloat(fields["estimated"]), "time_spent": toFloat(fields["spent"]),
		}}
	},
	made: &creation{
		duplicates: func(a *attempt) []int64 {
			return a.subtasksCalled(a.task(a.taskID()), fieldsOf(a.order.Target)["title"])
		},
		receipt: newSubtaskReceipt,
		undo: func(order review.Order, id int64, _ review.Values) blueprint.Change {
			return changeOf(id, "remove_subtask", "as", subtaskDigest(fieldsOf(order.Target)))
		},
	},
}

// targetNewSubtask keys the subtask by its title, since a write of unknown outcome cannot be told from another of that title.
func targetNewSubtask(d *draft) *review.Refusal {
	fields := review.Values{}
	for _, param := range slices.Sorted(maps.Keys(d.Args)) {
		value, refusal := d.newValue(param)
		if refusal != nil {
			return atParam(param, refusal)
		}
		if param == "status" {
			param, value = keySubtask, formatInt(indexOf(statuses, value))
		}
		fields[param] = value
	}
	if fields["title"] == "0" {
		return atParam("title", refuse("Kanboard cannot create a subtask called “0”."))
	}
	d.target[keyNew+hash(fields["title"])] = pack(fields)
	d.foreseeHours(map[string]float64{"estimated": toFloat(fields["estimated"]), "spent": toFloat(fields["spent"])})
	return nil
}

func explainNewSubtask(d *draft) {
	fields := fieldsOf(d.target)
	d.description = review.Description{Label: "Add subtask", Subject: d.description.Subject, Edits: d.subtaskEdits(nil, fields)}
	if len(d.subtasksCalled(d.onTask, fields["title"])) > 0 {
		d.warn("The task already has a subtask with this title.")
	}
	d.warnOfHours()
}

// subtaskEdits describes a whole subtask that comes or goes, without the values that are as they are by default.
func (d *draft) subtaskEdits(before, after review.Values) []review.Edit {
	fields := merged(before, after)
	maps.DeleteFunc(fields, func(key, value string) bool { return value == none && key != "title" })
	edits := d.edits(d.projectID(), slices.Collect(maps.Keys(fields)), before, after)
	for i := range edits {
		edits[i].Label = cmp.Or(map[string]string{"title": "Subtask", "status": "Status"}[edits[i].Field], edits[i].Label)
	}
	return edits
}

// newSubtaskReceipt keeps the subtask's own values out of what else has changed.
func newSubtaskReceipt(a *attempt, id int64, seen *review.Observation) bool {
	rest := maps.Clone(seen.Values)
	for _, prefix := range []string{keySubtask, keySubtaskOwner, keySubtaskEstimated, keySubtaskSpent} {
		delete(rest, prefix+formatInt(id))
	}
	seen.Others = a.others(rest)
	return seen.Values[titleKey(formatInt(id))] == fieldsOf(a.order.Target)["title"]
}

func (b *backend) subtasksCalled(t *task, title string) (ids []int64) {
	for _, s := range b.subtasks(t) {
		if string(s.Title) == title {
			ids = append(ids, int64(s.ID))
		}
	}
	return ids
}

// subtaskFields picks one subtask from a task's values, in the form that an order to create it has.
func subtaskFields(values review.Values, id string) review.Values {
	return review.Values{"title": values[titleKey(id)], "owner": values[keySubtaskOwner+id], keySubtask: values[keySubtask+id],
		"estimated": values[keySubtaskEstimated+id], "spent": values[keySubtaskSpent+id]}
}

func subtaskDigest(fields review.Values) string {
	return hash(pack(merged(review.Values{"owner": none, keySubtask: none, "estimated": none, "spent": none}, fields)))
}

var removeSubtask = action{
	needs: withSubtasks,
	setTarget: func(d *draft) *review.Refusal {
		id := subtaskID(d.Change)
		fields := subtaskFields(d.now, id)
		if subtaskDigest(fields) != d.Text("as") || d.now[keyTimer+id] == present {
			return changedSince(fields["title"])
		}
		d.target[keySubtask+id] = ""
		d.guards = []string{titleKey(id), keySubtaskOwner + id, keySubtaskEstimated + id, keySubtaskSpent + id, keyTimer + id}
		d.foreseeHours(map[string]float64{"estimated": -toFloat(fields["estimated"]), "spent": -toFloat(fields["spent"])})
		for _, key := range d.guards {
			d.foreseen[key] = ""
		}
		return nil
	},
	explain: func(d *draft) {
		d.description.Edits = d.subtaskEdits(subtaskFields(d.now, subtaskID(d.Change)), nil)
		d.warnOfHours()
	},
	call: func(a *attempt) rpc.Call {
		return rpc.Call{Method: "removeSubtask", Params: rpc.Params{"subtask_id": a.order.Change.Record.Number()}}
	},
	undo: func(order review.Order, before review.Values) blueprint.Change {
		was := subtaskFields(before, subtaskID(order.Change))
		return changeOf(toInt(order.Basis[keyID]), "create_subtask", "title", was["title"], "owner", toInt(was["owner"]),
			"estimated", toFloat(was["estimated"]), "spent", toFloat(was["spent"]), "status", statusOf(was[keySubtask]).value)
	},
}

func changedSince(title string) *review.Refusal {
	return refuse("“{title}” has changed since, so this is not undone.", "title", title)
}
