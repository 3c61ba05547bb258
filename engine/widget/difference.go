package widget

import (
	"maps"
	"reflect"
	"slices"

	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/table"
	"graft/engine/value"
	"graft/engine/view"
	"graft/internal/xslices"
)

// Compare is Evaluate on a draft's data. It notes in the widget how that differs from the present.
func (w *Widget) Compare(drafted, present Env) (view.Widget, bool) {
	out, shown := w.Evaluate(drafted)
	if !shown || out.State != view.Ready {
		return out, shown
	}
	was, _ := w.Evaluate(present)
	if was.State == view.Loading { // or the draft would seem to change nothing
		return withoutFigures(view.Widget{ID: out.ID, Type: out.Type, Title: out.Title, Tab: out.Tab, Width: out.Width}, query.ErrLoading), true
	}
	drill, wasDrill := out.Drill, was.Drill
	out.Drill, was.Drill = nil, nil
	comparison{side{w, drafted, &out}, side{w, present, &was}}.mark()
	if drill != nil && wasDrill != nil && drill.State == view.Ready && wasDrill.State == view.Ready {
		comparison{side{w, drafted, drill}, side{w, present, wasDrill}}.mark()
	}
	out.Drill = drill
	return out, true
}

// side is a widget as it is shown with a draft, or without.
type side struct {
	w     *Widget
	env   Env
	shown *view.Widget
}

type comparison struct{ drafted, present side }

func (c comparison) mark() {
	out, was := c.drafted.shown, c.present.shown
	if reflect.DeepEqual(out, was) {
		return
	}
	difference := &view.Difference{Total: was.Total}
	if len(out.Marks) == len(out.Rows) && len(was.Marks) == len(was.Rows) {
		before, after := c.present.withRowsOf(out), c.drafted.withRowsOf(was)
		markRows(out.Fields, out.Rows, out.Marks, rowsByKey(before.Rows, before.Marks))
		difference.Gone = c.goneRows(rowsByKey(after.Rows, after.Marks))
		compareBodies(out, &before, difference)
	}
	hideNewIDs(out)
	out.Difference = difference
}

// withRowsOf gives a side with at least those of its rows that the other side shows, whichever page they are on.
func (s side) withRowsOf(other *view.Widget) view.Widget {
	shown := *s.shown
	held := rowsByKey(shown.Rows, shown.Marks)
	var wanted []string
	for _, mark := range other.Marks {
		if held[mark.Key] == nil {
			wanted = append(wanted, mark.Key)
		}
	}
	if len(wanted) == 0 || len(shown.Rows) >= shown.Total {
		return shown
	}
	if figures := s.w.sheet == nil || s.w.drill != nil && shown.ID == s.w.Spec.ID; figures {
		s.env.Limit = -1 // they are groups, and so few
		whole, _ := s.w.Evaluate(s.env)
		return whole
	}
	found := attempt(s.env, view.Widget{}, func(out *view.Widget) error {
		c, rows, _, err := s.w.meant(s.env, view.Intent{Keys: wanted})
		if rows == nil {
			return err
		}
		if rows, err = s.w.sheet.Search(c, rows); err != nil {
			return err
		}
		return s.w.sheet.Fill(c, rows, out)
	})
	shown.Rows, shown.Marks = slices.Concat(shown.Rows, found.Rows), slices.Concat(shown.Marks, found.Marks)
	return shown
}

func rowsByKey(rows []view.Row, marks []view.Mark) map[string]view.Row {
	byKey := make(map[string]view.Row, len(marks))
	for i, mark := range marks {
		byKey[mark.Key] = rows[i]
	}
	return byKey
}

func markRows(fields []view.Field, rows []view.Row, marks []view.Mark, present map[string]view.Row) {
	names := xslices.Map(fields, func(f view.Field) string { return f.Name })
	for i := range marks {
		was, stays := present[marks[i].Key]
		marks[i].Added = !stays
		if stays {
			marks[i].Was = differing(names, rows[i], was)
		}
	}
}

