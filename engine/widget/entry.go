package widget

import (
	"fmt"
	"slices"
	"strings"

	"graft/blueprint"
	"graft/engine/view"
)

var notTaken = blueprint.Say("That cannot be entered here. The feature may have been revised meanwhile.")

// CheckEntry refuses an entry that the widget could not show.
func (w *Widget) CheckEntry(entry view.Entry) error {
	if w.accepts == nil {
		return blueprint.Explain(fmt.Errorf("nothing can be entered in the widget %q", w.Spec.ID), notTaken)
	}
	if !w.accepts(entry) {
		return blueprint.Explain(fmt.Errorf("the widget %q does not take that value for %.80q; it may have been revised meanwhile", w.Spec.ID, entry.Key), notTaken)
	}
	return nil
}

// Shows says whether the widget has a place for a kept entry.
func (w *Widget) Shows(entry view.Entry) bool {
	if w.shows != nil {
		return w.shows(entry)
	}
	return w.CheckEntry(entry) == nil
}

// Accept lets the owner make the entries of which accepts is true. A null value removes an entry.
func (b *Builder) Accept(accepts func(view.Entry) bool) { b.widget.accepts = accepts }

// is says whether an entered value is a T, or null.
func is[T any](value any) bool {
	_, ok := value.(T)
	return ok || value == nil
}

// checkOptions requires distinct texts, since an entry names its option by its text.
func (b *Builder) checkOptions(options []string) {
	const key = "options"
	if !b.within(key, len(options), MaxOptions) {
		return
	}
	for i, option := range options {
		at := fmt.Sprintf("%s/%d", key, i)
		if strings.TrimSpace(option) == "" {
			b.Problem(at, "an option cannot be blank", "")
		} else if slices.Index(options, option) < i {
			b.Problem(at, fmt.Sprintf("%q is listed twice", option), "")
		}
	}
}

// showOne gives a widget one text field, and one row if there is any text.
func showOne(out *view.Widget, name, label string, entered any) {
	out.Fields = []view.Field{{Name: name, Label: label, Kind: "text"}}
	if text, _ := entered.(string); text != "" {
		out.Rows, out.Total = []view.Row{{name: text}}, 1
	}
}
