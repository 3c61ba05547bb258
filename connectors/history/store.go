package history

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"maps"
	"slices"

	"graft/blueprint"
)

// Store is the recorded history of one installation, which all of its accounts in a home share.
// Any number of goroutines and processes may use it. Whoever shows it must leave out the projects that the viewer cannot read.
type Store struct {
	DB *sql.DB
	// Site is the app's address.
	Site string
	// Member is set for a history that is one account's alone, whose Site then names that account too.
	// It is the key of the team's member, with whom the history is erased, or empty in one-person mode.
	Member *string
}

// Version differs whenever anything recorded does. It costs one row.
func (s Store) Version(ctx context.Context) (version string, err error) {
	err = s.view(ctx, func(site *site) error {
		version = fmt.Sprint(site.Epoch, site.revision)
		return nil
	})
	return version, err
}

// Head reads no task.
func (s Store) Head(ctx context.Context) (head *Head, err error) {
	err = s.view(ctx, func(site *site) error {
		head, err = site.head(ctx)
		return err
	})
	return head, err
}

// Changed gives the whole past of each task that was written after a revision. After 0, that is every task.
func (s Store) Changed(ctx context.Context, after int64) (*Log, error) {
	log := new(Log)
	err := s.view(ctx, func(site *site) (err error) {
		if log.Head, err = site.head(ctx); err != nil {
			return err
		}
		names := map[fieldSet][]string{}
		return site.eachTask(ctx, false, func(t *task) { site.appendTask(log, t, names) },
			"key IN (SELECT key FROM history_tasks WHERE site = ?1 AND revision > ?2) ORDER BY key", after)
	})
	return log, err
}

func (s *site) head(ctx context.Context) (*Head, error) {
	err := s.loadProjects(ctx)
	if err != nil {
		return nil, err
	}
	head := &Head{Epoch: s.Epoch, Revision: s.revision, Ends: map[string]int64{}, Began: map[blueprint.ID]int64{}, Imported: map[blueprint.ID]int64{}}
	for _, off := range s.Off {
		head.Unwatched = append(head.Unwatched, Span{From: off.From, To: off.To})
	}
	for _, p := range s.sortedProjects() {
		head.Watched = append(head.Watched, p.Given...)
		if p.Began != 0 {
			head.Began[p.ID] = p.Began
		}
		if p.Imported != 0 {
			head.Imported[p.ID] = p.Imported
		}
		for fields, read := range p.Reads {
			// The second in which a read began may have had a later change.
			head.Ends[followsKey(p.ID, fields, false)] = read.Open.From - 1
			head.Ends[followsKey(p.ID, fields, true)] = read.Closed.From - 1
		}
		blind := p.blind()
		if p.First != 0 {
			for _, watched := range without([]period{{p.First, max(p.First, p.Whole.From-1)}}, blind) {
				head.Watched = append(head.Watched, Span{Project: p.ID, Fields: []string{Existence}, From: watched.From, To: watched.To})
			}
		}
		for _, time := range blind {
			if s.Unstamped != 0 {
				head.Unwatched = append(head.Unwatched, Span{Project: p.ID, Fields: s.fieldNames(s.Unstamped), From: time.From, To: time.To})
			}
		}
	}
	head.Names, err = s.names(ctx)
	return head, err
}

// appendTask shares the lists of field names between spans, through names.
func (s *site) appendTask(log *Log, t *task, names map[fieldSet][]string) {
	values := make(map[string]Value, len(t.values))
	for field := range (filled(t.values) &^ s.Private).all() {
		values[at(s.Fields, field)] = t.values[field]
	}
	log.Tasks = append(log.Tasks, Task{Key: t.key, ID: t.id, Created: t.created, Deleted: t.deleted, Values: values})
	firstID := int64(t.key) * idsPerTask
	for _, e := range t.events {
		if e.field != noField && s.Private.has(e.field) {
			e.before, e.after = Value{}, Value{}
		}
		log.Events = append(log.Events, Event{
			ID: firstID + e.id, Task: t.key, Project: e.project, Kind: e.kind, Field: at(s.Fields, e.field),
			Before: e.before, After: e.after, Since: e.since, At: e.at, By: e.by, Audience: e.audience,
		})
	}
	for _, known := range t.known {
		if names[known.fields] == nil {
			names[known.fields] = s.fieldNames(known.fields)
		}
		span := Span{Task: t.key, Project: t.project, Fields: names[known.fields], From: known.From, To: known.To}
		if known.follows != 0 {
			span.Follows = followsKey(t.project, known.follows, known.closed)
		}
		log.Watched = append(log.Watched, span)
	}
	for _, entry := range t.hours {
		entry.ID, entry.Task = firstID+entry.ID, t.key
		log.Time = append(log.Time, entry)
	}
}

// Add stores a ready-made past, such as a sample's, in one transaction. Its tasks must be new, and come with all their events in order.
// The log's keys only tie its parts together, and its ids are ignored. Recording goes on from where each task's past ends.
func (s Store) Add(ctx context.Context, log *Log) error {
	return s.update(ctx, func(site *site) error {
		tasks, err := site.tasksOf(log)
		if err != nil {
			return err
		}
		watchedUntil := map[blueprint.ID]int64{}
		for _, span := range log.Watched {
			if span.Task != 0 {
				continue
			}
			p := site.project(span.Project)
			p.Given, watchedUntil[p.ID] = append(p.Given, span), max(watchedUntil[p.ID], span.To)
		}
		for _, key := range slices.Sorted(maps.Keys(tasks)) {
			t := tasks[key]
			t.given = max(t.given, watchedUntil[site.project(t.project).ID])
			if err := site.saveTask(ctx, t, encodeTask(t)); err != nil {
				return fmt.Errorf("adding the past of task %s: %w", t.id.Label(), err)
			}
		}
		return site.saveNames(ctx, log.Names, true)
	})
}

// tasksOf puts each task of a log together.
func (s *site) tasksOf(log *Log) (map[Key]*task, error) {
	tasks := make(map[Key]*task, len(log.Tasks))
	for _, given := range log.Tasks {
		t := &task{id: given.ID, created: given.Created, deleted: given.Deleted, project: given.Values[projectField].ID()}
		for _, name := range slices.Sorted(maps.Keys(given.Values)) {
			t.values = with(t.values, s.field(name), given.Values[name])
		}
		tasks[given.Key] = t
	}
	for _, e := range log.Events {
		t, field := tasks[e.Task], noField
		if t == nil {
			return nil, fmt.Errorf("an event is of task %d, which the log lacks", e.Task)
		}
		if e.Field != "" {
			field = s.field(e.Field)
		}
		if e.Kind == Created {
			t.created = cmp.Or(t.created, e.At)
		}
		t.lastID, t.given = t.lastID+1, max(t.given, e.At)
		t.events = append(t.events, event{t.lastID, e.Project, e.Kind, field, e.Before, e.After, e.Since, e.At, e.By, e.Audience})
	}
	for _, span := range log.Watched {
		if t := tasks[span.Task]; t != nil {
			t.known, t.given = append(t.known, knownSpan{period: period{span.From, span.To}, fields: s.fieldSet(span.Fields)}), max(t.given, span.To)
		}
	}
	for _, entry := range log.Time {
		t := tasks[entry.Task]
		if t == nil {
			return nil, fmt.Errorf("a time entry is of task %d, which the log lacks", entry.Task)
		}
		t.lastID, t.given = t.lastID+1, max(t.given, entry.At)
		entry.ID, entry.Task = t.lastID, 0
		t.hours = append(t.hours, entry)
	}
	return tasks, nil
}
