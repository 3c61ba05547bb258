package mirror

import (
	"cmp"
	"slices"
	"time"

	"graft/internal/xslices"
)

// How old the parts that seldom change unseen must be before the budget is spent on them.
const (
	profileAge = 10 * time.Minute
	vouchedAge = time.Hour
)

// A view that opens on a part older than its lifetime reads it at once, outside the budget. After that, side calls
// take first whatever is nearest the end of its lifetime. Lifetimes grow with the number of things in the rotation.
const (
	minTaskLifetime    = 15 * time.Minute
	taskLifetimeEach   = 30 * time.Second // per project
	minSideLifetime    = 30 * time.Minute
	sideLifetimeEach   = 5 * time.Minute // per project
	detailLifetimeEach = 2 * time.Minute // per detail that the view uses
	onScreenPrecedence = 10              // how many times sooner a project on screen is read again
)

const (
	// opening is how long a new view goes on catching up, outside the budget, with what changed before it was opened.
	opening = 10 * time.Second
	// Up to fewDetails that a view comes to lack are taken for changes, and wait for room in the budget. More are a first reading.
	fewDetails = 4
)

// rotation plans one step of an open view. The budget is spent for all open views, whichever of them is first to it.
type rotation struct {
	*request
	index *Index
	now   instant
	allowance
	// more is how many calls a team has beyond one account's.
	more int
	// The projects in focus are always in the sweep. Those on screen come sooner among the rest.
	focus, onScreen map[int64]bool
	// sweep, slow and side divide what open views want by the share that reads it again. Each has the oldest first.
	sweep, slow, side []job

	picked []job
	spent  budget
}

// rotate picks what an open view reads next, given its own jobs and those of them that are due.
func (m *Mirror) rotate(index *Index, r *request, own, due []job, now instant) ([]job, budget) {
	o := &rotation{request: r, index: index, now: now, spent: index.Spent.current(now)}
	o.focus, o.onScreen = map[int64]bool{index.Focus: true}, index.onScreen(now)
	o.divide(index.shareBoards(m.watched(index, r, own, now)))
	o.pickUrgent(own, due)
	if len(o.picked) == 0 {
		o.pickWithinBudget(due)
	}
	return o.picked, o.spent
}

func (o *rotation) pickWithinBudget(due []job) {
	changed := o.index.shareBoards(due)
	o.pickDetails(changed)
	o.pickInTurn(o.sweep, sweepShare, o.sweepGap)
	o.pickSide(1) // before the changes, which may never end
	o.pickChanged(changed)
	o.pickInTurn(o.slow, slowShare, o.slowGap)
	o.pickSide(o.sideCalls)
}

// divide puts as much into the sweep as fits: the feed and the project in focus, then the other projects, then the other parts.
func (o *rotation) divide(watched []job) {
	var quiet []job // nothing but reading them shows that they changed
	for _, j := range watched {
		switch {
		case j.part == poll:
		case j.part.isFeed() || o.focus[j.project] && (j.part == Tasks || j.part == Tags):
			o.sweep = append(o.sweep, j)
		case j.rotates:
			o.slow = append(o.slow, j)
		case j.spare || j.vouched || j.part == me || j.part == zone:
			o.side = append(o.side, j)
		default:
			quiet = append(quiet, j)
		}
	}
	projects := distinct(each(slices.Concat(o.sweep, o.slow), func(j *job) int64 { return j.project }))
	if len(projects) <= maxStretched+o.more/idleShare {
		o.sweep, o.slow = append(o.sweep, o.slow...), nil
	}
	if len(o.slow) == 0 && len(o.sweep)+len(quiet) <= maxSwept {
		o.sweep, quiet = append(o.sweep, quiet...), nil
	}
	slices.SortFunc(o.sweep, oldestFirst)
	o.side = append(o.side, quiet...)
	o.allowance = allow(len(o.sweep), len(o.slow) > 0, o.more)
}

func (o *rotation) pick(j job, from share, turn instant) {
	o.picked, o.spent = append(o.picked, j), append(o.spent, spending{At: o.now, Share: from, Turn: turn})
}

// pickUrgent picks what does not wait for the budget: the poll when its time has come, and what cannotWait names.
func (o *rotation) pickUrgent(own, due []job) {
	urgent := xslices.Filter(due, o.cannotWait)
	if len(urgent) <= fewDetails && o.now.since(o.began) >= opening {
		urgent = slices.DeleteFunc(urgent, func(j job) bool { return j.task != 0 && j.task != o.Task && j.Unread() && !j.Urgent })
	}
	i := slices.IndexFunc(own, func(j job) bool { return j.part == poll })
	if i >= 0 && !own[i].Urgent && !own[i].Unread() && o.runs[own[i].key] == 0 && o.now.since(own[i].Tried) >= o.pollEvery() {
		urgent = append(slices.DeleteFunc(urgent, func(j job) bool { return j.part == poll }), own[i])
		o.spent = append(o.spent, spending{At: o.now, Share: pollShare})
	}
	o.picked = o.next(o.index, urgent)
}

