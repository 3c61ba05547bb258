package service

import (
	"context"
	"database/sql"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"graft/blueprint"
	"graft/engine"
	"graft/engine/widget"
	"graft/internal/store"
	"graft/internal/store/sqlite"
)

// watchState is what a watch keeps from run to run. Its times are by the clock of views, unless they say otherwise.
type watchState struct {
	// Revision is the feature's when the watch last began. A pass that loaded an earlier one leaves the watch alone.
	Revision int `json:"revision"`
	// Signature and Schedule are those that the rest holds for. Both are empty while the watch is archived or removed.
	Signature string `json:"signature,omitempty"`
	Schedule  string `json:"schedule,omitempty"`
	// Began is when it was saved with these rows, and BeganReally the same by the real clock.
	Began       time.Time `json:"began,omitzero"`
	BeganReally time.Time `json:"began_really,omitzero"`
	// Known is the rows that are not news. HasBaseline says that those which it began with are among them.
	Known       []widget.RowKey `json:"known,omitempty"`
	HasBaseline bool            `json:"has_baseline,omitempty"`
	// Without names the parts of the app that refuse the person, and that the watch does without.
	Without []string `json:"without,omitempty"`
	// ScheduledUntil is the time up to which the schedule has been dealt with.
	ScheduledUntil time.Time `json:"scheduled_until,omitzero"`
	// FixedClock is the time of the last run that changed anything, if its clock was fixed.
	FixedClock time.Time `json:"fixed_clock,omitzero"`

	FailingSince time.Time `json:"failing_since,omitzero"`
	FailureTold  bool      `json:"failure_told,omitempty"`

	ruleState
}

// watchRun is one watch in one pass: its state, as the pass changes it, and the notices to be stored with that.
type watchRun struct {
	watchState
	spec  blueprint.Watch
	saved store.Feature
	// watch is nil if the feature cannot be loaded, or no longer has it.
	watch  *engine.Watch
	stored store.WatchState
	muted  bool
	// ownBoard says that the feature stands in no page of its app, or may not show its data there yet.
	ownBoard bool
	// used is as in store.Notice.
	used    map[string][]int64
	notices []store.Notice
}

func (s *workspace) watchStates() *store.WatchStates {
	return store.NewWatchStates(s.home.DB, s.config.Member, s.person())
}

// loadRuns gives a run for each of a feature's watches, and then one for each state that an earlier revision left.
func (s *workspace) loadRuns(ctx context.Context, saved store.Feature) (current, former []*watchRun, err error) {
	states, err := s.watchStates().Of(ctx, saved.ID)
	if err != nil {
		return nil, nil, err
	}
	muted, err := s.notices().Muted(ctx)
	if err != nil {
		return nil, nil, err
	}
	byID := map[string]*watchRun{}
	for _, spec := range saved.Spec.Watches {
		id := store.WatchID{Feature: saved.ID, Watch: spec.ID}
		byID[spec.ID] = &watchRun{spec: spec, saved: saved, stored: store.WatchState{WatchID: id}, muted: slices.Contains(muted, id)}
		current = append(current, byID[spec.ID])
	}
	for _, state := range states {
		run := byID[state.Watch]
		if run == nil {
			run = &watchRun{saved: saved}
			former = append(former, run)
		}
		run.stored = state
		if err := json.Unmarshal([]byte(state.JSON), &run.watchState); err != nil {
			return nil, nil, err
		}
	}
	return current, former, nil
}

// follow ties a run to its compiled watch. One whose rows or times are new begins now.
func (r *watchRun) follow(watch *engine.Watch, now time.Time) {
	r.watch = watch
	if r.Signature != watch.Signature {
		r.Revision, r.Signature, r.Began, r.BeganReally = r.saved.Revision, watch.Signature, now, time.Now().Truncate(time.Second)
		r.Known, r.HasBaseline, r.Without, r.FailingSince, r.FailureTold = nil, false, nil, time.Time{}, false
	}
	if watch.IsDigest() { // it tells no rows apart, so a later revision that does must begin anew
		r.Known, r.HasBaseline = nil, false
	}
	// A schedule that is far ahead was run by a wrong clock, which must not silence it until then.
	if r.Schedule != watch.Schedule || r.ScheduledUntil.After(now.AddDate(0, 0, 1)) {
		r.Revision, r.Schedule, r.ScheduledUntil = r.saved.Revision, watch.Schedule, now
	}
}

// stop forgets all but what the owner has decided about a rule's rows.
func (r *watchRun) stop() {
	r.watchState = watchState{Revision: r.saved.Revision, ruleState: r.ruleState}
}

// tellsRows says that the watch keeps track of its rows.
func (r *watchRun) tellsRows() bool { return r.watch.Query != "" && !r.watch.IsDigest() }

// question is what the watch knows, with how many new rows it wants described.
func (r *watchRun) question(describe int) widget.Question {
	known := map[widget.RowKey]bool{}
	for _, key := range slices.Concat(r.Known, r.Rejected) {
		known[key] = true
	}
	since := slices.MinFunc([]time.Time{r.Began, r.BeganReally}, time.Time.Compare)
	return widget.Question{Known: known, Since: since, Describe: describe}
}

func (r *watchRun) know(keys map[widget.RowKey]bool) { r.Known = slices.Sorted(maps.Keys(keys)) }

// encoded is the state as it would be stored now.
func (r *watchRun) encoded() string {
	encoded, _ := json.Marshal(r.watchState) // it holds nothing that JSON cannot
	return string(encoded)
}

// record stores the runs that changed anything, with their notices, in one transaction.
func (s *workspace) record(ctx context.Context, runs []*watchRun) error {
	runs = slices.DeleteFunc(slices.Clone(runs), func(r *watchRun) bool { return len(r.notices) == 0 && r.encoded() == r.stored.JSON })
	if len(runs) == 0 {
		return nil
	}
	ctx = context.WithoutCancel(ctx) // what was found before time ran out is kept
	return sqlite.Transact(ctx, s.home.DB, nil, func(tx *sql.Tx) error {
		for _, run := range runs {
			if _, err := s.recordRun(ctx, tx, run); err != nil {
				return err
			}
		}
		return nil
	})
}

// recordRun stores nothing, and says so, if the watch has been recorded by someone else since the run read it.
func (s *workspace) recordRun(ctx context.Context, tx *sql.Tx, run *watchRun) (bool, error) {
	run.FixedClock = s.config.ViewTime
	state := run.stored
	state.JSON = run.encoded()
	saved, err := s.watchStates().Save(ctx, tx, state)
	if !saved || run.muted || len(run.notices) == 0 {
		return saved, err
	}
	return true, s.raise(ctx, tx, run.notices)
}
