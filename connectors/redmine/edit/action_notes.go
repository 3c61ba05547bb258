package edit

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"

	"graft/blueprint"
	"graft/connectors/params"
	"graft/connectors/redmine/rest"
	"graft/review"
)

// Notes and time entries are both added to an issue, and an undo deletes them if the user's role allows that.

var (
	editNotes = []string{"edit_issue_notes", "edit_own_issue_notes"}
	editTime  = []string{"edit_time_entries", "edit_own_time_entries"}
)

var addNote = action{
	permissions: []string{"add_issue_notes"},
	aim: func(d *draft) *review.Refusal {
		d.target[keyNew+"note"] = plain(d.Text("text"))
		if d.Args["private"] == true {
			d.target[keyNew+"private"] = "1"
		}
		return cmp.Or(d.checkNotNone("text"), params.At("private", d.checkPrivateNote(d.on, d.target)))
	},
	explain: func(d *draft) {
		d.description.Edits = []review.Edit{noteEdit(review.None(), review.Text(d.target[keyNew+"note"]))}
		if d.target[keyNew+"private"] != "" {
			d.warn("The comment will be private.")
		}
		d.undoNote("Graft cannot take a comment back, and others may be notified of it.")
		if d.description.Undoable = d.may(d.on.Project.ID, editNotes...); d.description.Undoable {
			d.undoNote("An undo deletes the comment, but others may have been notified of it.")
		}
	},
	// A note overwrites nothing, so it goes without lock_version.
	request: func(a *attempt) request {
		note := map[string]any{"notes": a.order.Target[keyNew+"note"], "private_notes": a.order.Target[keyNew+"private"] != ""}
		return request{http.MethodPut, fmt.Sprintf("issues/%d.json", a.on.ID), map[string]any{"issue": note}}
	},
	matches: func(a *attempt) (ids []int64) {
		for _, journal := range a.detail(a.on.ID).Journals {
			if journal.User.ID == a.me().ID && plain(journal.Notes) == a.order.Target[keyNew+"note"] && journal.Private == (a.order.Target[keyNew+"private"] != "") {
				ids = append(ids, journal.ID)
			}
		}
		return ids
	},
	made: func(a *attempt, id int64, seen *review.Observation) {
		seen.Inverse = new(change(a.order, "remove_comment", "id", id, "as", digest(a.order.Target[keyNew+"note"])))
	},
}

// checkPrivateNote keeps Redmine from making a private note public, as it would for a user who may not write one.
func (s *session) checkPrivateNote(issue rest.Issue, target review.Values) *review.Refusal {
	if target[keyNew+"private"] != "" && !s.may(issue.Project.ID, "set_notes_private") {
		return notPermitted(issue)
	}
	return nil
}

func noteEdit(before, after review.Value) review.Edit {
	return review.Edit{Field: "comments", Label: "Comment", Before: before, After: after}
}

func (s *session) note(issue rest.Issue, id int64) string {
	return find(s.detail(issue.ID).Journals, func(j rest.Journal) bool { return j.ID == id }).Notes
}

var removeNote = removal(editNotes, (*session).note,
	func(d *draft, id int64) []review.Edit {
		return []review.Edit{noteEdit(review.Text(d.note(d.on, id)), review.None())}
	},
	// Redmine deletes a journal that is left with nothing, or from 6.1 on keeps it with no note.
	func(id int64) request {
		return request{http.MethodPut, fmt.Sprintf("journals/%d.json", id), map[string]any{"journal": map[string]any{"notes": ""}}}
	})

// removal deletes what Graft added, if it is still as Graft left it. text says all of it that matters, and is "" once it is gone.
func removal(permissions []string, text func(*session, rest.Issue, int64) string, edits func(*draft, int64) []review.Edit, remove func(int64) request) action {
	return action{
		permissions: permissions,
		more: func(s *session, issue rest.Issue, change blueprint.Change) review.Values {
			return review.Values{addedKey(change): digest(text(s, issue, addedID(change)))}
		},
		aim: func(d *draft) *review.Refusal {
			if held := d.now[addedKey(d.Change)]; held != "" && held != d.Text("as") {
				return refuse("“{title}” has changed since, so this is not undone.", "title", d.on.Subject)
			}
			d.target[addedKey(d.Change)] = ""
			return nil
		},
		explain: func(d *draft) {
			d.description.Edits = edits(d, addedID(d.Change))
			d.undoNote("What is deleted cannot be brought back.")
		},
		request: func(a *attempt) request { return remove(addedID(a.order.Change)) },
	}
}

func addedID(change blueprint.Change) int64 { return blueprint.IDOf(change.Values["id"]).Number() }

func addedKey(change blueprint.Change) string {
	return fmt.Sprint(keyAdded, change.Action, " ", addedID(change))
}

// maxEntryHours is the least that Redmine refuses in one time entry.
const maxEntryHours = 1000

