package whatif

import (
	"slices"

	"graft/connectors/params"
	"graft/connectors/redmine/rest"
	"graft/engine/draft"
	"graft/internal/xslices"
)

func linksOf(task draft.Record, label string) []draft.Record {
	return xslices.Filter(task.Refs(links), func(link draft.Record) bool { return link.Text("label") == label })
}

func linkBetween(task draft.Record, label string, other draft.Record) draft.Record {
	return first(linksOf(task, label), func(link draft.Record) bool { return link.Ref("other") == other })
}

// leadsTo says whether links with one label lead from a task to another, which Redmine refuses to close into a circle.
func leadsTo(task draft.Record, label string, goal draft.Record, seen map[draft.Record]bool) bool {
	if seen[task] {
		return false
	}
	seen[task] = true
	return task == goal || slices.ContainsFunc(linksOf(task, label), func(link draft.Record) bool { return leadsTo(link.Ref("other"), label, goal, seen) })
}

func addLink(c change) error {
	label := params.Fold(c.Text("label"))
	kind, side := rest.KindOfLabel(label)
	other, err := c.otherTask("other")
	if err != nil || linkBetween(c.record, label, other).Exists() {
		return err
	}
	from, to := c.record, other
	if side == 1 || label == "relates to" && from.Number("id") > to.Number("id") {
		from, to = to, from
	}
	if kind.Types[0] == "" || (kind.Types[0] == "precedes" || kind.Types[0] == "blocks") && leadsTo(to, kind.Labels[0], from, map[draft.Record]bool{}) {
		return draft.ErrNoSuchValue
	}
	var delay any
	if kind.Types[0] == "precedes" {
		delay = c.Number("delay")
	}
	c.addEnd(from, kind.Labels[0], to, delay)
	c.addEnd(to, kind.Labels[1], from, delay)
	if kind.Types[0] == "precedes" && c.Has(tasks, "started", "due") {
		c.reschedule(to)
	}
	return nil
}

func (c change) addEnd(task draft.Record, label string, other draft.Record, delay any) {
	link := c.Add(links)
	setAll(link, values{"task": task, "label": label, "other": other, "other_id": other.Get("id"), "delay": delay})
	link.CopyFrom(other, "title", "url")
	task.Set(links, append(task.Refs(links), link))
}

func setAll(record draft.Record, fields values) {
	for field, value := range fields {
		record.Set(field, value)
	}
}

func removeLink(c change) error {
	task, other, label := c.record.Ref("task"), c.record.Ref("other"), c.record.Text("label")
	c.removeEnd(task, c.record)
	c.removeEnd(other, linkBetween(other, rest.Opposite(label), task))
	return nil
}

func (c change) removeEnd(task, link draft.Record) {
	task.Set(links, slices.DeleteFunc(task.Refs(links), func(other draft.Record) bool { return other == link }))
	link.Remove()
}
