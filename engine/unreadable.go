package engine

import (
	"fmt"
	"strconv"
	"strings"

	"graft/blueprint"
	"graft/engine/expr"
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
