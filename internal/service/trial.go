package service

import (
	"context"
	"fmt"
	"slices"

	"graft/blueprint"
	"graft/engine/view"
)

// triedPages is how many records' pages a feature is tried on when its author names none.
const triedPages = 3

// PageKey names the record in whose page the feature appears, such as project. It is empty if the feature also appears elsewhere.
func (f *Feature) PageKey() (key string) {
	places := f.Catalog().Places
	for _, name := range f.Plan.Places() {
		at := slices.IndexFunc(places, func(place blueprint.Place) bool { return place.Name == name })
		if at < 0 || len(places[at].Page) == 0 {
			return ""
		}
		key = places[at].Page[len(places[at].Page)-1]
	}
	return key
}

// try shows a feature that is about to be saved, and refuses one with a widget that shows an error.
func (f *Feature) try(ctx context.Context, request ViewRequest, refresh Refresh) (*ViewResult, error) {
	request.Strict, request.Warn = true, true
	result, err := f.Show(ctx, request, refresh)
	if err != nil {
		return nil, err
	}
	key := f.PageKey()
	if len(result.Errors) == 0 || key == "" || len(request.Page) > 0 {
		return result, result.Errors.Err()
	}
	// Without its page it has the rows of every page, which no viewer will see together.
	records, err := f.service.findRows(ctx, f.App, blueprint.Query{From: f.Catalog().Page[key], Limit: triedPages}, []string{"id"}, nil, refresh)
	if err != nil {
		return nil, err
	}
	for _, record := range records {
		id, _ := record["id"].(float64)
		request.Page = view.Page{key: int64(id)}
		onPage, err := f.Show(ctx, request, refresh)
		if err != nil {
			return nil, err
		}
		for i := range onPage.Errors {
			onPage.Errors[i].Message = fmt.Sprintf("in the page of %s %d, %s", key, int64(id), onPage.Errors[i].Message)
		}
		if len(onPage.Errors) > 0 {
			return nil, onPage.Errors
		}
	}
	return result, nil
}
