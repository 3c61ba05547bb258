package engine

import (
	"graft/blueprint"
	"graft/engine/view"
)

// CheckEntry refuses an entry that is not for one of the plan's widgets, or that the widget could not show.
func (p *Plan) CheckEntry(entry view.Entry) error {
	w, err := p.widget(entry.Widget)
	if err != nil {
		return blueprint.Explain(err, blueprint.Say("The feature was revised, and has no place for this any more."))
	}
	return w.CheckEntry(entry)
}

// Shows says whether a widget of the plan has a place for a kept entry. An empty one shows nothing.
func (p *Plan) Shows(entry view.Entry) bool {
	list, isList := entry.Value.([]any)
	if entry.Value == "" || entry.Value == false || isList && len(list) == 0 {
		return false
	}
	w, err := p.widget(entry.Widget)
	return err == nil && w.Shows(entry)
}
