package widget

import (
	"cmp"
	"slices"

	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/value"
	"graft/engine/view"
	"graft/internal/xslices"
)

var formKind = Kind{
	Name: "form",
	Doc: "Questions that the owner answers. The answers are one row, with a field for each input's id. " +
		"With a query or options, the questions are asked of each row. Queries read the form as a table, by its id.",
	Keys: []Key{
		{Name: "inputs", Required: true, Doc: "[{id, label, type?, options?, required?, …}]: the questions."},
		{Name: "query", Doc: "The rows to ask about."},
		{Name: "options", Doc: "Fixed rows instead, whose text is the field 'item'."},
		{Name: "label", Doc: "The field that is a row's text. Default: the record's name."},
		{Name: "columns", Doc: "What else to show of each row."},
		{Name: "page_size", Doc: "Rows shown at a time. Default: all."},
		emptyKey,
	},
	Example: `{"id": "brief", "type": "form", "inputs": [{"id": "day", "label": "Launch day", "type": "date"}, ` +
		`{"id": "tier", "label": "Tier", "type": "select", "options": ["Free", "Paid"]}]}`,
	OwnBoard: true,
	Compile:  compileForm,
}

// FormBody is the body of a form. The widget's last fields are those of its inputs, in their order.
// Where it has rows, the first field is their label, and the rows are in their ranked order.
type FormBody struct {
	Inputs []FormInput `json:"inputs"`
	// Rows runs beside the widget's.
	Rows     []FormRow `json:"rows"`
	PerRow   bool      `json:"per_row,omitempty"`
	PageSize int       `json:"page_size,omitempty"`
}

// FormInput is how one field of a form is asked for.
type FormInput struct {
	Type string `json:"type"`
	Hint string `json:"hint,omitempty"`
	// Options has the labels of Values.
	Options  []string `json:"options,omitempty"`
	Values   []any    `json:"values,omitempty"`
	Many     bool     `json:"many,omitempty"`
	Min      *float64 `json:"min,omitempty"`
	Max      *float64 `json:"max,omitempty"`
	Step     *float64 `json:"step,omitempty"`
	Required bool     `json:"required,omitempty"`
	// AmongRows says that it picks or ranks the rows. Its one entry lists their keys.
	AmongRows bool `json:"among_rows,omitempty"`
}

// FormRow has a cell for each input.
type FormRow struct {
	Key   string     `json:"key"`
	Cells []FormCell `json:"cells"`
}

// FormCell is one input of one row.
type FormCell struct {
	// Entry is the key under which its value is entered, and Value what it holds, in that form.
	Entry  string `json:"entry"`
	Value  any    `json:"value"`
	Hidden bool   `json:"hidden,omitempty"`
	Shows  string `json:"shows,omitempty"`
}

// Asked gives the fields of a form's inputs.
func (body FormBody) Asked(w view.Widget) []view.Field {
	return w.Fields[len(w.Fields)-len(body.Inputs):]
}

func compileForm(b *Builder) Evaluator {
	f := b.Questions.form(b.Spec.ID)
	if f == nil || len(f.inputs) == 0 || !b.within("inputs", len(b.Spec.Inputs), MaxColumns) {
		return nil
	}
	if !f.perRow && (b.Spec.Label != "" || b.Spec.Columns != nil || b.Spec.PageSize != 0) {
		b.Problem("query", "label, columns and page_size are for a form with rows", "name a query, or list the rows in options")
	}
	if f.ranking() != nil && b.Spec.PageSize != 0 {
		b.Problem("page_size", "rows that are ranked are all shown at once", "leave it out")
	}
	f.accept(b)
	answered := f.table()
	if answered == nil {
		return nil
	}
	on := b.Over(answered)
	sheet := on.Plain(slices.Concat([]*Field{f.label}, on.Columns("columns", b.Spec.Columns))...)
	for _, in := range f.inputs {
		in.check = on.Condition(in.at+"check", in.Check)
		if shows := on.Field(in.at+"shows", in.Shows, blueprint.KindText); shows != nil {
			in.shows = shows.Expr
		}
		e := on.Compiler.Expr(on.At(in.at+"id"), answered, in.ID)
		sheet.Fields = append(sheet.Fields, &Field{Expr: e, Field: view.Field{Name: in.ID, Label: in.Label, Kind: string(in.valueType.Kind), Verbatim: true}})
	}
	return func(c *Context, out *view.Widget) error { return f.evaluate(c, answered, sheet, out) }
}

