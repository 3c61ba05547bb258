package edit

import (
	"maps"
	"slices"
	"strings"

	"graft/connectors/params"
	"graft/connectors/redmine/rest"
	"graft/internal/xslices"
	"graft/review"
)

// formName is the name that a key of the values has in the edit form, or "" if it is no field there.
func formName(key string) string {
	if id, isCustom := strings.CutPrefix(key, keyCustom); isCustom {
		return "issue[custom_field_values][" + id + "]"
	}
	if api := fieldOf(key).api; api != "" {
		return "issue[" + api + "]"
	}
	return ""
}

// derivedKeys are those that Redmine, unless it is set otherwise, works out for a parent from its sub-issues.
var derivedKeys = []string{"started", "due", "priority", "progress"}

// checkWritable refuses a field that Redmine would leave as it is without a word.
func (s *session) checkWritable(issue rest.Issue, target review.Values) *review.Refusal {
	for _, key := range slices.Sorted(maps.Keys(target)) {
		if formName(key) == "" || s.form(issue) == nil || key == "column" {
			continue
		}
		if _, writable := s.form(issue)[formName(key)]; writable {
			continue
		}
		if slices.Contains(derivedKeys, key) && s.hasChildren(issue.ID) {
			return refuse("Redmine works this out from the subtasks of “{title}”. Change them instead.", "title", issue.Subject)
		}
		return refuse("Redmine does not let you edit this field of “{title}”, with its tracker and status.", "title", issue.Subject)
	}
	return nil
}

// check refuses what Redmine would not do, or would do by itself.
func (d *draft) check() *review.Refusal {
	if setsAny(d.target, d.dragged[d.on.ID]...) {
		return params.At(d.Kind.Key, refuse("An earlier change here makes Redmine itself change “{title}”. Look at it again afterwards.", "title", d.on.Subject))
	}
	if status, sets := d.target["column"]; sets {
		version := find(d.versions(d.on.Project.ID), func(v rest.Version) bool { return formatInt(v.ID) == d.now["version"] })
		if version.Status == "closed" && d.isClosed(d.now) && !d.isClosed(d.target) {
			return params.At(d.Kind.Key, refuse("“{title}” cannot be reopened, since its version “{version}” is closed.", "title", d.on.Subject, "version", version.Name))
		}
		if !d.workflowMayChange() {
			return params.At(d.Kind.Key, d.checkWorkflow(d.on.ID, status))
		}
	}
	// Only the present form is known. The moment of the write checks that of another status, tracker or family.
	if setsAny(d.planned[d.on.ID], "column", "tracker") || d.losesChild() {
		return nil
	}
	return params.At(d.Kind.Key, d.checkWritable(d.on, d.target))
}

// losesChild says that an earlier change gives one of the issue's sub-issues another parent.
func (d *draft) losesChild() bool {
	for id, values := range d.planned {
		if setsAny(values, "parent") && d.issue(id).Parent.ID == d.on.ID {
			return true
		}
	}
	return false
}

// explainFields tells what else Redmine changes when the target's fields are set.
func (d *draft) explainFields() {
	if setsAny(d.target, "column") {
		d.explainStatus()
	}
	if setsAny(d.target, "started", "due") {
		d.explainDates()
	}
	if setsAny(d.target, "tracker") {
		d.explainTracker()
	}
	closing := setsAny(d.target, "column") && d.isClosed(d.now) != d.isClosed(d.target)
	if d.now["parent"] != "" && (closing || setsAny(d.target, derivedKeys...) || setsAny(d.target, "estimated", "parent")) {
		d.warnOfParent(toInt(d.now["parent"]))
	}
	if d.target["parent"] != "" {
		d.explainNewParent(toInt(d.target["parent"]))
	}
}

func (d *draft) warnOfParent(id int64) {
	d.warn("Redmine works out the dates, priority and progress of the parent #{id} from its subtasks, unless it is set not to.", "id", formatInt(id))
}

// warnOfNewSubtask says whether it is the parent's first.
func (d *draft) warnOfNewSubtask(id int64) (first bool) {
	d.warnOfParent(id)
	parent, first := d.issue(id), !d.hasChildren(id)
	if first && parent.StartDate+parent.DueDate != "" {
		d.warn("“{title}” has no subtasks yet, so it will then lose its own dates.", "title", parent.Subject)
	}
	return first
}

func (d *draft) explainNewParent(id int64) {
	if first := d.warnOfNewSubtask(id); first {
		d.undoNote("An undo does not bring back the parent's own dates, priority and progress.")
	}
	if len(d.on.Relations) > 0 {
		d.warn("Redmine deletes any link between a task and one above it.")
	}
}

func (d *draft) explainStatus() {
	d.undoNote("An undo works only if the workflow lets you go back to “{status}”.", "status", d.status(d.now["column"]).Name)
	if d.isClosed(d.now) || !d.isClosed(d.target) {
		return
	}
	d.guards = append(d.guards, keyDuplicates)
	open := xslices.Filter(d.willLink("is duplicated by"), func(id int64) bool { return !d.isClosed(d.willHold(id)) })
	if len(open) > 0 {
		d.warn("Redmine will also close its duplicates, unless it is set not to: {tasks}.", "tasks", numbers(open))
		d.undoNote("An undo does not reopen the duplicates, and works only if the workflow lets you go back to “{status}”.", "status", d.status(d.now["column"]).Name)
		d.drag(open, "column")
	}
}

func (d *draft) explainDates() {
	d.guards = append(d.guards, keyFollowers)
	if followers := d.willLink("precedes"); len(followers) > 0 {
		d.explainRescheduling(followers)
	}
}

func (d *draft) explainRescheduling(followers []int64) {
	d.warn("Redmine will move {tasks} to start right after the task before, and likewise any that follow.", "tasks", numbers(followers))
	d.undoNote("An undo may not give the following tasks their earlier dates.")
	d.drag(followers, "started", "due")
}

// drag notes that Redmine will change some keys of other issues, and of those that they lead to in turn.
func (d *draft) drag(issues []int64, keys ...string) {
	for _, id := range issues {
		if slices.Contains(d.dragged[id], keys[0]) {
			continue
		}
		d.dragged[id] = append(d.dragged[id], keys...)
		if keys[0] != "column" {
			d.drag(linked(d.issue(id), "precedes"), keys...)
		}
	}
}

func (d *draft) explainTracker() {
	from, to := d.tracker(toInt(d.now["tracker"])), d.tracker(toInt(d.target["tracker"]))
	if formatInt(from.DefaultStatus.ID) == d.now["column"] {
		d.foreseen["column"] = formatInt(to.DefaultStatus.ID)
	} else {
		d.warn("If the new tracker does not use the task's status, Redmine gives it “{status}”.", "status", to.DefaultStatus.Name)
	}
	loses := false
	for _, f := range shownFields {
		if slices.Contains(from.Fields, f.api) && !slices.Contains(to.Fields, f.api) {
			d.foreseen[f.key] = f.read(rest.Issue{})
			loses = loses || d.foreseen[f.key] != d.now[f.key]
		}
	}
	d.description.Edits = d.edits(d.on, d.now, merged(d.now, d.foreseen, d.target))
	if slices.ContainsFunc(d.on.CustomFields, func(f rest.CustomField) bool { return len(f.Value) > 0 }) {
		d.warn("Redmine deletes the values of any custom fields that the new tracker lacks.")
		loses = true
	}
	if loses {
		d.undoNote("An undo does not bring back the values that the new tracker has no field for.")
	}
}
