package service

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/engine"
	"graft/engine/table"
	"graft/engine/widget"
	"graft/internal/xslices"
)

// errNotYet says that a watch must wait for data that is on its way. That is no failure.
var errNotYet = errors.New("the data is still being read")

// observed is what some watches found, with the reading that they found it in.
type observed struct {
	engine.Observed
	reading *connectors.Reading
}

// watchEvaluation reads only what was entered for the pages if the feature has any, since they get its notices.
func (f *Feature) watchEvaluation() evaluation {
	return evaluation{service: f.service, app: f.app, plan: f.Plan.Watches().Plan, feature: f, pagesOnly: f.hasPages()}
}

// watchedData is all that some watches read of one app. It is refreshed as one, so that many watches cost no more calls than one.
type watchedData struct {
	app       wiredApp
	need      connectors.Need
	freshness connectors.Freshness
	// trouble is why it could not be refreshed.
	trouble error
}

func (d *watchedData) refresh(ctx context.Context, freshness connectors.Freshness) {
	d.trouble = d.app.Unavailable
	if d.trouble == nil {
		d.trouble = evaluation{app: d.app}.syncWhileAnswering(ctx, d.need, freshness)
	}
}

// following is the freshness of any Sync after the first. Reading anew has by then marked every detail to be read again.
func (d *watchedData) following() connectors.Freshness { return min(d.freshness, connectors.Recent) }

// addDetails fetches those that are not among the data yet.
func (d *watchedData) addDetails(ctx context.Context, more connectors.Need) error {
	all := d.need.Demand.With(more.Demand)
	if sameDemand(d.need.Demand, all) {
		return nil
	}
	d.need.Demand = all
	d.refresh(ctx, d.following())
	return d.trouble
}

// observe evaluates some watches at a time, and fetches the details that they touch. The rest of their data has been refreshed.
func (f *Feature) observe(ctx context.Context, asked map[string]widget.Question, at time.Time, data *watchedData) (found observed, err error) {
	e := f.watchEvaluation()
	if f.refGuard != nil || len(f.Spec.Tables) > 0 { // only a Sync of its own judges the records that a feature names
		if err := e.syncWhileAnswering(ctx, e.need(), data.following()); err != nil {
			return found, err
		}
	}
	found.reading, err = e.repeat(ctx, func(ctx context.Context, input engine.Input, _ string) (_ table.Demand, err error) {
		input.Now = at
		found.Observed, err = withPermit(ctx, input, func(ctx context.Context, input engine.Input) (engine.Observed, error) {
			return f.Plan.Watches().Observe(ctx, input, asked)
		})
		return found.Demand, err
	}, func(need connectors.Need, _ bool) (bool, error) { return true, data.addDetails(ctx, need) })
	return found, err
}

// rowsOf gives a watch's rows, unless the data that they come from is stale or partial.
func (o observed) rowsOf(id string, freshness connectors.Freshness) (*widget.Observation, error) {
	if err := checkWhole(o.reading, freshness); err != nil {
		return nil, err
	}
	if engine.IsLoading(o.Errors[id]) {
		return nil, errNotYet
	}
	return o.Rows[id], o.Errors[id]
}

// checkWhole refuses a reading that is stale, or that lacks a part which the app would give.
func checkWhole(reading *connectors.Reading, freshness connectors.Freshness) error {
	if reading.Trouble != "" {
		return errors.New(reading.Trouble)
	}
	if gaps := failedGaps(reading); len(gaps) > 0 {
		return unreadGap(gaps[0])
	}
	if freshness == connectors.Poll && !reading.AsOf.IsZero() && unchecked(reading) {
		return errNotYet
	}
	return nil
}

// failedGaps leaves out the parts that the app does not let this user read.
func failedGaps(reading *connectors.Reading) []table.Gap {
	return xslices.Filter(reading.Snapshot.Gaps, func(gap table.Gap) bool { return !slices.Contains(reading.Refused, gap.Name) })
}

func unreadGap(gap table.Gap) error { return unreadSentence(gap.Name, gap.Reason).Err() }

func unreadSentence(name, reason string) blueprint.Message {
	return blueprint.Say("“{name}” could not be read: {reason}", "name", name, "reason", reason)
}

// refusalPatience is how long a watch waits for a part of the app that has begun to refuse the person, before it goes on without it.
const refusalPatience = 24 * time.Hour

// checkRefusals fails while a refusal is new. It must come before any row of the reading counts.
func (r *watchRun) checkRefusals(reading *connectors.Reading, now time.Time) error {
	for _, gap := range reading.Snapshot.Gaps {
		givenUp := !r.FailingSince.IsZero() && now.Sub(r.FailingSince) >= refusalPatience
		if r.HasBaseline && !slices.Contains(r.Without, gap.Name) && !givenUp {
			return unreadGap(gap)
		}
	}
	return nil
}

// lacksBaseline says that some of the rows that the watch began with could not be read then, and may be among these.
func (r *watchRun) lacksBaseline(reading *connectors.Reading) bool {
	regained := slices.ContainsFunc(r.Without, func(name string) bool { return !slices.Contains(reading.Refused, name) })
	return r.tellsRows() && (!r.HasBaseline || regained)
}

// takeLateBaseline works out which rows some watches began with, where that could not be seen when they were saved.
// It sets the clock back, and leaves out the records created since. A record that was edited into a query meanwhile
// cannot be told from one that was there, and so is not news. A watch stays without a baseline until its data is whole.
func (f *Feature) takeLateBaseline(ctx context.Context, runs []*watchRun, data *watchedData) error {
	byTime := map[int64][]*watchRun{}
	for _, run := range runs {
		byTime[run.Began.Unix()] = append(byTime[run.Began.Unix()], run)
	}
	for _, began := range slices.Sorted(maps.Keys(byTime)) {
		found, err := f.observe(ctx, questionsOf(byTime[began], (*watchRun).asItBegan), time.Unix(began, 0), data)
		if err != nil {
			return err
		}
		for _, run := range byTime[began] {
			rows, err := found.rowsOf(run.spec.ID, data.freshness)
			run.HasBaseline = err == nil
			if run.HasBaseline {
				maps.Copy(rows.Keys, run.question(0).Known)
				run.know(rows.Keys)
				run.Without = found.reading.Refused
			}
		}
	}
	return nil
}

func (r *watchRun) asItBegan() widget.Question {
	return widget.Question{AsItBegan: true, Since: slices.MaxFunc([]time.Time{r.Began, r.BeganReally}, time.Time.Compare)}
}

// questionsOf asks of each run that has a query.
func questionsOf(runs []*watchRun, ask func(*watchRun) widget.Question) map[string]widget.Question {
	asked := map[string]widget.Question{}
	for _, run := range xslices.Filter(runs, func(r *watchRun) bool { return r.spec.Query != "" }) {
		asked[run.spec.ID] = ask(run)
	}
	return asked
}

// syncWhileAnswering is Sync, but gives up on an app that has fallen silent.
func (e evaluation) syncWhileAnswering(ctx context.Context, need connectors.Need, freshness connectors.Freshness) error {
	limited, cancel := e.whileAnswering(ctx)
	defer cancel()
	return e.app.Sync(limited, need, freshness)
}
