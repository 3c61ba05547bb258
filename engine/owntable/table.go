// Package owntable reads and edits the small tables that a blueprint declares and people fill in.
//
// A cell is kept as it was entered, under its column's id, and is fitted to the blueprint only when it is read.
// So no revision loses a value, and restoring an earlier one shows it again.
package owntable

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"graft/blueprint"
	"graft/engine/decimal"
	"graft/engine/expr"
	"graft/engine/table"
	"graft/engine/view"
)

// The limits of a blueprint's own tables.
const (
	MaxTables  = 8
	MaxColumns = 20
	MaxRows    = 2000
	// MaxCharacters bounds one cell, and MaxBytes all that a table keeps, or that is pasted at once.
	MaxCharacters = 500
	MaxBytes      = 1 << 20
	// maxRemoved is how many removed rows are kept, so that they can be restored.
	maxRemoved = 50
)

// Table is one table as one viewer may see it.
type Table struct {
	Spec blueprint.Table
	Kept view.Table
	// Records has, by column id, what each reference may refer to.
	Records map[string]*Records
}

// Open gives a table that nobody has edited its starting rows.
func Open(spec blueprint.Table, kept view.Table, records map[string]*Records) *Table {
	if kept.Version == 0 {
		kept.Rows = RowsOf(spec.Rows)
	}
	return &Table{Spec: spec, Kept: kept, Records: records}
}

// RowsOf makes rows of plain values, in which a record is given by its name.
func RowsOf(written []map[string]any) []view.TableRow {
	rows := make([]view.TableRow, len(written))
	for i, values := range written {
		encoded, _ := json.Marshal(values) // it came from JSON
		// The id follows the content, so that an edit cannot land in another row after a revision.
		rows[i] = view.TableRow{ID: fmt.Sprintf("%d.%.3x", i, sha256.Sum256(encoded)), Cells: map[string]view.Cell{}}
		for column, value := range values {
			rows[i].Cells[column] = view.Cell{Value: value}
		}
	}
	return rows
}

// Row is a kept row, fitted to the blueprint.
type Row struct {
	ID string
	// Values holds plain values, and for a reference the position among its Records. An empty cell has none.
	Values map[string]any
	// Misfits holds, by column, what was entered but cannot be used.
	Misfits map[string]string
	// Lost says that it refers to a record which the viewer cannot read. Queries leave it out.
	Lost bool
	// Hidden says that the viewer may not see it at all.
	Hidden bool
}

// Rows lists the rows that are not removed.
func (t *Table) Rows() []Row {
	var rows []Row
	for _, kept := range t.Kept.Rows {
		if kept.Removed == 0 {
			rows = append(rows, t.fit(kept))
		}
	}
	return rows
}

// Shows says whether the viewer is shown a row. A table with a row for each record has no place for a lost one.
func (t *Table) Shows(row Row) bool { return !row.Hidden && (!row.Lost || t.Spec.Each == "") }

func (t *Table) fit(kept view.TableRow) Row {
	row := Row{ID: kept.ID, Values: map[string]any{}, Misfits: map[string]string{}}
	for i, column := range t.Spec.Columns {
		cell := kept.Cells[column.ID]
		if isEmpty(cell) {
			continue
		}
		value, fits := t.value(column, cell)
		switch {
		case fits:
			row.Values[column.ID] = value
		case column.Kind() != blueprint.KindRef:
			row.Misfits[column.ID] = plainText(plain(cell))
		default:
			row.Misfits[column.ID] = "" // a record's name is for those who can still read it
			if cell.Record == nil {
				row.Misfits[column.ID] = plainText(cell.Value)
			}
			row.Lost = row.Lost || t.Spec.Each == "" || i == 0
		}
	}
	row.Hidden = row.Lost && (t.Kept.Borrowed || kept.ByOthers) || kept.ByOthers && t.hasUncheckedRecord(kept)
	return row
}

