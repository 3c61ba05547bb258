package edit

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"graft/blueprint"
	"graft/connectors/kanboard/rpc"
	"graft/internal/xslices"
	"graft/review"
)

// A cell is where one column meets one swimlane. Its cards are its open tasks, from the top.

// cellOf is the zero area for a task that is not on the board.
func cellOf(values review.Values) area {
	if values["open"] != "true" {
		return area{}
	}
	return area{project: rpc.Int(toInt(values["project"])), column: rpc.Int(toInt(values["column"])), swimlane: rpc.Int(toInt(values["swimlane"]))}
}

// cards lists the ids in a cell, as it will be after the changes planned so far.
func (b *backend) cards(cell area) []int64 {
	if _, read := b.cells[cell]; read || cell == (area{}) {
		return b.cells[cell]
	}
	tasks := xslices.Filter(b.listing(searchIn(int64(cell.project), "status:open column:"+formatInt(cell.column))), cell.holds)
	slices.SortFunc(tasks, func(a, b *task) int { return cmp.Or(cmp.Compare(a.Position, b.Position), cmp.Compare(a.ID, b.ID)) })
	cards := xslices.Map(tasks, func(t *task) int64 { return int64(t.ID) })
	for _, move := range b.cardMoves {
		cards = move.in(cell, cards)
	}
	b.cells[cell] = cards
	return cards
}

// place is somewhere in a cell: "at" a position from 1, "before" or "after" a task, or "last".
type place struct {
	how string
	n   int64
}

var lastPlace = place{how: "last"}

func (p place) key() string { return keyPlace + p.how + " " + formatInt(p.n) }

// placeIn is the place that a target names, or else the last.
func placeIn(target review.Values) place {
	name, _ := entryOf(target, keyPlace)
	if how, n, found := strings.Cut(name, " "); found {
		return place{how, toInt(n)}
	}
	return lastPlace
}

// placeValues says all that is true of a task's place among some cards.
func placeValues(cards []int64, task int64) review.Values {
	at := slices.Index(cards, task)
	if at < 0 {
		return nil
	}
	values := review.Values{place{"at", int64(at + 1)}.key(): present}
	if at > 0 {
		values[place{"after", cards[at-1]}.key()] = present
	}
	if at+1 < len(cards) {
		values[place{"before", cards[at+1]}.key()] = present
	} else {
		values[lastPlace.key()] = present
	}
	return values
}

// put gives the cards with one of them in this place.
func (p place) put(cards []int64, task int64) []int64 {
	others := without(cards, task)
	at, neighbour := len(others), slices.Index(others, p.n)
	switch {
	case p.how == "at":
		at = min(int(p.n-1), at)
	case p.how == "before" && neighbour >= 0:
		at = neighbour
	case p.how == "after" && neighbour >= 0:
		at = neighbour + 1
	}
	return slices.Insert(others, at, task)
}

func without(cards []int64, task int64) []int64 {
	return xslices.Filter(cards, func(card int64) bool { return card != task })
}

// cardMove is a planned change that takes a task to a place in a cell, or off the board.
type cardMove struct {
	task int64
	to   area
	at   place
}

func (m cardMove) in(cell area, cards []int64) []int64 {
	if cell == m.to {
		return m.at.put(cards, m.task)
	}
	return without(cards, m.task)
}

// moveCard notes what a planned change does to the board, for the reorders that come after it.
func (d *draft) moveCard() {
	to := cellOf(merged(d.now, d.target))
	if to == cellOf(d.now) && d.Action != "reorder" {
		return
	}
	move := cardMove{task: int64(d.onTask.ID), to: to, at: placeIn(d.target)}
	d.cardMoves = append(d.cardMoves, move)
	for cell, cards := range d.cells {
		d.cells[cell] = move.in(cell, cards)
	}
}