var logTime = action{
	permissions: []string{"log_time"},
	aim:         aimAtTimeEntry,
	explain: func(d *draft) {
		d.description.Edits = d.entryEdits(entryOf(d.target), false)
		d.description.Undoable = d.may(d.on.Project.ID, editTime...) && d.may(d.on.Project.ID, "view_time_entries")
		if !d.description.Undoable {
			d.undoNote("Your role does not let you delete a time entry.")
		}
	},
	request: func(a *attempt) request {
		e := entryOf(a.order.Target)
		entry := map[string]any{"issue_id": a.on.ID, "hours": e.Hours, "activity_id": e.Activity.ID, "spent_on": e.SpentOn, "comments": e.Comments}
		return request{http.MethodPost, "time_entries.json", map[string]any{"time_entry": entry}}
	},
	matches: func(a *attempt) (ids []int64) {
		wanted := entryOf(a.order.Target)
		mine := url.Values{"issue_id": {formatInt(a.on.ID)}, "user_id": {"me"}, "spent_on": {string(wanted.SpentOn)}}
		for _, entry := range list[rest.TimeEntry](a.session, "time_entries.json", "time_entries", mine) {
			if entryText(entry) == entryText(wanted) {
				ids = append(ids, entry.ID)
			}
		}
		return ids
	},
	made: func(a *attempt, id int64, seen *review.Observation) {
		seen.Inverse = new(change(a.order, "remove_time_entry", "id", id, "as", digest(entryText(entryOf(a.order.Target)))))
	},
}

func aimAtTimeEntry(d *draft) *review.Refusal {
	hours := Hours(d.Number("hours"))
	if minutes(hours) == 0 || hours >= maxEntryHours {
		return params.At("hours", refuse("The number must be from {low} to {high}, and {value} is not.", "low", "0.01", "high", "999.99", "value", params.Quoted(hours)))
	}
	activity, refusal := d.pick(d.on, "activity", cmp.Or(d.Args["activity"], d.defaultActivity()), "")
	if activity == "" {
		return params.At("activity", cmp.Or(refusal, refuse("Choose an activity: {options}.", "options", enumerate(d.activities(d.on)))))
	}
	d.target = review.Values{keyNew + "hours": decimal(hours), keyNew + "activity": activity, keyNew + "day": cmp.Or(d.Text("date"), d.today), keyNew + "comment": d.Text("comment")}
	return nil
}

// defaultActivity goes by name, since a project may have its own copy of an activity. It is nil if there is none.
func (d *draft) defaultActivity() any {
	options := d.activities(d.on)
	usual := find(d.enumeration("time_entry_activities"), func(e rest.Enumeration) bool { return e.Default })
	if found := find(options, func(o option) bool { return o.Name == usual.Name || len(options) == 1 }); found.ID != 0 {
		return found.ID
	}
	return nil
}

func entryOf(target review.Values) rest.TimeEntry {
	fields := withPrefix(target, keyNew)
	return rest.TimeEntry{Hours: toFloat(fields["hours"]), Activity: rest.Ref{ID: toInt(fields["activity"])}, SpentOn: rest.Date(fields["day"]), Comments: fields["comment"]}
}

// minutes is how exactly Redmine 6 gives hours back.
func minutes(hours float64) int64 { return int64(hours*60 + 0.5) }

func entryText(e rest.TimeEntry) string {
	if e.SpentOn == "" {
		return ""
	}
	return fmt.Sprintln(minutes(e.Hours), e.Activity.ID, e.SpentOn, e.Comments)
}

func (s *session) timeEntry(id int64) rest.TimeEntry {
	return one[rest.TimeEntry](s, fmt.Sprintf("time_entries/%d.json", id), "time_entry", nil)
}

func (d *draft) entryEdits(e rest.TimeEntry, removed bool) []review.Edit {
	edits := []review.Edit{
		{Field: "hours", Label: "Hours", After: review.Number(e.Hours)},
		{Field: "activity", Label: "Activity", After: d.show(d.on, "activity", formatInt(e.Activity.ID))},
		{Field: "at", Label: "Date", After: review.Date(string(e.SpentOn))},
	}
	if e.Comments != "" {
		edits = append(edits, review.Edit{Field: "comment", Label: "Comment", After: review.Text(e.Comments)})
	}
	for i := range edits {
		edits[i].Before = review.None()
		if removed {
			edits[i].Before, edits[i].After = edits[i].After, review.None()
		}
	}
	return edits
}

var removeTimeEntry = removal(editTime,
	func(s *session, issue rest.Issue, id int64) string {
		entry := s.timeEntry(id)
		if entry.ID != 0 && entry.Issue.ID != issue.ID {
			return "moved"
		}
		return entryText(entry)
	},
	func(d *draft, id int64) []review.Edit { return d.entryEdits(d.timeEntry(id), true) },
	func(id int64) request {
		return request{method: http.MethodDelete, path: fmt.Sprintf("time_entries/%d.json", id)}
	})
