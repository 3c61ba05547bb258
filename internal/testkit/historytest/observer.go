package historytest

import (
	"context"

	"graft/blueprint"
	"graft/connectors"
	"graft/connectors/history"
)

// observer shows a recorder the world as a connector would have read it at one time.
type observer struct {
	*World
	since, time int64
}

// Replay has the recorder read the world at even steps of its past, each time with a whole feed of what happened since.
// Like Kanboard's, the feed has a copy of the task in each entry, and leaves out tags and deletions.
func (w *World) Replay(ctx context.Context, config history.Config, step int64) error {
	o := &observer{World: w}
	config.Observer, config.Unstamped = o, []string{"tags"}
	recorder := history.NewRecorder(config)
	for o.time = w.Watched[0][0]; o.time <= w.Now.Unix(); o.since, o.time = o.time, o.time+step {
		if err := recorder.Record(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (o *observer) Refresh(context.Context, connectors.Need, connectors.Freshness) error { return nil }

func (o *observer) CatchUp(context.Context, connectors.Need, connectors.Freshness, []blueprint.ID) error {
	return nil
}

func (o *observer) Observe() history.Observation {
	when := history.Moment{From: o.time, To: o.time, Began: o.time * 1000, Ended: o.time * 1000}
	all := history.Observation{Listed: when, Complete: true}
	names := o.Log(nil, nil).Names
	for project := 1; project <= o.Projects; project++ {
		tasks, entries, changed := o.read(project)
		all.Projects = append(all.Projects, history.ObservedProject{
			ID: id(project), Name: projectName(project), Changed: changed,
			Reads: []history.Read{{When: when, Fields: fields[1:], Changed: changed, Load: func() ([]history.Snapshot, []history.Name, bool) { return tasks, names, true }}},
			Feeds: []history.Feed{{When: when, Load: func() ([]history.Entry, []history.Name, int64, bool) { return entries, nil, o.since, true }}},
		})
	}
	return all
}

func (o *observer) read(project int) (tasks []history.Snapshot, entries []history.Entry, changed int64) {
	for _, t := range o.Tasks {
		for i, s := range t.States {
			if s.From > o.time || s.Project != project {
				continue
			}
			changed = max(changed, s.From)
			if last, exists := t.At(o.time); exists && last.From == s.From {
				tasks = append(tasks, t.snapshot(i))
			}
			if entry := t.entry(i, o.People); s.From > o.since && (i == 0 || entry.Changed != nil) {
				entries = append(entries, entry)
			}
		}
	}
	return tasks, entries, changed
}

// snapshot gives one of a task's states, with the time of its last change as each field's stamp.
func (t *Task) snapshot(state int) history.Snapshot {
	made := history.Snapshot{ID: id(t.ID), Created: t.States[0].From}
	for f, value := range t.States[state].values() {
		made.Fields = append(made.Fields, history.FieldValue{Name: fields[f], Value: value, Stamp: t.States[state].From})
	}
	return made
}

func (t *Task) entry(state, people int) history.Entry {
	s := t.States[state]
	entry := history.Entry{Number: s.From, At: s.From, By: s.author(people), Task: t.snapshot(state)}
	entry.Task.Fields = entry.Task.Fields[:len(fields)-1]
	if state == 0 {
		entry.Kind = history.Created
		return entry
	}
	before := t.States[state-1].values()
	for f, field := range entry.Task.Fields {
		if field.Value != before[f] {
			entry.Changed = append(entry.Changed, field.Name)
		}
	}
	return entry
}
