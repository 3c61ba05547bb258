// Package view is the shape of an evaluated feature: what the renderer draws and `graft show --json` prints.
// The renderer's TypeScript types are generated from it.
package view

import (
	"time"

	"graft/blueprint"
)

// View is a feature as one viewer sees it on one page.
type View struct {
	Title       string `json:"title"`
	Description string `json:"description,omitempty"`
	// SharedBy names the feature's author, unless that is the viewer.
	SharedBy string    `json:"shared_by,omitempty"`
	Zone     string    `json:"zone"`
	Locale   string    `json:"locale"`
	Today    string    `json:"today"`
	Controls []Control `json:"controls"`
	Widgets  []Widget  `json:"widgets"`
	Warnings []string  `json:"warnings"`
	// Steps says that the tabs are steps, which are gone through in order.
	Steps bool `json:"steps,omitempty"`
	// Card is set when the feature can be answered.
	Card *Card `json:"card,omitempty"`
	// Draft is set when the view is not of the present.
	Draft *Draft `json:"draft,omitempty"`

	// AsOf is when the oldest part of the data was read from the app; null before the first read.
	AsOf *time.Time `json:"as_of"`
	// Stale says that the data is older than it should be, and Trouble why it could not be refreshed.
	Stale    bool      `json:"stale,omitempty"`
	Trouble  string    `json:"trouble,omitempty"`
	Gaps     []Gap     `json:"gaps,omitempty"`
	Progress *Progress `json:"progress,omitempty"`
	// Unreadable lists what the figures take as empty. Warnings says the same in English.
	Unreadable []Unreadable `json:"unreadable,omitempty"`
	// Dropped is in Warnings too.
	Dropped Dropped `json:"dropped,omitzero"`
	// LittleHistory says that a simulation gives no date, and why. It is in Warnings too.
	LittleHistory *blueprint.Message `json:"little_history,omitempty"`
}

// Gap names a part of the app that the view leaves out.
type Gap struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// Dropped counts the rows that the figures leave out, because their dates give them no period.
type Dropped struct {
	Undated   int `json:"undated,omitempty"`
	Backwards int `json:"backwards,omitempty"`
}

// Unreadable counts the values of one field that could not be read as numbers, or as dates.
type Unreadable struct {
	Field    string   `json:"field"`
	Kind     string   `json:"kind"`
	Count    int      `json:"count"`
	Examples []string `json:"examples"`
}

// Progress is how far the reading of a view's data has come, in calls to the app.
type Progress struct {
	Done        int `json:"done"`
	Total       int `json:"total"`
	SecondsLeft int `json:"seconds_left"`
}

// Control is an input with its current value, in the form that Viewer.Controls takes.
type Control struct {
	ID      string   `json:"id"`
	Type    string   `json:"type"`
	Label   string   `json:"label"`
	Value   any      `json:"value"`
	Options []Option `json:"options,omitempty"`
	Min     *float64 `json:"min,omitempty"`
	Max     *float64 `json:"max,omitempty"`
	Step    *float64 `json:"step,omitempty"`
	// Kind and Unit describe the options of a select.
	Kind string `json:"kind,omitempty"`
	Unit string `json:"unit,omitempty"`
	// More counts the options left out of a very long list.
	More int `json:"more,omitempty"`
	// Loading says that the options are not known yet.
	Loading bool `json:"loading,omitempty"`
	// Problem says why the viewer's choice cannot be used. Whatever reads the control shows no figure.
	Problem string `json:"problem,omitempty"`
	// Sentence is the problem as a person reads it.
	Sentence *blueprint.Message `json:"sentence,omitempty"`
}

// Option is one choice of a select.
type Option struct {
	Value any    `json:"value"`
	Label string `json:"label"`
}
