package service

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/engine"
	"graft/engine/owntable"
	"graft/engine/table"
	"graft/engine/view"
	"graft/internal/store"
)

// maxEditAttempts bounds how often an edit is worked out again while others keep saving the table.
const maxEditAttempts = 50

func (f *Feature) tableEvaluation(page view.Page, pagesOnly bool) evaluation {
	e := f.evaluation(ViewRequest{Page: page})
	e.plan, e.pagesOnly = f.Plan.Tables().Plan, pagesOnly
	return e
}

// editTable makes the edit of an entry, which is for one of the feature's widgets.
func (f *Feature) editTable(ctx context.Context, entry view.Entry) error {
	name, err := f.Plan.EditedBy(entry.Widget)
	if err != nil {
		return err
	}
	key := store.TableKey{Name: name, ForPages: entry.ForPages}
	if f.Received != nil {
		key.ForPages = f.hasPages()
	}
	if err := f.checkStartingRows(ctx, name); err != nil {
		return err
	}
	for range maxEditAttempts {
		saved, err := f.service.tables.Saved(ctx, entry.ID)
		if err != nil || saved {
			return err
		}
		err = f.changeTable(ctx, key, entry.ID, *entry.Edit, nil)
		if !errors.Is(err, store.ErrOvertaken) {
			return err
		}
	}
	return blueprint.Say("Too many people are editing this table at once. Try again.").Err()
}

// checkStartingRows refuses the first edit of a shared table while its starting rows differ from the released ones.
// That edit makes them the table's own, which would hand the viewers a part of an unreleased revision.
func (f *Feature) checkStartingRows(ctx context.Context, name string) error {
	if f.Released == 0 || f.Released == f.Revision {
		return nil
	}
	released, err := f.service.features.Revision(ctx, f.ID, f.Released)
	if err != nil {
		return err
	}
	stored, err := f.storedTables(ctx)
	theirs, isShared := released.Spec.Table(name)
	ours, _ := f.Spec.Table(name)
	isEdited := stored[store.TableKey{Name: name, ForPages: true}].Version+stored[store.TableKey{Name: name}].Version > 0
	if err != nil || !isShared || isEdited || reflect.DeepEqual(theirs.Rows, ours.Rows) {
		return err
	}
	return blueprint.Say("The others do not have these rows yet. Release this revision in the pane, and then edit them.").Err()
}

// changeTable saves a table after an edit, unless it has been overtaken. If rows is not nil, the table begins with those.
func (f *Feature) changeTable(ctx context.Context, key store.TableKey, entryID string, edit view.TableEdit, rows []view.TableRow) error {
	change := store.TableChange{TableKey: key}
	evaluate := func(ctx context.Context, input engine.Input, _ string) (table.Demand, error) {
		input.Audiences = map[string]view.Audience{}
		stored, err := f.addTables(ctx, &input, key.ForPages)
		if err != nil {
			return nil, err
		}
		start := input.Tables[key.Name]
		if kept, found := stored[key]; found {
			start.Version, start.Rows = kept.Version, kept.Rows
		} else if rows != nil {
			start.Version, start.Rows = start.Version+1, rows
		}
		// A record is chosen by the real clock, since the app's own times tell it from a later one.
		input.Tables[key.Name], input.Now = start, time.Now()
		edited, err := withPermit(ctx, input, func(ctx context.Context, input engine.Input) (view.Table, error) {
			return f.Plan.Tables().Edit(ctx, input, key.Name, edit)
		})
		change.Base, change.Table = stored[key].Version, &edited
		return nil, err
	}
	if err := f.tableEvaluation(edit.Page, key.ForPages).answer(ctx, connectors.Recent, evaluate); err != nil {
		return err
	}
	return f.service.tables.Save(ctx, f.holder, entryID, change)
}

