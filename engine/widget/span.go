package widget

import (
	"slices"
	"time"

	"graft/blueprint"
	"graft/engine/expr"
	"graft/engine/query"
	"graft/engine/table"
	"graft/engine/value"
)

// A window's anchor stays between these days, so that every date around it has a year of four digits.
var (
	earliestAnchor = expr.PeriodStart(expr.Period(0, blueprint.Year)-900, blueprint.Year)
	latestAnchor   = expr.PeriodStart(expr.Period(0, blueprint.Year)+7900, blueprint.Year)
)

// Span names the fields that hold a row's first and last day. They are the same for rows with one date.
type Span struct {
	Start string `json:"start"`
	End   string `json:"end"`
}

// Window is the days that a calendar or a timeline shows. Each date is YYYY-MM-DD.
type Window struct {
	Zoom   string `json:"zoom"`
	Anchor string `json:"anchor"`
	From   string `json:"from"`
	To     string `json:"to"`
	// Previous and Next are the anchors of the neighbouring windows.
	Previous string `json:"previous"`
	Next     string `json:"next"`
}

// span is the dates that place a row on a calendar or a timeline.
type span struct {
	Span
	fields []*Field
	days   []*query.Expr // beside fields
}

// dayRange is some days, from first to last. One with no days has table.NoDate for both.
type dayRange struct{ first, last int32 }

var noDays = dayRange{table.NoDate, table.NoDate}

func (s dayRange) holds(day int32) bool { return s.first <= day && day <= s.last }

func (s dayRange) nearest(day int32) int32 { return min(max(day, s.first), s.last) }

// with is the shortest stretch that covers both.
func (s dayRange) with(other dayRange) dayRange {
	switch {
	case s == noDays:
		return other
	case other == noDays:
		return s
	}
	return dayRange{min(s.first, other.first), max(s.last, other.last)}
}

// span compiles those of date, start and end that are given.
func (b *Builder) span() *span {
	s := &span{}
	for _, given := range [][2]string{{"date", b.Spec.Date}, {"start", b.Spec.Start}, {"end", b.Spec.End}} {
		if f := b.Field(given[0], given[1], blueprint.KindTime, blueprint.KindDate); f != nil {
			s.fields = append(s.fields, f)
			s.days = append(s.days, b.Compiler.Expr(b.At(given[0]), b.Query, "day("+f.Name+"\n)"))
			s.Start, s.End = s.fields[0].Name, f.Name
		}
	}
	return s
}

// of gives each row's days. A row with one date has one day, and one that ends before it starts has those between.
func (s *span) of(rows *query.Rows) ([]dayRange, error) {
	all := slices.Repeat([]dayRange{noDays}, rows.Len())
	for _, e := range s.days {
		column, err := rows.Eval(e)
		if err != nil {
			return nil, err
		}
		for i, day := range column.(table.Dates) {
			all[i] = all[i].with(dayRange{day, day})
		}
	}
	return all, nil
}

func (c *Context) today() int32 {
	day, _ := value.Day(c.Now.Format(time.DateOnly))
	return day
}

// anchor is the day that the viewer turned to, if any.
func (c *Context) anchor(otherwise int32) int32 {
	day, err := value.Day(c.State.Anchor)
	if err != nil {
		day = otherwise
	}
	return dayRange{earliestAnchor, latestAnchor}.nearest(day)
}

// zoom is the viewer's, if it is among those allowed.
func (c *Context) zoom(allowed []string, otherwise string) string {
	if slices.Contains(allowed, c.State.Zoom) {
		return c.State.Zoom
	}
	return otherwise
}

// periodFrom is the first day of the period that lies a number of periods from the one that holds day.
func periodFrom(day int32, periods int, unit blueprint.Unit) int32 {
	return expr.PeriodStart(expr.Period(day, unit)+periods, unit)
}

func window(zoom string, anchor int32, days dayRange, previous, next int32) Window {
	return Window{
		Zoom: zoom, Anchor: value.Date(anchor), From: value.Date(days.first), To: value.Date(days.last),
		Previous: value.Date(previous), Next: value.Date(next),
	}
}
