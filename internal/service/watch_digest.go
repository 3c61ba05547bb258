package service

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/engine"
	"graft/engine/table"
	"graft/engine/value"
	"graft/engine/view"
	"graft/engine/widget"
	"graft/internal/export"
	"graft/internal/store"
)

// sendDigest raises the feature as it is now, if a time of the watch is due. A watch with a query sends nothing while that has no rows.
func (p *watchPass) sendDigest(ctx context.Context, f *Feature, run *watchRun, rows *widget.Observation, due time.Time) error {
	if due.IsZero() {
		return nil
	}
	if !run.muted && (rows == nil || len(rows.Keys) > 0) {
		pages, err := f.digestPages(ctx)
		if err != nil {
			return err
		}
		var notices []store.Notice
		for _, page := range pages {
			notice, err := p.digestOf(ctx, f, run, page)
			if err != nil {
				return err
			}
			notice.Due = &due
			notices = append(notices, notice)
		}
		run.notices = append(run.notices, notices...)
	}
	run.ScheduledUntil = p.now
	return nil
}

// digestPages has one page that is nil, for all projects together, unless the feature makes sense only in a project's page.
func (f *Feature) digestPages(ctx context.Context) (pages []view.Page, err error) {
	watches := f.Plan.Watches()
	if !watches.DependsOnPage() {
		return []view.Page{nil}, nil
	}
	_, err = f.watchEvaluation().repeat(ctx, func(ctx context.Context, input engine.Input, _ string) (demand table.Demand, err error) {
		pages, err = watches.Pages(ctx, input, &demand)
		return nil, err // observing the watch has fetched the details
	}, nil)
	if engine.IsLoading(err) {
		return nil, errNotYet
	}
	return pages, err
}

func (p *watchPass) digestOf(ctx context.Context, f *Feature, run *watchRun, page view.Page) (none store.Notice, _ error) {
	writer := p.noticeWriter(ctx)
	ctx = ForReader(ctx, writer.language)
	f, err := p.load(p.forReader(ctx, f.Feature))
	if err != nil {
		return none, err
	}
	e := f.evaluation(ViewRequest{Page: page})
	fields, freshness := fmt.Sprint(f.App, f.Plan.Fields()), connectors.Recent
	if p.freshness == connectors.Anew && !p.readAnew[fields] {
		p.readAnew[fields], freshness = true, connectors.Anew
	}
	if err := e.syncWhileAnswering(ctx, e.need(), freshness); err != nil {
		return none, err
	}
	result, err := e.show(ctx, Refresh{justRead: true})
	if err != nil {
		return none, err
	}
	if result.Trouble != "" {
		return none, errors.New(result.Trouble)
	}
	need := e.need()
	need.Demand = result.output.Demand
	reading, err := e.app.Read(ctx, need)
	if err != nil {
		return none, err
	}
	if err := checkWhole(reading, connectors.Recent); err != nil {
		return none, err
	}
	if !result.Whole() {
		return none, errNotYet
	}
	notice := writer.of(run, store.NoticeDigest, writer.say(blueprint.Say("Digest of “{feature}”", "feature", f.Title)))
	notice.Page, notice.Projects = page, f.app.knownProjects(ctx)
	if name := f.app.nameOfPage(reading.Snapshot, page); name != "" {
		notice.Text += " · " + name
	}
	notice.Content = &store.Digest{HTML: export.Digest(result.View, p.Links().Feature(f, page, nil)), Markdown: export.Markdown(result.View)}
	return notice, nil
}

// nameOfPage is empty for no page, and where the snapshot lacks its record.
func (a wiredApp) nameOfPage(snapshot *table.Snapshot, page view.Page) string {
	key := a.Catalog().OuterPage()
	entity, known := a.Catalog().Stored(a.Catalog().Page[key])
	if !known || page == nil || snapshot.Tables[entity.Name] == nil {
		return ""
	}
	columns := snapshot.Tables[entity.Name].Columns
	ids, _ := columns["id"].(table.Numbers)
	names, _ := columns[entity.Naming].(table.Texts)
	if row := slices.Index(ids, float64(page[key])); row >= 0 {
		return value.Word(names, row)
	}
	return ""
}
