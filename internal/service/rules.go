package service

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"graft/blueprint"
	"graft/engine"
	"graft/engine/widget"
	"graft/internal/store"
	"graft/review"
)

// errOvertaken undoes the opening of a review whose run someone else has recorded.
var errOvertaken = fmt.Errorf("%w: another process has run this rule", errNotYet)

var errRulesQuota = blueprint.Say("Too many reviews from rules are waiting. Confirm or reject some of them.").Err()

// runRule keeps a rule's waiting reviews true and, unless it waits for its schedule, opens one for its new rows.
func (p *watchPass) runRule(ctx context.Context, f *Feature, run *watchRun, found observed, due time.Time) error {
	rows := found.Rows[run.spec.ID]
	if err := f.recheckReviews(ctx, run, rows.Targets); err != nil {
		return err
	}
	if run.watch.Times != nil && due.IsZero() {
		return nil
	}
	// The rows that have left are forgotten, whatever becomes of the new ones.
	known := maps.Clone(rows.Keys)
	for _, key := range rows.New {
		delete(known, key)
	}
	run.know(known)

	done := *run
	rows.Rows = f.rowsThatFit(rows.Rows)
	for _, row := range rows.Rows { // any more wait for the next review
		known[row.Key] = true
	}
	done.know(known)
	done.Causes = nil
	if !due.IsZero() {
		done.ScheduledUntil = p.now
	}
	proposed, looping := run.sortRows(rows.Rows)
	p.tellRows(ctx, f, &done, looping, len(looping))
	if len(proposed) > 0 && !run.muted {
		if err := p.propose(ctx, f, &done, proposed, run.Causes, found); err != nil {
			return err
		}
	}
	*run = done
	return nil
}

// rowsThatFit takes the first of some rows whose changes one review holds, with a checklist counted by its lines.
func (f *Feature) rowsThatFit(rows []widget.WatchedRow) []widget.WatchedRow {
	changes, reports := 0, 0
	for i, row := range rows {
		for _, change := range row.Changes() {
			changes += len(f.app.Catalog().Each(change))
			if action, _ := f.app.Catalog().Action(change.Action); action.Attaches {
				reports++
			}
		}
		if changes > review.MaxChanges || reports > maxReports {
			return rows[:max(i, 1)]
		}
	}
	return rows
}

// sortRows picks the new rows to propose a change for. Those that the rule's own change has brought back are only told of.
func (r *watchRun) sortRows(rows []widget.WatchedRow) (proposed, looping []widget.WatchedRow) {
	waiting, waitingRows := map[blueprint.ID]bool{}, map[widget.RowKey]bool{}
	for _, open := range r.Reviews {
		for _, record := range open.Records {
			waiting[record.ID] = true
			for _, key := range record.Rows {
				waitingRows[key] = true
			}
		}
	}
	for _, row := range rows {
		// A schedule is meant to add to one record again and again, as with a weekly report.
		recurs := row.Adds && r.watch.Times != nil
		switch {
		case row.Change == nil || waitingRows[row.Key] || waiting[row.Change.Record] && !row.Adds:
		case !recurs && slices.Contains(r.Causes, ruleStep{Rule: r.stored.WatchID, Record: row.Change.Record}):
			looping = append(looping, row)
		default:
			proposed = append(proposed, row)
		}
	}
	return proposed, looping
}

// propose opens a review of some rows' changes, in the same transaction that records the run. It writes nothing to the app.
func (p *watchPass) propose(ctx context.Context, f *Feature, run *watchRun, rows []widget.WatchedRow, causes []ruleStep, found observed) error {
	source, err := json.Marshal(selectionSource{Feature: f.ID, Spec: f.Spec, Watch: run.spec.ID})
	if err != nil {
		return err
	}
	proposal := review.Proposal{
		By:        review.Proposer{Kind: review.Rule, Feature: f.ID, Revision: f.Revision, Watch: run.spec.ID, Title: run.spec.Title, OwnBoard: f.AwaitsConsent(ctx)},
		Selection: &review.Selection{Source: source, Made: time.Now(), EachWrite: len(found.Demand) > 0},
	}
	proposal.Uses, proposal.Caveats = outsideData(ctx, f.app, f.Plan.Watches().Plan)
	opened, everywhere := ruleReview{Causes: causes}, f.app.knownProjects(ctx)
	var projects []int64
	for _, row := range rows {
		id := row.Change.Record
		at := slices.IndexFunc(opened.Records, func(record proposedRecord) bool { return record.ID == id })
		if at < 0 || row.Adds { // otherwise, of several rows that stand for one record, the first gives the values
			proposal.Changes, projects = append(proposal.Changes, row.Changes()...), append(projects, f.projectsOf(row, everywhere)...)
		}
		if at < 0 {
			at, opened.Records = len(opened.Records), append(opened.Records, proposedRecord{ID: id, Stamp: found.Rows[run.spec.ID].Targets[id]})
		}
		opened.Records[at].Rows = append(opened.Records[at].Rows, row.Key)
	}
	projects = slices.Compact(slices.Sorted(slices.Values(projects)))
	writer, recorded := p.noticeWriter(ctx), *run
	proposal.Opened = func(ctx context.Context, tx *sql.Tx, id string, changes []review.Description) error {
		notice := writer.withReview(writer.of(run, store.NoticeReview, ""), id, changes)
		opened.ID, notice.Projects = id, projects
		recorded.Reviews, recorded.notices = append(slices.Clip(run.Reviews), opened), append(slices.Clip(run.notices), notice)
		recorded.FailingSince, recorded.FailureTold = time.Time{}, false
		saved, err := p.recordRun(ctx, tx, &recorded)
		if err == nil && !saved {
			return errOvertaken
		}
		return err
	}
	proposal.Changes, err = p.writeReports(ctx, f.app, widget.Distinct(proposal.Changes), reportSource{feature: f})
	if err == nil {
		_, err = f.app.proposeAllowed(ctx, proposal, nil)
	}
	_, refused := errors.AsType[blueprint.Problems](err)
	switch {
	case err == nil:
		*run = recorded
		run.notices, run.stored.Run, run.stored.JSON = nil, run.stored.Run+1, run.encoded()
	case errors.Is(err, review.ErrFlood):
		return errRulesQuota
	case errors.Is(err, review.ErrUnchanged):
	case refused: // trying again would not help, so the rows count as dealt with
		text := writer.say(blueprint.Say("Nothing could be proposed for {rows}: {reason}", "rows", andMore(writer.rowText(rows[0]), len(rows)), "reason", writer.reason(err)))
		notice := writer.of(run, store.NoticeFailure, text)
		notice.URL, notice.Projects = rows[0].URL, projects
		run.notices = append(run.notices, notice)
	default:
		return err
	}
	return nil
}

