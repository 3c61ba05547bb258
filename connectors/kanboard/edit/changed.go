package edit

import (
	"maps"
	"slices"
	"strings"

	"graft/review"
)

// Since implements review.Attempt.
func (a *attempt) Since(was review.Values) []review.Edit {
	earlier := &attempt{board: a.board, order: review.Order{Basis: a.order.Basis}, before: merged(a.before, was)}
	edits := earlier.others(a.before)
	for _, key := range slices.Sorted(maps.Keys(was)) {
		switch {
		case key == keyUnfinished:
			edits = append(edits, review.Edit{Field: key, Label: "Unfinished subtasks",
				Before: review.Number(toFloat(was[key])), After: review.Number(toFloat(a.before[key]))})
		case strings.HasPrefix(key, review.NamePrefix):
			edits = append(edits, review.Edit{Field: key, Label: "Name", Before: review.Text(was[key]), After: review.Text(a.before[key])})
		}
	}
	return edits
}
