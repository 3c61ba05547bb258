package edit

import (
	"slices"

	"graft/blueprint"
	"graft/connectors/kanboard/rpc"
	"graft/review"
)

var addTag = onTags(present, "remove_tag", explainNewTag)

var removeTag = onTags("", "add_tag", nil)

// onTags makes the action that gives one tag a value: present, or empty to take it off.
func onTags(value, inverse string, explain func(*draft)) action {
	return action{
		needs: withTags,
		setTarget: func(d *draft) *review.Refusal {
			has := d.tagsAmong(d.onTask, d.now)
			known := has
			if value == present {
				known = slices.Concat(has, d.usableTags(d.projectID()))
			}
			key := keyTag + spelling(known, d.text("tag"))
			d.target[key] = value
			if !d.changes(key) {
				return nil
			}
			return atParam("tag", d.checkTags(d.projectID(), has, tagNames(merged(d.now, d.target))))
		},
		explain: explain,
		recheck: func(a *attempt) *review.Refusal {
			if a.before.Has(a.order.Target) {
				return nil
			}
			return a.checkTags(a.projectID(), a.tagsOf(a.task(a.taskID())), a.tagsToSend())
		},
		call: func(a *attempt) rpc.Call {
			return rpc.Call{Method: "setTaskTags", Params: rpc.Params{"project_id": a.projectID(), "task_id": a.taskID(), "tags": a.tagsToSend()}}
		},
		undo: func(order review.Order, _ review.Values) blueprint.Change {
			name, _ := entryOf(order.Target, keyTag)
			return change(order, inverse, "tag", name)
		},
	}
}

// spelling is the name of the tag that a proposal means, which may have been typed in another case.
func spelling(known []named, typed string) string {
	if found := closest(tagOptions(known), typed, asWritten, fold); len(found) > 0 {
		return found[0].name
	}
	return typed
}

func explainNewTag(d *draft) {
	name, _ := entryOf(d.target, keyTag)
	if slices.ContainsFunc(d.usableTags(d.projectID()), isCalled(name)) {
		return
	}
	d.newTags[d.projectID()] = append(d.newTags[d.projectID()], named{Name: rpc.Text(name)})
	d.warn("The project has no such tag yet, so it will be created.")
	d.undoNote("An undo takes the tag off the task, but leaves it in the project's list.")
}

// tagsToSend is the task's whole set. A tag that is added comes last, so that no other name can match it once it is created.
func (a *attempt) tagsToSend() []string {
	name, _ := entryOf(a.order.Target, keyTag)
	others := slices.DeleteFunc(tagNames(a.before), func(other string) bool { return other == name })
	return append(others, tagNames(a.order.Target)...)
}
