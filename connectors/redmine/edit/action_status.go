package edit

import (
	"slices"

	"graft/blueprint"
	"graft/connectors/redmine/rest"
	"graft/internal/xslices"
	"graft/review"
)

func onStatus(aim func(*draft) *review.Refusal) action {
	return action{setsStatus: true, aim: aim, undo: func(_ *session, order review.Order, before review.Values) blueprint.Change {
		return change(order, "move_column", "column", toInt(before["column"]))
	}}
}

func (s *session) status(id string) rest.Status {
	return find(s.statuses(), func(status rest.Status) bool { return formatInt(status.ID) == id })
}

func (s *session) isClosed(values review.Values) bool { return s.status(values["column"]).Closed }

// firstStatus aims at the first closed status, or the first open one, that the workflow allows.
func firstStatus(closed bool) func(*draft) *review.Refusal {
	return func(d *draft) *review.Refusal {
		if d.isClosed(d.now) == closed {
			return nil
		}
		// If none is allowed, the check of the workflow says so.
		candidates := slices.Concat(d.detail(d.on.ID).AllowedStatuses, d.statuses())
		status := find(candidates, func(status rest.Status) bool { return status.Closed == closed })
		d.target["column"] = formatInt(status.ID)
		return nil
	}
}

// workflowMayChange says that an earlier change of the proposal bears on which statuses the issue can take.
// Redmine tells only those of the present, so the check is then left to the moment of the write.
func (d *draft) workflowMayChange() bool {
	issue := d.detail(d.on.ID)
	related := slices.Concat([]int64{issue.ID, issue.Parent.ID}, linked(issue, "is blocked by"), xslices.Map(issue.Children, func(child rest.Ref) int64 { return child.ID }))
	return slices.ContainsFunc(related, func(id int64) bool { return setsAny(d.planned[id], "column", "parent") }) ||
		setsAny(d.planned[issue.ID], "owner", "tracker") || len(withPrefix(d.planned[issue.ID], keyLink)) > 0
}

func setsAny(values review.Values, keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool {
		_, sets := values[key]
		return sets
	})
}

// checkWorkflow refuses a status that Redmine would leave out without a word.
func (s *session) checkWorkflow(id int64, status string) *review.Refusal {
	issue, wanted := s.detail(id), s.status(status)
	if slices.Contains(issue.AllowedStatuses, wanted) || issue.Status == wanted {
		return nil
	}
	var names []string
	for _, allowed := range issue.AllowedStatuses {
		if allowed != issue.Status {
			names = append(names, allowed.Name)
		}
	}
	if wanted.Closed && (len(issue.Children) > 0 || len(linked(issue, "is blocked by")) > 0) {
		return refuse("“{title}” cannot become “{status}”. It has an open subtask or blocker, or the workflow does not allow it. It can become: {options}.",
			"title", issue.Subject, "status", wanted.Name, "options", listed(names))
	}
	return refuse("The workflow does not let you take “{title}” from “{from}” to “{status}”. It can become: {options}.",
		"title", issue.Subject, "from", issue.Status.Name, "status", wanted.Name, "options", listed(names))
}
