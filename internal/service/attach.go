package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"graft/blueprint"
	"graft/engine/view"
	"graft/internal/export"
	"graft/internal/store"
)

const (
	// maxReports and maxReportBytes bound the reports that one review attaches, which it keeps.
	maxReports     = 50
	maxReportBytes = 2 << 20
)

// reportSource is who proposes to attach reports. The zero value is the agent, which names a feature each time.
type reportSource struct {
	// feature is that of a page or a rule, which may attach no other.
	feature *Feature
	// viewed is set for a page.
	viewed *ViewRequest
}

// writeReports gives the changes with the file of each that attaches a report. The review keeps those very bytes.
func (s *workspace) writeReports(ctx context.Context, app wiredApp, changes []blueprint.Change, source reportSource) ([]blueprint.Change, error) {
	changes = slices.Clone(changes)
	count, size := 0, 0
	for i, change := range changes {
		at := fmt.Sprintf("/changes/%d", i)
		action, problems := app.Catalog().CheckChange(at, change)
		if action == nil || !action.Attaches || len(problems) > 0 { // the app names every problem together
			continue
		}
		file, err := s.writeReport(ctx, app, change, source)
		if err == nil {
			count, size = count+1, size+len(file.Text)
		}
		if count > maxReports || size > maxReportBytes {
			err = blueprint.Say("A review attaches at most {count} reports, of {size} MB in all. Show fewer rows, or attach fewer at once.",
				"count", strconv.Itoa(maxReports), "size", strconv.Itoa(maxReportBytes>>20)).Err()
		}
		if refused, isRefusal := errors.AsType[blueprint.Problems](err); isRefusal {
			refused[0].Path = at + refused[0].Path
			return nil, refused
		}
		if err != nil {
			return nil, err
		}
		changes[i].File = file
	}
	return changes, nil
}

// reportRefusal is at a parameter of the change.
func reportRefusal(param string, why blueprint.Message, hint string) error {
	var problems blueprint.Problems
	problems.AddSentence(blueprint.Pointer(param), why, hint)
	return problems
}

// reportOptions are the values of a change that attaches a report.
type reportOptions struct {
	feature, format, name string
	allProjects           bool
}

func readReportOptions(values map[string]any) (options reportOptions, err error) {
	for name, into := range map[string]*string{blueprint.ReportFeature: &options.feature, blueprint.ReportFormat: &options.format, blueprint.ReportName: &options.name} {
		text, isText := values[name].(string)
		if !isText && values[name] != nil {
			return options, blueprint.Problems{{Path: blueprint.Pointer(name), Message: name + " takes text"}}
		}
		*into = strings.TrimSpace(text)
	}
	all, isBool := values[blueprint.ReportScope].(bool)
	if !isBool && values[blueprint.ReportScope] != nil {
		return options, blueprint.Problems{{Path: blueprint.Pointer(blueprint.ReportScope), Message: blueprint.ReportScope + " takes true or false"}}
	}
	options.format, options.allProjects = cmp.Or(options.format, "html"), all
	if reportEndings[options.format] == "" {
		return options, blueprint.Problems{{Path: blueprint.Pointer(blueprint.ReportFormat), Message: fmt.Sprintf("a report is html or markdown, not %.40q", options.format)}}
	}
	return options, nil
}

