package page

import (
	"context"
	"fmt"
	"slices"

	"graft/internal/service"
)

func (v visit) see(ctx context.Context, look ViewRequest) ViewResult {
	feature, asked, err := v.open(ctx, look)
	if err != nil {
		return ViewResult{Error: err.Error()}
	}
	if look.AllRows {
		asked.Limit = service.AllRows
	}
	seen, err := feature.View(ctx, asked)
	if err == nil && look.AllRows && !seen.Whole() { // no beat reads the details of rows that are not on screen
		seen, err = feature.Show(ctx, asked, service.Refresh{Within: exportWait})
	}
	if err != nil {
		return ViewResult{Error: err.Error()}
	}
	version, size, err := seen.Version()
	if err != nil {
		return ViewResult{Error: err.Error()}
	}
	if size > MaxViewBytes {
		return ViewResult{Error: fmt.Sprintf("this view is over %d MB; show fewer rows or shorter fields", MaxViewBytes>>20)}
	}
	sight := ViewResult{Revision: feature.Revision, Version: version, AsOf: seen.AsOf}
	if version != look.Version {
		sight.View = &seen.View
	}
	return sight
}

// watch keeps the looks' data fresh. With no look, it reads what decides whether a feature appears in the spots.
func (v visit) watch(ctx context.Context, request Request) {
	looks := request.Views
	if len(looks) == 0 {
		looks = v.conditional(ctx, request.Locations)
	}
	var open []service.OpenView
	for _, look := range looks {
		if feature, asked, err := v.open(ctx, look); err == nil { // its sight reports a failure
			open = append(open, service.OpenView{Feature: feature, ViewRequest: asked})
		}
	}
	service.Poll(ctx, open...)
}

// conditional lists the features that are in a spot only when their condition holds.
func (v visit) conditional(ctx context.Context, spots []Location) (looks []ViewRequest) {
	all, _ := v.service.FeaturesInApp(ctx, v.grant.App) // placing reports a failure
	for _, feature := range all {
		for _, spot := range spots {
			if feature.Spec.When != "" && slices.Contains(feature.Plan.Places(), spot.Place) {
				looks = append(looks, ViewRequest{Feature: feature.ID, Place: spot.Place, Page: spot.Page})
			}
		}
	}
	return looks[:min(len(looks), MaxLooks)]
}

func (v visit) place(ctx context.Context, spots []Location) (placed [][]Entry, unused bool, err error) {
	if len(spots) == 0 {
		return nil, false, nil
	}
	for _, spot := range spots {
		if spot.App != v.grant.App {
			return nil, false, fmt.Errorf("this page may not see the features of %.40q", spot.App)
		}
		found, err := v.service.Placed(ctx, spot.App, spot.Place, spot.Page)
		if err != nil {
			return nil, false, err
		}
		entries := []Entry{}
		for _, feature := range found {
			entries = append(entries, Entry{Feature: feature.ID, Title: feature.Title})
		}
		placed = append(placed, entries)
	}
	all, err := v.service.FeaturesInApp(ctx, v.grant.App)
	return placed, len(all) == 0, err
}
