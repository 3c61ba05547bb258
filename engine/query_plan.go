package engine

import (
	"context"
	"slices"
	"strings"

	"graft/blueprint"
	"graft/engine/widget"
)

// QueryPlan is the plan of an ad hoc query. It has no widgets: Evaluate gives Output.Rows,
// and a view that says only what those rows leave out.
type QueryPlan struct{ *Plan }

// CompileQuery checks an ad hoc query against an app's catalog. Any error is blueprint.Problems, with paths into the query.
func CompileQuery(spec blueprint.AdHocQuery, catalog *blueprint.Catalog) (QueryPlan, error) {
	if len(spec.Queries) == 0 {
		return QueryPlan{}, blueprint.Problems{{Path: "/queries", Message: "give at least one query"}}
	}
	plan, err := compile(&blueprint.Blueprint{Queries: spec.Queries}, catalog, nil, func(p *Plan, scope widget.Scope) {
		p.result = widget.CompileQueryResult(scope, spec)
		p.places = p.knownPlaces()[:1] // so that it is warned as it would be in a feature
	})
	return QueryPlan{plan}, err
}

// Changes gives the query's change for each record that it applies to. An UnreadError says what to fetch before asking again.
func (p QueryPlan) Changes(ctx context.Context, in Input) (widget.Resolved, error) {
	e := p.start(ctx, in, nil)
	resolved, err := p.result.Changes(e.Env)
	return resolved, e.withDemand(err)
}

func aboutQueries(warnings blueprint.Problems) blueprint.Problems {
	return slices.DeleteFunc(warnings, func(p blueprint.Problem) bool { return !strings.HasPrefix(p.Path, "/queries") })
}
