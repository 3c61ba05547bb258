package engine

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"graft/blueprint"
	"graft/engine/expr"
	"graft/engine/query"
	"graft/engine/simulate"
	"graft/engine/view"
	"graft/internal/xslices"
)

var unreadableHints = map[blueprint.Kind]string{
	blueprint.KindNumber: `where "1,250" could mean two things, name the decimal mark, as in number(x, "."); take a unit off with replace`,
	blueprint.KindDate:   `where "05/03/2027" could mean two days, name the order, as in date(x, "dmy")`,
}

// noteUnreadable tells the viewer of the texts that could not be read as numbers or dates, and gives the remedies for the agent.
func (e *evaluation) noteUnreadable(v *view.View) (warnings blueprint.Problems) {
	for _, found := range e.Run.Unreadable() {
		sentence := unreadableSentence(found)
		v.Unreadable, v.Warnings = append(v.Unreadable, view.Unreadable(found)), append(v.Warnings, sentence+".")
		warnings.Add("/queries", sentence, unreadableHints[blueprint.Kind(found.Kind)])
	}
	return warnings
}

func unreadableSentence(found expr.Unreadable) string {
	examples := strings.Join(xslices.Map(found.Examples, strconv.Quote), ", ")
	if found.Count == 1 {
		return fmt.Sprintf("1 value of %s could not be read as a %s and counts as empty: %s", found.Field, found.Kind, examples)
	}
	return fmt.Sprintf("%s values of %s could not be read as %ss and count as empty, such as %s", expr.Grouped(found.Count), found.Field, found.Kind, examples)
}

// tellDropped says in a view how many rows its steps left out, since no figure shows that.
func tellDropped(v *view.View, dropped query.Dropped) {
	v.Dropped = view.Dropped(dropped)
	if dropped.Backwards > 0 {
		v.Warnings = append(v.Warnings, fmt.Sprintf("Rows left out because they end before they start: %d.", dropped.Backwards))
	}
	if dropped.Undated > 0 {
		v.Warnings = append(v.Warnings, fmt.Sprintf("Rows left out because they have no start or no end: %d.", dropped.Undated))
	}
}

// tellLittleHistory explains the dates that a simulation leaves empty.
func tellLittleHistory(v *view.View, run *query.Run) {
	if !run.LittleHistory() {
		return
	}
	sentence := blueprint.Say("There is too little history for a forecast, so its dates are empty. It needs {weeks} whole weeks, with {tasks} tasks finished in at least two different weeks.",
		"weeks", strconv.Itoa(simulate.MinWeeks), "tasks", strconv.Itoa(simulate.MinTasks))
	v.LittleHistory, v.Warnings = &sentence, append(v.Warnings, sentence.Text)
}

// supplied is the date of the oldest dataset that a table's rows come from; empty when none does.
func (p *Plan) supplied(name string) (oldest string) {
	sources := []string{name}
	for _, q := range p.doc.QueriesBehind(name) {
		sources = append(sources, q.Sources()...)
	}
	for _, dataset := range p.doc.Data {
		if slices.Contains(sources, dataset.ID) && (oldest == "" || dataset.AsOf < oldest) {
			oldest = dataset.AsOf
		}
	}
	return oldest
}
