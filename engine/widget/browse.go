package widget

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/view"
)

// Search keeps the rows whose shown values hold what the viewer typed.
func (s *Sheet) Search(c *Context, rows *query.Rows) (*query.Rows, error) {
	text := strings.TrimSpace(c.State.Search)
	if text == "" {
		return rows, nil
	}
	if utf8.RuneCountInString(text) > MaxSearchCharacters {
		return nil, fmt.Errorf("a search holds at most %d characters", MaxSearchCharacters)
	}
	var in []*query.Expr
	for _, f := range s.Fields {
		if f.searchable() {
			in = append(in, f.Expr)
		}
	}
	return rows.Search(text, in)
}

// searchable leaves out what is written quite unlike its value, such as a date or a percentage.
func (f *Field) searchable() bool {
	switch f.Expr.Type.Kind {
	case blueprint.KindText, blueprint.KindRef, blueprint.KindList:
		return true
	case blueprint.KindNumber:
		return f.Format == "" || f.Format == "id"
	}
	return false
}

// Sort orders the rows as the viewer asked. A remembered order by a field that is no longer shown is ignored.
func (s *Sheet) Sort(c *Context, rows *query.Rows) (*query.Rows, error) {
	order, ok := s.order(c.State.Sort)
	if !ok {
		return rows, nil
	}
	return rows.Sort(order)
}

func (s *Sheet) order(sort string) (query.Order, bool) {
	name, down := strings.CutPrefix(sort, "-")
	f, ok := s.field(name)
	if !ok || f.Expr.Type.Kind == blueprint.KindList || f.Expr.Type.Kind == blueprint.KindMap {
		return query.Order{}, false
	}
	return query.Order{By: f.Expr, Down: down}, true
}

// page settles which of total rows to show. A viewer whose page has emptied gets the last one;
// a caller that sets its own limit gets exactly what it asked for.
func (c *Context) page(total, size int, out *view.Widget) (offset, count int) {
	size, offset = cmp.Or(size, DefaultPageSize), max(c.State.Offset, 0)
	switch {
	case c.Limit < 0:
		return 0, total
	case c.Limit > 0:
		size, offset = c.Limit, min(offset, total)
	default:
		offset = min(offset, max(total-1, 0)) / size * size
	}
	out.Offset, out.PageSize = offset, size
	return offset, min(size, total-offset)
}
