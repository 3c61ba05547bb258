package kanboard

import (
	"cmp"

	"graft/connectors/kanboard/mirror"
	"graft/connectors/kanboard/rpc"
	"graft/engine/table"
	"graft/internal/xslices"
)

const blockedBy = "is blocked by"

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
		columns["blockers"] = picked(lists, Links, func(row int32) (int32, bool) { return row, rows[row].Label == blockedBy && !done(rows[row]) })
		columns["depends_on"] = picked(lists, Tasks, func(row int32) (int32, bool) {
			return rows[row].other, rows[row].Label == blockedBy && rows[row].other != table.NoRow
		})
	}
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