// hasUncheckedRecord finds a record in a column that was dropped or retyped. Whether the viewer may read it is then not known.
func (t *Table) hasUncheckedRecord(kept view.TableRow) bool {
	for id, cell := range kept.Cells {
		if cell.Value == nil && cell.Record != nil && t.Records[id] == nil {
			return true
		}
	}
	return false
}

func (t *Table) value(column blueprint.TableColumn, cell view.Cell) (any, bool) {
	if column.Kind() == blueprint.KindRef {
		return t.Records[column.ID].of(cell)
	}
	return Fit(column, plain(cell))
}

func isEmpty(cell view.Cell) bool {
	return cell.Record == nil && (cell.Value == nil || cell.Value == "")
}

// plain is a cell's value, or its record's name.
func plain(cell view.Cell) any {
	if cell.Value == nil && cell.Record != nil {
		return cell.Record.Name
	}
	return cell.Value
}

// Fit converts a kept value to the type that a column of plain values has now, where that leaves no doubt.
func Fit(column blueprint.TableColumn, value any) (any, bool) {
	text := plainText(value)
	switch column.Kind() {
	case blueprint.KindNumber:
		if _, isNumber := value.(float64); isNumber {
			return value, true
		}
		number, ok := expr.ReadNumber(text, "")
		return number, ok && !strings.Contains(text, "%")
	case blueprint.KindBool:
		return ReadTruth(text)
	case blueprint.KindDate:
		return readDate(text, "")
	default:
		return text, true
	}
}

func plainText(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case float64:
		return decimal.Text(value)
	default:
		return fmt.Sprint(value)
	}
}

// Default is what an empty cell of a column counts as.
func Default(column blueprint.TableColumn) any {
	if column.Default == nil && column.Kind() == blueprint.KindBool {
		return false
	}
	return column.Default
}

// Heading is a column's label, or else its id as words.
func Heading(column blueprint.TableColumn) string {
	if column.Label != "" || column.ID == "" {
		return column.Label
	}
	words := strings.ReplaceAll(column.ID, "_", " ")
	return strings.ToUpper(words[:1]) + words[1:]
}

// Key is what tells a row from the others. It is empty if the table has no key, or the row lacks a part of it.
func (t *Table) Key(values map[string]any) string {
	var key strings.Builder
	for _, column := range t.Spec.KeyColumns() {
		value := values[column]
		if value == nil {
			return ""
		}
		if text, isText := value.(string); isText {
			value = strings.ToLower(text)
		}
		fmt.Fprintf(&key, "%q", plainText(value))
	}
	return key.String()
}

// EachID is the id of a record's row in a table that has one for each record, whether or not anything is entered in it.
func EachID(ids table.Column, at int) string { return "#" + table.IDAt(ids, at).String() }

// Written gives the rows that the viewer may see as RowsOf takes them, for an export or a copy.
func (t *Table) Written() []map[string]any {
	written := []map[string]any{}
	for _, row := range slices.DeleteFunc(t.Rows(), func(row Row) bool { return !t.Shows(row) }) {
		values := map[string]any{}
		for column, misfit := range row.Misfits {
			// Left empty, a lost reference would turn the row into one about nothing in particular.
			values[column] = misfit
			if misfit == "" {
				values[column] = "?"
			}
		}
		for column, value := range row.Values {
			values[column] = value
			if records := t.Records[column]; records != nil {
				values[column] = records.fullLabel(value.(int))
			}
		}
		written = append(written, values)
	}
	return written
}

// CheckWritten refuses rows from a file that no table could hold. A value of the wrong type is kept, as after a revision.
func CheckWritten(written []map[string]any) error {
	for i, row := range written {
		for column, value := range row {
			switch value.(type) {
			case []any, map[string]any:
				return fmt.Errorf("%.64q of row %d is not a text, a number, true or false", column, i)
			}
		}
	}
	return CheckSize(RowsOf(written))
}
