package edit

import (
	"slices"

	"graft/blueprint"
	"graft/internal/xslices"
)

// changesCells lists the actions that bring a card into a cell or take one out.
var changesCells = []string{"move_column", "move_stage", "move_swimlane", "move_project", "close", "reopen"}

// takeReorders picks the reorders that come before any request which changes what a cell holds.
func takeReorders(requests []request) (reorders, rest []request) {
	for i, r := range requests {
		switch {
		case slices.Contains(changesCells, r.Action):
			return reorders, append(rest, requests[i:]...)
		case r.Action == "reorder":
			reorders = append(reorders, r)
		default:
			rest = append(rest, r)
		}
	}
	return reorders, rest
}

// cellOrder is the order that some reorders ask for in one cell.
type cellOrder struct {
	cell   area
	wanted []int64
	// asked holds the last request for each task that is named. No other task is moved.
	asked map[int64]request
}

// fewestMoves replaces some reorders with as few as give the same order. Each puts its task beside one that does not move,
// so those that are made are right whichever others are left out.
func (b *backend) fewestMoves(reorders []request) []request {
	if len(reorders) == 1 {
		return reorders
	}
	var orders []*cellOrder
	var refused []request
	for _, r := range reorders {
		at, refusal := b.locate("task", r.Record.Number())
		if refusal != nil {
			refused = append(refused, r)
			continue
		}
		d := b.newDraft(r, at, merged(at.onTask.values(), b.planned[at.onTask.subject()]))
		cell := cellOf(d.now)
		i := slices.IndexFunc(orders, func(o *cellOrder) bool { return o.cell == cell })
		if i < 0 {
			i, orders = len(orders), append(orders, &cellOrder{cell: cell, wanted: b.cards(cell), asked: map[int64]request{}})
		}
		to, refusal := d.askedPlace(orders[i].wanted)
		if refusal != nil {
			refused = append(refused, r)
			continue
		}
		orders[i].wanted, orders[i].asked[r.Record.Number()] = to.put(orders[i].wanted, r.Record.Number()), r
	}
	var moves []request
	for _, order := range orders {
		moves = append(moves, order.moves(b.cards(order.cell))...)
	}
	return append(moves, refused...)
}

// moves takes a cell from its cards to the wanted order. The named tasks that can stay come last, as needless.
func (o *cellOrder) moves(cards []int64) []request {
	stays := o.staying(cards)
	var moves, needless []request
	var waiting []int64
	var lastStaying int64
	for _, task := range o.wanted {
		if !stays[task] {
			waiting = append(waiting, task)
			continue
		}
		for _, mover := range waiting {
			moves = append(moves, o.beside(cards, mover, "before", task))
		}
		waiting, lastStaying = nil, task
		if r, named := o.asked[task]; named {
			r.needless = true
			needless = append(needless, r)
		}
	}
	for _, mover := range slices.Backward(waiting) {
		moves = append(moves, o.beside(cards, mover, "after", lastStaying))
	}
	return append(moves, needless...)
}

func (o *cellOrder) beside(cards []int64, task int64, how string, neighbour int64) request {
	r := o.asked[task]
	r.Values, r.Args = map[string]any{how: blueprint.NumberID(neighbour).Value()}, map[string]any{how: neighbour}
	r.span = [2]int{slices.Index(cards, task) + 1, slices.Index(o.wanted, task) + 1}
	return r
}

// staying finds the most tasks that are in the wanted order already, among which must be all that are not named.
func (o *cellOrder) staying(cards []int64) map[int64]bool {
	stays := map[int64]bool{}
	// A named task can stay only if it has as many unnamed ones above it in both orders.
	unnamedAbove := func(order []int64) map[int64]int {
		counts, count := map[int64]int{}, 0
		for _, task := range order {
			if _, named := o.asked[task]; named {
				counts[task] = count
			} else {
				stays[task] = true
				count++
			}
		}
		return counts
	}
	now, then := unnamedAbove(cards), unnamedAbove(o.wanted)
	candidates := xslices.Filter(o.wanted, func(task int64) bool { return !stays[task] && now[task] == then[task] })
	places := xslices.Map(candidates, func(task int64) int { return slices.Index(cards, task) })
	for _, i := range longestRise(places) {
		stays[candidates[i]] = true
	}
	return stays
}

// longestRise gives the indexes of a longest increasing subsequence. It is quadratic, for at most a review's changes.
func longestRise(numbers []int) (indexes []int) {
	length, previous, last := make([]int, len(numbers)), make([]int, len(numbers)), -1
	for i := range numbers {
		length[i], previous[i] = 1, -1
		for j := range i {
			if numbers[j] < numbers[i] && length[j] >= length[i] {
				length[i], previous[i] = length[j]+1, j
			}
		}
		if last < 0 || length[i] > length[last] {
			last = i
		}
	}
	for i := last; i >= 0; i = previous[i] {
		indexes = append(indexes, i)
	}
	return indexes
}
