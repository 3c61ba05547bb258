package widget

import (
	"graft/engine/query"
	"graft/engine/view"
)

func (l *listing) fillRows(c *Context, rows *query.Rows, out *view.Widget, body *TableBody) error {
	rows, err := l.sheet.Sort(c, rows)
	if err != nil {
		return err
	}
	offset, count := c.page(rows.Len(), l.pageSize, out)
	err = l.fill(c, rows.Slice(offset, count), out, body)
	out.Total = rows.Len()
	return err
}

func (l *listing) fill(c *Context, page *query.Rows, out *view.Widget, body *TableBody) error {
	if err := l.sheet.Fill(c, page, out); err != nil {
		return err
	}
	return l.children.fill(c, page, body)
}

// fillGroups pages through the rows group by group. A closed group takes one line.
func (l *listing) fillGroups(c *Context, rows *query.Rows, out *view.Widget, body *TableBody) error {
	rows, err := l.sheet.Sort(c, rows)
	if err != nil {
		return err
	}
	groups, members, err := l.groups.of(c, rows)
	if err != nil {
		return err
	}
	total := 0
	body.Lines, body.GroupField = 0, &l.groups.key.Field
	for _, group := range groups {
		body.Lines, total = body.Lines+lines(group), total+group.Count
	}
	offset, count := c.page(body.Lines, l.pageSize, out)
	page := []int32{}
	for i, group := range groups {
		from, to := max(offset, 0), min(offset+count, lines(group))
		offset -= lines(group)
		if from >= to {
			continue
		}
		if !group.Closed {
			group.Shown, page = to-from, append(page, members[i][from:to]...)
		}
		body.Groups = append(body.Groups, group)
	}
	err = l.fill(c, rows.Take(page), out, body)
	out.Total = total
	return err
}

func lines(group Group) int {
	if group.Closed {
		return 1
	}
	return group.Count
}
