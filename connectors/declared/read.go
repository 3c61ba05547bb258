package declared

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"graft/connectors"
	"graft/connectors/cache"
	"graft/engine/table"
	"graft/engine/view"
)

// App gives the source as one person reads it. viewer gives their zone, in which a time that names none is read, and their language.
func (s *Source) App(viewer func(context.Context) (*time.Location, string)) connectors.App {
	return connectors.App{Source: viewed{s, viewer}, Address: s.grant.Name + " " + s.manifest.Target()}
}

type viewed struct {
	*Source
	viewer func(context.Context) (*time.Location, string)
}

// Read answers from what is kept.
func (v viewed) Read(ctx context.Context, need connectors.Need) (*connectors.Reading, error) {
	zone, locale := v.viewer(ctx)
	all, entities := v.load(), v.needed(need)
	reading := &connectors.Reading{Snapshot: &table.Snapshot{Me: table.NoRow, Zone: zone, Locale: locale}}
	shape, version := zone.String(), v.grant.ID
	for _, e := range entities {
		shape, version = shape+" "+e.Name, version+" "+all[e.Name].Digest
		v.addStatus(reading, all, e)
	}
	reading.Version = cache.Digest(fmt.Append(nil, shape, version, locale, reading.Snapshot.Loading, reading.Snapshot.Gaps))
	if answered := v.answered.Load(); answered != nil {
		reading.Answered = *answered
	}
	// Rows that the manifest lets get older than is usual are not stale until then.
	if longer := v.refreshTime() - usualRefresh; longer > 0 && !reading.AsOf.IsZero() {
		reading.Checked = reading.AsOf.Add(min(longer, v.options.Now().Sub(reading.AsOf)))
	}
	if !need.StatusOnly {
		reading.Snapshot.Tables = v.snapshots.Get(shape, version, func() *table.Snapshot { return v.layOut(all, entities, zone) }).Tables
	}
	return reading, nil
}

func (s *Source) addStatus(reading *connectors.Reading, all state, e *Entity) {
	k, snapshot := all[e.Name], reading.Snapshot
	reading.Trouble = cmp.Or(reading.Trouble, k.Trouble)
	if !k.AsOf.IsZero() && (reading.AsOf.IsZero() || k.AsOf.Before(reading.AsOf)) {
		reading.AsOf = k.AsOf
	}
	gap, isBehind := k.Gap, e.ForEach != nil && s.lacksGroups(all, e)
	if isBehind {
		gap = cmp.Or(k.Trouble, gap)
	}
	switch {
	case k.Groups == nil && k.Gap == "" || isBehind && gap == "":
		snapshot.Loading = append(snapshot.Loading, table.FieldName{Entity: e.Name})
		if e.ForEach != nil {
			snapshot.Loading = append(snapshot.Loading, table.FieldName{Entity: e.ForEach.Entity, Field: e.Name})
		}
		reading.Progress = &view.Progress{Done: len(k.Pages), Total: len(k.Pages) + 1}
	case gap != "" && len(s.manifest.Entities) == 1:
		snapshot.Gaps = append(snapshot.Gaps, table.Gap{Name: s.title(), Reason: gap})
	case gap != "":
		snapshot.Gaps = append(snapshot.Gaps, table.Gap{Name: s.title() + " (" + e.Name + ")", Reason: gap})
	}
}
