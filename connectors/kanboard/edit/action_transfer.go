package edit

import (
	"maps"
	"slices"

	"graft/blueprint"
	"graft/connectors/kanboard/rpc"
	"graft/review"
)

// placed are the fields that hold one of a project's own records, and so need a new value in another project.
var placed = []string{"column", "swimlane", "category", "owner"}

var moveProject = action{
	needs: withTags,
	setTarget: func(d *draft) *review.Refusal {
		fields, refusal := d.placeInProject()
		if refusal == nil && fields["project"] != d.now["project"] {
			d.target = merged(fields, review.Values{"open": "true"})
			d.foreseen["priority"] = d.priorityIn(toInt(fields["project"]))
		}
		return refusal
	},
	explain: explainMoveProject,
	recheck: checkDestination,
	call: func(a *attempt) rpc.Call {
		return transferCall("moveTaskToProject", a.taskID(), merged(a.before, a.order.Target))
	},
	undo: func(order review.Order, before review.Values) blueprint.Change {
		back := change(order, "move_project", "project", toInt(before["project"]))
		for _, field := range placed {
			back.Values[field] = toInt(before[field])
		}
		return back
	},
}

var duplicate = action{
	needs:   withTags,
	repeats: true,
	setTarget: func(d *draft) *review.Refusal {
		fields, refusal := d.placeInProject()
		packed := pack(merged(fields, review.Values{"title": d.now["title"]}))
		d.target[keyNew+hash(packed)] = packed
		return refusal
	},
	explain: explainDuplicate,
	recheck: checkDestination,
	call: func(a *attempt) rpc.Call {
		return transferCall("duplicateTaskToProject", a.taskID(), fieldsOf(a.order.Target))
	},
	made: &creation{duplicates: duplicateTasks, receipt: newTaskReceipt},
}

// transferCall names every value. Left to itself, Kanboard would choose a disabled swimlane, or keep an owner who can only view.
func transferCall(method string, task int64, fields review.Values) rpc.Call {
	params := rpc.Params{"task_id": task, "project_id": toInt(fields["project"])}
	for _, field := range placed {
		params[apiParams[field].name] = toInt(fields[field])
	}
	return rpc.Call{Method: method, Params: params}
}

func checkDestination(a *attempt) *review.Refusal { return a.checkOpenTo(a.destination()) }

// checkOpenTo refuses a project into which the user cannot put a task.
func (b *backend) checkOpenTo(id int64) *review.Refusal {
	p := b.project(id)
	if p == nil {
		return projectGone(id)
	}
	if refusal := b.checkEditable(p); refusal != nil {
		return refusal
	}
	return b.checkBoard(id)
}

// placeInProject works out which project a task goes to, and where in it.
func (d *draft) placeInProject() (fields review.Values, refusal *review.Refusal) {
	fields = review.Values{"project": d.now["project"]}
	if given, named := d.Args["project"]; named {
		fields["project"], refusal = d.pick("project", d.projectID(), given)
	}
	to := toInt(fields["project"])
	if refusal == nil {
		refusal = d.checkOpenTo(to)
	}
	if refusal != nil {
		return nil, atParam("project", refusal)
	}
	for _, field := range placed {
		fields[field] = d.carriedOver(field, to)
		if given, named := d.Args[field]; named {
			fields[field], refusal = d.pick(field, to, given)
		}
		if refusal != nil {
			return nil, atParam(field, refusal)
		}
	}
	return fields, nil
}

// carriedOver is the value that a field has in a project by default: its counterpart there, or else the first column or swimlane, or none.
func (d *draft) carriedOver(field string, to int64) string {
	if same := d.counterpart(field, to); same != "" {
		return same
	}
	if field == "column" || field == "swimlane" {
		return d.firstOption(field, to)
	}
	return none
}

// counterpart is the same person, or the record of the same name. It is empty if the project has none.
func (d *draft) counterpart(field string, to int64) string {
	options := pickers[field].options(d.backend, to)
	if _, usable := byValue(options, d.now[field]); usable || d.now[field] == none {
		return d.now[field]
	}
	own, _ := byValue(pickers[field].options(d.backend, d.projectID()), d.now[field])
	if namesakes := closest(options, own.name, asWritten); field != "owner" && len(namesakes) > 0 {
		return namesakes[0].value
	}
	return ""
}

