package whatif

import (
	"cmp"
	"math"
	"slices"

	"graft/blueprint"
	"graft/engine/draft"
	"graft/internal/xslices"
)

var (
	// derivedFields are those that Redmine works out for a parent, from its subtasks' feedingParent.
	derivedFields = []string{"started", "due", "priority", "progress"}
	feedingParent = append([]string{"open", "estimated"}, derivedFields...)
	shownOfParent = append([]string{"priority_name"}, derivedFields...)
)

var errDerived = blueprint.Say("Redmine works this out from the task's subtasks.").Err()

// isDerived goes by whether the task holds what its subtasks give, since Redmine's settings cannot be read.
// A task that is to get its first subtask is taken to follow it, as is usual.
func (c change) isDerived(task draft.Record, field string) bool {
	c.needEveryTask()
	return len(task.Refs("subtasks")) == 0 || task.Get(field) == c.derived(task, field)
}

// keepDerived is for a task whose subtasks are about to change. Call what it gives afterwards.
func (c change) keepDerived(parent draft.Record) (after func()) {
	if !parent.Exists() || !c.Has(tasks, shownOfParent...) {
		return func() {}
	}
	fields := xslices.Filter(derivedFields, func(field string) bool { return c.isDerived(parent, field) })
	return func() {
		changes := values{}
		for _, field := range fields {
			changes[field] = c.derived(parent, field)
		}
		if len(parent.Refs("subtasks")) > 0 {
			c.update(parent, changes)
		}
	}
}

func (c change) derived(parent draft.Record, field string) any {
	children := parent.Refs("subtasks")
	switch field {
	case "progress":
		return progressOf(children)
	case "priority":
		highest := 0.0
		for _, child := range children {
			if child.Bool("open") {
				highest = max(highest, child.Number("priority"))
			}
		}
		if highest == 0 {
			return c.usualPriority()
		}
		return highest
	}
	var days []int64
	for _, child := range children {
		if day, has := child.Get(field).(int64); has {
			days = append(days, day)
		}
	}
	switch {
	case len(days) == 0:
		return nil
	case field == "started":
		return slices.Min(days)
	default:
		return slices.Max(days)
	}
}

// progressOf weighs each task by its estimate, and one that has none by the average.
func progressOf(children []draft.Record) float64 {
	var hours, estimated, done float64
	for _, child := range children {
		if total := totalEstimate(child); total > 0 {
			hours, estimated = hours+total, estimated+1
		}
	}
	average := cmp.Or(hours/max(estimated, 1), 1)
	for _, child := range children {
		progress := 1.0
		if child.Bool("open") {
			progress = child.Number("progress")
		}
		done += progress * cmp.Or(totalEstimate(child), average)
	}
	return math.Floor(100*done/average/float64(max(len(children), 1))+1e-9) / 100
}

func totalEstimate(task draft.Record) float64 {
	hours := task.Number("estimated")
	for _, child := range task.Refs("subtasks") {
		hours += totalEstimate(child)
	}
	return hours
}

func setParent(c change) (err error) {
	var parent draft.Record
	if c.Args["parent"] != nil {
		if parent, err = c.otherTask("parent"); err != nil {
			return err
		}
	}
	for above := parent; above.Exists(); above = above.Ref("parent") {
		if above == c.record {
			return draft.ErrNoSuchValue
		}
	}
	c.adopt(parent, c.record)
	return nil
}

// adopt moves a task below a parent, which may be none.
func (c change) adopt(parent, task draft.Record) {
	former := task.Ref("parent")
	if former == parent {
		return
	}
	defer c.keepDerived(former)()
	defer c.keepDerived(parent)()
	former.Set("subtasks", slices.DeleteFunc(former.Refs("subtasks"), func(child draft.Record) bool { return child == task }))
	parent.Set("subtasks", slices.SortedFunc(slices.Values(append(parent.Refs("subtasks"), task)), func(a, b draft.Record) int {
		return cmp.Compare(a.Number("id"), b.Number("id"))
	}))
	task.Set("parent", parent)
	for _, changed := range []draft.Record{task, former, parent} {
		changed.Set("modified", c.now())
	}
}
