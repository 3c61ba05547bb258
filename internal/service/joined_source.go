package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/engine/table"
	"graft/engine/view"
)

// joinedSource reads a blueprint's own app together with the apps and sources that it uses, as if they were one app.
// It asks each of those only for the fields that a need names, and not at all if it names none.
type joinedSource struct {
	own  connectors.Source
	used []usedApp
	// catalog has the entities of them all.
	catalog *blueprint.Catalog
	service *workspace
}

func (s *joinedSource) Catalog() *blueprint.Catalog { return s.catalog }

// ownNeed leaves out what is asked of the used apps.
func ownNeed(need connectors.Need) connectors.Need {
	need.Fields, need.Demand = partOf(need, "")
	return need
}

// need is what is asked of a used app. The page, and the records that a change is made to, are the own app's.
func (u usedApp) need(whole connectors.Need) connectors.Need {
	need := connectors.Need{ForOthers: whole.ForOthers, RereadSince: whole.RereadSince, StatusOnly: whole.StatusOnly}
	need.Fields, need.Demand = partOf(whole, u.name())
	for i, name := range need.Fields {
		if name.Field == blueprint.IsMe && name.Entity == u.Catalog().People {
			need.Fields[i].Field = "id"
		}
	}
	return need
}

// partOf gives what a need asks of one app, under the names that its own catalog has.
func partOf(need connectors.Need, app string) (fields []table.FieldName, demand table.Demand) {
	for _, name := range need.Fields {
		if of, entity := blueprint.SplitUsed(name.Entity); of == app {
			fields = append(fields, table.FieldName{Entity: entity, Field: name.Field})
		}
	}
	demand = table.Demand{}
	for name, ids := range need.Demand {
		if of, entity := blueprint.SplitUsed(name.Entity); of == app {
			demand[table.FieldName{Entity: entity, Field: name.Field}] = ids
		}
	}
	return fields, demand
}

// Sync asks all the apps at once. One that fails does not stop the others.
func (s *joinedSource) Sync(ctx context.Context, need connectors.Need, freshness connectors.Freshness) error {
	failures := make([]error, 1+len(s.used))
	var syncs sync.WaitGroup
	for i, used := range s.used {
		if asked := used.need(need); len(asked.Fields) > 0 {
			syncs.Go(func() { failures[1+i] = s.syncUsed(ctx, used, asked, freshness) })
		}
	}
	failures[0] = s.own.Sync(ctx, ownNeed(need), freshness)
	syncs.Wait()
	return cmp.Or(failures...)
}

func (s *joinedSource) syncUsed(ctx context.Context, used usedApp, need connectors.Need, freshness connectors.Freshness) error {
	err := used.Unavailable
	switch {
	case err != nil:
	case freshness == connectors.Reread:
		err = used.reread(ctx, need)
	default:
		err = used.Sync(ctx, need, freshness)
	}
	if err == nil || ctx.Err() != nil {
		return err
	}
	sentence := unreadSentence(used.title(), s.service.Explain(err).Error())
	return blueprint.Explain(fmt.Errorf("%s could not be read: %w", used.title(), err), sentence)
}

// reread is for changes that are about to be proposed or made. A row that is missing from the data
// would give a change the wrong value or the wrong record, so a gap is a failure here.
func (u usedApp) reread(ctx context.Context, need connectors.Need) error {
	need.StatusOnly = true
	before, err := u.Read(ctx, need)
	if err != nil {
		return err
	}
	freshness := connectors.Reread
	if u.declared && before.AsOf.Before(need.RereadSince) { // a source cannot tell what has changed
		freshness = connectors.Anew
	}
	if err := u.Sync(ctx, need, freshness); err != nil {
		return err
	}
	after, err := u.Read(ctx, need)
	if err != nil {
		return err
	}
	if gaps := failedGaps(after); len(gaps) > 0 {
		return errors.New(gaps[0].Reason)
	}
	return nil
}

// Read gives one snapshot of all the apps, which is as old, as incomplete and as troubled as the worst of them.
func (s *joinedSource) Read(ctx context.Context, need connectors.Need) (*connectors.Reading, error) {
	own, err := s.own.Read(ctx, ownNeed(need))
	if err != nil {
		return nil, err
	}
	snapshot := *own.Snapshot
	snapshot.Tables, snapshot.Failed = map[string]*table.Table{}, map[string]error{}
	maps.Copy(snapshot.Tables, own.Snapshot.Tables)
	all := *own
	all.Snapshot, all.Checked = &snapshot, cmp.Or(own.Checked, own.AsOf)
	all.Version = fmt.Sprintf("%s %p", own.Version, s.catalog)
	all.Access = "" // it says nothing of the used apps, so no older view may stand in
	for _, used := range s.used {
		asked := used.need(need)
		if len(asked.Fields) == 0 && len(need.Fields) > 0 {
			continue
		}
		part := s.readUsed(ctx, used, asked)
		all.Answered = slices.MaxFunc([]time.Time{all.Answered, part.Answered}, time.Time.Compare)
		if len(asked.Fields) > 0 {
			used.addState(&all, part)
			used.addTables(&snapshot, part, asked)
		}
	}
	return &all, ctx.Err()
}

