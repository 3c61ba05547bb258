package service

import (
	"context"
	"errors"
	"time"

	"graft/blueprint"
	"graft/engine"
	"graft/engine/view"
)

// Query is an ad hoc query, compiled for one app.
type Query struct {
	spec    blueprint.AdHocQuery
	plan    engine.QueryPlan
	app     wiredApp
	service *workspace
	// readSince is when RunForProposal began. What was read after that is new enough to pick rows by.
	readSince time.Time
}

// Query reads and compiles a blueprint.AdHocQuery, which need not list what it uses. Problems of shape and of meaning come in one round.
func (s Agent) Query(appName string, document []byte) (*Query, error) {
	app, err := s.findApp(appName)
	if err != nil {
		return nil, err
	}
	spec, shapeErr := blueprint.ReadAdHocQuery(document)
	if spec == nil {
		return nil, shapeErr
	}
	spec.Uses = append(spec.Uses, s.unlistedUses(app, &blueprint.Blueprint{Uses: spec.Uses, Queries: spec.Queries})...)
	if appName == "" && app.Unavailable != nil && len(spec.Uses) > 0 { // a source needs no account
		app, _ = s.findApp(blueprint.NoApp)
	}
	query, err := s.compileQuery(app.Catalog().App, *spec)
	return query, blueprint.JoinProblems(shapeErr, err)
}

func (s *workspace) compileQuery(appName string, spec blueprint.AdHocQuery) (*Query, error) {
	app, err := s.findApp(appName)
	if err != nil {
		return nil, err
	}
	used, err := s.findUses(app, spec.Uses)
	if err != nil {
		return nil, err
	}
	catalog := app.catalogUsing(used)
	plan, err := engine.CompileQuery(spec, catalog)
	return &Query{spec: spec, plan: plan, app: s.join(app, used, catalog), service: s}, err
}

func (q *Query) evaluation(request ViewRequest) evaluation {
	return evaluation{service: q.service, app: q.app, plan: q.plan.Plan, request: request}
}

// Run is Feature.Show for a query. The answer is the result's Rows.
func (q *Query) Run(ctx context.Context, request ViewRequest, refresh Refresh) (*ViewResult, error) {
	return q.evaluation(request).show(ctx, refresh)
}

// findRows gives all the rows of one of the service's own queries, after a refresh.
func (s *workspace) findRows(ctx context.Context, appName string, steps blueprint.Query, fields []string, page view.Page, refresh Refresh) ([]view.Row, error) {
	steps.ID = "found"
	query, err := s.compileQuery(appName, blueprint.AdHocQuery{Queries: []blueprint.Query{steps}, Fields: fields})
	if err != nil {
		return nil, err
	}
	result, err := query.Run(ctx, ViewRequest{Page: page, Limit: AllRows}, refresh)
	switch {
	case err != nil:
		return nil, err
	case result.Rows.State == view.Loading:
		return nil, errors.New("the app is still being read; try again")
	case result.Rows.State == view.Failed:
		return nil, errors.New(result.Rows.Message)
	default:
		return result.Rows.Rows, nil
	}
}
