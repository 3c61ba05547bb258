package edit

import (
	"regexp"
	"slices"
	"strings"

	"graft/blueprint"
	"graft/connectors/kanboard/rpc"
	"graft/review"
)

// Tags are compared without regard to case: to Kanboard, adding "Bug" to a task that has "bug" removes it.

var addTag = action{
	needs: withTags,
	aim: func(d *draft) *review.Refusal {
		tag := d.text("tag")
		d.target[keyTag+fold(tag)] = present
		if tag == "0" {
			return about("tag", refuse("Kanboard cannot keep a tag called “0”."))
		}
		if other := lookalike(d.projectTags(), tag); other != "" && d.changes(keyTag+fold(tag)) {
			return about("tag", refuse("Kanboard reads _ and % in a tag as wildcards, and could add “{other}” instead.", "other", other))
		}
		return nil
	},
	explain: func(d *draft) {
		d.description.Edits[0].After = review.Text(d.text("tag"))
		if known := byName(d.projectTags(), d.text("tag")); len(known) > 0 {
			d.description.Edits[0].After = review.Text(known[0].name)
			return
		}
		d.warn("The project has no such tag of its own. Unless it is a global tag, it will be created.")
		d.undoNote("An undo takes the tag off the task, but leaves it in the project's list.")
	},
	call: func(a *attempt) rpc.Call { return setTags(a, append(a.otherTags(), a.tag())) },
	undo: func(order review.Order, _ review.Values) blueprint.Change {
		return change(order, "remove_tag", "tag", order.Change.Values["tag"])
	},
}

var removeTag = action{
	needs: withTags,
	aim: func(d *draft) *review.Refusal {
		d.target[keyTag+fold(d.text("tag"))] = ""
		return nil
	},
	explain: func(d *draft) {
		for _, tag := range d.tagsOf(d.on) {
			if fold(tag) == fold(d.text("tag")) {
				d.description.Edits[0].Before = review.Text(tag)
			}
		}
	},
	call: func(a *attempt) rpc.Call { return setTags(a, a.otherTags()) },
	undo: func(order review.Order, _ review.Values) blueprint.Change {
		return change(order, "add_tag", "tag", order.Change.Values["tag"])
	},
}

func (d *draft) projectTags() []option { return listed("getTagsByProject")(d.board, d.projectID()) }

// lookalike finds another tag that Kanboard's LIKE would take for this one.
func lookalike(tags []option, tag string) string {
	pattern := regexp.MustCompile("^" + strings.NewReplacer("_", ".", "%", ".*").Replace(regexp.QuoteMeta(fold(tag))) + "$")
	for _, other := range tags {
		if fold(other.name) != fold(tag) && pattern.MatchString(fold(other.name)) {
			return other.name
		}
	}
	return ""
}

// tag is the order's tag, as it was proposed.
func (a *attempt) tag() string {
	tag, _ := toText(blueprint.Param{}, a.order.Change.Values["tag"])
	return tag.(string)
}

// otherTags are those that the task has now, which must be sent too: Kanboard replaces the set.
func (a *attempt) otherTags() []string {
	return slices.DeleteFunc(a.tagsOf(a.task(a.taskID())), func(tag string) bool { return fold(tag) == fold(a.tag()) })
}

func setTags(a *attempt, tags []string) rpc.Call {
	return rpc.Call{Method: "setTaskTags", Params: rpc.Params{"project_id": a.projectID(), "task_id": a.taskID(), "tags": tags}}
}