// differing gives the present values of the fields that differ. A zero in a field that is new is no difference.
func differing(names []string, drafted, present view.Row) (was view.Row) {
	for _, name := range names {
		before, existed := present[name]
		if reflect.DeepEqual(drafted[name], before) || !existed && drafted[name] == 0.0 {
			continue
		}
		if was == nil {
			was = view.Row{}
		}
		was[name] = before
	}
	return was
}

func differingTotals(drafted, present view.Row) view.Row {
	return differing(slices.Collect(maps.Keys(drafted)), drafted, present)
}

// goneRows lists the present's rows that are not among those that stay.
func (c comparison) goneRows(staying map[string]view.Row) (gone []view.GoneRow) {
	was, next := c.present.shown, 0
	places := map[string]int{}
	for i, mark := range c.drafted.shown.Marks {
		places[mark.Key] = i
	}
	for i, mark := range was.Marks {
		if place, onPage := places[mark.Key]; onPage {
			next = place + 1
		}
		if staying[mark.Key] == nil {
			row := view.GoneRow{Row: maps.Clone(was.Rows[i]), Mark: mark, Before: next}
			placeGone(&row, was.Body, i)
			c.drafted.showEdits(&row, was.Fields)
			gone = append(gone, row)
		}
	}
	return gone
}

// showEdits gives a row that is gone the drafted values of the fields that can be edited in it.
func (s side) showEdits(gone *view.GoneRow, fields []view.Field) {
	for _, field := range fields {
		if field.Edit == nil {
			continue
		}
		f, _ := s.w.sheet.field(field.Name)
		now, err := storedValue(s.env, f.Expr.Origin, gone.Mark.Targets[field.Edit.Action])
		if err == nil && len(now) == 1 && !reflect.DeepEqual(now[0], gone.Row[field.Name]) {
			if gone.Mark.Was == nil {
				gone.Mark.Was = view.Row{}
			}
			gone.Mark.Was[field.Name], gone.Row[field.Name] = gone.Row[field.Name], now[0]
			gone.Mark.Labels, gone.Mark.Rich = without(gone.Mark.Labels, field.Name), without(gone.Mark.Rich, field.Name)
			gone.Mark.Links, gone.Mark.Tones = without(gone.Mark.Links, field.Name), without(gone.Mark.Tones, field.Name)
		}
	}
}

func without[V any](notes map[string]V, field string) map[string]V {
	rest := maps.Clone(notes)
	delete(rest, field)
	return rest
}

// storedValue gives one field of one record, or no value if the snapshot lacks either.
func storedValue(env Env, name table.FieldName, id blueprint.ID) ([]any, error) {
	row, err := env.Run.Find(name.Entity, id.Value())
	if err != nil || row == table.NoRow || env.Snapshot.Tables[name.Entity].Columns[name.Field] == nil {
		return nil, err
	}
	return env.Values(table.Take(env.Snapshot.Tables[name.Entity].Columns[name.Field], []int32{row}))
}

// hideNewIDs takes out the ids that only stand in for those which the app will give.
func hideNewIDs(out *view.Widget) {
	for _, row := range out.Rows {
		for name, held := range row {
			if blueprint.IDOf(held).IsNew() && (name == "id" || slices.ContainsFunc(out.Fields, isID(name))) {
				row[name] = nil
			}
		}
	}
}

func isID(name string) func(view.Field) bool {
	return func(f view.Field) bool { return f.Name == name && f.Format == "id" }
}

// placeGone says where in its widget's body the row at a position stood.
func placeGone(gone *view.GoneRow, body any, position int) {
	switch body := body.(type) {
	case TableBody:
		for _, group := range body.Groups {
			if position -= group.Shown; position < 0 {
				gone.Group = group.Key
				return
			}
		}
	case CardsBody:
		gone.On = []int64{body.Cards[position]}
	case ColumnsBody:
		gone.On = []int64{body.Columns[position]}
		if body.Lanes != nil {
			gone.On = append(gone.On, body.Lanes[position])
		}
	}
}

