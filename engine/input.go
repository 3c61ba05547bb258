package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"graft/blueprint"
	"graft/engine/table"
	"graft/engine/view"
	"graft/engine/widget"
)

// check refuses input that does not fit the plan.
func (p *Plan) check(e *evaluation, in Input) error {
	if in.Only != "" {
		if _, err := p.widget(in.Only); err != nil {
			return err
		}
	}
	for _, key := range slices.Sorted(maps.Keys(in.Page)) {
		if err := p.checkPage(e, key, in); err != nil {
			return err
		}
	}
	if !in.Strict {
		return nil
	}
	for _, id := range slices.Sorted(maps.Keys(in.Viewer.Widgets)) {
		if _, err := p.widget(id); err != nil {
			return err
		}
	}
	for _, id := range slices.Sorted(maps.Keys(in.Viewer.Controls)) {
		if err := p.controls.Check(id); err != nil {
			return err
		}
	}
	return e.choices.Refusal()
}

// checkPage leaves a page's own unknown record to the widgets that read it: it may be newer than the snapshot.
func (p *Plan) checkPage(e *evaluation, key string, in Input) error {
	entity, known := p.catalog.Page[key]
	if !known {
		hint := cmp.Or(blueprint.Suggest(key, slices.Sorted(maps.Keys(p.catalog.Page))), "this feature's app has no pages")
		return fmt.Errorf("there is no %.80q page (%s)", key, hint)
	}
	if !in.Strict || e.Snapshot.Tables[entity] == nil || !slices.Contains(p.Fields(), table.FieldName{Entity: entity, Field: "id"}) {
		return nil
	}
	row, unread := e.Run.Find(entity, float64(in.Page[key]))
	if unread == nil && row == table.NoRow {
		return fmt.Errorf("there is no %s %d among those that this feature can read", key, in.Page[key])
	}
	return nil
}

func (p *Plan) widget(id string) (*widget.Widget, error) {
	var ids []string
	for _, w := range p.widgets {
		if w.Answers(id) {
			return w, nil
		}
		ids = append(ids, w.Spec.ID)
	}
	return nil, fmt.Errorf("there is no widget %.80q (%s)", id, blueprint.Suggest(id, ids))
}

var noPlaceForEntry = blueprint.Say("The feature was revised, and has no place for this any more.")

// CheckEntry refuses an entry that is not for one of the plan's widgets, or that the widget could not show.
func (p *Plan) CheckEntry(entry view.Entry) error {
	w, err := p.widget(entry.Widget)
	if err != nil {
		return blueprint.Explain(err, noPlaceForEntry)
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
