package page

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"graft/blueprint"
	"graft/engine/view"
	"graft/internal/export"
	"graft/internal/service"
	"graft/internal/store"
	"graft/internal/xslices"
)

// open finds the feature that a request names.
func (h handler) open(ctx context.Context, request ViewRequest) (*service.Feature, service.ViewRequest, error) {
	asked, err := request.checked()
	if err != nil {
		return nil, asked, err
	}
	feature, err := h.page.Card(ctx, request.Feature, request.Place, request.Revision)
	return feature, asked, err
}

// viewable is a feature, with or without a draft.
type viewable interface {
	View(context.Context, service.ViewRequest) (*service.ViewResult, error)
	Selectable(ctx context.Context, request service.ViewRequest, widget string) ([]view.Mark, error)
	Choices(ctx context.Context, request service.ViewRequest, intent view.Intent, param string) ([]blueprint.Choice, error)
}

// openOnScreen is open for what the viewer looks at and acts on, which takes in their draft.
func (h handler) openOnScreen(ctx context.Context, request ViewRequest) (shown viewable, open service.OpenView, err error) {
	open.Feature, open.ViewRequest, err = h.open(ctx, request)
	if err != nil || request.Draft == nil || request.AllRows {
		return open.Feature, open, err
	}
	open.WhatIf, err = h.page.WithDraft(ctx, open.Feature, *request.Draft)
	return open.WhatIf, open, err
}

func (r ViewRequest) checked() (service.ViewRequest, error) {
	if max(len(r.Cards), len(r.Hidden)) > MaxCards {
		return service.ViewRequest{}, fmt.Errorf("this board has %d cards and the limit is %d; narrow it with the app's own filter", len(r.Cards), MaxCards)
	}
	return service.ViewRequest{Place: r.Place, Page: r.Page, Viewer: r.Viewer, Cards: r.Cards, Hidden: r.Hidden, Unsaved: r.Unsaved}, nil
}

func (h handler) view(ctx context.Context, wanted ViewRequest) ViewResult {
	shown, open, err := h.openOnScreen(ctx, wanted)
	if err != nil {
		return ViewResult{Error: service.InWords(ctx, h.page.Explain(err))}
	}
	feature, asked := open.Feature, open.ViewRequest
	if wanted.AllRows {
		asked.Limit = service.AllRows
	}
	seen, err := shown.View(ctx, asked)
	if err == nil && wanted.AllRows && !seen.Whole() { // no poll reads the details of rows that are not on screen
		seen, err = feature.Show(ctx, asked, service.Refresh{Within: exportWait})
	}
	if err != nil {
		return ViewResult{Error: service.InWords(ctx, h.page.Explain(err))}
	}
	version, size, err := seen.Version()
	if err != nil {
		return ViewResult{Error: service.InWords(ctx, h.page.Explain(err))}
	}
	if size > MaxViewBytes {
		return ViewResult{Error: service.WordingFor(ctx).Say("this view is over {n} MB; show fewer rows or shorter fields", "n", strconv.Itoa(MaxViewBytes>>20))}
	}
	result := ViewResult{Revision: feature.Revision, Version: version, AsOf: seen.AsOf}
	if version != wanted.Version {
		result.View = &seen.View
	}
	return result
}

// poll keeps the views' data fresh. With no view, it reads what decides whether a feature appears in the locations.
func (h handler) poll(ctx context.Context, request Request) {
	views := request.Views
	if len(views) == 0 {
		views = h.conditional(ctx, request.Locations)
	}
	var open []service.OpenView
	for _, wanted := range views {
		if _, one, err := h.openOnScreen(ctx, wanted); err == nil { // its result reports a failure
			open = append(open, one)
		}
	}
	service.Poll(ctx, open...)
}

// conditional lists the features that are in a location only when their condition holds.
func (h handler) conditional(ctx context.Context, locations []Location) (views []ViewRequest) {
	all, _ := h.page.Features(ctx) // placing reports a failure
	for _, feature := range all {
		for _, location := range locations {
			if feature.Spec.When != "" && slices.Contains(feature.Plan.Places(), location.Place) {
				views = append(views, ViewRequest{Feature: feature.ID, Place: location.Place, Page: location.Page})
			}
		}
	}
	return views[:min(len(views), MaxViews)]
}

func (h handler) place(ctx context.Context, locations []Location) (placed [][]Entry, unused bool, err error) {
	if len(locations) == 0 {
		return nil, false, nil
	}
	for _, location := range locations {
		found, err := h.page.Placed(ctx, location.App, location.Place, location.Page)
		if err != nil {
			return nil, false, err
		}
		placed = append(placed, h.entries(found))
	}
	if err := h.addNews(ctx, locations, placed); err != nil {
		return nil, false, err
	}
	all, err := h.page.Features(ctx)
	return placed, len(all) == 0, err
}

func (h handler) entries(features []*service.Feature) []Entry {
	headings := h.page.Headings(xslices.Map(features, func(f *service.Feature) store.Feature { return f.Feature }))
	entries := make([]Entry, len(features))
	for i, f := range features {
		entries[i] = Entry{Feature: f.ID, Title: f.Title, Names: f.LinkNames(), Heading: headings[i]}
	}
	return entries
}

// exportWait bounds the refresh before a CSV or a report is written, or a view is printed.
const exportWait = 10 * time.Second

// byteOrderMark makes spreadsheets read a file as UTF-8.
const byteOrderMark = "\uFEFF"

func (h handler) export(ctx context.Context, request CSVRequest) (*File, error) {
	feature, asked, err := h.open(ctx, request.ViewRequest)
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	seen, err := feature.CSV(ctx, &text, asked, request.Widget, service.Refresh{Within: exportWait})
	if err != nil {
		return nil, err
	}
	name := export.FileName(feature.ID+"-"+strings.ReplaceAll(seen.Widgets[0].ID, "/", "-"), seen.View)
	return &File{Name: name + ".csv", Text: byteOrderMark + strings.TrimPrefix(text.String(), byteOrderMark)}, nil
}

func (h handler) report(ctx context.Context, request ReportRequest) (*File, error) {
	feature, asked, err := h.open(ctx, request.ViewRequest)
	if err != nil {
		return nil, err
	}
	written, err := feature.Report(ctx, service.ReportRequest{ViewRequest: asked, Format: request.Format, Language: request.Language}, service.Refresh{Within: exportWait})
	if err != nil {
		return nil, err
	}
	return &File{Name: written.Name, Text: written.Text}, nil
}
