package kanboard

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"graft/connectors/cache"
	"graft/connectors/kanboard/mirror"
	"graft/connectors/kanboard/rpc"
	"graft/engine/table"
	"graft/internal/xslices"
)

// detailRows is one kind of detail, by the row of its task.
type detailRows struct {
	byTask []*mirror.Detail // nil where the task has none
	unread []bool           // nil when all are read
}

// item is a subtask, comment, link or file, with the id of its task.
type item struct {
	*mirror.Item
	task rpc.Int
}

var subtaskStatuses = map[rpc.Int]string{0: "todo", 1: "in_progress", 2: "done"}

func (b *builder) addDetails() {
	b.addSubtasks()
	b.addComments()
	b.addFiles()
	b.addExternalLinks()
	b.addLinks()
	if b.wants.Has(mirror.Tags) {
		b.tables[Tasks].Columns["tags"] = b.tagLists()
	}
	if b.wants.Has(mirror.Custom) {
		b.tables[Tasks].Columns["custom"] = b.customMaps()
	}
}

func (b *builder) detailsOf(part mirror.Part) (details detailRows) {
	if !b.wants.Has(part) {
		return details
	}
	details.byTask = make([]*mirror.Detail, len(b.tasks.ids))
	for home, p := range b.kept.Projects {
		kept := p.Details[part]
		for i := range kept {
			row, ok := b.tasks.rowIn(home, float64(kept[i].Task))
			if !ok {
				continue
			}
			details.byTask[row] = &kept[i].Detail
			if kept[i].Unread() {
				if details.unread == nil {
					details.unread = make([]bool, len(b.tasks.ids))
				}
				details.unread[row] = true
			}
		}
	}
	return details
}

// holders says which detail has each item. On SQLite a deleted item's id is used again, so the later read wins.
func (d detailRows) holders() map[rpc.Int]*mirror.Detail {
	holders := map[rpc.Int]*mirror.Detail{}
	for _, detail := range d.byTask {
		for i := 0; detail != nil && i < len(detail.Items); i++ {
			if rival := holders[detail.Items[i].ID]; rival == nil || rival.Read < detail.Read {
				holders[detail.Items[i].ID] = detail
			}
		}
	}
	return holders
}

// itemsOf lists one kind of item by id, and gives each task its list of them.
func (b *builder) itemsOf(entity string) (rows []item, ids table.Numbers, lists table.Lists) {
	details := b.detailsOf(listParts[entity])
	holders := details.holders()
	lists, listed := listsOf(len(details.byTask), func(row int) (items []item) {
		if detail := details.byTask[row]; detail != nil {
			for i := range detail.Items {
				if holders[detail.Items[i].ID] == detail {
					items = append(items, item{&detail.Items[i], rpc.Int(b.tasks.ids[row])})
				}
			}
		}
		return items
	})
	order := table.Sequence(len(listed))
	slices.SortStableFunc(order, func(x, y int32) int { return cmp.Compare(listed[x].ID, listed[y].ID) })
	refs := table.Refs{Entity: entity, Rows: make([]int32, len(listed))}
	for row, position := range order {
		refs.Rows[position] = int32(row)
	}
	lists.Items, lists.Unread = refs, details.unread
	if b.wants.Has(listParts[entity]) {
		b.tables[Tasks].Columns[entity] = lists
	}
	rows = table.Gather(listed, order, item{})
	return rows, floats(rows, func(i item) rpc.Int { return i.ID }), lists
}

func (b *builder) addSubtasks() {
	rows, ids, _ := b.itemsOf(Subtasks)
	b.add(Subtasks, ids, makers{
		"task":      refColumn(b, Tasks, rows, func(i item) rpc.Int { return i.task }),
		"title":     textColumn(rows, func(i item) rpc.Text { return i.Title }),
		"status":    optionalTextColumn(rows, func(i item) string { return subtaskStatuses[i.Status] }),
		"done":      boolColumn(rows, func(i item) bool { return subtaskStatuses[i.Status] == "done" }),
		"owner":     refColumn(b, Users, rows, func(i item) rpc.Int { return i.User }),
		"estimated": numberColumn(rows, func(i item) rpc.Float { return i.Estimated }),
		"spent":     numberColumn(rows, func(i item) rpc.Float { return i.Spent }),
		"position":  numberColumn(rows, func(i item) rpc.Int { return i.Position }),
		"url": func() table.Column {
			return table.Take(b.tables[Tasks].Columns["url"], xslices.Map(rows, func(i item) int32 { return rowOf(b.tasks.ids, float64(i.task)) }))
		},
	})
}

