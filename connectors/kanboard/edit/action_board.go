package edit

import (
	"cmp"
	"slices"

	"graft/blueprint"
	"graft/connectors/kanboard/rpc"
	"graft/internal/xslices"
	"graft/review"
)

// lastPosition is past the end of any column.
const lastPosition = 1_000_000

// moveTo moves a task to the column or swimlane that a parameter names.
func moveTo(param, key string) action {
	return action{
		setTarget: targetOption(param, key),
		explain:   explainMove,
		call: func(a *attempt) rpc.Call {
			to := a.order.Target
			return rpc.Call{Method: "moveTaskPosition", Params: rpc.Params{
				"project_id": a.projectID(), "task_id": a.taskID(), "position": lastPosition,
				"column_id":   toInt(cmp.Or(to["column"], a.before["column"])),
				"swimlane_id": toInt(cmp.Or(to["swimlane"], a.before["swimlane"])),
			}}
		},
		undo: func(order review.Order, before review.Values) blueprint.Change {
			return change(order, "move_"+key, key, toInt(before[key]))
		},
	}
}

func explainMove(d *draft) {
	d.undoNote("An undo puts the task at the end of its old column.")
	if d.now["open"] == "false" {
		d.warn("The task is closed, and stays closed.")
	}
	columns := d.columns(d.projectID())
	to := slices.IndexFunc(columns, func(c column) bool { return formatInt(c.ID) == d.target["column"] })
	if to < 0 {
		return
	}
	if d.onTask.recurs(onLeavingFirstColumn) && formatInt(columns[0].ID) == d.now["column"] || d.onTask.recurs(onEnteringLastColumn) && to == len(columns)-1 {
		d.warnOfRecurrence()
	}
}

func (d *draft) warnOfRecurrence() {
	d.warn("The task recurs: Kanboard will create its next occurrence.")
	d.undoNote("An undo does not remove the next occurrence.")
}

var closeTask = action{
	needs: withProgress,
	setTarget: func(d *draft) *review.Refusal {
		d.target["open"], d.guards = "false", []string{keyUnfinished}
		return nil
	},
	explain: func(d *draft) {
		if d.onTask.recurs(onClosing) {
			d.warnOfRecurrence()
		}
		if count := d.now[keyUnfinished]; count != "0" {
			d.warn("Its unfinished subtasks ({count}) will be marked done.", "count", count)
			d.warn("If you have a timer running on one of them, it will be stopped and its time added to the hours spent.")
			d.undoNote("An undo reopens the task, but its subtasks stay done.")
		}
	},
	call: func(a *attempt) rpc.Call {
		return rpc.Call{Method: "closeTask", Params: rpc.Params{"task_id": a.taskID()}}
	},
	undo: func(order review.Order, _ review.Values) blueprint.Change { return change(order, "reopen") },
}

var reopenTask = action{
	setTarget: targetValue("open", "true"),
	explain:   func(d *draft) { d.undoNote("An undo closes the task again, with a new closing time.") },
	call: func(a *attempt) rpc.Call {
		return rpc.Call{Method: "openTask", Params: rpc.Params{"task_id": a.taskID()}}
	},
	undo: func(order review.Order, _ review.Values) blueprint.Change { return change(order, "close") },
}

// area is a part of a project in which Kanboard counts open tasks against a limit. A column or swimlane of 0 stands for all.
type area struct{ project, column, swimlane rpc.Int }

func (a area) holds(t *task) bool {
	return (a.column == 0 || a.column == t.Column) && (a.swimlane == 0 || a.swimlane == t.Swimlane)
}

// areasOf lists the areas that count a task with these values.
func (d *draft) areasOf(values review.Values) []area {
	p := d.project(projectIn(values, d.projectID()))
	if p == nil || values["open"] != "true" {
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
	from, to := d.areasOf(before), d.areasOf(after)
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
	if limit <= 0 || len(xslices.Filter(d.openTasks(int64(a.project)), a.holds))+d.arrivals[a] <= int(limit) {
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
		return d.project(int64(a.project)).Limit
	case a.column == 0:
		method, id = "getActiveSwimlanes", a.swimlane
	}
	type limited struct {
		ID    rpc.Int `json:"id"`
		Limit rpc.Int `json:"task_limit"`
	}
	for _, part := range get[[]limited](d.backend, ofProject(method, int64(a.project))) {
		if part.ID == id {
			return part.Limit
		}
	}
	return 0
}
