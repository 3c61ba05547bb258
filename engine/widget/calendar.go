package widget

import (
	"cmp"
	"slices"

	"graft/blueprint"
	"graft/engine/value"
	"graft/engine/view"
)

var calendarKind = Kind{
	Name: "calendar",
	Doc:  "Rows on their date, or from start to end. zoom: month|week. columns are details.",
	Keys: []Key{
		queryKey,
		{Name: "date", Doc: "The date or time field that places each row."},
		{Name: "start", Doc: "Instead of date: the first day of a span."},
		{Name: "end", Doc: "The last day of a span."},
		labelKey, detailsKey,
		{Name: "zoom", Doc: "What it opens on: 'month', 'week' or 'day'. Default: 'month'."},
		tonesKey, dragActionsKey, emptyKey,
	},
	Example: `{"id": "deadlines", "type": "calendar", "query": "open_tasks", "date": "due", "columns": [{"field": "owner"}], "actions": [{"type": "set_due"}]}`,
	Compile: compileCalendar,
}

var (
	dragActionsKey = Key{Name: "actions", Doc: "Changes the viewer may propose. One that sets the very field that places a row lets the row be dragged."}
	calendarZooms  = []string{"month", "week", "day"}
	// rowsADay is how many rows of a crowded day are sent, by zoom. The others are counted.
	rowsADay = map[string]int{"month": 6, "week": 20}
)

// weekSlack is how far the week that holds a day can reach from it, whichever day weeks start on.
const weekSlack = 6

// CalendarBody is the body of a calendar. Its window is wide enough for any first day of the week.
type CalendarBody struct {
	Face   Face   `json:"face"`
	Span   Span   `json:"span"`
	Window Window `json:"window"`
	// Unsent counts, by date, the rows on a crowded day that are not among the widget's.
	Unsent map[string]int `json:"unsent"`
	// Lines counts the rows in the window, and Undated those with no date at all.
	Lines   int `json:"lines"`
	Undated int `json:"undated"`
	// Nearest is the day closest to the anchor that has a row.
	Nearest string `json:"nearest,omitempty"`
}

type calendar struct {
	face  Face
	span  *span
	zoom  string
	sheet *Sheet
}

func compileCalendar(b *Builder) Evaluator {
	b.refuseTotals("columns", b.Spec.Columns)
	if (b.Spec.Date == "") == (b.Spec.Start == "") {
		b.Problem("date", `a calendar needs either "date" or "start"`, b.fieldsOf([]blueprint.Kind{blueprint.KindTime, blueprint.KindDate}))
	}
	cal := &calendar{span: b.span(), zoom: b.zoom(calendarZooms)}
	face, fields := b.face(cal.span.fields...)
	cal.face, cal.sheet = face, b.Sheet(fields...)
	return cal.evaluate
}

func (cal *calendar) evaluate(c *Context, out *view.Widget) error {
	if c.Limit > 0 {
		return cal.sheet.FillPage(c, c.Rows, 0, out)
	}
	dayRanges, err := cal.span.of(c.Rows)
	if err != nil {
		return err
	}
	anchor := c.anchor(c.today())
	body := CalendarBody{Face: cal.face, Span: cal.span.Span, Unsent: map[string]int{}}
	var days dayRange
	days, body.Window = calendarWindow(c.zoom(calendarZooms, cal.zoom), anchor)
	positions := rowsInWindow(dayRanges, days, anchor, &body)
	rows := c.Rows
	switch {
	case c.Limit < 0:
	case body.Window.Zoom == "day":
		offset, count := c.page(len(positions), 0, out)
		rows = rows.Take(positions[offset : offset+count])
	default:
		rows = rows.Take(thin(positions, dayRanges, days, &body))
	}
	err = cal.sheet.Fill(c, rows, out)
	out.Body, out.Total = body, c.Rows.Len()
	return err
}

func calendarWindow(zoom string, anchor int32) (dayRange, Window) {
	days, previous, next := dayRange{anchor, anchor}, anchor-1, anchor+1
	switch zoom {
	case "week":
		days, previous, next = dayRange{anchor - weekSlack, anchor + weekSlack}, anchor-7, anchor+7
	case "month":
		previous, next = periodFrom(anchor, -1, blueprint.Month), periodFrom(anchor, 1, blueprint.Month)
		days = dayRange{periodFrom(anchor, 0, blueprint.Month) - weekSlack, next - 1 + weekSlack}
	}
	return days, window(zoom, anchor, days, previous, next)
}

// rowsInWindow finds the rows that touch the days, and notes in the body what it learns of the others.
func rowsInWindow(dayRanges []dayRange, days dayRange, anchor int32, body *CalendarBody) []int32 {
	positions, closest := []int32{}, int32(-1)
	for i, s := range dayRanges {
		if s == noDays {
			body.Undated++
			continue
		}
		day := s.nearest(anchor)
		if days.holds(day) {
			positions = append(positions, int32(i))
		}
		if distance := max(day-anchor, anchor-day); closest < 0 || distance < closest {
			closest, body.Nearest = distance, value.Date(day)
		}
	}
	body.Lines = len(positions)
	return positions
}

// thin keeps the first few rows of each day, and counts the others on every day that they cover.
// Short rows go first, so that those which last for months do not crowd out what is particular to a day.
func thin(positions []int32, dayRanges []dayRange, days dayRange, body *CalendarBody) []int32 {
	length := func(row int32) int32 { return dayRanges[row].last - dayRanges[row].first }
	slices.SortStableFunc(positions, func(a, b int32) int { return cmp.Compare(length(a), length(b)) })
	sent, unsent := make([]int, days.last-days.first+1), make([]int, days.last-days.first+1)
	kept := []int32{}
	for _, row := range positions {
		from, to := days.nearest(dayRanges[row].first)-days.first, days.nearest(dayRanges[row].last)-days.first+1
		tally := unsent
		if slices.Min(sent[from:to]) < rowsADay[body.Window.Zoom] {
			tally, kept = sent, append(kept, row)
		}
		for day := from; day < to; day++ {
			tally[day]++
		}
	}
	for day, count := range unsent {
		note(&body.Unsent, value.Date(days.first+int32(day)), count)
	}
	slices.Sort(kept)
	return kept
}
