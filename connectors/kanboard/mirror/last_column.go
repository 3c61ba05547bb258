package mirror

import (
	"cmp"
	"slices"

	"graft/connectors/kanboard/done"
	"graft/connectors/kanboard/rpc"
)

// LastColumn names the last column of a board, where w has its columns listed. It is empty otherwise.
func (c *Content) LastColumn(w Wants) rpc.Text {
	if !w.Has(Columns) && !c.lastColumnMatters(w) {
		return ""
	}
	return furthest(c.Listed[Columns]).Name
}

// lastColumnMatters says that some tasks are done only if no column follows theirs. Tasks do not reveal
// an empty column, so such a board's columns are listed. The others are spared that call.
func (c *Content) lastColumnMatters(w Wants) bool {
	return w.Done && done.MeaningOf(string(furthest(c.Seen[Columns]).Name)) == done.FinishedIfLast
}

func furthest(columns []Piece) Piece {
	if len(columns) == 0 {
		return Piece{}
	}
	return slices.MaxFunc(columns, func(x, y Piece) int { return cmp.Compare(x.Position, y.Position) })
}