func (b *builder) addComments() {
	rows, ids, _ := b.itemsOf(Comments)
	b.add(Comments, ids, makers{
		"task": refColumn(b, Tasks, rows, func(i item) rpc.Int { return i.task }),
		"text": textColumn(rows, func(i item) rpc.Text { return i.Comment }),
		"mentions": func() table.Column {
			lists, usernames := listsOf(len(rows), func(row int) []string { return rpc.Mentions(string(rows[row].Comment)) })
			lists.Items = table.Encode(usernames)
			return lists
		},
		"author":   refColumn(b, Users, rows, func(i item) rpc.Int { return i.User }),
		"created":  timeColumn(rows, func(i item) rpc.Int { return i.Created }),
		"modified": timeColumn(rows, func(i item) rpc.Int { return cmp.Or(i.Modified, i.Created) }),
		"url":      textColumn(rows, func(i item) string { return fmt.Sprintf("%s#comment-%d", b.TaskURL(int64(i.task)), i.ID) }),
	})
}

func (b *builder) addExternalLinks() {
	rows, ids, _ := b.itemsOf(ExternalLinks)
	b.add(ExternalLinks, ids, makers{
		"task":    refColumn(b, Tasks, rows, func(i item) rpc.Int { return i.task }),
		"title":   textColumn(rows, func(i item) rpc.Text { return i.Title }),
		"url":     textColumn(rows, func(i item) rpc.Text { return i.Address }),
		"kind":    textColumn(rows, func(i item) rpc.Text { return i.LinkType }),
		"created": timeColumn(rows, func(i item) rpc.Int { return i.Created }),
		"creator": refColumn(b, Users, rows, func(i item) rpc.Int { return i.User }),
	})
}

func (b *builder) tagLists() table.Column {
	tags := make([][]string, len(b.tasks.ids))
	for home, p := range b.kept.Projects {
		if p.Tags == nil {
			continue
		}
		joined := cache.Texts("tags", p.Tags)
		sets := xslices.Map(joined.Words, func(word string) []string {
			return slices.DeleteFunc(strings.Split(word, mirror.TagSeparator), func(tag string) bool { return tag == "" })
		})
		for i, id := range cache.Numbers("id", p.Tags) {
			if row, ok := b.tasks.rowIn(home, id); ok {
				tags[row] = sets[joined.Codes[i]]
			}
		}
	}
	offBoard := b.detailsOf(mirror.TaskTags)
	lists, names := listsOf(len(tags), func(row int) []string {
		if detail := offBoard.byTask[row]; detail != nil {
			return xslices.Map(slices.Sorted(maps.Values(detail.Values)), func(name rpc.Text) string { return string(name) })
		}
		return tags[row]
	})
	lists.Items, lists.Unread = table.Encode(names), offBoard.unread
	return lists
}

func (b *builder) customMaps() table.Column {
	details := b.detailsOf(mirror.Custom)
	var values []string
	lists, keys := listsOf(len(details.byTask), func(row int) (keys []string) {
		if detail := details.byTask[row]; detail != nil {
			for _, key := range slices.Sorted(maps.Keys(detail.Values)) {
				keys, values = append(keys, key), append(values, string(detail.Values[key]))
			}
		}
		return keys
	})
	lists.Items, lists.Unread = table.Encode(keys), details.unread
	return table.Maps{Keys: lists, Values: table.Encode(values)}
}

// link is a link with the latest that is known of the task it leads to.
type link struct {
	mirror.Item
	task  rpc.Int
	other int32 // that task's row, if the user can open it
}

