package service

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"

	"graft/blueprint"
	"graft/engine"
	"graft/engine/view"
	"graft/engine/widget"
	"graft/internal/store"
)

// What people enter is kept apart by whom it was meant for. Any script in an app's page can read what is shown there,
// and an agent can move a widget into such a page. So what was entered while a feature stood only on the own board
// never follows it there, unless the owner says so. The own board shows that in preference to what is for the pages.

// continues makes an unsaved revision of a feature stand for the same records, and show the same entries and tables.
func (f *Feature) continues(saved store.Feature) {
	f.refGuard.inherit(saved)
	f.holder = saved
}

// hasPages says that some of the feature stands in its app's pages.
func (f *Feature) hasPages() bool { return !f.Unlisted && len(f.Plan.InApp().Places()) > 0 }

// addEntered gives an input what has been entered in the feature. With pagesOnly, that is only what an app's page may have.
func (f *Feature) addEntered(ctx context.Context, input *engine.Input, pagesOnly bool) error {
	input.SharedBy = f.holder.SharedBy
	if f.holder.ID == "" {
		return nil
	}
	board, pages, err := f.service.entries.Apart(ctx, f.holder.ID)
	if err != nil {
		return err
	}
	input.Entries, input.Audiences = pages, map[string]view.Audience{}
	for _, id := range f.notes() {
		if f.hasPages() && board[id][widget.NotesKey] == "" {
			delete(board[id], widget.NotesKey)
		}
		input.Audiences[id] = f.audience(board[id][widget.NotesKey] != nil, pagesOnly)
	}
	if !pagesOnly {
		input.Entries = store.Overlay(board, pages)
	}
	_, err = f.addTables(ctx, input, pagesOnly)
	return err
}

// addTables is the part of addEntered that gives the tables. It also gives all that is stored of them.
func (f *Feature) addTables(ctx context.Context, input *engine.Input, pagesOnly bool) (map[store.TableKey]view.Table, error) {
	stored, err := f.storedTables(ctx)
	if err != nil || len(f.Spec.Tables) == 0 {
		return nil, err
	}
	received := f.holder.Received
	input.Tables = map[string]view.Table{}
	for _, spec := range f.Spec.Tables {
		table, onBoard := stored[store.TableKey{Name: spec.ID}]
		if f.hasPages() {
			onBoard = received == nil && hasRows(table)
		}
		if pagesOnly || !onBoard {
			table = stored[store.TableKey{Name: spec.ID, ForPages: true}]
		}
		table.Borrowed, table.ReadOnly = received != nil, f.inChat || received != nil && !received.Editable
		input.Tables[spec.ID], input.Audiences[view.TableName(spec.ID)] = table, f.audience(onBoard, pagesOnly)
	}
	return stored, nil
}

func (f *Feature) storedTables(ctx context.Context) (map[store.TableKey]view.Table, error) {
	if f.holder.ID == "" || len(f.Spec.Tables) == 0 {
		return nil, nil
	}
	return f.service.tables.Of(ctx, f.holder)
}

func hasRows(table view.Table) bool {
	return slices.ContainsFunc(table.Rows, func(row view.TableRow) bool { return row.Removed == 0 })
}

func (f *Feature) audience(onBoard, pagesOnly bool) view.Audience {
	switch {
	case !f.hasPages():
		return ""
	case !onBoard:
		return view.ForPages
	case pagesOnly:
		return view.BesideBoard
	default:
		return view.KeptOnBoard
	}
}

func (f *Feature) notes() (ids []string) {
	for _, w := range f.Spec.Widgets {
		if w.Type == widget.NotesType {
			ids = append(ids, w.ID)
		}
	}
	return ids
}

// KeepsOnBoard says that the feature stands in the app's pages, but has notes or rows that were entered for the own board.
func (f *Feature) KeepsOnBoard(ctx context.Context) (bool, error) {
	if len(f.notes())+len(f.Spec.Tables) == 0 {
		return false, nil
	}
	var input engine.Input
	err := f.addEntered(ctx, &input, false)
	return slices.Contains(slices.Collect(maps.Values(input.Audiences)), view.KeptOnBoard), err
}

// MoveToPages lets the app's pages show the notes and rows that were entered for the own board. They join what is there already.
func (s Owner) MoveToPages(ctx context.Context, id string) error {
	feature, err := s.Feature(ctx, id)
	if err != nil || !feature.hasPages() {
		return err
	}
	for _, notes := range feature.notes() {
		err := s.entries.MoveToPages(ctx, id, notes, widget.NotesKey, func(board, pages string) string {
			if board == "" || pages == "" || board == pages {
				return max(board, pages)
			}
			return board + "\n\n" + pages
		})
		if err != nil {
			return err
		}
	}
	for feature.Received == nil {
		err := feature.moveTables(ctx)
		if !errors.Is(err, store.ErrOvertaken) {
			return err
		}
	}
	return nil
}

func (f *Feature) moveTables(ctx context.Context) error {
	stored, err := f.storedTables(ctx)
	if err != nil {
		return err
	}
	var changes []store.TableChange
	for _, spec := range f.Spec.Tables {
		from, to := store.TableKey{Name: spec.ID}, store.TableKey{Name: spec.ID, ForPages: true}
		board, pages := stored[from], stored[to]
		if board.Version == 0 {
			continue
		}
		joined := view.Table{Version: max(board.Version, pages.Version) + 1, Rows: slices.Clone(pages.Rows)}
		for i, row := range board.Rows {
			// The two may have begun as one table. A row that differs by now is kept twice, for the owner to settle.
			isThere := slices.ContainsFunc(pages.Rows, func(other view.TableRow) bool { return other.Removed == 0 && sameCells(row, other) })
			if row.Removed == 0 && !isThere {
				row.ID = strconv.Itoa(joined.Version) + "-" + strconv.Itoa(i)
				joined.Rows = append(joined.Rows, row)
			}
		}
		changes = append(changes, store.TableChange{TableKey: from, Base: board.Version}, store.TableChange{TableKey: to, Base: pages.Version, Table: &joined})
	}
	return f.service.tables.Save(ctx, f.holder, "", changes...)
}

func sameCells(a, b view.TableRow) bool {
	return maps.EqualFunc(a.Cells, b.Cells, func(a, b view.Cell) bool {
		return a.Value == b.Value && (a.Record == b.Record || a.Record != nil && b.Record != nil && a.Record.Key() == b.Record.Key())
	})
}

// staysOnBoard tells whoever revises a feature that its pages will lack what was entered for the own board.
var staysOnBoard = blueprint.Say("What was entered on Graft's own board stays there. The list of features in the pane can move it into the app's pages.")
