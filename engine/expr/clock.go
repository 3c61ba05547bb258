package expr

import (
	"math"
	"slices"

	"graft/engine/table"
)

// Clock works out for how long an evaluation's results would stay the same as time passes.
// Comparing now with some times gives the same result until the next of them. Any other use of now may differ each second.
type Clock struct {
	now          int64
	nextCompared int64
	otherUses    int
}

// NewClock starts tracking an evaluation at a Unix time.
func NewClock(now int64) *Clock { return &Clock{now: now, nextCompared: math.MaxInt64} }

// NextChange gives the first Unix time at which a use of now may give another result, if there is one.
func (c *Clock) NextChange() (at int64, changes bool) {
	if c.otherUses > 0 {
		return c.now + 1, true
	}
	return max(c.nextCompared, c.now+1), c.nextCompared != math.MaxInt64
}

func isNow(n *Node) bool { return n.Kind == Name && n.Shared() && n.Name == "now" }

func (c *Clock) noteName(n *Node) {
	if c != nil && isNow(n) {
		c.otherUses++
	}
}

// noteCall takes back the use of now that noteName has just counted, if the call only compares it.
func (c *Clock) noteCall(n *Node, args []table.Column) {
	if c == nil || !slices.ContainsFunc(comparisons, func(f function) bool { return n.Is(f.name) }) {
		return
	}
	side := slices.IndexFunc(n.Args, isNow)
	if side < 0 {
		return
	}
	times, ok := args[1-side].(table.Times)
	if !ok {
		return
	}
	c.otherUses--
	for _, at := range times {
		if at >= c.now {
			c.nextCompared = min(c.nextCompared, at)
		}
	}
}
