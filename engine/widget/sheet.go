package widget

import (
	"cmp"
	"slices"
	"strings"

	"graft/blueprint"
	"graft/engine/expr"
	"graft/engine/query"
	"graft/engine/value"
	"graft/engine/view"
	"graft/internal/xslices"
)

// Sheet turns a query's rows into a widget's: their values, keys, tones, links and actions.
type Sheet struct {
	// subjectID stands for the id of a row of history, which has its task's name and an id that nobody knows.
	subjectID *query.Expr

	Fields []*Field

	self     *query.Expr // the row's own record; nil when it has none
	identity []*query.Expr
	tones    toneRules
	actions  []*action
	paths    []string // by which the actions reach other records
}

// Sheet shows fields with the widget's tones and actions. Nil and repeated fields are left out.
func (b *Builder) Sheet(fields ...*Field) *Sheet {
	s := b.Plain(fields...)
	s.tones = b.toneRules("tones", b.Spec.Tones)
	s.offer(b.actions())
	b.widget.sheet = s
	return s
}

// Plain is a sheet without the widget's tones and actions, for rows other than its main ones.
func (b *Builder) Plain(fields ...*Field) *Sheet {
	s := &Sheet{}
	for _, f := range fields {
		if f != nil && !slices.ContainsFunc(s.Fields, func(other *Field) bool { return other.Field == f.Field }) {
			s.Fields = append(s.Fields, f)
		}
	}
	if entity, ok := b.entity(); ok {
		s.self = b.try(query.Self)
		if entity.Recorded != nil && b.Catalog.History.PresentID != "" {
			s.subjectID = b.try(b.Catalog.History.PresentID)
		}
	}
	s.identity = b.identity(s.self)
	return s
}

// Fill sets a widget's fields, rows, marks and actions, and its total to the number of these rows.
func (s *Sheet) Fill(c *Context, rows *query.Rows, out *view.Widget) error {
	if err := c.Run.Show(expr.Shown{Rows: rows.Len(), Cells: rows.Len() * len(s.Fields)}); err != nil {
		return err
	}
	out.Fields, out.Actions, out.Total = s.describeFields(), s.describeActions(), rows.Len()
	out.Rows, out.Marks = make([]view.Row, rows.Len()), make([]view.Mark, rows.Len())
	for i := range out.Rows {
		out.Rows[i] = make(view.Row, len(s.Fields)+1)
	}
	cells := c.cellsOf(rows)
	if err := s.mark(cells, out); err != nil {
		return err
	}
	for _, f := range s.Fields {
		if err := f.fill(cells, out); err != nil {
			return err
		}
	}
	return s.markTargets(c, rows, out.Marks)
}

// FillPage is Fill for the viewer's page of the rows. The total counts them all.
func (s *Sheet) FillPage(c *Context, rows *query.Rows, size int, out *view.Widget) error {
	offset, count := c.page(rows.Len(), size, out)
	err := s.Fill(c, rows.Slice(offset, count), out)
	out.Total = rows.Len()
	return err
}

func (s *Sheet) mark(cells *cells, out *view.Widget) error {
	keys, err := s.keys(cells)
	if err != nil {
		return err
	}
	tones, err := s.tones.of(cells.rows)
	if err != nil {
		return err
	}
	for i := range out.Marks {
		out.Marks[i].Key, out.Marks[i].Tone = keys[i], tones[i]
	}
	numberRepeats(out.Marks)
	if s.self == nil {
		return nil
	}
	_, records, err := cells.of(s.self)
	for i, record := range records {
		out.Rows[i]["id"], out.Marks[i].Name = value.Wire(record), value.Text(record)
	}
	if err != nil || s.subjectID == nil {
		return err
	}
	_, ids, err := cells.of(s.subjectID)
	for i, id := range ids {
		out.Rows[i]["id"] = value.Wire(id)
	}
	return err
}

func (s *Sheet) describeFields() []view.Field {
	return xslices.Map(s.Fields, func(f *Field) view.Field { return f.Field })
}

func (s *Sheet) field(name string) (*Field, bool) {
	i := slices.IndexFunc(s.Fields, func(f *Field) bool { return f.Name == name })
	if i < 0 {
		return nil, false
	}
	return s.Fields[i], true
}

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
