package mirror

import (
	"slices"
	"time"
)

const (
	// Open views together make at most budgetCalls in any budgetWindow, which is a minute and the time that a request takes to arrive.
	budgetCalls  = 30
	budgetWindow = 61 * time.Second
	// cycle is the time in which a sweep reads each of its parts once. With the wait for a view's next poll, that is under a minute.
	cycle = 56 * time.Second
	// viewPoll is the most that passes between two polls of an open view.
	viewPoll = 3 * time.Second

	// maxSwept parts fit in a cycle: 20 projects and the feed. With up to maxStretched projects, the cycle grows instead of being given up.
	maxSwept     = 21
	maxStretched = 25

	// The poll of the projects' stamps takes as many of these calls as the sweep leaves.
	minPollCalls = 3
	maxPollCalls = 9
	quickestPoll = 7 * time.Second
	// changeCalls are left for what is known to have changed, before the poll gets more than its least.
	changeCalls  = 4
	maxSideCalls = 8

	// With more projects than a cycle holds, they take turns with what the poll and the side calls leave, less some room for changes.
	// Changes may crowd out all but minSlowCalls of those turns.
	slowSideCalls = 3
	slowRoom      = 2
	minSlowCalls  = 6

	// A team gets one more call for every peoplePerCall members who are looking. One in idleShare of those may go to the rotation.
	peoplePerCall = 2
	idleShare     = 4
	// busyChanges in a minute may well make more events than a feed holds.
	busyChanges = 10
)

// share is a use of the budget.
type share string

const (
	pollShare   share = "poll"
	sweepShare  share = "sweep"  // what is read once in every cycle
	slowShare   share = "slow"   // the projects that do not fit in the sweep
	changeShare share = "change" // what is known to have changed
	sideShare   share = "side"   // everything else
)

// allowance divides the budget.
type allowance struct {
	calls, polls int
	// sweepGap and slowGap are the times between two calls of those shares.
	sweepGap, slowGap time.Duration
	// extra is for changes and side calls together, of which the latter take at most sideCalls.
	extra, sideCalls int
}

// allow divides the budget for a sweep of so many parts. slow says that other projects must take turns beside it.
// A team has more calls, most of which are kept for what its members change.
func allow(swept int, slow bool, more int) allowance {
	idle := more / idleShare
	swept = min(swept, maxSwept+idle)
	sweepCalls := int((time.Duration(swept)*(budgetWindow+viewPoll) + cycle - 1) / cycle)
	a := allowance{calls: budgetCalls + more, sweepGap: cycle / time.Duration(max(swept, 1))}
	a.polls = min(max(budgetCalls-sweepCalls-changeCalls, minPollCalls), maxPollCalls)
	a.extra = a.calls - sweepCalls - a.polls
	a.sideCalls = min(max(a.extra-changeCalls, 1), maxSideCalls)
	if slow {
		a.slowGap = budgetWindow / time.Duration(max(a.extra-slowSideCalls-slowRoom-(more-idle), minSlowCalls))
		a.extra, a.sideCalls = max(a.extra-minSlowCalls, changeCalls), slowSideCalls+idle/2
	}
	return a
}

// pollEvery is the shortest time, in whole seconds, that keeps the poll within its calls.
func (a allowance) pollEvery() time.Duration {
	return (budgetWindow / time.Duration(a.polls)).Truncate(time.Second) + time.Second
}

// budget has the calls of the last budgetWindow.
type budget []spending

type spending struct {
	At    instant
	Share share
	// Turn is when a call of an evenly paced share was due.
	Turn instant `json:",omitempty"`
}

// current is a copy without the calls that no longer count.
func (b budget) current(now instant) budget {
	return slices.DeleteFunc(slices.Clone(b), func(s spending) bool { return now.since(s.At) >= budgetWindow })
}

func (b budget) used(shares ...share) (calls int) {
	for _, s := range b {
		if slices.Contains(shares, s.Share) {
			calls++
		}
	}
	return calls
}

// left is how many calls may be made now, without taking those of the polls to come.
func (b budget) left(a allowance) int {
	return a.calls - len(b) - max(a.polls-b.used(pollShare), 0)
}

func (b budget) lastTurn(of share) (turn instant) {
	for _, s := range b {
		if s.Share == of {
			turn = max(turn, s.Turn)
		}
	}
	return turn
}
