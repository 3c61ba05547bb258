package kanboard

import (
	"cmp"

	"graft/blueprint"
	"graft/connectors/cache"
	"graft/connectors/history"
	"graft/connectors/kanboard/rpc"
)

// taskRow is what history takes from a task, whether that comes from a read or from its copy in an event.
type taskRow struct {
	rpc.Task
	Reference rpc.Text `json:"reference"`
	Open      rpc.Flag `json:"is_active"`
	// Closed is null only if the task was never closed: reopening sets it to 0.
	Closed *rpc.Int `json:"date_completed"`

	ColumnName     rpc.Text `json:"column_title"`
	ColumnPosition rpc.Int  `json:"column_position"`
	SwimlaneName   rpc.Text `json:"swimlane_name"`
	CategoryName   rpc.Text `json:"category_name"`
}

// rowFields are the fields that a taskRow has the values of.
var rowFields = []string{
	"title", "description", "reference", "color", "priority", "score", "estimated", "spent",
	"due", "started", "category", "owner", "column", "swimlane", "open",
}

func refValue(id rpc.Int) history.Value { return history.RefValue(blueprint.NumberID(int64(id))) }

func (t taskRow) snapshot() history.Snapshot {
	modified, moved := int64(t.Modified), int64(cmp.Or(t.Moved, t.Modified))
	edited := func(name string, value history.Value) history.FieldValue {
		return history.FieldValue{Name: name, Value: value, Stamp: modified}
	}
	return history.Snapshot{
		ID: blueprint.NumberID(int64(t.ID)), Created: int64(t.Created), Creator: blueprint.NumberID(int64(t.Creator)),
		Fields: []history.FieldValue{
			edited("title", history.TextValue(string(t.Title))),
			edited("description", history.PrivateValue(string(t.Description))),
			edited("reference", history.TextValue(string(t.Reference))),
			edited("color", history.TextValue(string(t.Color))),
			edited("priority", history.NumberValue(float64(t.Priority))),
			edited("score", history.NumberValue(float64(t.Score))),
			edited("estimated", history.NumberValue(float64(t.Estimated))),
			edited("spent", history.NumberValue(float64(t.Spent))),
			edited("due", history.TimeValue(int64(t.Due))),
			edited("started", history.TimeValue(int64(t.Started))),
			edited("category", refValue(t.Category)),
			edited("owner", refValue(t.Owner)),
			edited("tags", history.Value{}),
			{Name: "column", Value: refValue(t.Column), Stamp: moved},
			{Name: "swimlane", Value: refValue(t.Swimlane), Stamp: moved},
			{Name: "open", Value: history.BoolValue(bool(t.Open)), Stamp: int64(t.openStamp())},
		},
	}
}

// openStamp is a time since which the task has been neither closed nor reopened.
func (t taskRow) openStamp() rpc.Int {
	switch {
	case t.Closed == nil && bool(t.Open):
		return t.Created
	case t.Closed == nil || *t.Closed == 0:
		return t.Modified
	case bool(t.Open):
		return 0 // a move to another project reopened it, and left no stamp
	default:
		return *t.Closed
	}
}

// rowsIn reads back the tasks that the mirror has stored by column.
func rowsIn(segment *cache.Segment) []taskRow {
	rows := make([]taskRow, segment.Len)
	number := func(name string, set func(*taskRow, float64)) {
		for i, value := range cache.Numbers(name, segment) {
			set(&rows[i], value)
		}
	}
	whole := func(name string, of func(*taskRow) *rpc.Int) {
		number(name, func(t *taskRow, value float64) { *of(t) = rpc.Int(value) })
	}
	text := func(name string, of func(*taskRow) *rpc.Text) {
		column := cache.Texts(name, segment)
		for i, code := range column.Codes {
			*of(&rows[i]) = rpc.Text(column.Words[code])
		}
	}
	text("title", func(t *taskRow) *rpc.Text { return &t.Title })
	text("description", func(t *taskRow) *rpc.Text { return &t.Description })
	text("reference", func(t *taskRow) *rpc.Text { return &t.Reference })
	text("color", func(t *taskRow) *rpc.Text { return &t.Color })
	whole("id", func(t *taskRow) *rpc.Int { return &t.ID })
	whole("priority", func(t *taskRow) *rpc.Int { return &t.Priority })
	whole("score", func(t *taskRow) *rpc.Int { return &t.Score })
	whole("due", func(t *taskRow) *rpc.Int { return &t.Due })
	whole("started", func(t *taskRow) *rpc.Int { return &t.Started })
	whole("created", func(t *taskRow) *rpc.Int { return &t.Created })
	whole("modified", func(t *taskRow) *rpc.Int { return &t.Modified })
	whole("moved", func(t *taskRow) *rpc.Int { return &t.Moved })
	whole("column", func(t *taskRow) *rpc.Int { return &t.Column })
	whole("swimlane", func(t *taskRow) *rpc.Int { return &t.Swimlane })
	whole("category", func(t *taskRow) *rpc.Int { return &t.Category })
	whole("owner", func(t *taskRow) *rpc.Int { return &t.Owner })
	whole("creator", func(t *taskRow) *rpc.Int { return &t.Creator })
	number("estimated", func(t *taskRow, hours float64) { t.Estimated = rpc.Float(hours) })
	number("spent", func(t *taskRow, hours float64) { t.Spent = rpc.Float(hours) })
	number("open", func(t *taskRow, flag float64) { t.Open = flag != 0 })
	number("closed", func(t *taskRow, time float64) { t.Closed = new(rpc.Int(time)) })
	number("never_closed", func(t *taskRow, flag float64) {
		if flag != 0 {
			t.Closed = nil
		}
	})
	return rows
}
