package whatif

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"graft/connectors/params"
	"graft/connectors/redmine/edit"
	"graft/connectors/redmine/rest"
	"graft/engine/draft"
)

// set is update for the change's own task, which may not set what Redmine works out from the task's subtasks.
func (c change) set(changes values) error {
	for _, field := range derivedFields {
		if _, sets := changes[field]; sets && c.Has(tasks, shownOfParent...) && len(c.record.Refs("subtasks")) > 0 && c.isDerived(c.record, field) {
			return errDerived
		}
	}
	c.update(c.record, changes)
	return nil
}

func setChosen(param, field string) func(change) error {
	return func(c change) error {
		if !c.Has(tasks, field, "modified") {
			return nil
		}
		chosen, err := c.chosen(param, field, c.record.Ref("project"))
		if err != nil {
			return err
		}
		return c.set(values{field: chosen})
	}
}

// setTracker also gives a task that had its old tracker's first status the new one's.
func setTracker(c change) error {
	tracker, err := c.chosen("tracker", "tracker", draft.Record{})
	if err != nil {
		return err
	}
	if c.record.Ref("column") == c.record.Ref("tracker").Ref("default_status") {
		c.setStatus(c.record, tracker.Ref("default_status"))
	}
	return c.set(values{"tracker": tracker})
}

func setTitle(c change) error {
	for entity, field := range map[string]string{links: "other", timeEntries: "task"} {
		if c.Has(entity, "title") {
			for _, record := range c.Referring(entity, field, c.record) {
				record.Set("title", c.Text("title"))
			}
		}
	}
	return c.set(values{"title": c.Text("title")})
}

// withCRLF gives a description the line ends that Redmine stores.
var withCRLF = strings.NewReplacer("\r\n", "\r\n", "\r", "\r\n", "\n", "\r\n").Replace

func setDescription(c change) error {
	return c.set(values{"description": withCRLF(c.Text("description"))})
}

func setPriority(c change) error {
	if !c.priorityAt(c.Args["priority"]).Exists() {
		return draft.ErrNoSuchValue
	}
	return c.set(values{"priority": c.Args["priority"]})
}

func setEstimated(c change) error { return c.set(values{"estimated": edit.Hours(c.Number("hours"))}) }

func setProgress(c change) error {
	return c.set(values{"progress": math.Round(100*c.Number("progress")) / 100})
}

func holdsPoints(name string) bool { return rest.CustomField{Ref: rest.Ref{Name: name}}.HoldsPoints() }

// customName spells a field's name as the tasks that have a value in it do.
func (c change) customName(matches func(string) bool, otherwise string) string {
	for _, task := range append([]draft.Record{c.record}, c.All(tasks)...) {
		for _, entry := range task.Entries("custom") {
			if matches(entry.Key) {
				return entry.Key
			}
		}
	}
	return otherwise
}

func setCustom(c change) error {
	name, value := c.Text("name"), strings.TrimSpace(c.Text("value"))
	c.setEntry(func(other string) bool { return params.Fold(other) == params.Fold(name) }, name, value)
	if holdsPoints(name) {
		points, _ := strconv.ParseFloat(value, 64) // what is no number counts as 0
		c.record.Set("score", points)
	}
	return nil
}

func setScore(c change) error {
	points := edit.Hours(c.Number("score"))
	text := ""
	if points != 0 {
		text = strconv.FormatFloat(points, 'f', -1, 64)
	}
	c.setEntry(holdsPoints, "Story points", text)
	c.record.Set("score", points)
	return nil
}

// setEntry sets a custom field, or with "" clears it.
func (c change) setEntry(matches func(string) bool, name, value string) {
	c.record.Set("modified", c.now())
	c.record.Derive("custom", func() any {
		entry := draft.Entry{Key: c.customName(matches, name), Value: value}
		entries := slices.DeleteFunc(c.record.Entries("custom"), func(other draft.Entry) bool { return other.Key == entry.Key })
		if value != "" {
			entries = append(entries, entry)
		}
		return entries
	})
}

func moveTo(param string) func(change) error {
	return func(c change) error {
		status, err := c.chosen(param, "column", draft.Record{})
		c.setStatus(c.record, status)
		return err
	}
}

// moveToFirst takes the first closed status, or the first open one.
func moveToFirst(closed bool) func(change) error {
	return func(c change) error {
		if c.record.Bool("open") == closed {
			c.setStatus(c.record, first(c.inOrder(columns), func(status draft.Record) bool { return status.Bool("closed") == closed }))
		}
		return nil
	}
}

// setStatus also closes the duplicates of a task that it closes.
func (c change) setStatus(task, status draft.Record) {
	if !status.Exists() || task.Ref("column") == status {
		return
	}
	closed, done := status.Bool("closed"), status.Bool("done")
	closing := closed && task.Bool("open")
	for field, holds := range map[string]bool{"closed": closed, "finished": done} {
		task.Derive(field, func() any {
			if !holds {
				return nil
			}
			return cmp.Or(task.Get(field), any(c.now()))
		})
	}
	task.Set("moved", c.now())
	task.Derive("stage", func() any { return status.Get("name") })
	task.Set("done", done)
	c.update(task, values{"column": status, "open": !closed})
	if !closing {
		return
	}
	for _, link := range linksOf(task, "is duplicated by") {
		if duplicate := link.Ref("other"); duplicate.Bool("open") {
			c.setStatus(duplicate, status)
		}
	}
}
