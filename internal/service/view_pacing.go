package service

import (
	"context"
	"time"

	"graft/connectors"
	"graft/engine"
	"graft/engine/table"
)

// In a large team one edit can change hundreds of views, and the next comes before all are worked out again. So after a view
// has taken some time, it stands in for newer data until everyone else could have taken pacingFactor times as long, or for maxStandIn.
// It keeps its true age meanwhile. It never stands in once the person's access has changed, or just after they have written.
const (
	pacingFactor = 2
	maxStandIn   = 20 * time.Second
)

// standIn says until when an output may be given for newer data, under the same connectors.Reading.Access.
type standIn struct {
	access      string
	asOf, until time.Time
}

// letStandIn takes the reading that an output was just evaluated on, and how long that took in all.
func (o output) letStandIn(reading *connectors.Reading, took time.Duration) {
	if reading.Access != "" && reading.Progress == nil && len(reading.Snapshot.Loading) == 0 {
		pause := min(took*pacingFactor*time.Duration(permits.otherAskers()), maxStandIn)
		o.standIn.CompareAndSwap(nil, &standIn{access: reading.Access, asOf: reading.AsOf, until: time.Now().Add(pause)})
	}
}

// lookUp is repeat, but only looks in the cache of views, and fails with errNotCached. Most polls find theirs there,
// so a team need not keep each member's tables, or build them again, to learn that nothing has changed.
func (e evaluation) lookUp(ctx context.Context, name func() string, fetch fetcher) (out output, reading *connectors.Reading, err error) {
	if e.cacheName == "" || e.draft != nil {
		return out, nil, errNotCached
	}
	source, asOf := &statusOnly{Source: e.app.Source}, time.Time{}
	e.app.Source = source
	reading, err = e.repeat(ctx, func(_ context.Context, input engine.Input, version string) (table.Demand, error) {
		cached, err := e.service.views.last(name(), input)
		if err != nil {
			return nil, err
		}
		out, asOf = cached.output, time.Time{}
		if cached.isCurrent(version, input.Now) {
			return out.Demand, nil
		}
		allowed := out.standIn.Load()
		if allowed == nil || allowed.access != source.last.Access || !time.Now().Before(allowed.until) || !cached.isCurrent(cached.version, input.Now) {
			return nil, errNotCached
		}
		asOf = allowed.asOf
		return out.Demand, nil
	}, fetch)
	if err == nil && !asOf.IsZero() {
		older := *reading
		older.AsOf = asOf
		return out, &older, nil
	}
	return out, reading, err
}

// statusOnly is a source that gives no tables.
type statusOnly struct {
	connectors.Source
	last *connectors.Reading
}

func (s *statusOnly) Read(ctx context.Context, need connectors.Need) (_ *connectors.Reading, err error) {
	need.StatusOnly = true
	s.last, err = s.Source.Read(ctx, need)
	return s.last, err
}