func (f *form) evaluate(c *Context, answered *query.Query, sheet *Sheet, out *view.Widget) error {
	keys, err := c.Answers.rowKeys(f)
	if err != nil {
		return err
	}
	rows, err := c.Run.Rows(answered)
	if err != nil {
		return err
	}
	if err := sheet.Fill(c, rows, out); err != nil {
		return err
	}
	if err := f.addIDs(c, out.Rows); err != nil {
		return err
	}
	body := FormBody{PerRow: f.perRow, PageSize: f.Spec.PageSize, Rows: xslices.Map(keys, func(key string) FormRow { return FormRow{Key: key} })}
	for _, in := range f.inputs {
		if err := in.describe(c, rows, &body, out); err != nil {
			return err
		}
	}
	if rank := f.ranking(); rank != nil {
		places := xslices.Map(c.Answers.settle(rank).picked, func(key any) int { return slices.Index(keys, key.(string)) })
		out.Rows, out.Marks, body.Rows = inOrder(out.Rows, places), inOrder(out.Marks, places), inOrder(body.Rows, places)
	}
	if !f.perRow {
		out.Marks = nil
	}
	out.Body = body
	return nil
}

// addIDs gives rows that are not records the id that they were supplied with, by which an answer names them.
func (f *form) addIDs(c *Context, rows []view.Row) error {
	if !f.perRow || f.rowKeys.self != nil || f.rowKeys.identity[0].Name != "id" {
		return nil
	}
	source, err := c.Run.Rows(f.Query)
	if err != nil {
		return err
	}
	ids, err := c.Eval(source, f.rowKeys.identity[0])
	for i, id := range ids {
		rows[i]["id"] = id
	}
	return err
}

func inOrder[T any](items []T, places []int) []T {
	return xslices.Map(places, func(i int) T { return items[i] })
}

// describe adds an input, with its cells and its problems, to a form whose rows are filled.
func (in *input) describe(c *Context, rows *query.Rows, body *FormBody, out *view.Widget) (err error) {
	s := c.Answers.settle(in)
	if s.err != nil {
		return s.err
	}
	asked := FormInput{Type: cmp.Or(in.Type, "text"), Hint: in.Hint, Many: in.Many, Min: in.Min, Max: in.Max, Required: in.Required, AmongRows: in.amongRows()}
	if in.control != nil && !in.Many {
		spec := in.control.Spec()
		asked.Min, asked.Max, asked.Step = spec.Min, spec.Max, spec.Step
	}
	for _, option := range s.options {
		asked.Options, asked.Values = append(asked.Options, option.Label), append(asked.Values, option.Value)
	}
	body.Inputs = append(body.Inputs, asked)

	shown := make([]any, rows.Len())
	if in.shows != nil {
		shown, err = c.Eval(rows, in.shows)
		if err != nil {
			return err
		}
	}
	var labels []string
	for i, one := range s.cells {
		cell := FormCell{Entry: one.entry, Value: one.held, Hidden: one.hidden}
		if !one.hidden && (in.Type != inputReveal || one.value == true) {
			cell.Shows = value.Text(shown[i])
		}
		body.Rows[i].Cells = append(body.Rows[i].Cells, cell)
		if in.form.perRow {
			labels = append(labels, value.Text(out.Rows[i][in.form.label.Name]))
		}
	}
	problems, err := in.problems(rows, s, labels)
	out.Problems = append(out.Problems, problems...)
	return err
}

// compileSole compiles a choice or a notes widget, whose one input is then handed to show.
func compileSole(b *Builder, show func(s *settled, out *view.Widget)) Evaluator {
	f := b.Questions.form(b.Spec.ID)
	if f == nil || len(f.inputs) == 0 || f.table() == nil {
		return nil
	}
	f.accept(b)
	in := f.inputs[0]
	return func(c *Context, out *view.Widget) error {
		s := c.Answers.settle(in)
		if s.err != nil {
			return s.err
		}
		show(s, out)
		if sentence, missing := in.problemOf(s.cells[0].value, nil, false); sentence != nil {
			out.Problems = []view.InputProblem{{Label: in.Label, Sentence: *sentence, Missing: missing}}
		}
		return nil
	}
}