func (s *workspace) writeReport(ctx context.Context, app wiredApp, change blueprint.Change, source reportSource) (*blueprint.File, error) {
	options, err := readReportOptions(change.Values)
	if err != nil {
		return nil, err
	}
	f, err := s.featureToAttach(ctx, app, options.feature, source)
	if err != nil {
		return nil, err
	}
	file := &blueprint.File{}
	if options.allProjects {
		file.Caveats = append(file.Caveats, blueprint.Say("It may show what those members cannot see themselves, such as other projects. Read it before you confirm."))
	} else if outside := f.OutsideTitles(); outside != "" {
		return nil, reportRefusal(blueprint.ReportScope, blueprint.Say("The report of “{title}” is not attached, because it shows data from {sources}, which this project's members may not be meant to see.", "title", f.Title, "sources", outside),
			`set "all_projects": true if the user wants those members to see it`)
	} else if !f.Plan.PageOnly() || f.Plan.ShowsReviews() || len(f.Spec.Data) > 0 {
		return nil, reportRefusal(blueprint.ReportScope, blueprint.Say("The report of “{title}” is not attached, because it can show other projects, which this project's members may not be meant to see.", "title", f.Title),
			`attach a feature that reads only its page's project, or set "all_projects": true if the user wants those members to see the others`)
	}
	request := f.reportRequest(change.Record.Number(), options.allProjects, source.viewed)
	report, err := f.Report(ctx, ReportRequest{ViewRequest: request, Format: options.format}, Refresh{Within: silenceLimit})
	if err != nil {
		return nil, err
	}
	// Beside being incomplete, a report names the projects that it lacks.
	if report.Of.Stale || report.Of.Trouble != "" || len(report.Of.Gaps) > 0 && !options.allProjects {
		return nil, blueprint.Say("The report is not attached, because some of its data could not be read just now.").Err()
	}
	if at := slices.IndexFunc(report.Of.Widgets, func(w view.Widget) bool { return w.State == view.Failed }); at >= 0 {
		failed := report.Of.Widgets[at]
		return nil, reportRefusal(blueprint.ReportFeature, blueprint.Say("The report is not attached, because its part “{title}” cannot be shown.", "title", cmp.Or(failed.Title, failed.ID)), failed.Message)
	}
	ending := path.Ext(report.Name)
	file.Name, file.Text = export.SafeName(strings.TrimSuffix(cmp.Or(options.name, report.Name), ending)+ending), report.Text
	return file, nil
}

// featureToAttach gives the part of a feature that the app's pages show, if they show any: what is on the own board stays there.
func (s *workspace) featureToAttach(ctx context.Context, app wiredApp, id string, source reportSource) (*Feature, error) {
	f := source.feature
	if f != nil && id != "" && id != f.ID {
		return nil, reportRefusal(blueprint.ReportFeature, blueprint.Say("A feature can attach only its own report."), "leave feature out")
	}
	if f == nil {
		saved, err := s.features.Get(ctx, id)
		if errors.Is(err, store.ErrNotFound) || err == nil && saved.App != app.Catalog().App {
			return nil, blueprint.Problems{{Path: blueprint.Pointer(blueprint.ReportFeature), Message: fmt.Sprintf("there is no feature %.60q of this app", id), Hint: "graft_list gives their ids"}}
		}
		if err != nil {
			return nil, err
		}
		if f, err = s.load(saved); err != nil {
			return nil, err
		}
	}
	placed := *f
	placed.Plan, placed.inApp = f.Plan.InApp(), true
	if len(placed.Plan.Places()) == 0 {
		return f, nil
	}
	return &placed, nil
}

// reportRequest shows a feature as the project's own page would, so that it holds nothing of any other.
// With all projects, it is shown as the viewer sees it, or else on no page, if it can stand on none.
func (f *Feature) reportRequest(project int64, allProjects bool, viewed *ViewRequest) ViewRequest {
	key := f.app.Catalog().OuterPage()
	request := ViewRequest{Page: view.Page{key: project}, ForOthers: true}
	if viewed != nil {
		request.Viewer = viewed.Viewer
	}
	needsPage := func(place string) bool {
		return slices.ContainsFunc(f.app.Catalog().Places, func(p blueprint.Place) bool { return p.Name == place && len(p.Page) > 0 })
	}
	switch {
	case viewed != nil && (allProjects || viewed.Page[key] == project):
		request.Page = viewed.Page
	case allProjects && !slices.ContainsFunc(f.Plan.Places(), needsPage):
		request.Page = nil
	}
	return request
}
