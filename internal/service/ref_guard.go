package service

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/engine/table"
	"graft/engine/value"
	"graft/internal/store"
)

// witnessLifetime is how long the witnesses of a ref's record (see connectors.Continuity) serve before newer ones are saved.
const witnessLifetime = 10 * time.Minute

// refGuard is a feature's source, and keeps its refs from standing for other records that have taken their ids.
// A record under the name last seen is the same record. Under another name it is the same only if the app can show so.
type refGuard struct {
	connectors.Source
	continuity connectors.Continuity
	store      *store.Features
	refs       map[string]blueprint.Ref
	// saved is the stored revision whose refs are remembered. Any other ref has only its own name to go by.
	saved store.Feature
}

func (f *Feature) guardRefs(saved store.Feature) {
	if f.app.Continuity != nil && len(f.Spec.Refs) > 0 {
		f.refGuard = &refGuard{Source: f.app.Source, continuity: f.app.Continuity, store: f.service.features, refs: f.Spec.Refs, saved: saved}
		f.app.Source = f.refGuard
	}
}

// inherit lets the refs that a new revision keeps from the one before stand for the same records.
func (g *refGuard) inherit(previous store.Feature) {
	if g != nil && previous.Site == g.saved.Site {
		g.saved = previous
	}
}

// adopt notes the records of the refs that are new in a revision just saved. Whatever it misses, the next Sync notes.
func (g *refGuard) adopt(ctx context.Context, saved store.Feature) {
	if g == nil {
		return
	}
	for _, ref := range g.refs {
		now, err := g.lookUp(ctx, ref)
		if err == nil && now != nil && !g.remembers(ref) {
			_ = g.saveRecord(ctx, saved, ref, now)
		}
	}
	g.saved = saved
}

// stillNames says whether the record under a ref's id is known to be the ref's own.
func (g *refGuard) stillNames(ctx context.Context, name string) bool {
	if g == nil {
		return true
	}
	now, err := g.lookUp(ctx, g.refs[name])
	if err != nil || now == nil {
		return false
	}
	same, err := g.checkIdentity(ctx, g.refs[name], now)
	return same && err == nil
}

// Read marks the refs that are replaced, and holds back the entity of any that the next Sync has yet to judge.
func (g *refGuard) Read(ctx context.Context, need connectors.Need) (*connectors.Reading, error) {
	reading, err := g.Source.Read(ctx, need)
	if err != nil {
		return nil, err
	}
	snapshot := *reading.Snapshot
	for _, name := range slices.Sorted(maps.Keys(g.refs)) {
		now := g.lineage(&snapshot, g.refs[name])
		if now == nil {
			continue
		}
		last, err := g.lastSeen(ctx, g.refs[name])
		switch {
		case err != nil:
			return nil, err
		case sameNames(last.Lineage, now):
		case last.Replaced:
			snapshot.Replaced = append(snapshot.Replaced, name)
		default:
			snapshot.Loading = append(slices.Clip(snapshot.Loading), table.FieldName{Entity: now[0].Entity})
		}
	}
	reading.Snapshot, reading.Version = &snapshot, fmt.Sprint(reading.Version, snapshot.Replaced, len(snapshot.Loading))
	return reading, nil
}

// Sync also judges each ref by what it has read.
func (g *refGuard) Sync(ctx context.Context, need connectors.Need, freshness connectors.Freshness) error {
	if err := g.Source.Sync(ctx, need, freshness); err != nil {
		return err
	}
	reading, err := g.Source.Read(ctx, need)
	if err != nil {
		return err
	}
	for _, ref := range g.refs {
		now := g.lineage(reading.Snapshot, ref)
		if now == nil {
			continue
		}
		if _, err := g.checkIdentity(ctx, ref, now); err != nil {
			return err
		}
	}
	return nil
}

// checkIdentity says whether the record now under a ref's id is the one last seen, and remembers the answer.
func (g *refGuard) checkIdentity(ctx context.Context, ref blueprint.Ref, now []store.NamedRecord) (same bool, err error) {
	last, err := g.lastSeen(ctx, ref)
	if err != nil {
		return false, err
	}
	if sameNames(last.Lineage, now) {
		if g.remembers(ref) && (last.Replaced || time.Since(last.Seen) > witnessLifetime || len(last.Lineage[0].Witnesses) == 0) {
			err = g.renewWitnesses(ctx, ref, last, now)
		}
		return true, err
	}
	if last.Replaced {
		return false, nil
	}
	same, err = g.onlyRenamed(ctx, last, now)
	if err != nil {
		return false, err
	}
	if same {
		return true, g.saveRecord(ctx, g.saved, ref, now)
	}
	last.Replaced = true
	return false, g.store.SetRefRecord(ctx, g.saved, ref, last)
}

