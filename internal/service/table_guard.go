package service

import (
	"context"
	"fmt"
	"slices"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/engine/table"
	"graft/engine/view"
	"graft/internal/store"
)

// tableGuard is to the records that are chosen in a feature's tables what refGuard is to its refs.
// There can be thousands of those, so it keeps nothing of one until its name differs from the one in its cell.
type tableGuard struct {
	// refs has the source, and no refs.
	refs    *refGuard
	feature *Feature
}

func (f *Feature) guardTables() {
	if f.app.Continuity != nil && len(f.Spec.Tables) > 0 {
		f.app.Source = &tableGuard{&refGuard{Source: f.app.Source, continuity: f.app.Continuity, store: f.service.features}, f}
	}
}

func (g *tableGuard) Catalog() *blueprint.Catalog { return g.refs.Catalog() }

// renamed is a chosen record whose id now has another name.
type renamed struct {
	view.Record
	now []store.NamedRecord
	// judged says whether it is known to be the same record or not, and replaced that it is not.
	judged, replaced bool
}

// ref is what the verdict on a record is kept under.
func (r renamed) ref() blueprint.Ref { return blueprint.Ref{Entity: r.Entity, Name: r.Key()} }

// Read marks the records that are replaced, and holds back the entity of any that the next Sync has yet to judge.
func (g *tableGuard) Read(ctx context.Context, need connectors.Need) (*connectors.Reading, error) {
	reading, err := g.refs.Source.Read(ctx, need)
	if err != nil {
		return nil, err
	}
	all, err := g.renamedIn(ctx, reading.Snapshot, need)
	if err != nil || len(all) == 0 {
		return reading, err
	}
	snapshot := *reading.Snapshot
	snapshot.Replaced, snapshot.Loading = slices.Clip(snapshot.Replaced), slices.Clip(snapshot.Loading)
	for _, record := range all {
		if record.replaced {
			snapshot.Replaced = append(snapshot.Replaced, record.Key())
		} else if !record.judged {
			snapshot.Loading = append(snapshot.Loading, g.readAs(need, record.Entity)...)
		}
	}
	reading.Snapshot, reading.Version = &snapshot, fmt.Sprint(reading.Version, len(snapshot.Replaced), len(snapshot.Loading))
	return reading, nil
}

// Sync also judges each record whose name has changed.
func (g *tableGuard) Sync(ctx context.Context, need connectors.Need, freshness connectors.Freshness) error {
	if err := g.refs.Source.Sync(ctx, need, freshness); err != nil {
		return err
	}
	reading, err := g.refs.Source.Read(ctx, need)
	if err != nil {
		return err
	}
	all, err := g.renamedIn(ctx, reading.Snapshot, need)
	for _, record := range slices.DeleteFunc(all, func(r renamed) bool { return r.judged }) {
		// The record was there when it was chosen, which may have been in the very second of its creation.
		chosen := store.RefRecord{Lineage: lineageOf(record.Record, record.now), Seen: time.Unix(record.Chosen+1, 0)}
		same, err := g.refs.onlyRenamed(ctx, chosen, record.now)
		if err == nil {
			err = g.refs.store.SetRefRecord(ctx, g.feature.holder, record.ref(), store.RefRecord{Lineage: record.now, Replaced: !same})
		}
		if err != nil {
			return err
		}
	}
	return err
}

func (g *tableGuard) renamedIn(ctx context.Context, snapshot *table.Snapshot, need connectors.Need) (all []renamed, err error) {
	stored, err := g.feature.storedTables(ctx)
	if err != nil {
		return nil, err
	}
	for _, chosen := range chosenRecords(stored) {
		if g.readAs(need, chosen.Entity) == nil {
			continue
		}
		record := renamed{Record: chosen, now: g.refs.lineage(snapshot, blueprint.Ref{Entity: chosen.Entity, ID: chosen.ID.Value()})}
		if record.now == nil || sameNames(lineageOf(chosen, record.now), record.now) || chosen.Handle != "" && chosen.Handle == record.now[0].Handle {
			continue
		}
		verdict, err := g.refs.store.RefRecord(ctx, g.feature.holder, record.ref())
		if err != nil {
			return nil, err
		}
		if verdict != nil {
			record.judged, record.replaced = verdict.Replaced || sameNames(verdict.Lineage, record.now), verdict.Replaced
		}
		all = append(all, record)
	}
	return all, nil
}

// readAs lists the names under which a need reads an entity: its own, and those of its subsets.
func (g *tableGuard) readAs(need connectors.Need, entity string) (names []table.FieldName) {
	for _, field := range need.Fields {
		stored, known := g.Catalog().Stored(field.Entity)
		if known && stored.Name == entity {
			names = append(names, table.FieldName{Entity: field.Entity})
		}
	}
	return names
}

// chosenRecords gives each record once, as it was first chosen.
func chosenRecords(stored map[store.TableKey]view.Table) map[view.Record]view.Record {
	records := map[view.Record]view.Record{}
	for _, kept := range stored {
		for _, row := range kept.Rows {
			for _, cell := range row.Cells {
				if cell.Record == nil {
					continue
				}
				key := *cell.Record
				key.Chosen = 0
				if first, met := records[key]; !met || cell.Record.Chosen < first.Chosen {
					records[key] = *cell.Record
				}
			}
		}
	}
	return records
}

// lineageOf writes a chosen record in the form of the one that has its id now.
func lineageOf(chosen view.Record, now []store.NamedRecord) []store.NamedRecord {
	lineage := []store.NamedRecord{{Entity: chosen.Entity, Name: chosen.Name, Handle: chosen.Handle}}
	if chosen.Within != "" && len(now) > 1 {
		lineage = append(lineage, store.NamedRecord{Entity: now[1].Entity, Name: chosen.Within})
	}
	return lineage
}
