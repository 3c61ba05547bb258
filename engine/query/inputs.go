package query

import (
	"slices"
	"strings"

	"graft/blueprint"
	"graft/engine/expr"
	"graft/engine/table"
)

// answersPrefix begins the name by which an expression reads what was entered.
const answersPrefix = "answers."

// Inputs is the questions of a blueprint's widgets, which are compiled when an expression or a query first reads them.
// Their own expressions may read queries, so its methods may call the compiler.
type Inputs interface {
	// Names lists the ids that are read as answers.ID.
	Names() []string
	// Type has no kind if the input has a problem, which has been reported.
	Type(id string) blueprint.Type
	// Table gives a form's rows with their answers. It is nil, though found, if the form has a problem.
	Table(path, id string) (q *Query, found bool)
}

// Answers gives one run what was entered. Its methods may use the run.
type Answers interface {
	// Answer is the value of answers.ID, as a column of one row.
	Answer(id string) (table.Column, error)
	// Entered gives the values of a field that was added by WithEntered, for all rows.
	Entered(widget, field string) (table.Column, error)
}

// ReadInputs lets expressions and queries read the inputs. It must be called before anything is compiled.
func (c *Compiler) ReadInputs(inputs Inputs) { c.inputs = inputs }

// WithEntered gives the same rows in the same order, with one more field, whose values a run asks of its Answers.
func (c *Compiler) WithEntered(from *Query, widget string, entered Field) *Query {
	q := &Query{fields: from.fields, needs: from.needs.with(needs{controls: true}), keys: from.keys, source: from.source, lineage: from.lineage}
	q.add(&field{Field: entered, needs: needs{controls: true}})
	q.input = func(r *Run) *relation {
		return r.attachLater(r.rows(from), entered.Name, func() table.Column { return orAbort(r.input.Answers.Entered(widget, entered.Name)) })
	}
	return q
}

// Listed is a table of some texts, in one field.
func (c *Compiler) Listed(name string, texts []string) *Query {
	q := &Query{input: func(r *Run) *relation {
		return r.materialised(len(texts), map[string]table.Column{name: table.Encode(texts)})
	}}
	q.add(&field{Field: Field{Name: name, Type: blueprint.Text}})
	return q
}

func (c *Compiler) answerNames() (names []string) {
	if c.inputs != nil {
		for _, id := range c.inputs.Names() {
			names = append(names, answersPrefix+id)
		}
	}
	return names
}

func (c *Compiler) isAnswer(name string) bool {
	return strings.HasPrefix(name, answersPrefix) && slices.Contains(c.answerNames(), name)
}

func (c *Compiler) formTable(path, name string) (*Query, bool) {
	if c.inputs == nil {
		return nil, false
	}
	return c.inputs.Table(path, name)
}

func orAbort(column table.Column, err error) table.Column {
	if err != nil {
		expr.Abort(err)
	}
	return column
}
