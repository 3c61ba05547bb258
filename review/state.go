package review

import (
	"maps"
	"slices"
)

// State is how far an item or a review has come.
type State string

// The states in which an item is stored.
const (
	Pending    State = "pending"
	Queued     State = "queued"
	Applying   State = "applying"
	Applied    State = "applied"
	Failed     State = "failed"
	NeedsCheck State = "needs_check"
	Dismissed  State = "dismissed"
	Rejected   State = "rejected"
	Expired    State = "expired"
	Stale      State = "stale"
)

// The states that an item is shown in because of a later review.
const (
	Renewed State = "renewed" // it is pending or running there
	Undone  State = "undone"
)

// A review has the common state of the items that the owner kept, or one of these.
const (
	PartlyUndone State = "partly_undone"
	Partial      State = "partial"
)

// transitions holds every move that an item may make. No path leads to Applying twice.
var transitions = map[State][]State{
	Pending:    {Rejected, Expired, Stale, Queued},
	Queued:     {Rejected, Stale, Failed, Applying},
	Applying:   {Applied, Failed, NeedsCheck},
	NeedsCheck: {Applied, Dismissed},
	Dismissed:  {Applied},
}

func (s State) leadsTo(next State) bool { return slices.Contains(transitions[s], next) }

// Running says that the owner has confirmed and the work is not over.
func (s State) Running() bool { return s == Queued || s == Applying }

// open says that an item may yet lead to a write, or has made one whose outcome is unknown.
func (s State) open() bool { return s == Pending || s.Running() || s == NeedsCheck }

// overall is the state of a review whose items are in the counted states. Of the rejected, some were dropped on purpose.
func overall(counts map[State]int, dropped int) State {
	switch {
	case counts[Pending] > 0:
		return Pending
	case counts[Applying] > 0:
		return Applying
	case counts[Queued] > 0 && counts[Applied]+counts[Failed]+counts[NeedsCheck]+counts[Stale] > 0:
		return Applying
	case counts[Queued] > 0:
		return Queued
	case counts[Renewed] > 0:
		return Renewed
	}
	kept := maps.Clone(counts)
	if len(kept) > 1 && kept[Rejected] == dropped {
		delete(kept, Rejected)
	}
	switch states := slices.Sorted(maps.Keys(kept)); {
	case len(states) == 1:
		return states[0]
	case slices.Equal(states, []State{Applied, Undone}):
		return PartlyUndone
	default:
		return Partial
	}
}

// Decision is something that the owner can do with a review.
type Decision string

// The decisions, each named after the ledger's method, in the order in which they are offered.
const (
	Reject  Decision = "reject"
	Confirm Decision = "confirm"
	Stop    Decision = "stop"
	Undo    Decision = "undo"
	Renew   Decision = "renew"
	Dismiss Decision = "dismiss"
	Check   Decision = "check"
)

// Allows says whether the owner can take a decision now.
func (r *Review) Allows(decision Decision) bool { return slices.Contains(r.Next, decision) }

// nextDecisions lists what the owner can do with a review in a state.
func nextDecisions(state State, items []trackedItem) []Decision {
	switch {
	case state == Pending:
		return []Decision{Reject, Confirm}
	case state.Running():
		return []Decision{Stop}
	}
	next := []Decision{}
	if slices.ContainsFunc(items, trackedItem.undoable) {
		next = append(next, Undo)
	}
	if slices.ContainsFunc(items, trackedItem.renewable) && !slices.ContainsFunc(items, trackedItem.renewing) {
		next = append(next, Renew)
	}
	if slices.ContainsFunc(items, trackedItem.unknown) {
		next = append(next, Dismiss, Check)
	}
	return next
}

// inEffect says that the change was made, and that no undo of it has been applied or is under way.
func (t trackedItem) inEffect() bool {
	return t.state() == Applied && t.line.admits(t.line.nextDepth())
}

func (t trackedItem) undoable() bool { return t.inEffect() && t.line.lastWrite().hasInverse() }

// renewable says that the change was wanted, and is neither made nor under way in any review.
func (t trackedItem) renewable() bool {
	wanted := t.own.result.Stopped || slices.Contains([]State{Expired, Stale, Failed, Dismissed}, t.own.state)
	return wanted && !t.latest.result.Dropped && t.line.admits(t.own.depth)
}

func (t trackedItem) pending() bool { return t.own.state == Pending }

func (t trackedItem) renewing() bool { return t.state() == Renewed }

func (t trackedItem) unknown() bool { return t.state() == NeedsCheck }
