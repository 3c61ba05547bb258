package whatif

import (
	"graft/blueprint"
	"graft/engine/decimal"
	"graft/engine/draft"
)

var timersUnknown = blueprint.Say("If a timer runs on a subtask that is finished, its time is added to the hours spent.")

func setStatus(step draft.Record, status string) {
	step.Set("status", status)
	step.Set("done", status == "done")
}

// finishSubtasks is what closing a task does to them. It leaves the task's hours alone.
func (c change) finishSubtasks(task draft.Record) {
	if (c.Has(tasks, "spent") || c.Has(subtasks, "spent")) && (!c.Has(tasks, "subtask_count") || task.Number("subtask_count") > 0) {
		c.CannotForesee(timersUnknown)
	}
	task.Derive("subtasks_done", func() any { return task.Get("subtask_count") })
	if c.Has(tasks, subtasks) {
		for _, step := range task.Refs(subtasks) {
			setStatus(step, "done")
		}
	}
}

// subtasksChanged does what Kanboard does after any write to one of a task's subtasks.
func (c change) subtasksChanged(task draft.Record) {
	for _, field := range []string{"estimated", "spent"} {
		if c.Has(links, field) {
			c.Need(tasks, field)
		}
		task.Derive(field, func() any {
			sum := 0.0
			for _, step := range task.Refs(subtasks) {
				sum = decimal.Add(sum, step.Number(field))
			}
			return sum
		})
	}
	c.stampProject(task)
	c.updateLinksTo(task)
}

func createSubtask(c change) (err error) {
	task, status := c.record, "todo"
	if c.given("status") {
		if status, err = c.word("status"); err != nil {
			return err
		}
	}
	person, err := c.owner(task.Ref("project"))
	if err != nil {
		return err
	}
	step := c.addItem(task, subtasks)
	step.Derive("position", func() any {
		last := 0.0
		for _, other := range task.Refs(subtasks) {
			last = max(last, other.Number("position"))
		}
		return last + 1
	})
	step.Set("title", c.text("title"))
	step.Set("owner", person)
	setStatus(step, status)
	for _, field := range []string{"estimated", "spent"} {
		hours, _ := c.stored(field).(float64)
		step.Set(field, hours)
	}
	task.Increase("subtask_count", 1)
	if status == "done" {
		task.Increase("subtasks_done", 1)
	}
	c.subtasksChanged(task)
	return nil
}

// setOnSubtask does nothing if the subtask has that value already, since a review would leave the change out.
func (c change) setOnSubtask(field string, value any) error {
	if !same(c.record.Get(field), value) {
		c.record.Set(field, value)
		c.subtasksChanged(c.record.Ref("task"))
	}
	return nil
}

func setSubtaskField(param, field string) func(change) error {
	return func(c change) error { return c.setOnSubtask(field, c.stored(param)) }
}

func setSubtaskOwner(c change) error {
	c.Need(subtasks, "owner")
	person, err := c.owner(c.record.Ref("task").Ref("project"))
	if err != nil {
		return err
	}
	return c.setOnSubtask("owner", person)
}

func setSubtaskStatus(c change) error {
	step := c.record
	status, err := c.word("status")
	if err != nil || status == step.Text("status") {
		return err
	}
	switch {
	case status == "done":
		step.Ref("task").Increase("subtasks_done", 1)
		if c.Has(tasks, "spent") || c.Has(subtasks, "spent") {
			c.CannotForesee(timersUnknown)
		}
	case step.Text("status") == "done":
		step.Ref("task").Increase("subtasks_done", -1)
	}
	setStatus(step, status)
	c.subtasksChanged(step.Ref("task"))
	return nil
}
