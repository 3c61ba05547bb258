package review

import (
	"context"
	"slices"
)

// lineage holds every entry, in any review, that proposes one change or undoes it. The oldest comes first.
// At most one of them is open at a time, and at most one of each depth is ever applied.
type lineage []entry

func readLineage(ctx context.Context, q querier, changeID string) (lineage, error) {
	return readEntries(ctx, q, `change_id = ? ORDER BY serial`, changeID)
}

// nextDepth is the one depth at which the app may be written to: 0 until the change is made, then 1 until it is undone.
func (line lineage) nextDepth() int {
	next := 0
	for _, e := range line {
		if e.state == Applied {
			next = max(next, e.depth+1)
		}
	}
	return next
}

// admits says whether a new entry at a depth could not lead to a second write.
func (line lineage) admits(depth int) bool {
	return depth == line.nextDepth() && !slices.ContainsFunc(line, func(e entry) bool { return e.state.open() })
}

// at gives the entry that decides the outcome at a depth: the applied one, else the open one, else the newest.
func (line lineage) at(depth int) entry {
	var best entry
	for _, e := range line {
		if e.depth == depth && weight(e.state) >= weight(best.state) {
			best = e
		}
	}
	return best
}

func weight(state State) int {
	switch {
	case state == Applied:
		return 2
	case state.open():
		return 1
	default:
		return 0
	}
}

// lastWrite gives the applied entry that an undo would reverse.
func (line lineage) lastWrite() entry { return line.at(line.nextDepth() - 1) }

// dismissed lists the entries that were sent with an unknown outcome, and that a new entry would repeat.
func (line lineage) dismissed() []entry {
	next := line.nextDepth()
	return where(line, func(e entry) bool { return e.state == Dismissed && e.depth == next })
}

// tracked is an entry of one review, with what has become of its change in all of them.
type tracked struct {
	own entry
	// latest has the outcome. It is own, unless the change was proposed again.
	latest entry
	line   lineage
}

func (line lineage) track(own entry) tracked {
	if own.state == Applied || own.state.open() {
		return tracked{own: own, latest: own, line: line}
	}
	return tracked{own: own, latest: line.at(own.depth), line: line}
}

// readTracked reads the items of a review, in order.
func readTracked(ctx context.Context, q querier, id string) ([]tracked, error) {
	entries, err := readEntries(ctx, q, `change_id IN (SELECT change_id FROM review_items WHERE review_id = ?) ORDER BY serial, position`, id)
	lineages := map[string]lineage{}
	for _, e := range entries {
		lineages[e.changeID] = append(lineages[e.changeID], e)
	}
	var items []tracked
	for _, e := range entries {
		if e.review == id {
			items = append(items, lineages[e.changeID].track(e))
		}
	}
	return items, err
}

func (t tracked) state() State {
	switch state := t.latest.state; {
	case t.latest.review != t.own.review && (state == Pending || state.Running()):
		return Renewed
	case state == Applied && t.reversedBy(t.line.lastWrite()):
		return Undone
	default:
		return state
	}
}

// reversedBy says whether another entry of the lineage does the opposite of this one.
func (t tracked) reversedBy(other entry) bool { return (other.depth-t.own.depth)%2 == 1 }

// sequel names the other review that has the latest word on the change, if there is one.
func (t tracked) sequel() *Sequel {
	last := t.latest
	for _, e := range t.line {
		if e.depth > last.depth {
			last = t.line.at(e.depth)
		}
	}
	if last.review == t.own.review {
		return nil
	}
	return &Sequel{Review: last.review, State: last.state, Undo: t.reversedBy(last)}
}

// item shows the values of the latest entry too, since a renewal works them out afresh.
func (t tracked) item() Item {
	item := t.latest.item()
	item.Index, item.State, item.Sequel = t.own.index, t.state(), t.sequel()
	return item
}
