package whatif

import (
	"slices"
	"strings"

	"graft/blueprint"
	"graft/engine/draft"
	"graft/internal/xslices"
)

const (
	blockedBy   = "is blocked by"
	milestoneOf = "is a milestone of"
)

// labels are Kanboard's own, each with its opposite. An administrator can add others.
var labels = [][2]string{
	{"relates to", "relates to"}, {"blocks", blockedBy}, {"duplicates", "is duplicated by"},
	{"is a child of", "is a parent of"}, {"targets milestone", milestoneOf}, {"fixes", "is fixed by"},
}

// linkedFields are those in which a link describes the task that it leads to.
var linkedFields = []string{"title", "open", "done", "project_name", "column_name", "owner_name", "estimated", "spent"}

// bothEnds gives a label as Kanboard spells it, and its opposite. Both are empty for one that is not Kanboard's own.
func bothEnds(typed string) (label, opposite string) {
	for _, pair := range labels {
		for i := range pair {
			if strings.EqualFold(pair[i], typed) {
				return pair[i], pair[1-i]
			}
		}
	}
	return "", ""
}

// readsLinks says whether the snapshot has any. Its table of links is there either way.
func (c change) readsLinks() bool { return c.Has(tasks, links) }

// readsAnyLinks also counts what is worked out from them.
func (c change) readsAnyLinks() bool { return c.Has(tasks, links, "link_count", "milestone") }

// updateLinksTo brings the links that lead to a task up to date with it, and so the blockers of the tasks that have them.
func (c change) updateLinksTo(task draft.Record) {
	if !c.readsLinks() {
		return
	}
	for _, link := range c.Referring(links, "other", task) {
		describe(link, task)
		c.updateBlockers(link.Ref("task"))
	}
}

func describe(link, other draft.Record) {
	link.CopyFrom(other, "title", "open", "estimated", "spent")
	link.Derive("done", func() any { return isDone(other) })
	link.Derive("project_name", func() any { return other.Ref("project").Get("name") })
	link.Derive("column_name", func() any { return other.Ref("column").Get("name") })
	link.Derive("owner_name", func() any { return other.Ref("owner").Get("name") })
}

func (c change) updateBlockers(task draft.Record) {
	if !task.IsRead("blockers") {
		return
	}
	blocking := xslices.Filter(c.Referring(links, "task", task), func(link draft.Record) bool { return link.Text("label") == blockedBy })
	others := xslices.Map(blocking, func(link draft.Record) draft.Record { return link.Ref("other") })
	task.Set("depends_on", xslices.Filter(others, draft.Record.Exists))
	if c.Reads(tasks, "blockers") {
		task.Set("blockers", xslices.Filter(blocking, func(link draft.Record) bool { return !link.Bool("done") }))
	}
}

func (c change) linkBetween(task draft.Record, label string, other draft.Record) draft.Record {
	return first(xslices.Filter(task.Refs(links), func(link draft.Record) bool { return link.Text("label") == label && link.Ref("other") == other }))
}

func addLink(c change) error {
	if !c.readsAnyLinks() {
		return nil
	}
	c.NeedBeyondPage()
	label, _ := bothEnds(c.text("label"))
	if label == "" {
		return draft.ErrUnforeseeable
	}
	id, _ := c.values["other"].(int64)
	other := c.Find(tasks, blueprint.NumberID(id))
	if c.linkBetween(c.record, label, other).Exists() {
		return nil
	}
	if !other.Exists() || other == c.record {
		return draft.ErrNoSuchValue
	}
	c.link(c.record, label, other)
	return nil
}

// link makes both ends of a link.
func (c change) link(task draft.Record, label string, other draft.Record) {
	_, opposite := bothEnds(label)
	c.addEnd(task, label, other)
	c.addEnd(other, opposite, task)
}

func (c change) addEnd(task draft.Record, label string, other draft.Record) {
	task.Increase("link_count", 1)
	if label == milestoneOf {
		task.Set("milestone", true)
	}
	if link := c.addItem(task, links); link.Exists() {
		link.Set("label", label)
		link.Set("other", other)
		link.Set("other_id", other.Get("id"))
		link.CopyFrom(other, "url")
		describe(link, other)
		c.updateBlockers(task)
	}
}

func removeLink(c change) error {
	task, other := c.record.Ref("task"), c.record.Ref("other")
	_, opposite := bothEnds(c.record.Text("label"))
	if opposite == "" {
		return draft.ErrUnforeseeable
	}
	c.removeEnd(c.record)
	c.removeEnd(c.linkBetween(other, opposite, task))
	return nil
}

func (c change) removeEnd(link draft.Record) {
	task := link.Ref("task")
	if !task.Exists() {
		return
	}
	task.Increase("link_count", -1)
	for _, list := range []string{links, "blockers"} {
		task.Set(list, slices.DeleteFunc(task.Refs(list), func(other draft.Record) bool { return other == link }))
	}
	link.Remove()
	task.Derive("milestone", func() any {
		return slices.ContainsFunc(task.Refs(links), func(other draft.Record) bool { return other.Text("label") == milestoneOf })
	})
	c.updateBlockers(task)
}
