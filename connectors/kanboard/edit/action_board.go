package edit

import (
	"cmp"
	"slices"

	"graft/blueprint"
	"graft/connectors/kanboard/rpc"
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
