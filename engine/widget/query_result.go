package widget

import (
	"fmt"

	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/view"
)

// QueryResult gives the rows of an ad hoc query, with the same values and changes that a widget would give of them.
type QueryResult struct {
	query *query.Query
	sheet *Sheet
}

// CompileQueryResult checks a query's fields and its change. The result can be used only if the scope has no problems.
func CompileQueryResult(scope Scope, spec blueprint.AdHocQuery) *QueryResult {
	last := spec.Queries[len(spec.Queries)-1]
	b := &Builder{Scope: scope, Query: scope.Compiler.Table("/queries", last.ID)}
	var fields []*Field
	if len(spec.Fields) == 0 && b.Query != nil {
		fields = b.cheapFields()
	} else if b.within("fields", len(spec.Fields), MaxColumns) {
		for i, source := range spec.Fields {
			fields = append(fields, b.Field(fmt.Sprintf("fields/%d", i), source))
		}
	}
	result := &QueryResult{query: b.Query, sheet: b.Plain(fields...)}
	if spec.Change != nil {
		result.sheet.actions = []*action{b.action("change", *spec.Change, b.checkProposed)}
	}
	return result
}

// Rows gives env.Limit of the rows from an offset on, and the total. An error or unread data becomes their state.
func (r *QueryResult) Rows(env Env, offset int) view.Widget {
	rows, _ := r.from(offset).Evaluate(env)
	return rows
}

// Compare is Rows on a draft's data, with how they differ from the present.
func (r *QueryResult) Compare(drafted, present Env, offset int) view.Widget {
	rows, _ := r.from(offset).Compare(drafted, present)
	return rows
}

// from makes a widget with no id of the rows from an offset on.
func (r *QueryResult) from(offset int) *Widget {
	return &Widget{query: r.query, sheet: r.sheet, evaluate: func(c *Context, out *view.Widget) error {
		c.State.Offset = offset
		return r.sheet.FillPage(c, c.Rows, 0, out)
	}}
}

// Changes gives the query's change for each record that it applies to. The query must have one.
func (r *QueryResult) Changes(env Env) (Resolved, error) {
	change := r.sheet.actions[0]
	if err := change.checkValues(nil); err != nil {
		return Resolved{}, err
	}
	return change.attempt(env, func() (Resolved, error) {
		rows, err := env.Run.Rows(r.query)
		if err != nil {
			return Resolved{}, err
		}
		return change.resolve(&Context{Env: env}, rows, view.Intent{All: true})
	})
}