func compareBodies(out, was *view.Widget, difference *view.Difference) {
	switch body := out.Body.(type) {
	case TableBody:
		present, _ := was.Body.(TableBody)
		compareTables(body, present, difference)
		compareChildren(out, was, body.Children, present.Children)
	case TimelineBody:
		present, _ := was.Body.(TimelineBody)
		compareTables(body.Table, present.Table, difference)
	case BoardBody:
		present, _ := was.Body.(BoardBody)
		difference.Groups = compareGroups(xslices.Map(body.Lanes, Lane.group), xslices.Map(present.Lanes, Lane.group), true)
	case PivotBody:
		present, _ := was.Body.(PivotBody)
		difference.Totals = differingTotals(body.Totals, present.Totals)
	case ChartBody:
		present, _ := was.Body.(ChartBody)
		compareCharts(body, present, difference)
	}
}

func (l Lane) group() Group { return Group{Key: l.Key, Count: l.Count, Totals: l.Totals} }

func compareTables(drafted, present TableBody, difference *view.Difference) {
	difference.Totals = differingTotals(drafted.Totals, present.Totals)
	lines := 0
	for _, group := range present.Groups {
		lines += max(group.Shown, 1)
	}
	difference.Groups = compareGroups(drafted.Groups, present.Groups, lines >= present.Lines)
}

// compareGroups takes a group that the present lacks to be new only if whole says that the present has them all.
func compareGroups(drafted, present []Group, whole bool) map[string]view.GroupDifference {
	differences := map[string]view.GroupDifference{}
	for _, group := range drafted {
		var was Group
		if i := slices.IndexFunc(present, func(other Group) bool { return other.Key == group.Key }); i >= 0 {
			was = present[i]
		} else if !whole {
			continue
		}
		if totals := differingTotals(group.Totals, was.Totals); totals != nil || group.Count != was.Count {
			differences[group.Key] = view.GroupDifference{Count: was.Count, Totals: totals}
		}
	}
	return differences
}

func compareChildren(out, was *view.Widget, drafted, present *Children) {
	if drafted == nil || present == nil {
		return
	}
	for i, own := range drafted.Of {
		at := slices.IndexFunc(was.Marks, func(mark view.Mark) bool { return mark.Key == out.Marks[i].Key })
		if at >= 0 && at < len(present.Of) {
			markRows(drafted.Fields, own.Rows, own.Marks, rowsByKey(present.Of[at].Rows, present.Of[at].Marks))
		}
		hideNewIDs(&view.Widget{Fields: drafted.Fields, Rows: own.Rows})
	}
}

func compareCharts(drafted, present ChartBody, difference *view.Difference) {
	places := map[string]int{}
	for i, point := range present.Points {
		places[value.Key(point.Value)] = i
	}
	compare := func(series, point int, now *float64, was func(place int) *float64) {
		var before *float64
		if place, existed := places[value.Key(drafted.Points[point].Value)]; existed {
			before = was(place)
		}
		if orZero(now) != orZero(before) {
			difference.Figures = append(difference.Figures, view.Figure{Series: series, Point: point, Value: orZero(before)})
		}
	}
	for s, series := range drafted.Series {
		same := slices.IndexFunc(present.Series, func(other Series) bool { return other.Key == series.Key && other.Panel == series.Panel })
		for point, cell := range series.Cells {
			compare(s, point, cell.Value, func(place int) *float64 {
				if same < 0 {
					return nil
				}
				return present.Series[same].Cells[place].Value
			})
		}
	}
	for i, point := range drafted.Points {
		compare(-1, i, point.Total, func(place int) *float64 { return present.Points[place].Total })
	}
	if covers(present.Ticks, drafted.Ticks) {
		difference.Ticks = present.Ticks
	}
}

func orZero(figure *float64) float64 {
	if figure == nil {
		return 0
	}
	return *figure
}

func covers(outer, inner []float64) bool {
	return len(outer) > 0 && len(inner) > 0 && outer[0] <= inner[0] && outer[len(outer)-1] >= inner[len(inner)-1]
}