// cannotWait says that the view lacks a part, that the user has just changed it, or that it was out of date when the view opened.
func (o *rotation) cannotWait(j job) bool {
	changedBefore := o.now.since(o.began) < opening && j.Tried < o.began && j.stamp < o.index.serverTime(o.began)
	return j.Unread() || j.Urgent || j.unfinished || j.stage() == accountStage || o.outlived(j) || changedBefore
}

// pickDetails picks the details that an event or a count has named. Nothing else would find their edits, so they go first.
// One that is kept, and whose task is about to be read again, waits for that, since a new count would have it read a second time.
func (o *rotation) pickDetails(changed []job) {
	for _, j := range changed {
		if j.task == 0 || o.spent.left(o.allowance) <= 0 {
			continue
		}
		if j.Unread() || !o.index.Projects[j.project].Marks[Tasks].Stale {
			o.pick(j, changeShare, 0)
		}
	}
}

// pickChanged reads changed projects ahead of their turn. Where calls are scarce, the feed is left to its own.
// So are a team's several feeds, until so much changes that one might overflow before its turn.
func (o *rotation) pickChanged(changed []job) {
	scarce := o.extra <= changeCalls || o.index.Shared && o.spent.used(changeShare) < busyChanges
	for _, j := range firstStage(changed, o.page()) {
		if j.task == 0 && (!j.part.isFeed() || !scarce) && o.ready(j) && o.hasExtra() {
			o.pick(j, changeShare, 0)
		}
	}
}

// pickInTurn reads one job every gap, the oldest first. The even pace keeps any one minute from holding two readings of them all.
func (o *rotation) pickInTurn(jobs []job, from share, gap time.Duration) {
	step := instant(gap.Milliseconds())
	// Turns are made up only as far back as the last poll: for a caller who comes seldom, not for a view that has just opened.
	earliest := o.lastPoll - 2*instant(viewPoll.Milliseconds())
	for _, j := range jobs {
		if !o.ready(j) || o.runs[j.key] > 0 {
			continue
		}
		turn := o.began
		if last := o.spent.lastTurn(from); last != 0 {
			turn = last + step
		}
		read := o.now - instant(o.now.since(j.Tried).Milliseconds())
		turn = max(turn, read+step, min(earliest, o.now))
		if turn > o.now || !o.hasRoom() {
			return
		}
		o.pick(j, from, turn)
	}
}

// pickSide picks the parts that are nearest the end of their lifetimes, until their share has made so many calls.
func (o *rotation) pickSide(calls int) {
	if o.spent.used(sideShare) >= calls || !o.hasExtra() {
		return
	}
	urgency := func(j job) float64 {
		overdue := float64(o.now.since(cmp.Or(j.Tried, o.began))) / float64(j.lifetime) // a spare part may be unread
		if o.onScreen[j.project] && j.task == 0 {
			return overdue * onScreenPrecedence
		}
		return overdue
	}
	old := xslices.Filter(o.side, func(j job) bool { return o.now.since(j.Tried) >= j.sideAge() && o.runs[j.key] == 0 && o.ready(j) })
	slices.SortStableFunc(old, func(a, b job) int {
		return cmp.Or(trueFirst(!a.vouched, !b.vouched), cmp.Compare(urgency(b), urgency(a)))
	})
	for _, j := range old {
		if o.spent.used(sideShare) >= calls || !o.hasExtra() {
			return
		}
		o.pick(j, sideShare, 0)
	}
}

func (j job) sideAge() time.Duration {
	switch {
	case j.vouched:
		return vouchedAge
	case j.spare || j.part == me || j.part == zone:
		return profileAge
	default:
		return cycle
	}
}

// ready says that a job may be sent, and that neither it nor a board that would do it has been picked.
func (o *rotation) ready(j job) bool {
	return !j.backingOff(o.now) && !j.tooSoon(o.now) && !slices.ContainsFunc(o.picked, func(picked job) bool {
		return picked.key == j.key || j.onBoard && picked.key == key{part: Tags, project: j.project}
	})
}

// hasRoom keeps one call back, for a detail whose count turns out to have changed.
func (o *rotation) hasRoom() bool { return o.spent.left(o.allowance) > 1 }

func (o *rotation) hasExtra() bool {
	return o.spent.used(changeShare, sideShare) < o.extra && o.hasRoom()
}
