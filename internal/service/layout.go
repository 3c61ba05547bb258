package service

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"graft/engine"
	"graft/engine/view"
	"graft/internal/export"
)

// WholePage gives what the app's own page of a record would: a task's page also knows the task's project.
func (f *Feature) WholePage(ctx context.Context, page view.Page) (view.Page, error) {
	return f.evaluation(ViewRequest{Page: page}).wholePage(ctx, Refresh{})
}

// Layout lays out a view that Show gave for a request. Every widget is a table there, so it sorts those
// that the engine does not, over all their rows.
func (f *Feature) Layout(ctx context.Context, shown view.View, request ViewRequest) (export.Layout, error) {
	shown.Widgets = slices.Clone(shown.Widgets)
	for i, w := range shown.Widgets {
		sort := request.Viewer.Widgets[w.ID].Sort
		if _, sorts := export.SortField(w, sort); !sorts {
			continue
		}
		whole := w
		if len(w.Rows) < w.Total {
			all := request
			all.Only, all.Limit = w.ID, AllRows
			result, err := f.Show(ctx, all, Refresh{justRead: true})
			if err != nil {
				return export.Layout{}, err
			}
			whole = view.Widget{ID: w.ID, Title: w.Title, State: view.Loading} // unless its condition still holds
			if len(result.Widgets) > 0 {
				whole = result.Widgets[0]
				whole.Drill = w.Drill
			}
		}
		shown.Widgets[i] = export.SortRows(whole, sort, len(w.Rows))
	}
	layout := export.LayOut(shown, request.Viewer)
	layout.App, layout.Revision = f.App, f.Revision
	f.describePages(&layout, request.Page)
	return layout, nil
}

// describePages also warns if the feature has no place in a page like this one, since its figures then mean something else.
func (f *Feature) describePages(layout *export.Layout, page view.Page) {
	layout.Pages = map[string]string{}
	fits, missing := slices.Contains(f.Plan.Places(), engine.OwnBoard), ""
	for _, place := range f.Catalog().Places {
		if !slices.Contains(f.Plan.Places(), place.Name) {
			continue
		}
		lacks := ""
		for _, key := range place.Page {
			layout.Pages[key] = f.Catalog().Page[key]
			if _, given := page[key]; !given {
				lacks = key
			}
		}
		fits, missing = fits || lacks == "", cmp.Or(missing, lacks)
	}
	if !fits && missing != "" {
		layout.Caveats = append(layout.Caveats, fmt.Sprintf("This feature is made for the page of one %s, and none is chosen.", missing))
	}
}
