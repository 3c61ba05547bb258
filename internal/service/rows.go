package service

import (
	"context"
	"errors"

	"graft/blueprint"
	"graft/engine/view"
)

// rowsOf runs a query of the service's own on the feature's app, after a refresh.
func (f *Feature) rowsOf(ctx context.Context, query blueprint.Query, columns []blueprint.Column, page view.Page, refresh Refresh) ([]view.Row, error) {
	query.ID = "found"
	lookup, err := f.service.Compile(&blueprint.Blueprint{
		Version: blueprint.Version, Title: "Lookup", App: f.App,
		Queries: []blueprint.Query{query},
		Widgets: []blueprint.Widget{{ID: query.ID, Type: "table", Query: query.ID, Columns: columns}},
	})
	if err != nil {
		return nil, err
	}
	result, err := lookup.Show(ctx, ViewRequest{Page: page, Limit: AllRows}, refresh)
	if err != nil {
		return nil, err
	}
	switch table := result.Widgets[0]; table.State {
	case view.Loading:
		return nil, errors.New("the app is still being read; try again")
	case view.Failed:
		return nil, errors.New(table.Message)
	default:
		return table.Rows, nil
	}
}
