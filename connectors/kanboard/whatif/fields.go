package whatif

import (
	"slices"
	"time"

	"graft/connectors/kanboard/edit"
	"graft/engine/draft"
)

// update is Kanboard's updateTask. A review leaves out a change that changes nothing, so that moves no stamp.
func (c change) update(values map[string]any) error {
	task, changed := c.record, false
	for field, value := range values {
		if c.Has(tasks, "modified") || c.Has(projects, "modified") {
			changed = changed || !same(task.Get(field), value)
		}
		if c.Has(links, linkedFields...) && slices.Contains([]string{"title", "owner", "estimated", "spent"}, field) {
			c.Need(tasks, field)
		}
		task.Set(field, value)
	}
	if due, isSet := values["due"]; isSet {
		c.setDeadline(task, due)
	}
	if changed {
		c.stamp(task)
	}
	c.updateLinksTo(task)
	return nil
}

func same(held, value any) bool {
	if record, isRecord := value.(draft.Record); isRecord && !record.Exists() {
		return held == nil
	}
	return held == value
}

// stamp notes that a task, and so its project, was changed just now.
func (c change) stamp(task draft.Record) {
	task.Set("modified", c.now())
	c.stampProject(task)
}

func (c change) stampProject(task draft.Record) {
	if c.Has(projects, "modified") {
		task.Ref("project").Set("modified", c.now())
	}
}

func (c change) setDeadline(task draft.Record, due any) {
	if at, isSet := due.(int64); isSet {
		due = c.deadline(at, c.Now.Location())
	}
	task.Set("deadline", due)
}

func setField(param, field string) func(change) error {
	return func(c change) error { return c.update(map[string]any{field: c.stored(param)}) }
}

func setDescription(c change) error {
	return c.update(map[string]any{"description": c.text("description")})
}

func setColor(c change) error {
	color, err := c.word("color")
	if err != nil {
		return err
	}
	return c.update(map[string]any{"color": color})
}

func setCategory(c change) error {
	if !c.Has(tasks, "category", "modified") && !c.Has(projects, "modified") {
		return nil
	}
	category, err := c.part("category", categories, c.record.Ref("project"))
	if err != nil {
		return err
	}
	return c.update(map[string]any{"category": category})
}

func reassign(c change) error {
	if c.Has(tasks, "modified") || c.Has(projects, "modified") {
		c.Need(tasks, "owner")
	}
	person, err := c.owner(c.record.Ref("project"))
	if err != nil {
		return err
	}
	defer c.updatePeople(c.record)()
	return c.update(map[string]any{"owner": person})
}

// updatePeople is for a task that is to get another owner or project. Call what it gives afterwards.
// People belong to the projects in which they own tasks, and one who is in none is no longer listed.
func (c change) updatePeople(task draft.Record) (after func()) {
	if !c.Lists(users) && !c.Has(users, "projects") {
		return func() {}
	}
	earlier := task.Ref("owner")
	return func() {
		c.updateProjectsOf(task.Ref("owner"))
		if earlier.Exists() && !c.updateProjectsOf(earlier) && !c.HasPast() && !earlier.IsReferredTo() {
			earlier.Remove()
		}
	}
}

// updateProjectsOf says whether the person is still in any project.
func (c change) updateProjectsOf(person draft.Record) bool {
	assignable := person.Refs("assignable_in")
	if len(assignable) > 0 && !c.Has(users, "projects") {
		return true
	}
	within := map[draft.Record]bool{}
	for _, task := range c.Referring(tasks, "owner", person) {
		within[task.Ref("project")] = true
	}
	all := slices.DeleteFunc(c.All(projects), func(project draft.Record) bool { return !within[project] && !slices.Contains(assignable, project) })
	person.Set("projects", all)
	return len(all) > 0
}

// setDates sets those that are given; fields holds the field of each parameter.
func setDates(fields map[string]string) func(change) error {
	return func(c change) error {
		values := map[string]any{}
		for param := range c.values {
			values[fields[param]] = c.stored(param)
		}
		return c.update(values)
	}
}

func clearDate(field string) func(change) error {
	return func(c change) error { return c.update(map[string]any{field: nil}) }
}

func shiftDates(fields ...string) func(change) error {
	return func(c change) error {
		values := map[string]any{}
		for _, field := range fields {
			if at, isSet := c.record.Get(field).(int64); isSet {
				values[field] = edit.Shifted(time.Unix(at-at%60, 0).In(c.Now.Location()), int(c.values["days"].(float64))).Unix()
			}
		}
		return c.update(values)
	}
}
