package widget

import (
	"fmt"
	"slices"

	"graft/blueprint"
	"graft/engine/decimal"
	"graft/engine/expr"
	"graft/engine/query"
	"graft/engine/table"
	"graft/engine/value"
	"graft/engine/view"
)

var coneKind = Kind{
	Name:    "cone",
	Doc:     "Draws one row of a simulate: the work finished so far, and how it may go on.",
	Keys:    []Key{queryKey, drillColumnsKey, drillActionsKey, emptyKey},
	Example: `{"id": "when", "type": "cone", "query": "outlook"}`,
	Compile: compileCone,
}

// ConeBody is the body of a cone: a line chart by date. Its series are the work finished since the history began,
// then, if the history is enough, the forecasts from the boldest to the safest, and last the goal.
type ConeBody struct {
	ChartBody
	Flags []Flag `json:"flags"`
}

// Flag marks a day on a cone: today, the target date, or where a forecast meets the goal.
type Flag struct {
	Point int    `json:"point"`
	Label string `json:"label,omitempty"`
	// Percent is set in place of Label for a forecast.
	Percent int `json:"percent,omitempty"`
}

// conePercents has a bold forecast too, so that the cone opens to both sides.
var (
	conePercents = []int{15, 50, 85, 95}
	coneLabels   = []blueprint.Message{blueprint.Say("15% likely"), blueprint.Say("50% likely"), blueprint.Say("85% likely"), blueprint.Say("95% likely")}

	coneDate     = view.Field{Name: "date", Label: "Date", Kind: string(blueprint.KindDate)}
	coneFinished = view.Field{Name: "finished", Label: "Finished", Kind: string(blueprint.KindNumber)}
	coneGoal     = view.Field{Name: "goal", Label: "Goal", Kind: string(blueprint.KindNumber)}
)

const (
	// conePoints is about the most points on either side of today.
	conePoints = 90
	// coneDays is how far a cone looks when not even half of the trials finish.
	coneDays = 365
)

func compileCone(b *Builder) Evaluator {
	if !b.Query.Simulated() {
		b.Problem("query", fmt.Sprintf("a cone draws a simulation, and %q has none", b.Spec.Query), `add "simulate" to the query`)
		return nil
	}
	b.Over(b.Query.Source()).drillInto(nil, behindCone)
	return func(c *Context, out *view.Widget) error {
		if c.Rows.Len() > 1 {
			return fmt.Errorf("a cone shows one row, but %q has %d; leave out its group, or pick one with a control", b.Spec.Query, c.Rows.Len())
		}
		if c.Rows.Len() == 0 {
			return nil
		}
		outlook, err := c.Rows.Outlook()
		if err != nil {
			return err
		}
		return drawCone(c, outlook, out)
	}
}

func drawCone(c *Context, o *query.Outlook, out *view.Widget) error {
	if o.Finished+o.History.Today+o.Remaining == 0 {
		return nil
	}
	flags := coneFlags(o)
	days := coneAxis(o, flags)
	out.Fields = []view.Field{coneDate, coneFinished}
	if o.Forecast != nil && o.Remaining > 0 {
		for i, percent := range conePercents {
			out.Fields = append(out.Fields, view.Field{Name: fmt.Sprint("likely_", percent), Label: coneLabels[i].Text, Kind: coneGoal.Kind})
		}
	}
	out.Fields = append(out.Fields, coneGoal)
	a, measures := &axis{}, []float64{}
	for _, day := range days {
		row := coneRow(o, day, out.Fields)
		out.Rows, out.Marks = append(out.Rows, row), append(out.Marks, view.Mark{Key: value.Date(o.Today + int32(day))})
		a.points, measures = append(a.points, Point{Value: row[coneDate.Name]}), append(measures, float64(day))
	}
	a.spread(measures, 0)
	out.Total = len(days)
	body := ConeBody{ChartBody: ChartBody{Points: a.points, Lines: len(days), Band: a.band, Series: coneSeries(c, out)}, Flags: flags}
	for i := range flags {
		flags[i].Point = slices.Index(days, flags[i].Point)
	}
	if err := c.Run.Show(expr.Shown{Rows: len(days), Cells: len(days) * len(out.Fields)}); err != nil {
		return err
	}
	if err := scale(&body.ChartBody); err != nil {
		return err
	}
	c.draw(body, out)
	return nil
}

