package edit

import "graft/connectors/params"

const (
	// maxTag and maxCustomName are the widths of Kanboard's columns, in characters.
	maxTag        = 191
	maxCustomName = 50
	// maxWhole is the largest score or priority that Kanboard takes.
	maxWhole = 1<<31 - 1
	maxHours = 1_000_000
	// maxShift is a hundred years, in days.
	maxShift = 36525
)

// request is a well-formed change, with its part in a proposal's reorders.
type request struct {
	params.Request
	// needless says that the proposal's other changes do its work.
	needless bool
	// span, if set, is the position that its task has before all of a proposal's reorders, and after them.
	span [2]int
}

// Rules says which values Kanboard can hold.
var Rules = params.Rules{
	App: "Kanboard",
	Numbers: map[string]params.Range{
		"days":         {Low: -maxShift, High: maxShift},
		"score":        {Low: -maxWhole, High: maxWhole},
		"priority":     {Low: -maxWhole, High: maxWhole},
		"hours":        {High: maxHours, Fractions: true},
		"estimated":    {High: maxHours, Fractions: true},
		"spent":        {High: maxHours, Fractions: true},
		"position":     {Low: 1, High: maxWhole},
		"repeat_every": {Low: 1, High: maxShift},
		"file":         {Low: 1, High: maxWhole},
	},
	Lengths:  map[string]int{"tag": maxTag, "name": maxCustomName, "stage": maxTag, "color": maxTag, "status": maxTag, "reference": maxTag, "label": maxTag},
	Time:     toTime,
	UndoOnly: undoOnly,
}

var (
	refuse  = params.Refuse
	atParam = params.At
	quoted  = params.Quoted
	merged  = params.Merged
	fold    = params.Fold
)
