package review

import "slices"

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
func nextDecisions(state State, items []tracked) []Decision {
	switch {
	case state == Pending:
		return []Decision{Reject, Confirm}
	case state.Running():
		return []Decision{Stop}
	}
	next := []Decision{}
	if slices.ContainsFunc(items, tracked.undoable) {
		next = append(next, Undo)
	}
	if slices.ContainsFunc(items, tracked.renewable) && !slices.ContainsFunc(items, tracked.renewing) {
		next = append(next, Renew)
	}
	if slices.ContainsFunc(items, tracked.unknown) {
		next = append(next, Dismiss, Check)
	}
	return next
}

// inEffect says that the change was made, and that no undo of it has been applied or is under way.
func (t tracked) inEffect() bool { return t.state() == Applied && t.line.admits(t.line.nextDepth()) }

func (t tracked) undoable() bool { return t.inEffect() && t.line.lastWrite().hasInverse() }

// renewable says that the change was wanted, and is neither made nor under way in any review.
func (t tracked) renewable() bool {
	wanted := t.own.result.Stopped || slices.Contains([]State{Expired, Stale, Failed, Dismissed}, t.own.state)
	return wanted && !t.latest.result.Dropped && t.line.admits(t.own.depth)
}

func (t tracked) renewing() bool { return t.state() == Renewed }

func (t tracked) unknown() bool { return t.state() == NeedsCheck }
