package widget

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/table"
	"graft/engine/view"
	"graft/internal/xslices"
)

// briefColumns is how many fields stand for a record whose entity has no Brief.
const briefColumns = 5

const drillSuffix = "/drill"

var errFigureGone = blueprint.Say("That figure is no longer shown.").Err()

// drill is the table of the rows behind a figure.
type drill struct {
	table *listing
	find  finder
	// others are for figures that come from another query, as a sparkline's do. Their rows have no actions.
	others []otherDrill
}

type otherDrill struct {
	figure string
	*drill
}

// finder gives the rows behind a figure, named by its field and the keys of marks, with a title for them.
type finder func(c *Context, figure string, keys []string) (*query.Rows, string, error)

// Figures is Sheet for rows that are groups. The viewer can open the rows behind each figure,
// in a table that takes the widget's columns and actions.
func (b *Builder) Figures(fields ...*Field) *Sheet {
	s := b.Plain(fields...)
	s.tones = b.toneRules("tones", b.Spec.Tones)
	source := b.Query.Source()
	if source == nil {
		const message, hint = "these rows are not groups, so there are no rows behind them", "leave it out, or use a table"
		if b.Spec.Columns != nil {
			b.Problem("columns", message, hint)
		}
		if b.Spec.Actions != nil {
			b.Problem("actions", message, hint)
		}
		return s
	}
	names, figures := b.groupNames(), b.figureLabels(s)
	b.Over(source).drillInto(b.aggregated(), func(c *Context, figure string, keys []string) (*query.Rows, string, error) {
		rows, title, err := names.behind(c, c.Rows, figure, keys)
		if label, isFigure := figures[figure]; isFigure && (title == "" || len(figures) > 1) {
			title = strings.TrimSuffix(label+" · "+title, " · ")
		}
		return rows, title, err
	})
	return s
}

// groupNames is a sheet of the keys that the rows were grouped by.
func (b *Builder) groupNames() *Sheet {
	var keys []*Field
	for _, key := range b.Query.Keys() {
		keys = append(keys, b.Field("query", key))
	}
	return b.Plain(keys...)
}

func (b *Builder) figureLabels(s *Sheet) map[string]string {
	labels := map[string]string{}
	for _, f := range s.Fields {
		if !slices.Contains(b.Query.Keys(), f.Name) {
			labels[f.Name] = f.Label
		}
	}
	return labels
}

// aggregated lists the fields that the widget's figures were worked out from.
func (b *Builder) aggregated() []string {
	for _, q := range b.lineage() {
		if q.Aggregate != nil {
			return xslices.Map(q.Aggregate, func(aggregate blueprint.Aggregate) string { return aggregate.Field })
		}
	}
	return nil
}

// behind gives the sources of the groups that keys name, and the names of those groups.
func (s *Sheet) behind(c *Context, groups *query.Rows, figure string, keys []string) (*query.Rows, string, error) {
	chosen, _, err := s.pick(c, groups, keys)
	if err != nil {
		return nil, "", err
	}
	if chosen.Len() == 0 {
		return nil, "", errFigureGone
	}
	title, err := s.title(c, groups, keys)
	if err != nil {
		return nil, "", err
	}
	rows, err := chosen.Sources(figure)
	return rows, title, err
}

// title names one group as it is named among all of them, so that namesakes stay apart.
func (s *Sheet) title(c *Context, groups *query.Rows, keys []string) (string, error) {
	var all view.Widget
	if err := s.Fill(c, groups, &all); err != nil || len(keys) != 1 {
		return "", err
	}
	row := slices.IndexFunc(all.Marks, func(mark view.Mark) bool { return mark.Key == withoutRepeat(keys[0]) })
	var parts []string
	for _, f := range s.Fields {
		parts = append(parts, cmp.Or(all.Marks[row].Labels[f.Name], groupName(f.Field, all.Rows[row][f.Name])))
	}
	return strings.Join(parts, " · "), nil
}

// drillInto gives the widget a table of the builder's rows. Unless the blueprint lists columns,
// it shows the record in brief, what the blueprint computed, and the fields named in also.
func (b *Builder) drillInto(also []string, find finder) {
	b.Spec.Tones = nil
	columns := b.Columns("columns", b.Spec.Columns)
	if b.Spec.Columns == nil {
		columns = b.brief(also)
	}
	b.widget.drill = &drill{table: b.listing(columns), find: find}
}

func (b *Builder) brief(also []string) []*Field {
	var names, plain, computed []string
	for _, field := range b.Query.Fields() {
		switch {
		case field.Recorded && !slices.Contains(also, field.Name), field.OnDemand || field.Type.Kind == blueprint.KindMap:
		case field.Origin == table.FieldName{} && field.Label == "" || slices.Contains(also, field.Name):
			computed = append(computed, field.Name)
		case field.Type.Kind != blueprint.KindList && field.Name != "id":
			plain = append(plain, field.Name)
		}
	}
	if entity, ok := b.entity(); ok && entity.Brief != nil {
		names = slices.DeleteFunc(slices.Clone(entity.Brief), func(name string) bool { return b.try(name) == nil })
	} else {
		names = plain[:min(len(plain), briefColumns)]
	}
	var fields []*Field
	for _, name := range slices.Concat(names, computed) {
		fields = append(fields, b.Field("query", name))
	}
	return fields
}

// rowsWhere keeps the rows at the positions that pass a test.
func rowsWhere(rows *query.Rows, keep func(row int) bool) *query.Rows {
	return rows.Take(slices.DeleteFunc(table.Sequence(rows.Len()), func(row int32) bool { return !keep(int(row)) }))
}

// picked gives the field and the keys of the figure that the viewer picked, or nothing.
func picked(state view.WidgetState) (names []string) {
	if err := json.Unmarshal([]byte(state.Drill), &names); err != nil {
		return nil
	}
	return names
}

// of gives the drill that has the rows behind the picked figure.
func (d *drill) of(state view.WidgetState) *drill {
	names := picked(state)
	for _, other := range d.others {
		if len(names) > 0 && names[0] == other.figure {
			return other.drill
		}
	}
	return d
}

// open gives the context of the table behind the figure that the viewer picked, and its title.
func (d *drill) open(c *Context, id string) (*Context, string, error) {
	names := picked(c.State)
	if len(names) == 0 || d.of(c.State) != d {
		return nil, "", errFigureGone
	}
	rows, title, err := d.find(c, names[0], names[1:])
	return &Context{Env: c.Env, State: c.States[id+drillSuffix], Rows: rows}, title, err
}

// evaluateDrill gives nil when no figure is picked, or the picked one has gone.
func (w *Widget) evaluateDrill(env Env) *view.Widget {
	if env.States[w.Spec.ID].Drill == "" {
		return nil
	}
	d, gone := w.drill.of(env.States[w.Spec.ID]), false
	out := attempt(env, view.Widget{ID: w.Spec.ID + drillSuffix, Type: "table"}, func(out *view.Widget) error {
		c, err := w.context(env)
		if err == nil {
			c, out.Title, err = d.open(c, w.Spec.ID)
		}
		gone = errors.Is(err, errFigureGone)
		if err != nil {
			return err
		}
		return d.table.evaluate(c, out)
	})
	if gone {
		return nil
	}
	return &out
}
