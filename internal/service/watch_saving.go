package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/engine"
	"graft/engine/schedule"
	"graft/engine/widget"
	"graft/internal/store"
	"graft/internal/xslices"
	"graft/review"
)

const (
	// previewedRows and previewedTimes are how many of each a watch's preview has.
	previewedRows  = 5
	previewedTimes = 3
)

// WatchSummary is a watch as a person or an agent is told of it.
type WatchSummary struct {
	store.WatchID
	Title string `json:"title"`
	// Kind is rows, digest or rule.
	Kind string `json:"kind"`
	// Schedule is in words, in the person's language. Next has its coming times.
	Schedule string      `json:"schedule,omitempty"`
	Next     []time.Time `json:"next,omitempty"`
	Muted    bool        `json:"muted,omitempty"`
	// SharedBy names the author of a shared feature. Its watch does nothing for the person while Unsubscribed.
	SharedBy     string `json:"shared_by,omitempty"`
	Unsubscribed bool   `json:"unsubscribed,omitempty"`
	// FailingSince is set while it cannot be evaluated.
	FailingSince time.Time `json:"failing_since,omitzero"`
}

// WatchPreview is a watch with what it finds now.
type WatchPreview struct {
	WatchSummary
	// Matching is nil for a watch without a query, and while its data is not whole. Rows has the first of them.
	Matching *int
	Rows     []string
	// Changes are what a rule would propose if those rows were new.
	Changes []review.Item
}

// Watches lists the watches of the features that are not archived. It does not call the app.
func (s Agent) Watches(ctx context.Context) ([]WatchSummary, error) {
	all, err := s.features.List(ctx)
	if err != nil {
		return nil, err
	}
	summaries, writer := []WatchSummary{}, s.noticeWriter(ctx)
	for _, saved := range all {
		subscribed := saved.Spec.Watches
		saved.Content = saved.Whole()
		if !isWatched(saved) {
			continue
		}
		runs, _, err := s.loadRuns(ctx, s.forReader(ctx, saved))
		if err != nil {
			return nil, err
		}
		for _, run := range runs {
			summary := writer.summary(run)
			summary.SharedBy, summary.Unsubscribed = saved.SharedBy, !hasWatch(subscribed, run.spec.ID)
			summaries = append(summaries, summary)
		}
	}
	return summaries, nil
}

func hasWatch(watches []blueprint.Watch, id string) bool {
	return slices.ContainsFunc(watches, func(w blueprint.Watch) bool { return w.ID == id })
}

func (w noticeWriter) summary(run *watchRun) WatchSummary {
	summary := WatchSummary{WatchID: run.stored.WatchID, Title: run.spec.Title, Kind: "rows", Muted: run.muted, FailingSince: run.FailingSince}
	if times, err := schedule.Parse(run.spec.Schedule); err == nil {
		summary.Kind, summary.Schedule = "digest", times.Words(w.language, w.say)
		for at := w.at; len(summary.Next) < previewedTimes; {
			at = times.Next(at)
			summary.Next = append(summary.Next, at)
		}
	}
	if run.spec.Change != nil {
		summary.Kind = "rule"
	}
	return summary
}

// watchTrial is a feature's watches as they were evaluated for saving it.
type watchTrial struct {
	runs  []*watchRun
	found observed
	// trouble is why nothing was found, if nothing was.
	trouble error
}

// tryWatches evaluates the watches of a feature that is being saved, which follows the one with the id, if there is one.
// For a watch that begins, the data is read anew: a row that the cache lacked would later pass for news.
func (f *Feature) tryWatches(ctx context.Context, id string, refresh Refresh, dryRun bool) (trial watchTrial, err error) {
	saved, now := f.Feature, f.service.viewTime()
	saved.ID = id
	if trial.runs, _, err = f.service.loadRuns(ctx, saved); err != nil || len(trial.runs) == 0 {
		return trial, err
	}
	freshness := connectors.Recent
	for i, run := range trial.runs {
		run.follow(f.Plan.Watches().Watches[i], now)
		if run.tellsRows() && !run.HasBaseline && !dryRun {
			freshness = connectors.Anew
		}
	}
	if !refresh.deadline.IsZero() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadlineCause(ctx, refresh.deadline, errSlow)
		defer cancel()
	}
	data := &watchedData{app: f.app, need: f.watchEvaluation().need(), freshness: freshness}
	data.refresh(ctx, freshness)
	trial.trouble = data.trouble
	if trial.trouble == nil {
		ask := func(*watchRun) widget.Question { return widget.Question{Describe: previewedRows} }
		trial.found, trial.trouble = f.observe(ctx, questionsOf(trial.runs, ask), now, data)
	}
	if trial.trouble == nil {
		trial.trouble = checkWhole(trial.found.reading, freshness)
	}
	return trial, nil
}