// readUsed gives a failure as the reading's Trouble, so that whatever does not read this app still shows.
func (s *joinedSource) readUsed(ctx context.Context, used usedApp, need connectors.Need) *connectors.Reading {
	var reading *connectors.Reading
	err := used.Unavailable
	if err == nil {
		reading, err = used.Read(ctx, need)
	}
	if err != nil {
		return &connectors.Reading{Snapshot: &table.Snapshot{Loading: need.Fields}, Trouble: s.service.Explain(err).Error()}
	}
	told := *reading
	told.Trouble = s.service.withoutPaths(reading.Trouble)
	return &told
}

// addState adds a used app's age, progress, trouble and gaps to those of the whole.
func (u usedApp) addState(all, part *connectors.Reading) {
	all.Version = fmt.Sprintln(all.Version, u.name(), part.Version, part.Trouble)
	all.AsOf, all.Checked = earlier(all.AsOf, part.AsOf), earlier(all.Checked, cmp.Or(part.Checked, part.AsOf))
	all.Warning = cmp.Or(all.Warning, part.Warning)
	if part.Trouble != "" {
		all.Trouble = joinTrouble(all.Trouble, u.title()+": "+part.Trouble)
	}
	if part.Progress != nil && part.Trouble == "" {
		before := cmp.Or(all.Progress, &view.Progress{})
		all.Progress = &view.Progress{
			Done: before.Done + part.Progress.Done, Total: before.Total + part.Progress.Total,
			SecondsLeft: max(before.SecondsLeft, part.Progress.SecondsLeft),
		}
	}
	for _, gap := range part.Snapshot.Gaps {
		all.Snapshot.Gaps = append(slices.Clip(all.Snapshot.Gaps), table.Gap{Name: u.gapName(gap.Name), Reason: gap.Reason})
	}
	for _, name := range part.Refused {
		all.Refused = append(slices.Clip(all.Refused), u.gapName(name))
	}
}

// addTables adds a used app's tables. An entity that has no rows because it could not be read fails, and is not shown as empty.
func (u usedApp) addTables(all *table.Snapshot, part *connectors.Reading, need connectors.Need) {
	for entity, records := range part.Snapshot.Tables {
		used := u.asUsed(entity, records, part.Snapshot.Me)
		if declared, known := u.Catalog().Entity(entity); known {
			keepDays(used, declared, zoneOf(part.Snapshot), zoneOf(all))
		}
		all.Tables[blueprint.UsedName(u.name(), entity)] = used
	}
	for _, name := range part.Snapshot.Loading {
		entity := blueprint.UsedName(u.name(), name.Entity)
		if part.Trouble != "" {
			all.Failed[entity] = unreadSentence(u.title(), part.Trouble).Err()
			continue
		}
		all.Loading = append(slices.Clip(all.Loading), table.FieldName{Entity: entity, Field: name.Field})
	}
	gaps := failedGaps(part)
	for _, name := range need.Fields {
		stored, _ := u.Catalog().Stored(name.Entity) // the plan has compiled
		records := part.Snapshot.Tables[stored.Name]
		if len(gaps) > 0 && name.Field == "" && stored.Owned == nil && records != nil && records.Len == 0 {
			all.Failed[blueprint.UsedName(u.name(), name.Entity)] = unreadSentence(u.gapName(gaps[0].Name), gaps[0].Reason).Err()
		}
	}
}

// asUsed gives a table whose references name their entities as the blueprint does. It shares the values.
func (u usedApp) asUsed(entity string, records *table.Table, me int32) *table.Table {
	used := records.Copy(records)
	for field, column := range records.Columns {
		used.Columns[field] = u.renamed(column)
	}
	if entity == u.Catalog().People && used.Columns != nil {
		isMe := make(table.Bools, records.Len)
		if me != table.NoRow {
			isMe[me] = table.True
		}
		used.Columns[blueprint.IsMe] = isMe
	}
	return used
}

func (u usedApp) renamed(column table.Column) table.Column {
	switch column := column.(type) {
	case table.Refs:
		column.Entity = blueprint.UsedName(u.name(), column.Entity)
		return column
	case table.Lists:
		column.Items = u.renamed(column.Items)
		return column
	default:
		return column
	}
}

func (u usedApp) gapName(name string) string {
	if name == "" || name == u.title() {
		return u.title()
	}
	return u.title() + " · " + name
}

// earlier takes the zero time as none.
func earlier(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

func joinTrouble(first, second string) string {
	if first == "" {
		return second
	}
	return first + "; " + second
}
