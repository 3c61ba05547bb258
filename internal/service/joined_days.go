package service

import (
	"time"

	"graft/blueprint"
	"graft/engine/expr"
	"graft/engine/table"
	"graft/internal/xslices"
)

// keepDays has a used app's due dates and the like fall on the same day in the zone of the feature's own app.
// The start of 10 March in Berlin would otherwise be 9 March in London. used is a copy that it may change.
func keepDays(used *table.Table, entity *blueprint.Entity, from, to *time.Location) {
	if from.String() == to.String() {
		return
	}
	there, here := expr.Calendar{Zone: from}, expr.Calendar{Zone: to}
	moved := map[int64]int64{table.NoTime: table.NoTime}
	move := func(instant int64) int64 {
		if _, known := moved[instant]; !known {
			moved[instant] = sameDay(instant, there, here)
		}
		return moved[instant]
	}
	for _, field := range entity.Fields {
		if times, isRead := used.Columns[field.Name].(table.Times); isRead && field.HoldsDays {
			used.Columns[field.Name] = table.Times(xslices.Map(times, move))
		}
	}
}

// sameDay moves the start or the end of a day, and leaves a time of day as the instant that it is.
func sameDay(instant int64, there, here expr.Calendar) int64 {
	switch day := there.Day(instant); instant {
	case there.Start(day):
		return here.Start(day)
	case there.End(day):
		return here.End(day)
	}
	return instant
}
