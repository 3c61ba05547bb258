package mirror

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"graft/connectors/redmine/rest"
)

// Issue is what is kept of one. Times are Unix seconds, and an id of 0 is none.
type Issue struct {
	ID, Project, Parent                                         int64
	Tracker, Status, Priority, Author, Owner, Category, Version rest.Ref
	Title, Description                                          string
	Start, Due                                                  rest.Date
	Closed, Private                                             bool
	Progress, Estimated, Spent                                  float64
	// SpentHidden says that the user may not see the project's time entries.
	SpentHidden bool
	// Custom leaves out the fields that are blank.
	Custom                      []rest.CustomField
	Created, Modified, ClosedAt int64
}

func (i Issue) key() int64 { return i.ID }

func issueOf(i rest.Issue) Issue {
	return Issue{
		ID: i.ID, Project: i.Project.ID, Parent: i.Parent.ID,
		Tracker: i.Tracker, Status: i.Status.Ref, Priority: i.Priority, Author: i.Author, Owner: i.AssignedTo, Category: i.Category, Version: i.Version,
		Title: i.Subject, Description: i.Description, Start: i.StartDate, Due: i.DueDate, Private: i.Private,
		Progress: i.DoneRatio, Estimated: orZero(i.EstimatedHours), Spent: orZero(i.SpentHours), SpentHidden: i.SpentHours == nil,
		Custom: filledIn(i.CustomFields), Created: Seconds(i.CreatedOn), Modified: Seconds(i.UpdatedOn), ClosedAt: Seconds(i.ClosedOn),
	}
}

func orZero(number *float64) float64 { return *cmp.Or(number, new(float64)) }

// Seconds gives a moment as the copy keeps it: Unix time, or 0 for none.
func Seconds(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.Unix()
}

func filledIn(fields []rest.CustomField) (filled []rest.CustomField) {
	for _, field := range fields {
		if len(field.Value) > 0 {
			filled = append(filled, field)
		}
	}
	return filled
}

// Relation leads from one issue to another.
type Relation struct {
	ID, From, To int64
	Type         string
	Delay        float64
}

func (r Relation) key() int64 { return r.ID }

// TimeEntry is hours that someone logged.
type TimeEntry struct {
	ID, Project, Issue int64
	User, Activity     rest.Ref
	Hours              float64
	Comment            string
	Day                rest.Date
	Created            int64
}

func (e TimeEntry) key() int64 { return e.ID }

func timeEntryOf(e rest.TimeEntry) TimeEntry {
	return TimeEntry{e.ID, e.Project.ID, e.Issue.ID, e.User, e.Activity, e.Hours, e.Comments, e.SpentOn, Seconds(e.CreatedOn)}
}

// Journals is all that the user may see of one issue's edits and notes, oldest first.
type Journals struct {
	Issue   int64
	Entries []Journal
	// Read is in Unix milliseconds on this machine's clock.
	Read int64
	// Stale says that the issue has changed since. Early says that it may have, within the second of its last update.
	Stale, Early bool
	// Unsure has them read again before their notes are shown.
	Unsure bool
	// Failure is why they could not be read. The entries are then those of an earlier read, if any.
	Failure string
}

func (j Journals) key() int64 { return j.Issue }

// Journal is one edit.
type Journal struct {
	ID, At  int64
	By      rest.Ref
	Note    string
	Private bool
	// Changes has those of the issue's own and custom fields. A description's comes without its texts.
	Changes []rest.Detail
}

func journalsOf(issue rest.Issue) (entries []Journal) {
	for _, j := range issue.Journals {
		entry := Journal{ID: j.ID, At: Seconds(j.CreatedOn), By: j.User, Note: j.Notes, Private: j.Private}
		for _, detail := range j.Details {
			if detail.Name == "description" {
				detail.Old, detail.New = "", ""
			}
			if detail.Property == "attr" || detail.Property == "cf" {
				entry.Changes = append(entry.Changes, detail)
			}
		}
		entries = append(entries, entry)
	}
	// A user can prefer the newest first, and the API follows that.
	slices.SortFunc(entries, func(a, b Journal) int { return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.ID, b.ID)) })
	return entries
}

func decimal(id int64) string { return strconv.FormatInt(id, 10) }
