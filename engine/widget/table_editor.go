package widget

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"graft/blueprint"
	"graft/engine/owntable"
	"graft/engine/query"
	"graft/engine/view"
)

const (
	// TableEditorType is the widget in which people edit one of the blueprint's own tables.
	TableEditorType = "table_editor"
	// maxSuggestions bounds the names offered for a reference. Any other can be typed.
	maxSuggestions = 300
	editorPageSize = 50
)

var tableEditorKind = Kind{
	Name:    TableEditorType,
	Doc:     "One of the blueprint's own tables, which people edit in place or paste into. It changes nothing in an app.",
	Keys:    []Key{{Name: "table", Doc: "The id of the table.", Required: true}, {Name: "page_size", Doc: "Rows on a page. Default: 50."}},
	Example: `{"id": "hours", "type": "table_editor", "table": "capacity"}`,
	Compile: compileTableEditor,
}

// TableEditorBody is the body of a table_editor. Its fields are the table's columns.
type TableEditorBody struct {
	// Version and Page go into each view.TableEdit.
	Version int            `json:"version"`
	Page    view.Page      `json:"page,omitempty"`
	Columns []EditorColumn `json:"columns"`
	// Cells runs beside the rows, and holds by field what the rows do not say of a cell.
	Cells []map[string]EditorCell `json:"cells"`
	// Fixed says that there is a row for each record, so that none is added and the first column is not edited.
	Fixed    bool `json:"fixed,omitempty"`
	ReadOnly bool `json:"read_only,omitempty"`
	// Hidden counts the rows that the viewer may not see.
	Hidden int `json:"hidden,omitempty"`
	// Borrowed says that the table is another person's, who alone may remove those.
	Borrowed bool   `json:"borrowed,omitempty"`
	Sort     string `json:"sort,omitempty"`
}

// EditorColumn is how one column is edited.
type EditorColumn struct {
	// Options are all that a text may be, or some of the names of a reference's records.
	Options []string `json:"options,omitempty"`
}

// EditorCell is one cell of a table_editor.
type EditorCell struct {
	// Default says that nothing is entered, so the row shows the column's default.
	Default bool `json:"default,omitempty"`
	// Text is what to edit in place of the row's value: a record's name, or what does not fit the column.
	Text string `json:"text,omitempty"`
	// Fault says why what is entered is not used.
	Fault *blueprint.Message `json:"fault,omitempty"`
}

func compileTableEditor(b *Builder) Evaluator {
	own := b.Compiler.OwnTable(b.At("table"), b.Spec.Table)
	if own == nil {
		return nil
	}
	b.widget.edits = own
	over := b.Over(own.Editable)
	var fields []*Field
	for _, column := range own.Spec.Columns {
		f := over.Field("table", column.ID)
		f.Verbatim = true
		fields = append(fields, f)
	}
	sheet := over.Plain(fields...)
	return func(c *Context, out *view.Widget) error {
		state, err := c.Run.OwnRows(own)
		if err != nil {
			return err
		}
		rows, err := c.Run.Rows(own.Editable)
		if err == nil {
			rows, err = sheet.Search(c, rows)
		}
		if err == nil {
			rows, err = sheet.Sort(c, rows)
		}
		if err == nil {
			err = sheet.FillPage(c, rows, cmp.Or(b.Spec.PageSize, editorPageSize), out)
		}
		if err != nil {
			return err
		}
		out.Body = editorBody(c, state, out.Marks)
		return nil
	}
}

// editorBody also replaces each mark's key by the bare id of its row, which an edit names.
func editorBody(c *Context, state *query.OwnRows, marks []view.Mark) TableEditorBody {
	body := TableEditorBody{
		Version: state.Kept.Version, Page: c.Run.Page(), Cells: make([]map[string]EditorCell, len(marks)),
		Fixed: state.Spec.Each != "", ReadOnly: state.Kept.ReadOnly, Hidden: state.Hidden, Borrowed: state.Kept.Borrowed, Sort: c.State.Sort,
	}
	for i, column := range state.Spec.Columns {
		options := column.Options
		if records := state.Records[column.ID]; records != nil && !body.ReadOnly && (i > 0 || !body.Fixed) {
			options = suggestions(records)
		}
		body.Columns = append(body.Columns, EditorColumn{Options: options})
	}
	keys := map[string]int{}
	for _, row := range state.Entered {
		keys[state.Key(row.Values)]++
	}
	for i := range marks {
		marks[i].Key, _ = strconv.Unquote(marks[i].Key) // value.Key has quoted it
		row := state.Entered[marks[i].Key]
		body.Cells[i] = editorCells(state, row)
		if key := state.Key(row.Values); key != "" && keys[key] > 1 {
			first := state.Spec.KeyColumns()[0]
			body.Cells[i][first] = EditorCell{Text: body.Cells[i][first].Text, Fault: new(blueprint.Say("Another row has this already."))}
		}
	}
	return body
}

func editorCells(state *query.OwnRows, row owntable.Row) map[string]EditorCell {
	cells := map[string]EditorCell{}
	for i, column := range state.Spec.Columns {
		misfit, isMisfit := row.Misfits[column.ID]
		position, isRecord := row.Values[column.ID].(int)
		switch {
		case i == 0 && state.Spec.Each != "":
		case isMisfit:
			cells[column.ID] = EditorCell{Text: misfit, Fault: new(owntable.Misfit(column, misfit))}
		case isRecord:
			cells[column.ID] = EditorCell{Text: state.Records[column.ID].Label(position)}
		case row.Values[column.ID] == nil:
			cells[column.ID] = EditorCell{Default: true}
		}
	}
	return cells
}

// suggestions names the newest records.
func suggestions(records *owntable.Records) (names []string) {
	for at := max(records.IDs.Len()-maxSuggestions, 0); at < records.IDs.Len(); at++ {
		names = append(names, records.Label(at))
	}
	slices.Sort(names)
	return names
}

// Edits is the own table that the widget edits, or nil.
func (w *Widget) Edits() *query.OwnTable { return w.edits }

// Keeps is the name under which what is entered in the widget is kept.
func (w *Widget) Keeps() string {
	if w.edits != nil {
		return view.TableName(w.edits.Spec.ID)
	}
	return w.Spec.ID
}

// CheckTableFormats refuses a format that a column of an own table cannot be written in.
func CheckTableFormats(scope Scope) {
	for i, spec := range scope.Doc.Tables {
		for j, column := range spec.Columns {
			b := &Builder{Scope: scope, path: fmt.Sprintf("/tables/%d/columns/%d", i, j)}
			typed := &query.Expr{Field: query.Field{Type: blueprint.Type{Kind: column.Kind(), Entity: column.Type}}}
			b.Format("format", column.Format, &Field{Field: view.Field{Name: column.ID}, Expr: typed})
			b.checkOptions(column.Options)
		}
	}
}
