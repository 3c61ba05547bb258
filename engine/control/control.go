// Package control compiles a blueprint's controls and settles their values from what a viewer gave.
package control

import (
	"cmp"
	"fmt"
	"slices"

	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/value"
)

// The types of control.
const (
	typeSelect      = "select"
	typeMultiSelect = "multi_select"
	typeText        = "text"
	typeToggle      = "toggle"
	typeNumber      = "number"
	typeSlider      = "slider"
	typeDate        = "date"
	typeDateRange   = "date_range"
)

var plainTypes = map[string]blueprint.Type{
	typeText: blueprint.Text, typeToggle: blueprint.Bool, typeNumber: blueprint.Number,
	typeSlider: blueprint.Number, typeDate: blueprint.Date, typeDateRange: blueprint.Date,
}

// Docs describes each type of control.
func Docs() []query.Doc {
	return []query.Doc{
		{Name: typeSelect, Doc: "One of some options, or null. Options are fixed (options), the records of from, or the distinct values of its field.",
			Example: `{"id": "pick", "type": "select", "label": "Project", "from": "open_tasks", "field": "project"}`},
		{Name: typeMultiSelect, Doc: "A list of options, empty when nothing is chosen. Test either kind of select with selected(controls.ID, value).",
			Example: `{"id": "people", "type": "multi_select", "label": "People", "from": "users", "initial": "me"}`},
		{Name: typeText, Doc: `Typed text; "" when empty.`, Example: `{"id": "words", "type": "text", "label": "Search"}`},
		{Name: typeToggle, Doc: "true or false.", Example: `{"id": "mine", "type": "toggle", "label": "Only mine", "default": true}`},
		{Name: typeNumber, Doc: "A number, or null.", Example: `{"id": "days", "type": "number", "label": "Days", "default": 14, "min": 1, "max": 365}`},
		{Name: typeSlider, Doc: "A number, never null. Default: from 0 to 10, in steps of 1.",
			Example: `{"id": "weight", "type": "slider", "label": "Weight", "max": 5, "step": 0.5, "default": 1}`},
		{Name: typeDate, Doc: "A date, or null.", Example: `{"id": "day", "type": "date", "label": "Day", "initial": "today"}`},
		{Name: typeDateRange, Doc: "[from, to], both included; either may be null.",
			Example: `{"id": "span", "type": "date_range", "label": "Period", "initial": "[add_days(today, -7), today]"}`},
	}
}

// control is one compiled control.
type control struct {
	blueprint.Control
	path string
	// item is the type of its value, or of each item where that is a list.
	item    blueprint.Type
	initial *query.Expr

	// The options of a select that takes them from data.
	distinct  *query.Query
	option    *query.Expr
	namesakes *value.Namesakes

	compiling, compiled, sound bool
}

func (c *control) isSelect() bool { return c.Type == typeSelect || c.Type == typeMultiSelect }

func (c *control) isList() bool { return c.Type == typeMultiSelect || c.Type == typeDateRange }

func (c *control) valueType() blueprint.Type {
	if c.isList() {
		return blueprint.ListOf(c.item)
	}
	return c.item
}

// Set is the controls of one blueprint. Once compiled, goroutines share it.
type Set struct {
	controls []*control
}

// Declare lists a blueprint's controls without compiling them: options may come from a query that reads another control.
func Declare(specs []blueprint.Control) *Set {
	s := &Set{}
	for i, spec := range specs {
		s.controls = append(s.controls, &control{Control: withSliderRange(spec), path: fmt.Sprintf("/controls/%d", i)})
	}
	return s
}

// Type compiles a control if need be, and gives the type of its value. False means that it has a problem.
func (s *Set) Type(scope Scope, id string) (blueprint.Type, bool) {
	c, ok := s.find(id)
	if !ok {
		return blueprint.Type{}, false
	}
	if c.compiling {
		return blueprint.Type{}, scope.circular(c)
	}
	scope.compile(c)
	return c.valueType(), c.sound
}

// Compile checks every control that no expression has read.
func (s *Set) Compile(scope Scope) {
	for _, c := range s.controls {
		scope.compile(c)
	}
}

// Check refuses a value given for a control that does not exist.
func (s *Set) Check(id string) error {
	if _, ok := s.find(id); ok {
		return nil
	}
	var ids []string
	for _, c := range s.controls {
		ids = append(ids, c.ID)
	}
	return fmt.Errorf("there is no control %q (%s)", id, cmp.Or(blueprint.Suggest(id, ids), "this feature has none"))
}

func (s *Set) find(id string) (*control, bool) {
	i := slices.IndexFunc(s.controls, func(c *control) bool { return c.ID == id })
	if i < 0 {
		return nil, false
	}
	return s.controls[i], true
}
