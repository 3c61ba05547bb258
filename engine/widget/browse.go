package widget

import (
	"cmp"
	"strings"

	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/view"
)

// DefaultPageSize is the rows on a page when the blueprint does not say.
const DefaultPageSize = 25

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
