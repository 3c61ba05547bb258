// Package history records how an app's tasks change, and gives that past back as tables.
//
// It stores changes of fields, not copies: the state at any time is the last recorded state with later changes undone.
// Beside the changes it stores what was watched when, so that "nothing changed" differs from "not known".
package history

import "graft/blueprint"

// Log is the recorded past of some tasks of one installation. All times are Unix seconds, on the app's clock.
type Log struct {
	// Head is as it was when the rest was read. Store.Add ignores it.
	Head    *Head
	Tasks   []Task  // by key
	Events  []Event // by task, then in the order in which they happened
	Watched []Span
	Names   []Name // only for Store.Add; the Head has those that are stored
	Time    []TimeEntry
}

// Head is all that is recorded of an installation apart from its tasks.
type Head struct {
	// Epoch changes whenever a task is removed. Revision rises with every write.
	Epoch    string
	Revision int64
	// Watched has the spans of whole projects.
	Watched []Span
	// Unwatched has times that are not known, whatever another span says. A zero Project stands for all, and so do nil Fields.
	Unwatched []Span
	// Ends says how far the spans that follow a project's reads have got.
	Ends map[string]int64
	// Began has the projects that took the id of an earlier one. What happened under that id until then is not theirs.
	Began map[blueprint.ID]int64
	// Imported has, by project, the earliest time that an import speaks for.
	Imported map[blueprint.ID]int64
	Names    []Name
}

// Key stands for one task from its creation to its deletion. An app may give a deleted task's id to a new task.
type Key int64

// Task is the last recorded state of a task.
type Task struct {
	Key     Key
	ID      blueprint.ID
	Created int64
	Deleted bool
	// Values is by the catalog's field name, project included. A field that was never read is left out.
	Values map[string]Value
}

// Value is what a field held. The field's type in the catalog says which member is meant.
type Value struct {
	State State
	// Number is a number, a time, 1 or 0 for a truth, or the numeric id of a reference.
	Number float64
	// Text is a text, the text id of a reference, or a list of texts, sorted and as JSON.
	Text string
}

// State says whether there is a value.
type State uint8

// The states.
const (
	Unknown State = iota // not recorded
	Missing              // known to be empty, like the due date of a task that has none
	Present
)

// Kind is what happened to a task.
type Kind string

// The kinds. Closed and Reopened are changes of the field open.
const (
	Created   Kind = "created"
	Changed   Kind = "changed"
	Closed    Kind = "closed"
	Reopened  Kind = "reopened"
	Deleted   Kind = "deleted"
	Commented Kind = "commented"
)

// Event is one change of one field, or something that happened to a task as a whole.
type Event struct {
	ID            int64
	Task          Key
	Project       blueprint.ID // where the task was just after
	Kind          Kind
	Field         string
	Before, After Value
	// At is when it happened, or else when it was noticed. Since is then the last time at which Before
	// is known to have held, and the value is unknown between the two. It equals At in an exact event.
	Since, At int64
	By        blueprint.ID // zero if unknown
	// Audience is empty unless only some people may know of the event, as with a restricted comment.
	Audience string
}

// Exact says that At is when the event happened.
func (e Event) Exact() bool { return e.Since == e.At }

// Span is a time, both ends included, in which every change of some fields is among the events.
// It covers the tasks that were in a project, or else one task.
type Span struct {
	Project blueprint.ID
	Task    Key // zero for the whole project
	// Fields has Existence if no task can have come or gone unrecorded.
	Fields   []string
	From, To int64
	// Follows is set while reads still find the task unchanged. The span then lasts until Head.Ends[Follows], if that is later than To.
	Follows string
}

// Existence stands among a span's fields for the coming and going of tasks.
const Existence = "id"

// Name is what a record that events refer to was last called. It outlives the record, such as a deleted column.
type Name struct {
	Entity  string
	ID      blueprint.ID
	Project blueprint.ID // zero for a user
	Name    string
	// Position is a column's place on its board.
	Position int
}

// TimeEntry is hours that someone logged on a task.
type TimeEntry struct {
	ID    int64
	Task  Key
	User  blueprint.ID // zero if unknown
	At    int64
	Hours float64
	// Exact is false if the hours are only a rise of the task's total, noticed at that time.
	Exact bool
}
