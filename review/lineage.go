package review

import (
	"cmp"
	"slices"

	"graft/blueprint"
	"graft/internal/xslices"
)

// storedItem is an item as it is stored.
type storedItem struct {
	// review and serial are its review's id and place in time.
	review string
	serial int64
	index  int
	// changeID is the same in every item that proposes one change or undoes it.
	changeID string
	// depth is 0 for the change itself, 1 for its undo, 2 for the undo of that.
	depth  int
	state  State
	plan   itemPlan
	result result
}

// itemPlan is the part of an item that the digest covers.
type itemPlan struct {
	Description Description `json:"description"`
	Order       Order       `json:"order"`
	Unsettled   []string    `json:"unsettled,omitempty"`
}

// result is the part of an item that changes with its state.
type result struct {
	Receipt
	// Before and After are the record's values around the write.
	Before  Values            `json:"before,omitempty"`
	After   Values            `json:"after,omitempty"`
	Inverse *blueprint.Change `json:"inverse,omitempty"`
	// Edits replaces those of the plan when the item was worked out again, since the write may have found other values.
	Edits []Edit `json:"edits,omitempty"`
	// Stopped says that the owner confirmed the item, and stopped it before it was sent.
	Stopped bool `json:"stopped,omitempty"`
	// Note and AlteredTo are those of the review that the item was rejected in.
	Note      string `json:"note,omitempty"`
	AlteredTo string `json:"altered_to,omitempty"`
}

func (e storedItem) item() Item {
	item := Item{Index: e.index, Change: e.plan.Order.Change, Description: e.plan.Description,
		Unsettled: e.plan.Unsettled, State: e.state, Receipt: e.result.Receipt}
	if item.File != nil { // Ledger.File gives its text
		item.File = &blueprint.File{Name: item.File.Name}
	}
	if e.result.Edits != nil {
		item.Edits = e.result.Edits
	}
	return item
}

// lineage holds every item, in any review, that proposes one change or undoes it. The oldest comes first.
// At most one of them is open at a time, and at most one of each depth is ever applied.
type lineage []storedItem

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

// admits says whether a new item at a depth could not lead to a second write.
func (line lineage) admits(depth int) bool {
	return depth == line.nextDepth() && !slices.ContainsFunc(line, func(e storedItem) bool { return e.state.open() })
}

// at gives the item that decides the outcome at a depth: the applied one, else the open one, else the newest.
func (line lineage) at(depth int) storedItem {
	var best storedItem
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

// lastWrite gives the applied item that an undo would reverse.
func (line lineage) lastWrite() storedItem { return line.at(line.nextDepth() - 1) }

// dismissed lists the items that were sent with an unknown outcome, and that a new item would repeat.
func (line lineage) dismissed() []storedItem {
	next := line.nextDepth()
	return xslices.Filter(line, func(e storedItem) bool { return e.state == Dismissed && e.depth == next })
}

// trackedItem is an item of one review, with what has become of its change in all of them.
type trackedItem struct {
	own storedItem
	// latest has the outcome. It is own, unless the change was proposed again.
	latest storedItem
	line   lineage
}

func (line lineage) track(own storedItem) trackedItem {
	if own.state == Applied || own.state.open() {
		return trackedItem{own: own, latest: own, line: line}
	}
	return trackedItem{own: own, latest: line.at(own.depth), line: line}
}

// track picks the items of one review from the whole lineages of its changes.
func track(id string, stored []storedItem) []trackedItem {
	lineages := map[string]lineage{}
	for _, e := range stored {
		lineages[e.changeID] = append(lineages[e.changeID], e)
	}
	var items []trackedItem
	for _, e := range stored {
		if e.review == id {
			items = append(items, lineages[e.changeID].track(e))
		}
	}
	return items
}

func (t trackedItem) state() State {
	switch state := t.latest.state; {
	case t.latest.review != t.own.review && (state == Pending || state.Running()):
		return Renewed
	case state == Applied && t.reversedBy(t.line.lastWrite()):
		return Undone
	default:
		return state
	}
}

// reversedBy says whether another item of the lineage does the opposite of this one.
func (t trackedItem) reversedBy(other storedItem) bool { return (other.depth-t.own.depth)%2 == 1 }

// sequel names the other review that has the latest word on the change, if there is one.
func (t trackedItem) sequel() *Sequel {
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

// item shows the values of the latest item too, since a renewal works them out afresh.
func (t trackedItem) item() Item {
	item := t.latest.item()
	item.Index, item.State, item.Sequel = t.own.index, t.state(), t.sequel()
	return item
}

// setItems gives a review its items, and all that follows from their states.
func (r *Review) setItems(items []trackedItem) {
	r.Counts = map[State]int{}
	for _, t := range items {
		r.Counts[t.state()]++
		if t.latest.result.Dropped {
			r.Dropped++
		}
		r.Note, r.AlteredTo = cmp.Or(r.Note, t.latest.result.Note), cmp.Or(r.AlteredTo, t.own.result.AlteredTo)
	}
	r.State = overall(r.Counts, r.Dropped)
	r.Next = nextDecisions(r.State, items)
	for _, t := range items {
		item := t.item()
		item.CanUndo = r.Allows(Undo) && t.undoable()
		item.CanRenew = r.Allows(Renew) && t.renewable()
		item.CanAlter = t.alterable()
		if item.Sequel != nil && item.Sequel.State.open() {
			r.Awaits = item.Sequel.Review
		}
		r.Items = append(r.Items, item)
	}
}
