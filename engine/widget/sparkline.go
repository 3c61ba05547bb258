package widget

import (
	"fmt"
	"slices"
	"strings"

	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/view"
)

// Sparkline is a small line chart on a metric's card. Its scale runs from its least value to its greatest.
type Sparkline struct {
	ChartBody
	X view.Field `json:"x"`
	// Drills says that there are rows behind its points.
	Drills bool `json:"drills,omitempty"`
}

// sparkline is a line widget of its own, whose rows are shared among the groups of the metrics.
type sparkline struct {
	line  *Widget
	name  string // of its series, which no field of the metrics has
	card  *Field
	y     string
	group []*query.Expr
}

func (b *Builder) sparkline(key string, spec *blueprint.Sparkline, card *Field) *sparkline {
	if spec == nil {
		return nil
	}
	before := len(*b.Problems)
	line := &Widget{Spec: blueprint.Widget{Type: lineKind.Name, Query: spec.Query, X: spec.X, Y: []string{spec.Y}}, Kind: lineKind}
	line.query = b.Compiler.Table(b.At(key+"/query"), spec.Query)
	inner := &Builder{Scope: b.Scope, Spec: line.Spec, Query: line.query, path: b.At(key), widget: line}
	if line.query == nil || !inner.checkKeys() {
		return nil
	}
	line.evaluate = lineKind.Compile(inner)
	for i := before; i < len(*b.Problems); i++ {
		(*b.Problems)[i].Path = strings.TrimSuffix((*b.Problems)[i].Path, "/0")
	}
	if len(*b.Problems) > before {
		return nil
	}
	s := &sparkline{line: line, name: key, card: card, y: spec.Y}
	for _, name := range b.Query.Keys() {
		part := b.Over(line.query).try(name)
		if part == nil {
			b.Problem(key+"/query", fmt.Sprintf("there is a card for each %s, and %q has no such field", name, spec.Query), "group it by "+name+" too")
		}
		s.group = append(s.group, part)
	}
	return s
}

// joinDrill lets the viewer open the rows behind a point, in place of those behind a card.
func (s *sparkline) joinDrill(cards *drill) {
	if s == nil || cards == nil || s.line.drill == nil {
		return
	}
	cards.others = append(cards.others, otherDrill{s.name, &drill{table: s.line.drill.table, find: s.behind}})
}

func (s *sparkline) behind(c *Context, _ string, keys []string) (*query.Rows, string, error) {
	points, err := s.line.context(c.Env)
	if err != nil {
		return nil, "", err
	}
	rows, title, err := s.line.drill.find(points, s.y, keys)
	return rows, s.card.Label + " · " + title, err
}

// evaluate gives a line for each of the widget's rows, and adds its values to that row as a list.
func (s *sparkline) evaluate(c *Context, out *view.Widget) ([]Sparkline, error) {
	all, err := c.Run.Rows(s.line.query)
	if err != nil {
		return nil, err
	}
	groups, err := (&Sheet{identity: s.group}).Keys(c, all)
	if err != nil {
		return nil, err
	}
	name := addField(out, view.Field{Kind: string(blueprint.KindList), Format: s.card.Format}, s.name, s.card.Label+" · Trend")
	lines := make([]Sparkline, len(out.Rows))
	for i, mark := range out.Marks {
		rows := rowsWhere(all, func(row int) bool { return len(s.group) == 0 || groups[row] == mark.Key })
		drawn, whole := view.Widget{}, &Context{Env: c.Env, Rows: rows}
		whole.Limit = -1
		if err := s.line.evaluate(whole, &drawn); err != nil {
			return nil, err
		}
		lines[i] = Sparkline{ChartBody: drawn.Body.(ChartBody), X: drawn.Fields[0], Drills: s.line.drill != nil}
		out.Rows[i][name] = s.fit(&lines[i])
	}
	return lines, nil
}

// fit names a line after its card and scales it to its values, which it returns.
func (s *sparkline) fit(line *Sparkline) []any {
	series := &line.Series[0]
	series.Field.Name, series.Field.Label, series.Field.Verbatim = s.name, s.card.Label, s.card.Verbatim
	if s.card.Kind == series.Field.Kind && s.card.Format != "" {
		series.Field.Format = s.card.Format
	}
	values, known := []any{}, []float64{}
	for point, cell := range series.Cells {
		if cell.Value != nil && line.Points[point].At != nil {
			values, known = append(values, *cell.Value), append(known, *cell.Value)
		}
	}
	if len(known) > 0 && slices.Min(known) < slices.Max(known) {
		line.Ticks = []float64{slices.Min(known), slices.Max(known)}
	}
	return values
}
