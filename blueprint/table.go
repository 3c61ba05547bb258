package blueprint

import "slices"

// Table is a small table that people edit in place. Its rows are kept apart from the blueprint, and outlast its revisions.
type Table struct {
	ID      string           `json:"id" jsonschema_description:"The name by which queries read it. Its rows are kept under it, so keep it from one revision to the next."`
	Columns []TableColumn    `json:"columns" jsonschema_description:"What each row holds."`
	Key     []string         `json:"key,omitempty" jsonschema_description:"The columns that tell one row from another. No two rows may agree in all of them, so a join on them repeats no row."`
	Each    string           `json:"each,omitempty" jsonschema_description:"An entity or a query. The table then has one row for each of its records, which is its first column and its key."`
	Rows    []map[string]any `json:"rows,omitempty" jsonschema_description:"The rows to start with, until someone edits the table. A record is given by its name."`
}

// TableColumn is one value of each row of a Table.
type TableColumn struct {
	ID      string   `json:"id" jsonschema_description:"The field's name. Values are kept under it, so to rename a column, change only its label."`
	Label   string   `json:"label,omitempty" jsonschema_description:"The heading. Default: made from the id."`
	Type    string   `json:"type" jsonschema_description:"'text', 'number', 'bool', 'date', or an entity such as 'users', for a reference to one of its records."`
	Format  string   `json:"format,omitempty" jsonschema_description:"How to write the value, such as 'hours' or 'percent'."`
	Default any      `json:"default,omitempty" jsonschema_description:"What an empty cell counts as. A reference takes none."`
	Options []string `json:"options,omitempty" jsonschema_description:"For a text, what may be chosen."`
	Min     *float64 `json:"min,omitempty" jsonschema_description:"For a number, the lowest value allowed."`
	Max     *float64 `json:"max,omitempty" jsonschema_description:"For a number, the highest value allowed."`
}

// Kind is KindRef for any type that is not a plain value's.
func (c TableColumn) Kind() Kind {
	if kind := Kind(c.Type); slices.Contains([]Kind{KindText, KindNumber, KindBool, KindDate}, kind) {
		return kind
	}
	return KindRef
}

// Column finds a column by its id.
func (t Table) Column(id string) (*TableColumn, bool) {
	return find(t.Columns, func(c TableColumn) bool { return c.ID == id })
}

// KeyColumns lists the columns that tell one row from another, if any do.
func (t Table) KeyColumns() []string {
	if t.Each != "" && len(t.Columns) > 0 {
		return []string{t.Columns[0].ID}
	}
	return t.Key
}

// Table finds one of the blueprint's own tables by its id.
func (bp *Blueprint) Table(id string) (*Table, bool) {
	return find(bp.Tables, func(t Table) bool { return t.ID == id })
}