// coneFlags gives each flag its day, counted from today, in place of its point.
func coneFlags(o *query.Outlook) []Flag {
	flags := []Flag{{Label: "Today"}}
	last := 0
	for _, percent := range conePercents[1:] {
		if day := o.Day(percent); day != table.NoDate && o.Remaining > 0 {
			last = int(day - o.Today)
			flags = append(flags, Flag{Point: last, Percent: percent})
		}
	}
	// A target far beyond the forecast would squeeze the cone out of sight.
	if target := int(o.Target) - int(o.Today); o.Target != table.NoDate && target >= -len(o.History.Days) && target <= max(2*last, coneDays) {
		flags = append(flags, Flag{Point: target, Label: "Target"})
	}
	return flags
}

// coneAxis lists the days to draw, counted from today. The future goes by weeks, where weekends would only add steps.
func coneAxis(o *query.Outlook, flags []Flag) (days []int) {
	for _, flag := range flags {
		days = append(days, flag.Point)
	}
	past, future := len(o.History.Days), slices.Max(days)
	if o.Forecast != nil && o.Day(conePercents[1]) == table.NoDate {
		future = max(future, coneDays)
	}
	for day := -past; day < 0; day += past/conePoints + 1 {
		days = append(days, day)
	}
	step := 1
	if future > 3*7 {
		step = 7 * (future/7/conePoints + 1)
	}
	for day := step; day < future+step; day += step {
		days = append(days, day)
	}
	slices.Sort(days)
	return slices.Compact(days)
}

func coneRow(o *query.Outlook, day int, fields []view.Field) view.Row {
	soFar := decimal.Add(o.Finished, o.History.Today)
	row := view.Row{}
	for _, field := range fields {
		row[field.Name] = nil
	}
	row[coneDate.Name], row[coneGoal.Name] = value.Date(o.Today+int32(day)), decimal.Add(soFar, o.Remaining)
	if day < 0 {
		row[coneFinished.Name], _ = decimal.Total(o.History.Days[:len(o.History.Days)+day+1]...)
		return row
	}
	amounts := make([]float64, len(conePercents))
	if day == 0 {
		row[coneFinished.Name] = soFar
	} else if o.Forecast != nil {
		amounts = o.Forecast.Amounts(day, conePercents...)
	}
	for i, field := range fields[2 : len(fields)-1] {
		// With sizes that are not whole, an amount is rounded down, and could stay short of the goal on the forecast's own day.
		if finish := o.Day(conePercents[i]); day > 0 && finish != table.NoDate && o.Today+int32(day) >= finish {
			amounts[i] = o.Remaining
		}
		row[field.Name] = decimal.Add(soFar, min(amounts[i], o.Remaining))
	}
	return row
}

func coneSeries(c *Context, out *view.Widget) (all []Series) {
	for _, field := range out.Fields[1:] {
		series := Series{Key: field.Name, Off: slices.Contains(c.State.Toggled, field.Name), Role: Forecast, Field: field}
		switch field {
		case coneFinished:
			series.Role = Figures
		case coneGoal:
			series.Role = Target
		default:
			series.Tone = []view.Tone{view.Muted, view.Danger, view.Warning, view.Success}[len(all)-1]
		}
		for i, row := range out.Rows {
			series.Cells = append(series.Cells, Cell{Value: figure(row[field.Name]), Key: out.Marks[i].Key})
		}
		all = append(all, series)
	}
	return all
}

// behindCone gives the rows finished by a day of the past, and for a forecast, the rows that remain.
func behindCone(c *Context, name string, keys []string) (*query.Rows, string, error) {
	if c.Rows.Len() != 1 || len(keys) != 1 {
		return nil, "", errFigureGone
	}
	day, err := value.Day(keys[0])
	if err != nil {
		return nil, "", errFigureGone
	}
	if name == coneFinished.Name {
		rows, err := c.Rows.FinishedBy(day)
		return rows, coneFinished.Label + " · " + keys[0], err
	}
	rows, err := c.Rows.Sources("remaining")
	return rows, "", err
}
