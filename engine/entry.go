package engine

import "graft/engine/view"

// CheckEntry refuses an entry that is not for one of the plan's widgets, or that the widget could not show.
func (p *Plan) CheckEntry(entry view.Entry) error {
	w, err := p.widget(entry.Widget)
	if err != nil {
		return err
	}
	return w.CheckEntry(entry)
}
