package redmine

import (
	"context"
	"fmt"
	"slices"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/connectors/cache"
	"graft/connectors/history/past"
	"graft/connectors/redmine/mirror"
	"graft/connectors/redmine/rest"
	"graft/engine/table"
	"graft/internal/xslices"
)

// Sync implements connectors.Source.
func (c *Connector) Sync(ctx context.Context, need connectors.Need, freshness connectors.Freshness) error {
	done, err := c.doneRule(ctx)
	if err != nil {
		return err
	}
	wants := c.wantsOf(need, done)
	if err := c.mirror.Sync(ctx, wants, freshness); err != nil {
		return markRefusal(err)
	}
	if !c.ownHistory().past.UsesHistory(need) {
		return nil
	}
	return c.ownHistory().recorder.Record(ctx)
}

// Read implements connectors.Source.
func (c *Connector) Read(ctx context.Context, need connectors.Need) (*connectors.Reading, error) {
	done, err := c.doneRule(ctx)
	if err != nil {
		return nil, err
	}
	wants, own := c.wantsOf(need, done), c.ownHistory()
	kept := c.mirror.Copy(wants, reads(c.catalog, need.Fields).has(Comments))
	if own.past.UsesHistory(need) { // another view's Sync may have found an issue that must no longer be shown
		if err := own.recorder.Record(context.WithoutCancel(ctx)); err != nil {
			return nil, err
		}
	}
	need.PageOnly = false // all projects are read together
	return own.past.Read(ctx, need, func(_ context.Context, ofPresent connectors.Need) (past.Present, error) {
		present := past.Present{Reading: c.readingOf(kept, wants, ofPresent, done), Audiences: []string{privateNotes}}
		present.DoneRule = func() past.DoneRule {
			counting := done.doneStatuses(&kept.Directory)
			return func(_ blueprint.ID, name string) bool {
				return slices.ContainsFunc(kept.Directory.Statuses, func(s rest.Status) bool { return s.Name == name && counting[s.ID] })
			}
		}
		if need.ForOthers {
			present.Audiences, present.Without = nil, "private"
		}
		return present, nil
	})
}

func (c *Connector) readingOf(kept *mirror.Copy, wants mirror.Wants, need connectors.Need, done doneRule) *connectors.Reading {
	wants.Notes, wants.Reread, wants.RereadRelations, wants.RereadSince, wants.Issue = nil, nil, nil, time.Time{}, 0
	shape := fmt.Sprint(need.Fields, wants, need.ForOthers, done, c.zone, c.options.Account.Locale)
	fields := reads(c.catalog, need.Fields)
	empty := table.Snapshot{Me: table.NoRow, Zone: c.zone, Locale: c.options.Account.Locale, Gaps: kept.Gaps}
	if !kept.Whole {
		empty.Loading = slices.Concat(need.Fields, xslices.Map(c.catalog.Entities, func(e blueprint.Entity) table.FieldName { return table.FieldName{Entity: e.Name} }))
	}
	if need.ForOthers && fields.hasField("custom") {
		empty.Gaps = append(slices.Clip(empty.Gaps), table.Gap{Name: "Custom fields", Reason: "Redmine does not tell who else may see them"})
	}
	snapshot := &empty
	if !need.StatusOnly {
		snapshot = c.snapshots.Get(shape, kept.Version, func() *table.Snapshot {
			b := &builder{Connector: c, kept: kept, wants: wants, fields: fields, forOthers: need.ForOthers, done: done.doneStatuses(&kept.Directory)}
			return b.build(empty)
		})
	}
	return &connectors.Reading{
		Snapshot: snapshot, Version: cache.Digest([]byte(shape + kept.Version)),
		AsOf: kept.AsOf, Checked: kept.Checked, Answered: kept.Answered, Trouble: kept.Trouble, Refused: kept.RefusedGaps, Progress: kept.Progress,
	}
}

// readFields has what a view reads, under the entities whose tables hold it.
type readFields map[table.FieldName]bool

func reads(catalog *blueprint.Catalog, fields []table.FieldName) readFields {
	read := readFields{}
	for _, name := range fields {
		entity, ok := catalog.Stored(name.Entity)
		if !ok {
			continue
		}
		read[table.FieldName{Entity: entity.Name, Field: name.Field}] = true
		// A list needs the records that it holds. A plan names those too, but a draft may not.
		if field, ok := entity.Field(name.Field); ok && field.Type.Item != nil && field.Type.Item.Entity != "" {
			read[table.FieldName{Entity: field.Type.Item.Entity, Field: "id"}] = true
		}
	}
	return read
}

// has says whether one of some fields of an entity is read, or with none, anything of it. The field "" is its records.
func (r readFields) has(entity string, fields ...string) bool {
	for name := range r {
		if name.Entity == entity && (len(fields) == 0 || slices.Contains(fields, name.Field)) {
			return true
		}
	}
	return false
}

func (r readFields) hasField(field string) bool {
	return r.has(Tasks, field) || r.has(Projects, field) || r.has(Versions, field)
}

// historyWants is all that history is made from. The members and versions give their names to the ids in journals.
var historyWants = mirror.Wants{Issues: true, Closed: true, Journals: true, Members: true, Versions: true, Points: true}

func (c *Connector) wantsOf(need connectors.Need, done doneRule) (w mirror.Wants) {
	if c.ownHistory().past.UsesHistory(need) {
		w = historyWants
	}
	fields := reads(c.catalog, need.Fields)
	listsAll := slices.ContainsFunc(need.Fields, func(name table.FieldName) bool {
		return name.Field == "" && (name.Entity == Tasks || name.Entity == Subtasks || name.Entity == Comments)
	})
	w.Issue, w.RereadSince = need.Page["task"], need.RereadSince
	w.Relations, w.TimeEntries, w.Spent = fields.has(Links), fields.has(TimeEntries), fields.has(Tasks, "spent")
	// A link, a parent, a time entry and the page itself may lead to a closed issue.
	w.Closed = w.Closed || listsAll || w.Relations || w.TimeEntries || w.Issue != 0 || fields.has(Tasks, "parent", "subtasks")
	w.Issues = w.Closed || fields.has(Tasks) || fields.has(Users, "") // former members are known only by their issues
	w.Journals = w.Journals || fields.has(Tasks, "moved", "comment_count") || len(done) > 0 && fields.has(Tasks, "finished")
	w.Members = w.Members || fields.has(Users, "", "username", "group", "assignable", "projects", "assignable_in")
	w.Versions = w.Versions || fields.has(Versions) || fields.has(Projects, "end")
	w.Points = w.Points || fields.has(Tasks, "score")
	w.IssueCustom, w.ProjectCustom = fields.has(Tasks, "custom") && !need.ForOthers, fields.has(Projects, "custom") && !need.ForOthers
	w.Subprojects = fields.has(Projects, "shown_in") && need.Page["project"] != 0
	for name := range need.Demand {
		w.Notes = append(w.Notes, xslices.Map(need.Demand.IDs(name), blueprint.ID.Number)...)
	}
	slices.Sort(w.Notes)
	w.Notes = slices.Compact(w.Notes)
	for _, entity := range []string{Tasks, OpenTasks, Subtasks} {
		w.Reread = append(w.Reread, xslices.Map(need.Reread[entity], blueprint.ID.Number)...)
	}
	w.RereadRelations = xslices.Map(need.Reread[Links], func(link blueprint.ID) int64 { return link.Number() / 2 })
	return w
}
