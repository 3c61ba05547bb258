package rest

import (
	"encoding/json"
	"strings"
	"time"
)

// Ref names another record. The zero value is none.
type Ref struct {
	ID   int64  `json:"id"`
	Name string `json:"name,omitempty"`
}

// Date is a day, such as 2026-03-31, with no time and no zone. It is empty if there is none.
type Date string

// In is the day's first moment in a zone, or the zero time.
func (d Date) In(zone *time.Location) time.Time {
	day, err := time.ParseInLocation(time.DateOnly, string(d), zone)
	if err != nil {
		return time.Time{}
	}
	if day.Hour() == 23 { // the clocks skipped midnight, and Go went back to the day before
		return day.Add(time.Hour)
	}
	return day
}

// Issue is as a list or a single read gives it.
type Issue struct {
	ID          int64   `json:"id"`
	Project     Ref     `json:"project"`
	Tracker     Ref     `json:"tracker"`
	Status      Status  `json:"status"`
	Priority    Ref     `json:"priority"`
	Author      Ref     `json:"author"`
	AssignedTo  Ref     `json:"assigned_to"`
	Category    Ref     `json:"category"`
	Version     Ref     `json:"fixed_version"`
	Parent      Ref     `json:"parent"`
	Subject     string  `json:"subject"`
	Description string  `json:"description"`
	StartDate   Date    `json:"start_date"`
	DueDate     Date    `json:"due_date"`
	DoneRatio   float64 `json:"done_ratio"`
	Private     bool    `json:"is_private"`
	// EstimatedHours is nil when unset, and SpentHours when the user may not see the project's time entries.
	EstimatedHours *float64      `json:"estimated_hours"`
	SpentHours     *float64      `json:"spent_hours"`
	CustomFields   []CustomField `json:"custom_fields"`
	CreatedOn      time.Time     `json:"created_on"`
	UpdatedOn      time.Time     `json:"updated_on"`
	// ClosedOn is when it was last closed. It stays when the issue is reopened.
	ClosedOn time.Time `json:"closed_on"`

	// These come only when they are included.
	Relations       []Relation `json:"relations"`
	Journals        []Journal  `json:"journals"`
	Children        []Ref      `json:"children"`
	Watchers        []Ref      `json:"watchers"`
	AllowedStatuses []Status   `json:"allowed_statuses"`
}

// Status is a step of the workflow. All projects share the statuses.
type Status struct {
	Ref
	Closed bool `json:"is_closed"`
}

// CustomField is a record's value of one. Only an administrator can learn its format.
type CustomField struct {
	Ref
	Multiple bool   `json:"multiple"`
	Value    Values `json:"value"`
}

// HoldsPoints says whether it is the field that a task's score is read from.
func (f CustomField) HoldsPoints() bool {
	return strings.EqualFold(f.Name, "Story points") || strings.EqualFold(f.Name, "Points")
}

// Values has no item for a field that is blank, and at most one unless the field is Multiple.
type Values []string

// UnmarshalJSON takes a value, a list of them or null. A plugin's own format may give a number or a truth.
func (v *Values) UnmarshalJSON(data []byte) error {
	var items []json.RawMessage
	if json.Unmarshal(data, &items) != nil {
		items = []json.RawMessage{data}
	}
	*v = nil
	for _, item := range items {
		var text string
		if json.Unmarshal(item, &text) != nil {
			text = string(item)
		}
		if text != "" {
			*v = append(*v, text)
		}
	}
	return nil
}

// Relation leads from one issue to another. Its Type is relates, duplicates, blocks, precedes or copied_to.
type Relation struct {
	ID    int64    `json:"id"`
	From  int64    `json:"issue_id"`
	To    int64    `json:"issue_to_id"`
	Type  string   `json:"relation_type"`
	Delay *float64 `json:"delay"`
}

// Journal is one edit of an issue, with its note.
type Journal struct {
	ID        int64     `json:"id"`
	User      Ref       `json:"user"`
	Notes     string    `json:"notes"`
	Private   bool      `json:"private_notes"`
	CreatedOn time.Time `json:"created_on"`
	UpdatedOn time.Time `json:"updated_on"` // from Redmine 5.1 on
	Details   []Detail  `json:"details"`
}

// Detail is one change in a journal. For the Property "attr", Name is a column such as status_id; for "cf", a custom field's id.
type Detail struct {
	Property string `json:"property"`
	Name     string `json:"name"`
	Old      string `json:"old_value"`
	New      string `json:"new_value"`
}

// TimeEntry is hours that someone logged, on an issue or only on a project.
type TimeEntry struct {
	ID        int64     `json:"id"`
	Project   Ref       `json:"project"`
	Issue     Ref       `json:"issue"`
	User      Ref       `json:"user"`
	Activity  Ref       `json:"activity"`
	Hours     float64   `json:"hours"`
	Comments  string    `json:"comments"`
	SpentOn   Date      `json:"spent_on"`
	CreatedOn time.Time `json:"created_on"`
	UpdatedOn time.Time `json:"updated_on"`
}

// ProjectActive is the Status of a project that is not closed. An archived project is never listed.
const ProjectActive = 1

// Project is one that the user can see, as a member or because it is public.
type Project struct {
	Ref
	Identifier   string        `json:"identifier"`
	Description  string        `json:"description"`
	Parent       Ref           `json:"parent"`
	Status       int           `json:"status"`
	Public       bool          `json:"is_public"`
	CustomFields []CustomField `json:"custom_fields"`
	CreatedOn    time.Time     `json:"created_on"`
	UpdatedOn    time.Time     `json:"updated_on"`

	// These come only when they are included.
	Trackers   []Ref `json:"trackers"`
	Categories []Ref `json:"issue_categories"`
	Activities []Ref `json:"time_entry_activities"`
	Modules    []Ref `json:"enabled_modules"`
}

// Version is a release that issues can target. Its Status is open, locked or closed.
type Version struct {
	Ref
	Project      Ref           `json:"project"`
	Description  string        `json:"description"`
	Status       string        `json:"status"`
	DueDate      Date          `json:"due_date"`
	Sharing      string        `json:"sharing"`
	CustomFields []CustomField `json:"custom_fields"`
	CreatedOn    time.Time     `json:"created_on"`
}

// Tracker is a kind of issue.
type Tracker struct {
	Ref
	Description   string   `json:"description"`
	DefaultStatus Ref      `json:"default_status"`
	Fields        []string `json:"enabled_standard_fields"`
}

// Enumeration is a priority, or an activity of time entries. They are listed in their order.
type Enumeration struct {
	Ref
	Default bool `json:"is_default"`
	Active  bool `json:"active"`
}

// Membership gives a user or a group roles in a project.
type Membership struct {
	Project Ref   `json:"project"`
	User    Ref   `json:"user"`
	Group   Ref   `json:"group"`
	Roles   []Ref `json:"roles"`
}

// Role is a set of permissions.
type Role struct {
	Ref
	Assignable            bool     `json:"assignable"`
	IssuesVisibility      string   `json:"issues_visibility"`
	TimeEntriesVisibility string   `json:"time_entries_visibility"`
	Permissions           []string `json:"permissions"`
}

// User is the key's own user.
type User struct {
	ID          int64        `json:"id"`
	Login       string       `json:"login"`
	FirstName   string       `json:"firstname"`
	LastName    string       `json:"lastname"`
	Admin       bool         `json:"admin"`
	Memberships []Membership `json:"memberships"`
}

// Name is the user's full name.
func (u User) Name() string { return strings.TrimSpace(u.FirstName + " " + u.LastName) }
