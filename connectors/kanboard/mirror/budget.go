package mirror

import "slices"

// share is a part of the budget for calls that only look for changes.
type share string

const (
	focusShare share = "focus"
	taskShare  share = "tasks"
	sideShare  share = "side"
)

// budget has the calls of the last budgetWindow.
type budget []spending

type spending struct {
	At    instant
	Share share
}

// current is a copy without the calls that no longer count.
func (b budget) current(now instant) budget {
	return slices.DeleteFunc(slices.Clone(b), func(s spending) bool { return now.since(s.At) >= budgetWindow })
}

func (b budget) allows(wanted share) bool {
	used := map[share]int{}
	for _, s := range b {
		used[s.Share]++
	}
	const shared = budgetCalls - focusCalls
	switch {
	case len(b) >= budgetCalls:
		return false
	case wanted == focusShare:
		return true
	case used[taskShare]+used[sideShare] >= shared:
		return false
	case wanted == taskShare:
		return used[taskShare] < taskCalls
	default:
		// One call is always left over, by which the tasks can win their share back.
		return used[sideShare] < max(sideCalls, shared-1-used[taskShare])
	}
}
