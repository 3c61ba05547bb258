package view

import "graft/blueprint"

// State says whether a widget has anything to show.
type State string

// The states. Only a ready widget has rows or a body.
const (
	Ready   State = "ready"
	Loading State = "loading"
	Failed  State = "error"
)

// Tone is a named colour.
type Tone string

// The tones.
const (
	Danger  Tone = "danger"
	Warning Tone = "warning"
	Success Tone = "success"
	Info    Tone = "info"
	Accent  Tone = "accent"
	Muted   Tone = "muted"
)

// Widget is one evaluated widget. Every type has fields and rows, which are its text and CSV form too.
type Widget struct {
	ID    string `json:"id"`
	Type  string `json:"type"`
	Title string `json:"title,omitempty"`
	Tab   string `json:"tab,omitempty"`
	Width string `json:"width,omitempty"`
	State State  `json:"state"`
	// Message is the error, or the blueprint's words for no rows.
	Message string `json:"message,omitempty"`
	// Sentence is the error as a person reads it. An error that only a revision can mend may have none.
	Sentence *blueprint.Message `json:"sentence,omitempty"`
	// Supplied is the date of the rows, when they came from the agent and not from an app.
	Supplied string `json:"supplied,omitempty"`
	// Audience says who can see what is entered in the widget.
	Audience Audience `json:"audience,omitempty"`
	// Search is what the viewer narrowed the rows by, for a report to say.
	Search string `json:"-"`

	// Unknown says what history does not know of the rows and figures.
	Unknown []blueprint.Message `json:"unknown,omitempty"`

	Fields []Field `json:"fields"`
	Rows   []Row   `json:"rows"`
	// Marks runs beside Rows.
	Marks []Mark `json:"marks,omitempty"`
	// Total counts every matching row; Rows holds some of them, from Offset on.
	Total   int      `json:"total"`
	Offset  int      `json:"offset,omitempty"`
	Actions []Action `json:"actions,omitempty"`
	// PageSize is how many rows a page holds; zero when the widget has no pages.
	PageSize int `json:"page_size,omitempty"`

	// Problems says what is wrong with the answers that were entered in it.
	Problems []InputProblem `json:"problems,omitempty"`

	// Seen is set when the owner can hide rows until they change.
	Seen *Seen `json:"seen,omitempty"`

	// Difference is set when a draft makes the widget show something else than it does at present.
	Difference *Difference `json:"difference,omitempty"`

	// Body is what this type of widget needs beyond its rows.
	Body any `json:"body,omitempty"`
	// Drills says that there are rows behind the figures.
	Drills bool `json:"drills,omitempty"`
	// Drill is a table of the rows behind the figure that the viewer picked.
	Drill *Widget `json:"drill,omitempty"`
}

// Row holds values by field name: null, a boolean, a number, text, an RFC 3339 time in the
// view's zone, a YYYY-MM-DD date, a Ref, a list of those, or a map of text.
type Row map[string]any

// Ref is a reference to a record.
type Ref struct {
	ID   any    `json:"id"`
	Name string `json:"name"`
}

// Field describes one key of the rows.
type Field struct {
	Name   string `json:"name"`
	Label  string `json:"label"`
	Kind   string `json:"kind"`
	Unit   string `json:"unit,omitempty"`
	Format string `json:"format,omitempty"`
	Edit   *Edit  `json:"edit,omitempty"`
	// Verbatim marks a label that the blueprint wrote, which is not translated.
	Verbatim bool `json:"verbatim,omitempty"`
	// Captioned asks for the label beside the value, where there is no column heading to hold it.
	Captioned bool `json:"captioned,omitempty"`
	// MayBeUnknown says that a missing value is one that is not known.
	MayBeUnknown bool `json:"may_be_unknown,omitempty"`
}

// Missing is what a group of rows that lack the field's value is called, in English.
func (f Field) Missing() string {
	if f.MayBeUnknown {
		return "Unknown"
	}
	return "None"
}

// Edit names the action and parameter that change a field in place, or by dragging.
type Edit struct {
	Action string `json:"action"`
	Param  string `json:"param"`
}

// Mark is what belongs to a row without being one of its values.
type Mark struct {
	// Key identifies the row from one evaluation to the next.
	Key string `json:"key"`
	// Name is that of the row's record, if it has one.
	Name  string          `json:"name,omitempty"`
	Tone  Tone            `json:"tone,omitempty"`
	Tones map[string]Tone `json:"tones,omitempty"`
	// Links holds addresses by field name, and for a list's items by "NAME/INDEX".
	Links map[string]string `json:"links,omitempty"`
	// Labels holds a longer name for each reference whose name another record has too.
	Labels map[string]string `json:"labels,omitempty"`
	// Rich holds the parsed form of each Markdown field.
	Rich map[string][]Node `json:"rich,omitempty"`
	// Seen is the token that would mark the row as seen.
	Seen string `json:"seen,omitempty"`
	// Targets holds, for each action offered on this row, the id of the record it would change.
	Targets map[string]blueprint.ID `json:"targets,omitempty"`
	// Rank is set for a row that can be dragged, and is the same for the rows that it can be dragged among.
	Rank string `json:"rank,omitempty"`
	// ViewOnly says that the row has no action because the user may not change its record.
	ViewOnly bool `json:"view_only,omitempty"`
	// Was holds the present value of each field that a draft changes, and Added says that the draft brings the row in.
	Was   Row  `json:"was,omitempty"`
	Added bool `json:"added,omitempty"`
}

// Action is a change that the viewer may propose for a widget's rows.
type Action struct {
	// ID is unique within the widget; Type is the app's name for the action.
	ID    string `json:"id"`
	Type  string `json:"type"`
	Label string `json:"label"`
	// Verbatim is as in Field.
	Verbatim bool `json:"verbatim,omitempty"`
	// Asks lists the values that the viewer supplies.
	Asks []Ask `json:"asks,omitempty"`
	// Signature is the same, from one revision to another, for actions that make the same change.
	Signature string `json:"signature"`
	// Drag is set if dragging a row among those of its rank makes this change.
	Drag *Drag `json:"drag,omitempty"`
}

// Drag names the parameters that take the record above which, or below which, a row is dropped.
type Drag struct {
	Before string `json:"before"`
	After  string `json:"after"`
}

// Ask is one input of an action's form.
type Ask struct {
	Param     string `json:"param"`
	Label     string `json:"label"`
	Kind      string `json:"kind"`
	Optional  bool   `json:"optional,omitempty"`
	Clearable bool   `json:"clearable,omitempty"`
	Listed    bool   `json:"listed,omitempty"`
	Multiline bool   `json:"multiline,omitempty"`
	// Suggests and Rewrites are as for a blueprint.Param.
	Suggests bool `json:"suggests,omitempty"`
	Rewrites bool `json:"rewrites,omitempty"`
	// Step is the English label of the further change that the value is for, if the button makes several.
	Step string `json:"step,omitempty"`
}