var reorder = action{
	needs:     withPlace,
	repeats:   true,
	setTarget: targetPlace,
	explain:   explainPlace,
	recheck: func(a *attempt) *review.Refusal {
		to, cards := placeIn(a.order.Target), a.cards(cellOf(a.before))
		if to.how == "at" && int(to.n) > len(cards) || (to.how == "before" || to.how == "after") && !slices.Contains(cards, to.n) {
			return refuse("The column has changed, and no longer has the place that this task was to take. Nothing was sent.")
		}
		return nil
	},
	// Closing a task leaves a gap in the positions. Kanboard does nothing when it is asked for the position that a task has stored,
	// even if that is not its place. Asking first for the place that the task has closes the gaps.
	prelude: func(a *attempt) []rpc.Call {
		cards := a.cards(cellOf(a.before))
		if a.newPosition() != int(a.task(a.taskID()).Position) {
			return nil
		}
		return []rpc.Call{a.positionCall(slices.Index(cards, a.taskID()) + 1)}
	},
	call: func(a *attempt) rpc.Call { return a.positionCall(a.newPosition()) },
	undo: func(order review.Order, before review.Values) blueprint.Change {
		if next, _ := entryOf(before, keyPlace+"before "); next != "" {
			return change(order, "reorder", "before", toInt(next))
		}
		return change(order, "reorder", "position", lastPosition)
	},
}

// newPosition is counted among the cards as they are at the moment of the write.
func (a *attempt) newPosition() int {
	return slices.Index(placeIn(a.order.Target).put(a.cards(cellOf(a.before)), a.taskID()), a.taskID()) + 1
}

func (a *attempt) positionCall(position int) rpc.Call {
	return rpc.Call{Method: "moveTaskPosition", Params: rpc.Params{
		"project_id": a.projectID(), "task_id": a.taskID(), "position": position,
		"column_id": toInt(a.before["column"]), "swimlane_id": toInt(a.before["swimlane"]),
	}}
}

func targetPlace(d *draft) *review.Refusal {
	cards := d.cards(cellOf(d.now))
	to, refusal := d.askedPlace(cards)
	if refusal != nil {
		return refusal
	}
	maps.DeleteFunc(d.now, func(key, _ string) bool { return strings.HasPrefix(key, keyPlace) })
	maps.Copy(d.now, placeValues(cards, int64(d.onTask.ID)))
	if !d.needless && d.now[to.key()] != present {
		d.target[to.key()] = present
	}
	return nil
}

// askedPlace reads a reorder's parameters, given the cards of its task's cell.
func (d *draft) askedPlace(cards []int64) (place, *review.Refusal) {
	if len(d.Args) > 1 {
		return place{}, refuse("Give a position, or one task to stand above or below, but not more than one of these.")
	}
	if !slices.Contains(cards, int64(d.onTask.ID)) {
		return place{}, atParam("task", refuse("“{title}” is closed, so it has no place on the board.", "title", string(d.onTask.Title)))
	}
	position := int64(d.Number("position"))
	if position >= int64(len(cards)) {
		return lastPlace, nil
	}
	if position > 0 {
		return place{"at", position}, nil
	}
	how := slices.Collect(maps.Keys(d.Args))[0]
	neighbour, refusal := d.pickTask(d.projectID(), d.Args[how])
	if refusal != nil {
		return place{}, atParam(how, refusal)
	}
	if neighbour.ID == d.onTask.ID || !slices.Contains(cards, int64(neighbour.ID)) {
		return place{}, atParam(how, refuse("“{other}” is not another open task in the same column and swimlane.", "other", string(neighbour.Title)))
	}
	d.others = []*task{neighbour}
	return place{how, int64(neighbour.ID)}, nil
}

// explainPlace comes after the move was planned, so the cell's cards are in their new order.
func explainPlace(d *draft) {
	after := placeValues(d.cards(cellOf(d.now)), int64(d.onTask.ID))
	position := func(values review.Values) review.Value {
		n, _ := entryOf(values, keyPlace+"at ")
		return review.Number(toFloat(n))
	}
	side, label := "before ", "Above"
	if how := placeIn(d.target).how; how == "after" || how == "last" {
		side, label = "after ", "Below"
	}
	neighbour := func(values review.Values) review.Value {
		id, _ := entryOf(values, keyPlace+side)
		if id == "" {
			return review.None()
		}
		return showTask(toInt(id), string(d.task(toInt(id)).Title))
	}
	d.description.Edits = []review.Edit{
		{Field: "position", Label: "Position", Before: position(d.now), After: position(after)},
		{Field: "neighbour", Label: label, Before: neighbour(d.now), After: neighbour(after)},
	}
	if edit := &d.description.Edits[0]; d.span[0] != 0 { // the positions on the way would only confuse
		edit.Before, edit.After = review.Number(float64(d.span[0])), review.Number(float64(d.span[1]))
	}
}