func (b *builder) addLinks() {
	items, ids, lists := b.itemsOf(Links)
	rows := b.currentLinks(items)
	done := func(l link) bool { return !bool(l.OtherOpen) || b.done.counts(l.OtherProject, l.ColumnName) }
	b.add(Links, ids, makers{
		"task":  refColumn(b, Tasks, rows, func(l link) rpc.Int { return l.task }),
		"label": textColumn(rows, func(l link) rpc.Text { return l.Label }),
		"other": func() table.Column {
			return table.Refs{Entity: Tasks, Rows: xslices.Map(rows, func(l link) int32 { return l.other })}
		},
		"title":        textColumn(rows, func(l link) rpc.Text { return l.Title }),
		"other_id":     numberColumn(rows, func(l link) rpc.Int { return l.Other }),
		"url":          textColumn(rows, func(l link) string { return b.TaskURL(int64(l.Other)) }),
		"open":         boolColumn(rows, func(l link) rpc.Flag { return l.OtherOpen }),
		"done":         boolColumn(rows, done),
		"project_name": textColumn(rows, func(l link) rpc.Text { return l.ProjectName }),
		"column_name":  textColumn(rows, func(l link) rpc.Text { return l.ColumnName }),
		"owner_name":   optionalTextColumn(rows, func(l link) rpc.Text { return cmp.Or(l.OwnerName, l.OwnerUsername) }),
		"estimated":    numberColumn(rows, func(l link) rpc.Float { return l.OtherEstimated }),
		"spent":        numberColumn(rows, func(l link) rpc.Float { return l.OtherSpent }),
	})
	if b.wants.Has(mirror.Links) {
		columns := b.tables[Tasks].Columns
		columns[Links] = b.withoutPartial(lists)
		columns["blockers"] = picked(lists, Links, func(row int32) (int32, bool) { return row, rows[row].Label == mirror.BlockedBy && !done(rows[row]) })
		columns["depends_on"] = picked(lists, Tasks, func(row int32) (int32, bool) {
			return rows[row].other, rows[row].Label == mirror.BlockedBy && rows[row].other != table.NoRow
		})
	}
}

// withoutPartial marks as unread the links of tasks that are only known to have no blockers.
func (b *builder) withoutPartial(links table.Lists) table.Lists {
	details := b.detailsOf(mirror.Links)
	unread := xslices.Map(details.byTask, func(d *mirror.Detail) bool { return d != nil && (d.Unread() || d.Partial()) })
	if slices.Contains(unread, true) {
		links.Unread = unread
	}
	return links
}

// currentLinks prefers a linked task's own row to the link's copy of it: nothing tells when that copy is out of date.
func (b *builder) currentLinks(items []item) []link {
	t := b.tasks
	return xslices.Map(items, func(i item) link {
		l := link{Item: *i.Item, task: i.task, other: rowOf(t.ids, float64(i.Other))}
		if l.other == table.NoRow {
			return l
		}
		titles := b.tables[Tasks].Columns["title"].(table.Texts)
		l.Title, l.OtherOpen = rpc.Text(titles.Words[titles.Codes[l.other]]), t.numbers("open")[l.other] != 0
		l.OtherEstimated, l.OtherSpent = rpc.Float(t.numbers("estimated")[l.other]), rpc.Float(t.numbers("spent")[l.other])
		l.OwnerName, l.OwnerUsername = rpc.Text(b.userName(t.numbers("owner")[l.other])), ""
		home := b.kept.Projects[t.homes[l.other]]
		l.OtherProject, l.ProjectName = home.ID, home.Name
		if column := b.row(Columns, t.numbers("column")[l.other]); column != table.NoRow {
			l.ColumnName = b.groupings[mirror.Columns][column].Name
		}
		return l
	})
}

// picked derives lists of references to entity from each task's links.
func picked(links table.Lists, entity string, pick func(link int32) (row int32, ok bool)) table.Lists {
	all := links.Items.(table.Refs).Rows
	lists, rows := listsOf(links.Len(), func(task int) (rows []int32) {
		for _, link := range all[links.Offsets[task]:links.Offsets[task+1]] {
			if row, ok := pick(link); ok {
				rows = append(rows, row)
			}
		}
		return rows
	})
	lists.Items, lists.Unread = table.Refs{Entity: entity, Rows: rows}, links.Unread
	return lists
}
