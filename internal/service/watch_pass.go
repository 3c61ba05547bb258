package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/engine/table"
	"graft/engine/widget"
	"graft/internal/filelock"
	"graft/internal/store"
	"graft/internal/xslices"
	"graft/review"
)

const (
	// maxRowNotices is how many rows get a notice each in one run of a watch. One more notice counts the rest.
	maxRowNotices = 100
	// clockEvery is how often a server evaluates watches whose data has not changed, since the clock alone can move a row.
	clockEvery = 15 * time.Second
)

// watchPass is the watches' step of one pass.
type watchPass struct {
	*workspace
	freshness connectors.Freshness
	now       time.Time
	// data is by watchedApps.
	data map[string]*watchedData
	// caughtUp has the apps, and readAnew the fields of digests, that this pass has read more thoroughly, so that it does each once.
	caughtUp, readAnew map[string]bool
	// reviewStamp differs once any review has changed.
	reviewStamp string
	// runs are recorded together at the end. failed has those of them whose failure is news.
	runs   []*watchRun
	failed []failedRun
}

// runWatches evaluates every watch, and stores what they found.
func (s Owner) runWatches(ctx context.Context, freshness connectors.Freshness) error {
	all, err := s.features.Watched(ctx)
	watched := xslices.Filter(all, isWatched)
	if err != nil || len(watched) == 0 {
		return err
	}
	// The lock spares work. What keeps a run from counting twice is that a state is saved only over the one that was read.
	unlock, err := s.lock(ctx, "watches")
	if err != nil {
		return err
	}
	defer unlock()
	p := &watchPass{workspace: s.workspace, freshness: freshness, caughtUp: map[string]bool{}, readAnew: map[string]bool{}}
	if p.reviewStamp, err = s.noAccount.Stamp(ctx); err != nil {
		return err
	}
	if err := p.settleRules(ctx, watched); err != nil {
		return err
	}
	p.refresh(ctx, watched)
	p.now = s.viewTime()
	var failures []error
	for _, saved := range watched {
		if ctx.Err() == nil { // the next pass goes on with the rest, and finds these quicker
			failures = append(failures, p.runFeature(ctx, saved))
		}
	}
	p.tellFailures(ctx)
	if err := errors.Join(append(failures, s.record(ctx, p.runs))...); err != nil {
		s.polled.Clear()
		return err
	}
	return nil
}

func isWatched(saved store.Feature) bool { return len(saved.Spec.Watches) > 0 && !saved.Archived }

// lock waits until no other goroutine or process has the person's lock of that name. A process that dies lets go of it.
func (s *workspace) lock(ctx context.Context, name string) (unlock func(), err error) {
	unlock, err = filelock.Wait(ctx, filepath.Join(s.home.LockDir(), name+s.config.Member+".lock"))
	if err != nil && ctx.Err() != nil {
		return nil, fmt.Errorf("another Graft is still at it: %w", err)
	}
	return unlock, err
}

// refresh asks each app once for all that its watches read. A server's poll takes in the details that they touched last.
func (p *watchPass) refresh(ctx context.Context, watched []store.Feature) {
	main, _ := p.findApp(p.main().Catalog().App) // every schedule is in its zone
	p.data = map[string]*watchedData{main.Catalog().App: {app: main, freshness: p.freshness}}
	for _, saved := range watched {
		feature, unusable := p.load(saved)
		if unusable != nil {
			continue
		}
		app, _ := p.findApp(saved.App) // the feature was loaded
		joined, apps := p.join(app, feature.app.used, feature.Plan.Catalog()), feature.watchedApps()
		data := cmp.Or(p.data[apps], &watchedData{app: joined, freshness: p.freshness})
		data.need.Fields = append(data.need.Fields, feature.watchedFields(p.freshness)...)
		data.need.Demand = data.need.Demand.With(p.lastPolled(saved.ID).demand)
		p.data[apps] = data
	}
	for _, data := range p.data {
		data.refresh(ctx, p.freshness)
	}
}

