package edit

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"slices"

	"graft/connectors/params"
	"graft/connectors/redmine/rest"
	"graft/review"
)

// createIssue adds an issue to a project, or a sub-issue to an issue.
var createIssue = action{
	permissions: []string{"add_issues"},
	aim:         aimAtNewIssue,
	explain: func(d *draft) {
		fields := withPrefix(d.target, keyNew)
		d.description.Edits = d.edits(rest.Issue{Project: d.on.Project}, review.Values{"project": fields["project"]}, fields)
		for i, edit := range d.description.Edits {
			if edit.Field == "description" {
				d.description.Edits[i].Before, d.description.Edits[i].After = review.None(), review.Text(fields[keyText])
			}
		}
		if d.on.ID != 0 {
			d.warnOfNewSubtask(d.on.ID)
			d.drag([]int64{d.on.ID}, derivedKeys...)
		}
		d.undoNote("Graft cannot delete a task. It can be closed afterwards.")
	},
	request: func(a *attempt) request {
		fields := withPrefix(a.order.Target, keyNew)
		fields = merged(review.Values{"started": ""}, fields) // or else Redmine may start it today, which the owner was not shown
		return request{http.MethodPost, "issues.json", map[string]any{"issue": a.apiFields(fields, fields[keyText])}}
	},
	matches: func(a *attempt) (ids []int64) {
		fields := withPrefix(a.order.Target, keyNew)
		for _, issue := range a.newest(url.Values{"project_id": {fields["project"]}, "author_id": {"me"}, "status_id": {"*"}}) {
			if valuesOf(issue).Has(review.Values{"title": fields["title"], "project": fields["project"], "parent": fields["parent"]}) {
				ids = append(ids, issue.ID)
			}
		}
		return ids
	},
	made: func(a *attempt, id int64, seen *review.Observation) {
		issue := a.issue(id)
		seen.Made = new(a.describe(issue))
		if issue.ID == 0 { // a role may add issues and see none
			return
		}
		// Redmine leaves out what the user may not set, and may fill in an assignee or a version.
		held := valuesOf(issue)
		seen.Others = append(seen.Others, a.edits(issue, merged(held, review.Values{"owner": "", "version": ""}, withPrefix(a.order.Target, keyNew)), held)...)
	},
}

func aimAtNewIssue(d *draft) (refusal *review.Refusal) {
	blank := rest.Issue{Project: d.on.Project}
	fields := review.Values{"project": formatInt(blank.Project.ID), "parent": reference(d.on.ID), "title": d.Text("title"),
		"description": digest(d.Text("description")), keyText: plain(d.Text("description")),
		"started": d.Text("start"), "due": d.Text("due"), "estimated": decimal(d.Number("estimated"))}
	given := maps.Clone(d.Args)
	given["tracker"] = cmp.Or(given["tracker"], any(cmp.Or(d.on.Tracker.ID, find(d.trackers(blank), func(option) bool { return true }).ID)))
	for _, key := range []string{"tracker", "owner", "column", "version", "category"} {
		if fields[key], refusal = d.pick(blank, key, given[key], ""); refusal != nil {
			return params.At(key, refusal)
		}
	}
	if given["priority"] != nil {
		if fields["priority"], refusal = d.priorityAt(int(d.Number("priority"))); refusal != nil {
			return refusal
		}
	}
	for key, value := range fields {
		if value != "" {
			d.target[keyNew+key] = value
		}
	}
	return cmp.Or(checkDates(fields), d.checkNewParent(d.tracker(toInt(fields["tracker"]))))
}

// checkNewParent keeps Redmine from making a sub-issue an issue of its own.
func (d *draft) checkNewParent(tracker rest.Tracker) *review.Refusal {
	switch {
	case d.on.ID == 0:
		return nil
	case !d.may(d.on.Project.ID, "manage_subtasks") || !slices.Contains(tracker.Fields, "parent_issue_id"):
		return params.At("task", notPermitted(d.on))
	default:
		return params.At("task", d.checkOpenParent(d.on))
	}
}