// priorityIn is the task's priority in a project. Kanboard compares it with the range as that is written, even backwards.
func (d *draft) priorityIn(to int64) string {
	p, priority := d.project(to), rpc.Int(toInt(d.now["priority"]))
	if priority < p.PriorityStart || priority > p.PriorityEnd {
		priority = p.Priority
	}
	return formatInt(priority)
}

func explainMoveProject(d *draft) {
	after := merged(d.now, merged(d.foreseen, d.target))
	edits := d.edits(d.projectID(), append(slices.Collect(maps.Keys(d.target)), "priority"), d.now, after)
	d.description.Edits = slices.DeleteFunc(edits, func(e review.Edit) bool { return e.Field != "project" && e.Before.Text == e.After.Text })
	d.explainTransfer(toInt(after["project"]))
	d.undoNote("An undo puts the task at the end of its old column.")
	if d.changes("open") {
		d.warn("Kanboard reopens a task when it moves it.")
	}
	if d.changes("open") || after["priority"] != d.now["priority"] {
		d.undoNote("An undo moves the task back, but does not close it again or restore its priority.")
	}
}

func explainDuplicate(d *draft) {
	fields := fieldsOf(d.target)
	to := toInt(fields["project"])
	maps.DeleteFunc(fields, func(key, value string) bool { return value == none && key != "title" })
	d.description.Edits = d.edits(to, slices.Collect(maps.Keys(fields)), nil, fields)
	d.warn("The copy gets the subtasks, as not done, and the tags and files. It is linked to this task as its duplicate.")
	d.warn("Kanboard does not copy comments, links to other tasks, custom fields, the start date or the hours spent.")
	d.explainTransfer(to)
	if d.now["open"] == "false" {
		d.warn("The task is closed, but its copy will be open.")
	}
	if d.onTask.RepeatStatus == 1 {
		d.warn("The task recurs, and so will its copy.")
	}
	d.undoNote("Graft cannot delete a task. It can be closed afterwards.")
	d.warnOfLimits(nil, merged(fields, review.Values{"open": "true"}))
}

// explainTransfer says what a task loses or has changed on its way to a project, and who sees it there.
func (d *draft) explainTransfer(to int64) {
	p := d.project(to)
	for _, field := range placed {
		if _, named := d.Args[field]; !named && d.counterpart(field, to) == "" {
			d.warnOfLoss(field, d.show(d.projectID(), field, "", d.now[field]).Text, string(p.Name))
		}
	}
	if priority := d.priorityIn(to); priority != d.now["priority"] {
		d.warn("Its priority of {old} is outside that project's range, and becomes {new}.", "old", d.now["priority"], "new", priority)
	}
	db := d.database(to)
	for _, name := range tagNames(d.now) {
		found := db.like(d.usableTags(to), name)
		if len(found) > 0 && !slices.ContainsFunc(found, isCalled(name)) {
			d.warn("Kanboard takes the tag “{tag}” for that project's “{other}”.", "tag", name, "other", string(found[0].Name))
		} else {
			d.warnOfNewTag(to, name)
		}
	}
	if to != d.projectID() {
		d.warn("The members of “{project}” will be able to read it.", "project", string(p.Name))
	}
	if to != d.projectID() && !p.Active {
		d.warn("The project “{project}” is archived.", "project", string(p.Name))
	}
}

func (d *draft) warnOfLoss(field, name, project string) {
	switch field {
	case "column":
		d.warn("“{project}” has no column “{name}”, so it goes to the first.", "project", project, "name", name)
	case "swimlane":
		d.warn("“{project}” has no active swimlane “{name}”, so it goes to the first.", "project", project, "name", name)
	case "category":
		d.warn("“{project}” has no category “{name}”, so that is dropped.", "project", project, "name", name)
	default:
		d.warn("{name} cannot be given tasks in “{project}”, so it will have no owner.", "project", project, "name", name)
	}
}
