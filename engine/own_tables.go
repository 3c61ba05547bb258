package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/view"
	"graft/engine/widget"
)

// TablePlan is the plan of a feature's own tables. It reads only the records that they may refer to.
type TablePlan struct {
	*Plan
	tables map[string]*query.OwnTable
}

// Tables is nil for a feature that has none.
func (p *Plan) Tables() *TablePlan { return p.tables }

// compileTables gives nil after any problem, which the plan that shows the feature reports too.
func compileTables(shown *Plan) *TablePlan {
	if len(shown.doc.Tables) == 0 {
		return nil
	}
	tables := map[string]*query.OwnTable{}
	plan, err := compile(shown.doc, shown.catalog, nil, func(p *Plan, scope widget.Scope) {
		for _, spec := range shown.doc.Tables {
			tables[spec.ID] = scope.Compiler.OwnTable("/tables", spec.ID)
		}
		p.places = shown.Places()
	})
	if err != nil {
		return nil
	}
	return &TablePlan{plan, tables}
}

// EditedBy names the table that one of the plan's widgets edits.
func (p *Plan) EditedBy(id string) (string, error) {
	w, err := p.widget(id)
	if err == nil && w.Edits() == nil {
		err = fmt.Errorf("the widget %q edits no table", id)
	}
	if err != nil {
		return "", blueprint.Explain(err, noPlaceForEntry)
	}
	return w.Edits().Spec.ID, nil
}

// Edit gives a table as it is after an edit. An UnreadError says what to fetch before asking again.
func (p *TablePlan) Edit(ctx context.Context, in Input, id string, edit view.TableEdit) (view.Table, error) {
	e := p.start(ctx, in, nil)
	var rows *query.OwnRows
	err := e.Run.Attempt(func() (err error) {
		rows, err = e.Run.OwnRows(p.tables[id])
		return err
	})
	if err != nil {
		return view.Table{}, e.withDemand(err)
	}
	if edit.RemoveHidden && len(e.Snapshot.Gaps) > 0 { // their records may be there still
		return view.Table{}, blueprint.Say("No row was removed, since “{name}” could not be read.", "name", e.Snapshot.Gaps[0].Name).Err()
	}
	edit.Locale = cmp.Or(edit.Locale, e.Snapshot.Locale)
	return rows.Edit(edit, in.Now)
}

// Written gives, by table, the rows that the viewer may see, with each record as its name.
func (p *TablePlan) Written(ctx context.Context, in Input) (map[string][]map[string]any, error) {
	e, written := p.start(ctx, in, nil), map[string][]map[string]any{}
	for id, own := range p.tables {
		rows, err := e.Run.OpenOwn(own)
		if err != nil {
			return nil, e.withDemand(err)
		}
		written[id] = rows.Written()
	}
	return written, nil
}

// uneditedTables warns of a table that nobody can fill in.
func (p *Plan) uneditedTables() (warnings blueprint.Problems) {
	for i, spec := range p.doc.Tables {
		if !slices.ContainsFunc(p.doc.Widgets, func(w blueprint.Widget) bool { return w.Table == spec.ID }) {
			warnings.Add(fmt.Sprintf("/tables/%d", i), fmt.Sprintf("no widget edits the table %q", spec.ID), "add a table_editor for it")
		}
	}
	return warnings
}
