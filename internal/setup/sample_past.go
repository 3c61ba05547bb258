package setup

import (
	"context"
	"database/sql"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"graft/blueprint"
	"graft/connectors/history"
	"graft/fixtures/standin/sample"
	"graft/fixtures/standin/site"
	"graft/internal/filelock"
	"graft/internal/store"
	"graft/internal/xslices"
)

// maxTasksWithPast keeps the large samples, which are for measuring, quick to open. Their history begins with their first read.
const maxTasksWithPast = 5000

// addPast gives a home the sample's past, once: history that the owner has had forgotten does not come back.
func (s *Sample) addPast(ctx context.Context, db *sql.DB, home string, seeded time.Time) error {
	if s.Tasks > maxTasksWithPast {
		return nil
	}
	unlock, err := filelock.Wait(ctx, filepath.Join(home, "past.lock")) // no other process may record before the past is there
	if err != nil {
		return fmt.Errorf("locking the sample's past: %w", err)
	}
	defer unlock()
	first, err := store.ClaimSamplePast(ctx, db)
	if err != nil || !first {
		return err
	}
	return history.Store{DB: db, Site: sampleAccount.URL}.Add(ctx, sampleLog(sample.Company(s.Tasks, seeded), seeded))
}

// sampleLog is what Graft would have recorded, had it watched the company from its first day until now.
func sampleLog(company *site.Site, now time.Time) *history.Log {
	log, begins := &history.Log{}, now.Unix()
	for i, life := range sample.Past(company, now) {
		addLife(log, history.Key(i+1), life)
		begins = min(begins, life.Steps[0].At)
	}
	const yearBefore = 365 * 24 * 60 * 60
	fields := append(slices.Sorted(maps.Keys(sampleValues(site.Task{}))), history.Existence)
	for p := range company.Projects.All() {
		log.Watched = append(log.Watched, history.Span{Project: blueprint.NumberID(p.ID), Fields: fields, From: begins - yearBefore, To: now.Unix()})
	}
	return log
}

func addLife(log *history.Log, key history.Key, life sample.Life) {
	first, last := life.Steps[0], life.Steps[len(life.Steps)-1].Task
	var events []history.Event
	event := func(kind history.Kind, at, by int64) history.Event {
		return history.Event{Task: key, Project: blueprint.NumberID(last.ProjectID), Kind: kind, Since: at, At: at, By: blueprint.NumberID(by)}
	}
	events = append(events, event(history.Created, first.At, first.By))
	before := sampleValues(first.Task)
	fields := slices.Sorted(maps.Keys(before))
	for i, step := range life.Steps[1:] {
		if step.Task.Description != life.Steps[i].Task.Description { // history keeps that it changed, and not its text
			change := event(history.Changed, step.At, step.By)
			change.Field = "description"
			events = append(events, change)
		}
		after := sampleValues(step.Task)
		for _, field := range fields {
			if before[field] == after[field] {
				continue
			}
			change := event(history.Changed, step.At, step.By)
			change.Field, change.Before, change.After = field, before[field], after[field]
			switch field {
			case "open":
				change.Kind = history.Closed
			case "spent":
				log.Time = append(log.Time, history.TimeEntry{Task: key, User: change.By, At: step.At, Hours: change.After.Number - change.Before.Number, Exact: true})
			}
			events = append(events, change)
		}
		before = after
	}
	for _, comment := range last.Comments {
		events = append(events, event(history.Commented, comment.Created, comment.UserID))
	}
	if life.Deleted != 0 {
		events = append(events, event(history.Deleted, life.Deleted, life.DeletedBy))
	}
	slices.SortStableFunc(events, func(a, b history.Event) int { return int(a.At - b.At) })
	log.Events = append(log.Events, events...)
	log.Tasks = append(log.Tasks, history.Task{Key: key, ID: blueprint.NumberID(last.ID), Created: first.At, Deleted: life.Deleted != 0, Values: before})
}

func sampleValues(t site.Task) map[string]history.Value {
	ref := func(id int64) history.Value { return history.RefValue(blueprint.NumberID(id)) }
	return map[string]history.Value{
		"title": history.TextValue(t.Title), "color": history.TextValue(t.Color), "reference": history.TextValue(t.Reference),
		"project": ref(t.ProjectID), "column": ref(t.ColumnID), "swimlane": ref(t.SwimlaneID), "category": ref(t.CategoryID), "owner": ref(t.OwnerID),
		"due": history.TimeValue(t.Due), "started": history.TimeValue(t.Started), "open": history.BoolValue(!t.Closed),
		"score": history.NumberValue(float64(t.Score)), "priority": history.NumberValue(float64(t.Priority)),
		"estimated": history.NumberValue(t.Estimated.Value), "spent": history.NumberValue(t.Spent.Value),
		"tags": history.ListValue(xslices.Map(t.Tags, func(tag *site.Tag) string { return tag.Name })),
	}
}
