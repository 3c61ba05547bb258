package widget

import (
	"slices"

	"graft/blueprint"
	"graft/engine/expr"
	"graft/engine/query"
	"graft/engine/table"
	"graft/engine/value"
	"graft/engine/view"
	"graft/internal/xslices"
)

var timelineKind = Kind{
	Name: "timeline",
	Doc:  "A Gantt chart. after: what a row depends on. zoom: all|day|week|month|year.",
	Keys: []Key{
		queryKey,
		{Name: "start", Doc: "The date or time field where a bar starts. A row with one date is a diamond.", Required: true},
		{Name: "end", Doc: "Where it ends."},
		labelKey, groupKey,
		{Name: "after", Doc: "The field that lists the rows which this one depends on, drawn as arrows."},
		{Name: "zoom", Doc: "What it opens on: 'day', 'week', 'month', 'year', or 'all', in which every row fits. Default: 'all'."},
		detailsKey, pageSizeKey, tonesKey, dragActionsKey, emptyKey,
	},
	Example: `{"id": "plan", "type": "timeline", "query": "open_tasks", "start": "started", "end": "due", "group": "project", "after": "depends_on", "actions": [{"type": "set_start"}, {"type": "set_due"}]}`,
	Compile: compileTimeline,
}

const zoomToAll = "all"

var (
	timelineZooms = []string{zoomToAll, "day", "week", "month", "year"}
	timelineUnits = []blueprint.Unit{blueprint.Day, blueprint.Week, blueprint.Month, blueprint.Year}
	// periodsShown is how many periods a window holds, by zoom.
	periodsShown = map[blueprint.Unit]int{blueprint.Day: 28, blueprint.Week: 16, blueprint.Month: 12, blueprint.Year: 4}
)

// mostTicks is how many periods a window that fits every row may hold.
const mostTicks = 36

// TimelineBody is the body of a timeline.
type TimelineBody struct {
	Face   Face      `json:"face"`
	Span   Span      `json:"span"`
	Window Window    `json:"window"`
	Table  TableBody `json:"table"`
	// Ticks lists the first day of each Unit in the window.
	Unit  string   `json:"unit"`
	Ticks []string `json:"ticks"`
	// After is the field that holds what a row depends on. Links joins those that are on this page.
	After string `json:"after,omitempty"`
	Links []Link `json:"links"`
}

// Link says that the row or node at To depends on the one at From.
type Link struct {
	From int `json:"from"`
	To   int `json:"to"`
}

type timeline struct {
	face    Face
	span    *span
	after   *dependencies
	zoom    string
	listing *listing
}

func compileTimeline(b *Builder) Evaluator {
	b.refuseTotals("columns", b.Spec.Columns)
	t := &timeline{span: b.span(), after: b.dependencies(), zoom: b.zoom(timelineZooms)}
	placing := append(slices.Clone(t.span.fields), t.after.field)
	if _, isRecord := b.entity(); !isRecord {
		placing = append(placing, t.after.id)
	}
	face, fields := b.face(placing...)
	t.face, t.listing = face, b.listing(fields)
	t.listing.sheet.nameWith(face.Label)
	if start, shown := t.listing.sheet.field(t.span.Start); shown {
		start.alsoShows = t.spansOnScreen
	}
	return t.evaluate
}

// spansOnScreen gives what a row shows in place of its dates, or between them.
func (t *timeline) spansOnScreen(c *Context, rows *query.Rows) ([]table.Column, error) {
	dayRanges, err := t.span.of(rows)
	undated := xslices.Map(dayRanges, func(s dayRange) table.Truth { return table.TruthOf(s == noDays) })
	return []table.Column{either(undated, c.searchLocale().Words["No dates"], "–")}, err
}

func (t *timeline) evaluate(c *Context, out *view.Widget) error {
	if err := t.listing.evaluate(c, out); err != nil {
		return err
	}
	extent, err := t.extent(c)
	if err != nil {
		return err
	}
	body := TimelineBody{Face: t.face, Span: t.span.Span, Table: out.Body.(TableBody), Links: []Link{}}
	frame(c, c.zoom(timelineZooms, t.zoom), extent, &body)
	if t.after.field != nil {
		body.After, body.Links = t.after.field.Name, linksAmong(out.Rows, t.after.field.Name)
	}
	out.Body = body
	return nil
}

// extent covers the dates of every matching row, so that the scale is the same on each page.
func (t *timeline) extent(c *Context) (dayRange, error) {
	rows, err := t.listing.sheet.Search(c, c.Rows)
	if err != nil {
		return noDays, err
	}
	dayRanges, err := t.span.of(rows)
	extent := noDays
	for _, s := range dayRanges {
		extent = extent.with(s)
	}
	if extent == noDays {
		extent = dayRange{c.today(), c.today()}
	}
	return extent, err
}

// frame settles the window and its ticks. The anchor stands a quarter of the way in.
func frame(c *Context, zoom string, extent dayRange, body *TimelineBody) {
	anchor, unit := c.anchor(extent.nearest(c.today())), blueprint.Unit(zoom)
	count := periodsShown[unit]
	first := periodFrom(anchor, -count/4, unit)
	if zoom == zoomToAll {
		unit, first, count = fit(extent, anchor)
	}
	for i := range count {
		body.Ticks = append(body.Ticks, value.Date(periodFrom(first, i, unit)))
	}
	days := dayRange{first, periodFrom(first, count, unit) - 1}
	body.Unit, body.Window = string(unit), window(zoom, anchor, days, periodFrom(anchor, -count/2, unit), periodFrom(anchor, count/2, unit))
}

// fit finds the finest unit that shows every day, with a period to spare at each end for dragging into.
// Dates that lie decades apart get the years around the anchor.
func fit(extent dayRange, anchor int32) (unit blueprint.Unit, first int32, count int) {
	for _, unit = range timelineUnits {
		count = expr.Period(extent.last, unit) - expr.Period(extent.first, unit) + 3
		if count <= mostTicks && extent.first > earliestAnchor && extent.last < latestAnchor {
			return unit, periodFrom(extent.first, -1, unit), max(count, 7)
		}
	}
	return unit, periodFrom(anchor, -mostTicks/2, unit), mostTicks
}

func linksAmong(rows []view.Row, after string) []Link {
	ids := xslices.Map(rows, func(row view.Row) any { return row["id"] })
	links, positions := []Link{}, firstPositions(ids)
	for to, row := range rows {
		for _, item := range itemsOf(row[after]) {
			if from, shown := positions[value.Key(item)]; shown && from != to {
				links = append(links, Link{From: from, To: to})
			}
		}
	}
	return links
}
