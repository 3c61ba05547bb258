package whatif

import (
	"cmp"
	"time"

	"graft/connectors/redmine/edit"
	"graft/connectors/redmine/rest"
	"graft/engine/draft"
)

func addComment(c change) error {
	task := c.record
	task.Set("modified", c.now())
	task.Increase("comment_count", 1)
	if !c.Has(tasks, comments) {
		return nil
	}
	comment := c.Add(comments)
	setAll(comment, values{"task": task, "text": c.Text("text"), "author": c.Me(), "created": c.now(), "private": c.Args["private"] == true, "mentions": rest.Mentions(c.Text("text"))})
	task.Set(comments, append(task.Refs(comments), comment))
	return nil
}

func logTime(c change) error {
	task, hours := c.record, edit.Hours(c.Number("hours"))
	if c.Has(timeEntries, "id") {
		activity, err := c.chosen("activity", "activity", draft.Record{})
		if err != nil {
			return err
		}
		entry := c.Add(timeEntries)
		setAll(entry, values{"task": task, "task_id": task.Get("id"), "user": c.Me(), "hours": hours, "activity": activity, "comment": c.Text("comment"),
			"at": c.stored(cmp.Or(c.Text("date"), c.Now.Format(time.DateOnly))), "created": c.now()})
		entry.CopyFrom(task, "project", "title", "url")
	}
	task.Increase("spent", hours)
	return nil
}

func createTask(c change) error {
	_, err := c.create(c.record, draft.Record{})
	return err
}

func createSubtask(c change) error {
	task, err := c.create(c.record.Ref("project"), c.record.Ref("tracker"))
	if err == nil {
		c.adopt(c.record, task)
	}
	return err
}

// create adds a task to a project, with that tracker unless the change names one.
func (c change) create(project, tracker draft.Record) (draft.Record, error) {
	chosen := map[string]draft.Record{}
	for _, field := range []string{"tracker", "owner", "column", "version", "category"} {
		var err error
		if chosen[field], err = c.chosen(field, field, project); err != nil {
			return draft.Record{}, err
		}
	}
	tracker = cmp.Or(chosen["tracker"], tracker, first(c.inOrder(trackers), draft.Record.Exists))
	task := c.Add(tasks)
	setAll(task, values{
		"title": c.Text("title"), "description": withCRLF(c.Text("description")), "project": project, "tracker": tracker, "creator": c.Me(),
		"owner": chosen["owner"], "version": chosen["version"], "category": chosen["category"], "created": c.now(), "open": true, "private": false,
		"started": c.stored(c.Text("start")), "due": c.stored(c.Text("due")),
		"estimated": edit.Hours(c.Number("estimated")), "spent": 0.0, "score": 0.0, "progress": 0.0, "comment_count": 0.0,
	})
	c.update(task, values{"priority": cmp.Or(c.Args["priority"], c.usualPriority())})
	c.setStatus(task, cmp.Or(chosen["column"], tracker.Ref("default_status")))
	return task, nil
}
