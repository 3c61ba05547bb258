package review

import "slices"

// State is how far an item or a review has come.
type State string

// The states of an item. A review has its items' common state, or Partial once they have ended differently.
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

	Partial State = "partial"
)

// transitions holds every move that an item may make. No path leads to Applying twice.
var transitions = map[State][]State{
	Pending:    {Rejected, Expired, Stale, Queued},
	Queued:     {Rejected, Stale, Failed, Applying},
	Applying:   {Applied, Failed, NeedsCheck},
	NeedsCheck: {Applied, Dismissed},
}

func (s State) leadsTo(next State) bool { return slices.Contains(transitions[s], next) }

// Running says that the owner has confirmed and the work is not over.
func (s State) Running() bool { return s == Queued || s == Applying }

// overall is the state of a review whose items are in the counted states.
func overall(counts map[State]int) State {
	switch {
	case counts[Pending] > 0:
		return Pending
	case counts[Applying] > 0:
		return Applying
	case counts[Queued] > 0 && counts[Applied]+counts[Failed]+counts[NeedsCheck]+counts[Stale] > 0:
		return Applying
	case counts[Queued] > 0:
		return Queued
	}
	if len(counts) == 1 {
		for state := range counts {
			return state
		}
	}
	return Partial
}