// watchedApps names the feature's app, and those others that its watches read. A source that fails so holds up only the watches that read it.
func (f *Feature) watchedApps() string {
	apps := []string{f.App}
	for _, name := range f.Plan.Watches().Fields() {
		if app, _ := blueprint.SplitUsed(name.Entity); app != "" {
			apps = withNew(apps, app)
		}
	}
	return strings.Join(apps, " ")
}

// dataOf gives what the pass has read for a feature's watches. It reads that now if a source was added since the pass began.
func (p *watchPass) dataOf(ctx context.Context, f *Feature) *watchedData {
	apps := f.watchedApps()
	if p.data[apps] == nil {
		p.data[apps] = &watchedData{app: f.app, need: connectors.Need{Fields: f.watchedFields(p.freshness)}, freshness: p.freshness}
		p.data[apps].refresh(ctx, p.freshness)
	}
	return p.data[apps]
}

// watchedFields lists what every pass refreshes. A digest's own fields wait for its time,
// but a tick lists the projects for it, so that the digests of one that is lost do not stay until then.
func (f *Feature) watchedFields(freshness connectors.Freshness) []table.FieldName {
	fields := f.Plan.Watches().Fields()
	if len(fields) == 0 && freshness != connectors.Poll && f.Catalog().OuterPage() != "" {
		return f.app.projectsNeed("").Fields
	}
	return fields
}

// polledFeature is what a server's last evaluation of a feature's watches depended on.
type polledFeature struct {
	inputs string
	demand table.Demand
}

// lastPolled is zero unless this is a server's pass, and not its first.
func (p *watchPass) lastPolled(feature string) (last polledFeature) {
	if kept, found := p.polled.Load(feature); found && p.freshness == connectors.Poll {
		last = kept.(polledFeature)
	}
	return last
}

// unchanged says that a server need not evaluate a feature's watches again.
func (p *watchPass) unchanged(ctx context.Context, f *Feature) bool {
	e, last := f.watchEvaluation(), p.lastPolled(f.ID)
	need := e.need()
	need.Demand = last.demand
	reading, err := e.cacheStatus(ctx, need)
	return err == nil && last.inputs == p.inputs(f, reading)
}

func (p *watchPass) inputs(f *Feature, reading *connectors.Reading) string {
	return fmt.Sprintln(f.Revision, len(f.Spec.Watches), reading.Version, reading.Trouble, p.reviewStamp, time.Now().Truncate(clockEvery))
}

// runFeature runs a feature's watches. Its error is the home's: what is wrong with a watch becomes a notice.
func (p *watchPass) runFeature(ctx context.Context, saved store.Feature) error {
	feature, trouble := p.load(saved)
	if trouble == nil {
		trouble = p.dataOf(ctx, feature).trouble
	}
	if trouble == nil && p.unchanged(ctx, feature) {
		return nil
	}
	runs, _, err := p.loadRuns(ctx, saved)
	if err != nil {
		return err
	}
	var ownBoard bool
	var used map[string][]int64
	if feature != nil {
		ownBoard, used = !feature.hasPages() || feature.AwaitsConsent(ctx), feature.usedProjects(ctx)
	}
	var current []*watchRun
	for i, run := range runs {
		overtaken := run.Revision > saved.Revision || !p.config.ViewTime.IsZero() && run.FixedClock.After(p.now)
		if overtaken {
			continue
		}
		if feature != nil {
			run.follow(feature.Plan.Watches().Watches[i], p.now)
			run.ownBoard, run.used = ownBoard, used
		}
		current = append(current, run)
	}
	p.runs = append(p.runs, current...)
	zone, _ := p.zoneAndLocale(ctx)
	current = xslices.Filter(current, func(run *watchRun) bool { return run.hasWork(p.now.In(zone)) })
	if trouble == nil {
		trouble = p.evaluate(ctx, feature, current, zone)
	}
	if trouble != nil {
		for _, run := range current {
			p.fail(ctx, run, trouble)
		}
	}
	return nil
}