// withReview makes a notice tell of a review that waits.
func (w noticeWriter) withReview(notice store.Notice, id string, changes []review.Description) store.Notice {
	first := changes[0]
	change := w.say(blueprint.Say(first.Label)) + " · " + first.Subject.ID.Label() + " " + first.Subject.Title
	notice.Review, notice.Text = id, w.say(blueprint.Say("Waiting for you to confirm: {changes}", "changes", andMore(change, len(changes))))
	if len(changes) == 1 {
		notice.URL = first.Subject.URL
	}
	return notice
}

// andMore names the first of some things, and counts the others.
func andMore(first string, total int) string {
	if total > 1 {
		return fmt.Sprintf("%s (+%d)", first, total-1)
	}
	return first
}

// tellOfProposal makes an agent's proposal raise a notice as its review is opened.
func (s *workspace) tellOfProposal(ctx context.Context, app wiredApp) review.Opened {
	writer := s.noticeWriter(ctx)
	notice := store.Notice{
		Kind: store.NoticeReview, At: writer.at, App: app.Catalog().App, Title: writer.say(blueprint.Say("Proposed by the agent")), Projects: app.knownProjects(ctx),
	}
	return func(ctx context.Context, tx *sql.Tx, id string, changes []review.Description) error {
		return s.raise(ctx, tx, []store.Notice{writer.withReview(notice, id, changes)})
	}
}

// recheckReviews ends a rule's waiting changes to the records that have changed or left its query.
func (f *Feature) recheckReviews(ctx context.Context, run *watchRun, targets map[blueprint.ID]string) error {
	for i, open := range run.Reviews {
		var changed, gone []blueprint.ID
		var still []proposedRecord
		for _, record := range open.Records {
			stamp, selected := targets[record.ID]
			if !selected {
				gone = append(gone, record.ID)
			} else if stamp != record.Stamp {
				changed, record.Stamp = append(changed, record.ID), stamp
			}
			still = append(still, record)
		}
		if len(changed)+len(gone) == 0 {
			continue
		}
		if err := f.app.ledger.Recheck(ctx, open.ID, changed, gone); err != nil {
			return err
		}
		run.Reviews[i].Records = still
	}
	return nil
}

// selectedByRule resolves to a change for each record that a rule's query holds. The changes have no values.
func (f *Feature) selectedByRule(id string) resolver {
	return func(ctx context.Context, input engine.Input) (resolved widget.Resolved, _ error) {
		found, err := withPermit(ctx, input, func(ctx context.Context, input engine.Input) (engine.Observed, error) {
			return f.Plan.Watches().Observe(ctx, input, map[string]widget.Question{id: {}})
		})
		if engine.IsLoading(found.Errors[id]) {
			return resolved, &engine.UnreadError{Demand: found.Demand}
		}
		if err := errors.Join(err, found.Errors[id]); err != nil {
			return resolved, err
		}
		rule := f.Spec.Watches[slices.IndexFunc(f.Spec.Watches, func(w blueprint.Watch) bool { return w.ID == id })]
		action := blueprint.ActionOf(rule.Change).Type
		resolved.Demand, resolved.Changes = found.Demand, found.Rows[id].Then
		for record := range found.Rows[id].Targets {
			resolved.Changes = append(resolved.Changes, blueprint.Change{Action: action, Record: record})
		}
		return resolved, nil
	}
}

// ruleIsCurrent says that a feature still has the rule which proposed something, with the same rows and the same change.
func (s *workspace) ruleIsCurrent(ctx context.Context, saved store.Feature, by review.Proposer) (bool, error) {
	history, err := s.features.Revisions(ctx, saved.ID)
	if err != nil {
		return false, err
	}
	then := history[slices.IndexFunc(history, func(r store.Revision) bool { return r.Revision == by.Revision })].Spec
	return engine.RuleDefinition(then, by.Watch) == engine.RuleDefinition(saved.Spec, by.Watch), nil
}
