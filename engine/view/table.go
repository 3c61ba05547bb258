package view

import (
	"fmt"

	"graft/blueprint"
)

// Table is what people have entered in one of a blueprint's own tables. It is never sent to a browser as it is.
type Table struct {
	// Version counts its edits. At zero, the table still has the blueprint's starting rows.
	Version int
	// Rows is left out of JSON, since the version stands for it in the key of a cached view.
	Rows []TableRow `json:"-"`
	// Borrowed says that the table is another person's, who shares it. ReadOnly says that the viewer may not edit it.
	Borrowed, ReadOnly bool
}

// TableRow holds cells by column id, including those of columns that the blueprint no longer has.
type TableRow struct {
	ID    string          `json:"id"`
	Cells map[string]Cell `json:"cells"`
	// Removed is the version that removed the row, if any did. It is kept for a while, so that this can be undone.
	Removed int `json:"removed,omitempty"`
	// ByOthers says that someone other than the table's author has written in the row.
	ByOthers bool `json:"by_others,omitempty"`
}

// Cell is a plain value, a record, or neither once it has been cleared. A name that was tied to its record has both.
type Cell struct {
	Value  any     `json:"value,omitempty"`
	Record *Record `json:"record,omitempty"`
	// Version is the table's after the edit that wrote the cell, and Tab is where that edit was made.
	Version int    `json:"version,omitempty"`
	Tab     string `json:"tab,omitempty"`
}

// Record is a record as it was when someone chose it. Its names tell it from a later one that has its id.
type Record struct {
	Entity string       `json:"entity"`
	ID     blueprint.ID `json:"id"`
	Name   string       `json:"name"`
	Handle string       `json:"handle,omitempty"`
	// Within is the name of what it belongs to.
	Within string `json:"within,omitempty"`
	// Chosen is in Unix seconds.
	Chosen int64 `json:"chosen"`
}

// Key stands for the record in a snapshot's list of those that were replaced.
func (r Record) Key() string {
	return fmt.Sprintf("%s %s %q %q %q", r.Entity, r.ID, r.Name, r.Handle, r.Within)
}

// TableEdit is one edit of a table. It has Cells, Paste, Remove or Restore. It is untrusted.
type TableEdit struct {
	// Since is the version of the table that the editor saw. What another tab wrote after it is not overwritten.
	Since int    `json:"since"`
	Tab   string `json:"tab,omitempty"`
	// Locale is the language in which numbers and dates are written. Without it, the view's own is taken.
	Locale string `json:"locale,omitempty"`
	// Page is the one that shows the table.
	Page Page `json:"page,omitempty"`
	// Row is the key of a row's mark. Without it, rows are added.
	Row string `json:"row,omitempty"`
	// Cells holds what was typed, by column id.
	Cells map[string]string `json:"cells,omitempty"`
	// Paste is cells as a spreadsheet copies them. Unless they have headings, the first one lands in Column.
	Paste  string `json:"paste,omitempty"`
	Column string `json:"column,omitempty"`
	// Below lists the rows on screen under Row, and More says that further ones are not on screen.
	Below []string `json:"below,omitempty"`
	More  bool     `json:"more,omitempty"`

	Remove  bool `json:"remove,omitempty"`
	Restore bool `json:"restore,omitempty"`
	// RemoveHidden removes the rows that the table's author is not shown, such as those of deleted records.
	RemoveHidden bool `json:"remove_hidden,omitempty"`
}

// CellFault is why one cell of an edit was refused.
type CellFault struct {
	// Line counts from 1 within a paste.
	Line     int               `json:"line,omitempty"`
	Column   string            `json:"column"`
	Sentence blueprint.Message `json:"sentence"`
	// Conflict says that the edit would overwrite one that its maker has not seen.
	Conflict bool `json:"conflict,omitempty"`
}

// Audience says who can see what was entered in a widget.
type Audience string

// The audiences. The zero value is that of a feature which stands only on Graft's own board.
const (
	// ForPages shows in the app's pages, and on the own board too.
	ForPages Audience = "pages"
	// KeptOnBoard was entered for the own board before the feature came to the app's pages, and stays there.
	KeptOnBoard Audience = "board"
	// BesideBoard is ForPages for a widget that also has entries which are KeptOnBoard.
	BesideBoard Audience = "beside_board"
)

// TableName stands for a table among a feature's widgets. No widget's id has a colon.
func TableName(id string) string { return "table:" + id }