// due is the latest time of the watch's schedule that has come and is not dealt with. It is zero if there is none.
func (r *watchRun) due(now time.Time) time.Time {
	if r.watch.Times == nil {
		return time.Time{}
	}
	return r.watch.Times.Last(r.ScheduledUntil, now)
}

func (r *watchRun) hasWork(now time.Time) bool {
	return r.watch == nil || r.watch.Times == nil || !r.due(now).IsZero() || r.tellsRows() && !r.HasBaseline || len(r.Reviews) > 0
}

// evaluate runs those of a feature's watches that have work. Its error is a failure of them all.
func (p *watchPass) evaluate(ctx context.Context, f *Feature, runs []*watchRun, zone *time.Location) error {
	found, err := p.observeRuns(ctx, f, runs)
	differs := func(run *watchRun) bool { return run.differsFrom(found, p.freshness) }
	if err == nil && p.freshness != connectors.Anew && !p.caughtUp[f.watchedApps()] && slices.ContainsFunc(runs, differs) {
		// Projects are read at different moments, so a task that has just moved may be in none until all that changed are read.
		p.caughtUp[f.watchedApps()] = true
		p.dataOf(ctx, f).refresh(ctx, connectors.Reread)
		err = p.dataOf(ctx, f).trouble
		if err == nil {
			found, err = p.observeRuns(ctx, f, runs)
		}
	}
	if err != nil {
		return err
	}
	p.polled.Store(f.ID, polledFeature{inputs: p.inputs(f, found.reading), demand: found.Demand})
	for _, run := range runs {
		if err := p.act(ctx, f, run, found, run.due(p.now.In(zone))); err != nil {
			p.fail(ctx, run, err)
		} else {
			run.FailingSince, run.FailureTold = time.Time{}, false
		}
	}
	return nil
}

// observeRuns gives the rows of some watches now, once each knows which it began with.
func (p *watchPass) observeRuns(ctx context.Context, f *Feature, runs []*watchRun) (observed, error) {
	ask := func(run *watchRun) widget.Question {
		if run.watch.IsRule() {
			return run.question(review.MaxChanges)
		}
		return run.question(maxRowNotices)
	}
	found, err := f.observe(ctx, questionsOf(runs, ask), p.now, p.dataOf(ctx, f))
	if err != nil || checkWhole(found.reading, p.freshness) != nil {
		return found, err
	}
	late := xslices.Filter(runs, func(run *watchRun) bool { return run.lacksBaseline(found.reading) })
	if len(late) == 0 {
		return found, nil
	}
	if err := f.takeLateBaseline(ctx, late, p.dataOf(ctx, f)); err != nil {
		return found, err
	}
	return f.observe(ctx, questionsOf(runs, ask), p.now, p.dataOf(ctx, f))
}

// differsFrom says that a row has come or gone, or is about to through a rule's change.
func (r *watchRun) differsFrom(found observed, freshness connectors.Freshness) bool {
	rows, err := found.rowsOf(r.spec.ID, freshness)
	return err == nil && r.tellsRows() && r.watch.Times == nil && (len(rows.New) > 0 || len(rows.Keys) != len(r.Known) || len(r.Causes) > 0)
}

// act does what a watch is for. After an error, its rows and its time are still to be dealt with.
func (p *watchPass) act(ctx context.Context, f *Feature, run *watchRun, found observed, due time.Time) error {
	rows, err := found.rowsOf(run.spec.ID, p.freshness)
	switch {
	case err != nil:
		return err
	case run.watch.IsDigest():
		return p.sendDigest(ctx, f, run, rows, due)
	case !run.HasBaseline:
		return errNotYet
	}
	if err := run.checkRefusals(found.reading, p.now); err != nil {
		return err
	}
	run.Without = found.reading.Refused
	if run.watch.IsRule() {
		return p.runRule(ctx, f, run, found, due)
	}
	run.know(rows.Keys)
	p.tellRows(ctx, f, run, rows.Rows, len(rows.New))
	return nil
}
