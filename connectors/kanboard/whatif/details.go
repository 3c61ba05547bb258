package whatif

import (
	"slices"
	"strings"

	"graft/connectors/kanboard/rpc"
	"graft/engine/draft"
)

// addItem makes a subtask, a comment, a link or a file at the end of a task's list, if the view reads that list.
func (c change) addItem(task draft.Record, entity string) draft.Record {
	if !c.Has(tasks, entity) {
		return draft.Record{}
	}
	item := c.Add(entity)
	item.Set("task", task)
	item.Derive("url", func() any { return task.Get("url") })
	task.Set(entity, append(task.Refs(entity), item))
	return item
}

func addComment(c change) error {
	c.record.Increase("comment_count", 1)
	comment := c.addItem(c.record, comments)
	comment.Set("text", c.text("text"))
	comment.Set("mentions", rpc.Mentions(c.text("text")))
	comment.Set("author", c.Me())
	comment.Set("created", c.now())
	comment.Set("modified", c.now())
	return nil
}

func addTag(c change) error {
	c.tag(c.record, c.text("tag"))
	return nil
}

// tag adds one, spelt as the tasks of its project have it.
func (c change) tag(task draft.Record, name string) {
	task.Derive("tags", func() any {
		tags := task.Texts("tags")
		if placeOfTag(tags, name) >= 0 {
			return tags
		}
		var known []string
		for _, other := range c.Referring(tasks, "project", task.Ref("project")) {
			known = append(known, other.Known("tags")...)
		}
		if place := placeOfTag(known, name); place >= 0 {
			name = known[place]
		}
		return slices.Sorted(slices.Values(append(tags, name)))
	})
}

func placeOfTag(tags []string, name string) int {
	if place := slices.Index(tags, name); place >= 0 {
		return place
	}
	return slices.IndexFunc(tags, func(tag string) bool { return strings.EqualFold(tag, name) })
}

func removeTag(c change) error {
	c.record.Derive("tags", func() any {
		tags := c.record.Texts("tags")
		if place := placeOfTag(tags, c.text("tag")); place >= 0 {
			return slices.Delete(tags, place, place+1)
		}
		return tags
	})
	return nil
}

func setCustom(c change) error {
	c.record.Derive("custom", func() any {
		entries := slices.DeleteFunc(c.record.Entries("custom"), func(entry draft.Entry) bool { return entry.Key == c.text("name") })
		if c.values["value"] != nil {
			entries = append(entries, draft.Entry{Key: c.text("name"), Value: c.text("value")})
		}
		slices.SortFunc(entries, func(a, b draft.Entry) int { return strings.Compare(a.Key, b.Key) })
		return entries
	})
	return nil
}
