package edit

import (
	"slices"

	"graft/connectors/kanboard/rpc"
	"graft/internal/xslices"
	"graft/review"
)

// area is a part of a project in which Kanboard counts open tasks against a limit. A column or swimlane of 0 stands for all.
type area struct{ project, column, swimlane rpc.Int }

func (a area) holds(t *task) bool {
	return (a.column == 0 || a.column == t.Column) && (a.swimlane == 0 || a.swimlane == t.Swimlane)
}

// areasOf lists the areas that count a task with these values.
func (p *project) areasOf(values review.Values) []area {
	if values["open"] != "true" {
		return nil
	}
	lane := area{project: p.ID, swimlane: rpc.Int(toInt(values["swimlane"]))}
	column := area{project: p.ID, column: rpc.Int(toInt(values["column"]))}
	if p.LimitsPerSwimlane {
		column.swimlane = lane.swimlane
	}
	return []area{column, lane, {project: p.ID}}
}

// warnOfLimits names each limit that a task passes by going from one set of values to another. Kanboard's API enforces none.
func (d *draft) warnOfLimits(before, after review.Values) {
	from, to := d.inProject.areasOf(before), d.inProject.areasOf(after)
	for _, a := range from {
		d.arrivals[a]--
	}
	for _, a := range to {
		d.arrivals[a]++
		if !slices.Contains(from, a) {
			d.warnOfLimit(a)
		}
	}
}

func (d *draft) warnOfLimit(a area) {
	limit := d.limitOf(a)
	if limit <= 0 || len(xslices.Filter(d.openTasks(d.projectID()), a.holds))+d.arrivals[a] <= int(limit) {
		return
	}
	switch {
	case a.column != 0:
		d.warn("The column will be over its limit of {limit}.", "limit", formatInt(limit))
	case a.swimlane != 0:
		d.warn("The swimlane will be over its limit of {limit}.", "limit", formatInt(limit))
	default:
		d.warn("The project will be over its limit of {limit}.", "limit", formatInt(limit))
	}
}

// limitOf is 0 where there is none.
func (d *draft) limitOf(a area) rpc.Int {
	method, id := "getColumns", a.column
	switch {
	case a.column == 0 && a.swimlane == 0:
		return d.inProject.Limit
	case a.column == 0:
		method, id = "getActiveSwimlanes", a.swimlane
	}
	type limited struct {
		ID    rpc.Int `json:"id"`
		Limit rpc.Int `json:"task_limit"`
	}
	for _, part := range get[[]limited](d.backend, ofProject(method, d.projectID())) {
		if part.ID == id {
			return part.Limit
		}
	}
	return 0
}