// rowsOf is nil unless the watch has a query, and its data was whole.
func (t watchTrial) rowsOf(id string) *widget.Observation {
	if t.trouble != nil || t.found.Errors[id] != nil {
		return nil
	}
	return t.found.Rows[id]
}

// previewWatches says what each watch finds. It refuses one that fails on the data, and warns of what may be a mistake.
func (f *Feature) previewWatches(ctx context.Context, trial watchTrial) (previews []WatchPreview, warnings blueprint.Problems, err error) {
	var problems blueprint.Problems
	writer := f.service.noticeWriter(ctx)
	for i, run := range trial.runs {
		path, preview := fmt.Sprintf("/watches/%d", i), WatchPreview{WatchSummary: writer.summary(run)}
		rows, failure := trial.rowsOf(run.spec.ID), trial.found.Errors[run.spec.ID]
		switch {
		case rows != nil:
			preview.Matching, preview.Rows = new(len(rows.Keys)), xslices.Map(rows.Rows, writer.rowText)
			preview.Changes = f.previewChanges(ctx, path, rows.Rows, &warnings)
		case failure != nil && !engine.IsLoading(failure):
			problems.Add(path, "the watch gives only an error: "+failure.Error(), "mend its query, or remove it")
		case run.tellsRows() && !run.HasBaseline:
			warnings.Add(path, "its data could not be read whole, so it tells of nothing until that is possible", "")
		}
		previews = append(previews, preview)
	}
	return previews, warnings, problems.Err()
}

// previewChanges has the app work out a rule's changes, which only reads.
func (f *Feature) previewChanges(ctx context.Context, path string, rows []widget.WatchedRow, warnings *blueprint.Problems) (items []review.Item) {
	var changes []blueprint.Change
	for _, change := range widget.Distinct(slices.Concat(xslices.Map(f.rowsThatFit(rows), widget.WatchedRow.Changes)...)) {
		changes = append(changes, f.app.Catalog().Each(change)...)
	}
	if len(changes) == 0 || f.app.Writer == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, silenceLimit)
	defer cancel()
	var planned *review.PlanResult
	changes, err := f.service.writeReports(ctx, f.app, changes, reportSource{feature: f})
	if err == nil {
		planned, err = f.app.Writer.Plan(ctx, changes)
	}
	if err != nil {
		warnings.Add(path+"/change", "it could not be proposed now: "+f.service.Explain(err).Error(), "")
		return nil
	}
	for i, plan := range planned.Plans {
		if plan.Refusal == nil {
			items = append(items, review.Item{Change: changes[i], Description: plan.Description, Index: len(items), State: "not proposed"})
		} else if !plan.Refusal.Unchanged {
			message := fmt.Sprintf("it could not be proposed for %s: %s", changes[i].Record.Label(), plan.Refusal.Reason.Text)
			if refused := (blueprint.Problem{Path: path + "/change", Message: message}); !slices.Contains(*warnings, refused) {
				*warnings = append(*warnings, refused) // once, though each of a row's changes may be refused alike
			}
		}
	}
	return items
}

// beginWatches records that a feature was saved, archived or brought back: its new watches begin with the rows that the trial found,
// and those that it no longer runs stop. Without this, as after a kill, the next pass takes the rows that it finds.
func (s *workspace) beginWatches(ctx context.Context, id string, trial watchTrial) error {
	ctx = context.WithoutCancel(ctx)
	saved, err := s.features.Get(ctx, id)
	if err != nil {
		return err
	}
	runs, stopped, err := s.loadRuns(ctx, saved)
	if err != nil {
		return err
	}
	if saved.Archived {
		runs, stopped = nil, append(stopped, runs...)
	}
	for _, run := range stopped {
		run.stop()
	}
	for _, run := range runs {
		at := slices.IndexFunc(trial.runs, func(tried *watchRun) bool { return tried.spec.ID == run.spec.ID })
		if at < 0 {
			continue
		}
		run.follow(trial.runs[at].watch, s.viewTime())
		if rows := trial.rowsOf(run.spec.ID); rows != nil && run.tellsRows() && !run.HasBaseline {
			run.know(rows.Keys)
			run.HasBaseline, run.Without = true, trial.found.reading.Refused
		}
	}
	return s.record(ctx, append(runs, stopped...))
}

// followSave is tryWatches and beginWatches for a feature that has been saved, archived or brought back by other means than publishing.
func (s *workspace) followSave(ctx context.Context, id string, refresh Refresh) error {
	saved, err := s.features.Get(ctx, id)
	if err != nil {
		return err
	}
	var trial watchTrial
	if feature, unusable := s.load(saved); unusable == nil && isWatched(saved) {
		refresh.Within = cmp.Or(refresh.Within, silenceLimit)
		trial, err = feature.tryWatches(ctx, id, refresh.started(), false)
	}
	return errors.Join(err, s.beginWatches(ctx, id, trial))
}