// tableRows gives the rows of the feature's tables that this person may see, with each record as its name.
func (f *Feature) tableRows(ctx context.Context, pagesOnly bool) (written map[string][]map[string]any, err error) {
	if f.Plan.Tables() == nil {
		return nil, nil
	}
	e := f.tableEvaluation(nil, pagesOnly)
	if err := f.refreshTables(ctx, e); err != nil {
		return nil, err
	}
	err = e.answer(ctx, connectors.Recent, func(ctx context.Context, input engine.Input, _ string) (_ table.Demand, err error) {
		written, err = withPermit(ctx, input, f.Plan.Tables().Written)
		return nil, err
	})
	return written, err
}

func (f *Feature) refreshTables(ctx context.Context, e evaluation) error {
	if f.app.Unavailable != nil || len(e.plan.Fields()) == 0 {
		return f.app.Unavailable
	}
	return e.syncWhileAnswering(ctx, e.need(), connectors.Recent)
}

// checkTableRows refuses the rows of an export before anything of it is saved.
func checkTableRows(spec *blueprint.Blueprint, written map[string][]map[string]any) error {
	var problems blueprint.Problems
	for _, name := range slices.Sorted(maps.Keys(written)) {
		path := blueprint.Pointer("entered", name)
		if _, declared := spec.Table(name); !declared {
			problems.Add(path, fmt.Sprintf("the blueprint has no table %q", name), "")
		} else if err := owntable.CheckWritten(written[name]); err != nil {
			problems.Add(path, err.Error(), "")
		}
	}
	return problems.Err()
}

// fillTables puts rows from tableRows in the tables that nobody has edited or shared, and warns of each that it leaves as it is.
func (f *Feature) fillTables(ctx context.Context, written map[string][]map[string]any) (warnings []blueprint.Message, err error) {
	stored, err := f.storedTables(ctx)
	if err != nil || len(written) == 0 {
		return nil, err
	}
	_ = f.refreshTables(ctx, f.tableEvaluation(nil, false)) // without the app, the names are kept, and are tied to their records later
	for _, name := range slices.Sorted(maps.Keys(written)) {
		key, rows := store.TableKey{Name: name, ForPages: f.hasPages()}, owntable.RowsOf(written[name])
		if stored[key].Version+stored[store.TableKey{Name: name, ForPages: !key.ForPages}].Version > 0 || f.holder.Released > 0 {
			warnings = append(warnings, blueprint.Say("The table “{table}” keeps its own rows. Those in the file were not taken.", "table", name))
			continue
		}
		if f.changeTable(ctx, key, "", view.TableEdit{}, rows) != nil {
			err = errors.Join(err, f.service.tables.Save(ctx, f.holder, "", store.TableChange{TableKey: key, Table: &view.Table{Version: 1, Rows: rows}}))
		}
	}
	return warnings, err
}

// hiddenCells has a sentence for each column of a revision that holds values, and that the next drops or gives another type.
func hiddenCells(stored map[store.TableKey]view.Table, revision int, before, after *blueprint.Blueprint) (warnings []blueprint.Message) {
	for _, was := range before.Tables {
		rows := slices.Concat(stored[store.TableKey{Name: was.ID}].Rows, stored[store.TableKey{Name: was.ID, ForPages: true}].Rows)
		is, kept := after.Table(was.ID)
		for _, column := range was.Columns {
			holdsValues := slices.ContainsFunc(rows, func(row view.TableRow) bool {
				return row.Removed == 0 && (row.Cells[column.ID].Value != nil || row.Cells[column.ID].Record != nil)
			})
			if holdsValues && (!kept || !slices.ContainsFunc(is.Columns, func(c blueprint.TableColumn) bool { return c.ID == column.ID && c.Type == column.Type })) {
				warnings = append(warnings, blueprint.Say("This revision drops the column “{column}” of “{table}”, or changes its type. Its values are kept, and restoring revision {n} shows them again.",
					"column", owntable.Heading(column), "table", was.ID, "n", strconv.Itoa(revision)))
			}
		}
	}
	return warnings
}
