package blueprint

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Change asks for one action on one record. It is untrusted until a review is built from it.
type Change struct {
	Action string `json:"action"`
	Record ID     `json:"record"`
	// Values holds each parameter as JSON: an id for a reference, YYYY-MM-DD for a date,
	// and for a time YYYY-MM-DD, "YYYY-MM-DD HH:MM" in the user's zone, or RFC 3339.
	Values map[string]any `json:"values,omitempty"`

	// No proposer sets the rest.

	// Follows marks a further change of the button or rule that made the change before it.
	Follows bool `json:"follows,omitempty"`
	// Undoing marks the inverse of a change that was made, which may have an action that cannot be proposed.
	Undoing bool `json:"undoing,omitempty"`
	// File is what an action that attaches a report uploads.
	File *File `json:"file,omitempty"`
}

// File is a report as it was written for a review.
type File struct {
	Name string `json:"name"`
	Text string `json:"text,omitempty"`
	// Caveats say what the owner should know of its contents.
	Caveats []Message `json:"caveats,omitempty"`
}

// Each gives the changes that one stands for: one for each item of a parameter that takes several, or else itself.
func (c *Catalog) Each(change Change) []Change {
	action, known := c.Action(change.Action)
	if !known {
		return []Change{change}
	}
	param, takesSeveral := find(action.Params, func(p Param) bool { return p.Each })
	if !takesSeveral {
		return []Change{change}
	}
	var each []Change
	for _, item := range itemsOf(change.Values[param.Name]) {
		one := change
		one.Values, one.Follows = maps.Clone(change.Values), change.Follows || len(each) > 0
		one.Values[param.Name] = item
		each = append(each, one)
	}
	if len(each) == 0 { // the app says what is wrong with it
		return []Change{change}
	}
	return each
}

// itemsOf gives the items of a list or the lines of a text, without the blank ones.
func itemsOf(value any) []any {
	items, _ := value.([]any)
	if text, isText := value.(string); isText {
		for line := range strings.Lines(text) {
			items = append(items, strings.TrimSpace(line))
		}
	}
	return slices.DeleteFunc(slices.Clone(items), func(item any) bool { return item == nil || item == "" })
}

// CheckChange finds a change's action, and says where the change, which is at a JSON Pointer, does not fit it.
// The values themselves are the app's to check. The action is nil if there is no such action.
func (c *Catalog) CheckChange(at string, change Change) (action *ActionType, problems Problems) {
	var actions, params []string
	for _, other := range c.Actions {
		actions = append(actions, other.Name)
	}
	action, known := c.Action(change.Action)
	if !known {
		problems.Add(at+"/action", fmt.Sprintf("there is no action %.60q", change.Action), Suggest(change.Action, actions))
		return nil, problems
	}
	hasID, form := change.Record.Number() > 0, "a whole number, without quotes"
	if c.IDType(action.Entity) == Text {
		hasID, form = change.Record.Text() != "", "a text, in quotes"
	}
	if !hasID {
		problems.Add(at+Pointer(action.Key), fmt.Sprintf("%s needs the id of the %s", action.Name, action.Key), form)
	}
	for _, param := range action.Params {
		params = append(params, param.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(change.Values)) {
		if !slices.Contains(params, name) {
			problems.Add(at+Pointer(name), fmt.Sprintf("%s takes no %.60q", action.Name, name), Suggest(name, params))
		}
	}
	return action, problems
}

// Choice is one value that the app allows for a listed parameter.
type Choice struct {
	Value any    `json:"value"`
	Label string `json:"label"`
	// Word marks a label that is the connector's own English, such as a colour, and may be translated.
	Word bool `json:"word,omitempty"`
}