func (g *refGuard) onlyRenamed(ctx context.Context, last store.RefRecord, now []store.NamedRecord) (bool, error) {
	for i, was := range last.Lineage {
		if i >= len(now) || contradicts(was, now[i]) {
			return false, nil
		}
		if was.Name == now[i].Name {
			continue
		}
		same, err := g.continuity.Unreplaced(ctx, was.Entity, now[i].ID, was.Witnesses, last.Seen)
		if !same {
			return false, err
		}
	}
	return true, nil
}

func contradicts(was, now store.NamedRecord) bool {
	return was.ID != 0 && was.ID != now.ID || was.Handle != "" && now.Handle != "" && was.Handle != now.Handle
}

func sameNames(last, now []store.NamedRecord) bool {
	return slices.EqualFunc(last, now[:min(len(last), len(now))], func(was, is store.NamedRecord) bool {
		return was.Name == is.Name && !contradicts(was, is)
	})
}

func (g *refGuard) remembers(ref blueprint.Ref) bool {
	return g.saved.ID != "" && slices.Contains(slices.Collect(maps.Values(g.saved.Spec.Refs)), ref)
}

// lastSeen falls back on what the blueprint says. An unsaved ref has no past, so no other name can be its record's.
func (g *refGuard) lastSeen(ctx context.Context, ref blueprint.Ref) (store.RefRecord, error) {
	entity, _ := g.Catalog().Stored(ref.Entity) // the feature has compiled
	written := store.RefRecord{Lineage: []store.NamedRecord{{Entity: entity.Name, Name: ref.Name}}, Seen: g.saved.Updated}
	if parent, ok := entity.Field(entity.Parent); ok && ref.Within != "" {
		written.Lineage = append(written.Lineage, store.NamedRecord{Entity: parent.Type.Entity, Name: ref.Within})
	}
	if !g.remembers(ref) {
		written.Replaced = true
		return written, nil
	}
	noted, err := g.store.RefRecord(ctx, g.saved, ref)
	if noted == nil {
		return written, err
	}
	return *noted, nil
}

// renewWitnesses writes only when there is something new to keep, since it runs on every poll for a record that has none.
func (g *refGuard) renewWitnesses(ctx context.Context, ref blueprint.Ref, last store.RefRecord, now []store.NamedRecord) error {
	witnesses, err := g.continuity.Witnesses(ctx, now[0].Entity, now[0].ID)
	noted := last.Lineage[0].ID != 0 && !last.Replaced
	if err != nil || len(witnesses) == 0 && noted && time.Since(last.Seen) < witnessLifetime {
		return err
	}
	return g.saveRecord(ctx, g.saved, ref, now)
}

func (g *refGuard) saveRecord(ctx context.Context, saved store.Feature, ref blueprint.Ref, now []store.NamedRecord) (err error) {
	for i, record := range now {
		now[i].Witnesses, err = g.continuity.Witnesses(ctx, record.Entity, record.ID)
		if err != nil {
			return err
		}
	}
	return g.store.SetRefRecord(ctx, saved, ref, store.RefRecord{Lineage: now, Seen: time.Now()})
}

// lookUp is lineage in the cached records of the ref's entity.
func (g *refGuard) lookUp(ctx context.Context, ref blueprint.Ref) ([]store.NamedRecord, error) {
	entity, _ := g.Catalog().Stored(ref.Entity)
	reading, err := g.Source.Read(ctx, connectors.Need{Fields: []table.FieldName{{Entity: entity.Name}}})
	if err != nil {
		return nil, err
	}
	return g.lineage(reading.Snapshot, ref), nil
}

// lineage gives the record under a ref's id and what that belongs to. It is nil if the snapshot has no such record yet.
func (g *refGuard) lineage(snapshot *table.Snapshot, ref blueprint.Ref) (lineage []store.NamedRecord) {
	entity, _ := g.Catalog().Stored(ref.Entity)
	id, _ := strconv.ParseFloat(fmt.Sprint(ref.ID), 64) // zero is no record's id
	if snapshot.Tables[entity.Name] == nil || slices.Contains(snapshot.Loading, table.FieldName{Entity: entity.Name}) {
		return nil
	}
	row, found := slices.BinarySearch(snapshot.Tables[entity.Name].Columns["id"].(table.Numbers), id)
	for found {
		columns := snapshot.Tables[entity.Name].Columns
		lineage = append(lineage, store.NamedRecord{
			Entity: entity.Name, ID: int64(columns["id"].(table.Numbers)[row]),
			Name: textAt(columns[entity.Naming], row), Handle: textAt(columns[entity.Handle], row),
		})
		parents, hasParent := columns[entity.Parent].(table.Refs)
		found = hasParent && parents.Rows[row] != table.NoRow
		if found {
			entity, _ = g.Catalog().Entity(parents.Entity)
			row = int(parents.Rows[row])
		}
	}
	return lineage
}

func textAt(column table.Column, row int) string {
	if texts, ok := column.(table.Texts); ok {
		return value.Word(texts, row)
	}
	return ""
}
