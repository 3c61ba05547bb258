package mirror

import (
	"cmp"
	"slices"
	"time"

	"graft/connectors/kanboard/rpc"
)

// With a reader token a call costs Kanboard only the work that it asks for. So there is no budget of calls:
// all that a view uses is read again in rounds, and the budget is a share of Kanboard's time.
const (
	// A round takes minRound, or roundEach for each project if that is longer: 50 seconds for 300.
	minRound  = 10 * time.Second
	roundEach = 165 * time.Millisecond
	// busyShare of the time may be spent on an idle view. The costly parts get what the others leave of it, and at least
	// minSlowShare, so they may be read less often. The others are slowed only where they alone exceed maxBusyShare.
	busyShare    = 0.08
	minSlowShare = 0.01
	maxBusyShare = 0.25
	// backgroundShare is for the costly parts that only history wants, which come on top of what a view takes.
	backgroundShare = 0.015
	// Reads that take over maxUnspread are spread over their interval, in turns of turnLength, so that Kanboard is never busy for long.
	maxUnspread = 250 * time.Millisecond
	turnLength  = 2500 * time.Millisecond
	// maxCatchUp is the most that history reads at once of what is missing or old.
	maxCatchUp = 5 * time.Second

	// A request is cheap, so it is kept short. Its size is bounded too, for the memory that PHP needs to answer it.
	readerRequestLength = 200 * time.Millisecond
	maxReaderBatch      = 500
	maxBulkyReaderBatch = 32
	assumedReaderCost   = 2 * time.Millisecond
	assumedListCost     = 25 * time.Millisecond
	assumedSearchCost   = 100 * time.Millisecond
)

// roundTrip names the cost of a request that asks for next to nothing, which is mostly the network's.
const roundTrip Part = "round trip"

func (j job) bulky() bool {
	return j.part == Tasks || j.part == Tags || j.part == counts || j.part == openTasks
}

func (index *Index) round() time.Duration {
	return max(minRound, (time.Duration(len(index.Projects)) * roundEach).Round(turnLength))
}

// withReader turns the jobs of a view into those that it has with a reader token.
func (index *Index) withReader(jobs []job, w Wants) []job {
	jobs = slices.DeleteFunc(jobs, func(j job) bool { return j.part == Role }) // the part roles has them all
	if slices.Contains(index.accountParts(w), poll) {
		mark := index.Marks[roles]
		mark.Stale = mark.Stale || slices.ContainsFunc(index.scope(w), func(p *Project) bool { return p.Marks[Role].Unread() })
		jobs = append(jobs, job{key: key{part: roles}, Mark: mark})
	}
	if w.Groups && index.profileFor(w).Me.maySeeGroups() {
		jobs = append(jobs, job{key: key{part: groups}, Mark: index.Marks[groups]})
	}
	if w.Has(Tasks) && len(index.feedsOf(index.scope(w))) > 0 && !slices.ContainsFunc(jobs, func(j job) bool { return j.part == feed }) {
		jobs = append(jobs, job{key: key{part: feed}, Mark: index.Marks[feed], spare: true})
	}
	if w.Has(Tags) {
		jobs = append(jobs, job{key: key{part: tagList}, Mark: index.Marks[tagList]})
	}
	jobs = index.sparingSearches(jobs, w)
	for i := range jobs {
		j := &jobs[i]
		j.lifetime, j.rotates = index.ownTokenInterval(j.part, w), false
		if index.checksWrite(*j, w) {
			j.lifetime, j.listed = minSideLifetime, false
		}
		j.byReader = j.lifetime == 0
		j.costly = j.costly || j.task != 0 || slices.Contains([]Part{counts, Tags, groups}, j.part)
	}
	return jobs
}

// pace says how often some jobs are read, and how long they take Kanboard together.
type pace struct{ every, cost time.Duration }

// kind is the jobs that share a pace. The costly ones of the project on screen are apart, so that they fit sooner.
type kind struct {
	part             Part
	costly, onScreen bool
}

func kindOf(j job, w Wants) kind {
	return kind{part: j.part, costly: j.costly, onScreen: j.costly && j.project == w.Focus}
}

// paces shares out Kanboard's time. The cheapest of the costly kinds come first, and each may take an even share of what is left.
func (index *Index) paces(jobs []job, w Wants) map[kind]pace {
	costs := map[kind]time.Duration{}
	var basic time.Duration
	for _, j := range jobs {
		if j.byReader {
			costs[kindOf(j, w)] += index.jobCost(j)
		}
	}
	var costly []kind
	for k, cost := range costs {
		if k.costly {
			costly = append(costly, k)
		} else {
			basic += cost
		}
	}
	round := doubledToFit(index.round(), basic, maxBusyShare)
	left := max(busyShare-basic.Seconds()/round.Seconds(), minSlowShare)
	if w.Background {
		left = backgroundShare
	}
	paces := map[kind]pace{}
	for k, cost := range costs {
		paces[k] = pace{every: round, cost: cost}
	}
	slices.SortFunc(costly, func(a, b kind) int { return cmp.Compare(costs[a], costs[b]) })
	for i, k := range costly {
		every := doubledToFit(round, costs[k], left/float64(len(costly)-i))
		paces[k], left = pace{every: every, cost: costs[k]}, left-costs[k].Seconds()/every.Seconds()
	}
	return paces
}

// doubledToFit lengthens an interval until cost is at most that share of it. Doubling keeps its steps in place as costs waver.
func doubledToFit(interval, cost time.Duration, share float64) time.Duration {
	for cost.Seconds() > share*interval.Seconds() {
		interval *= 2
	}
	return interval
}

// reached says that a project's turn has come since a job was tried. The turns of a long read are spread over the interval.
// They depend on nothing that is measured, or each new measurement would bring some of them round again.
func (p pace) reached(project int64, tried, now instant) bool {
	const scatter = 7919 // any large prime
	every, shift := p.every.Milliseconds(), project*scatter*turnLength.Milliseconds()
	return now.since(tried) >= p.every || p.cost > maxUnspread && (int64(now)+shift)/every != (int64(tried)+shift)/every
}

// planWithReader is plan with a reader token. Each request gets jobs of one kind, so that its time tells what they cost.
func (m *Mirror) planWithReader(index *Index, r *request, now instant) []job {
	jobs := m.team.readable(m.jobsFor(index, r.Wants), r.Wants)
	paces, accepted := index.paces(jobs, r.Wants), index.acceptedAge(jobs)
	jobs = slices.DeleteFunc(jobs, func(j job) bool { return !r.dueWithReader(index, j, now, paces[kindOf(j, r.Wants)], accepted) })
	return orderForReader(index, jobs, r)
}

func orderForReader(index *Index, jobs []job, r *request) []job {
	jobs = firstStage(index.shareBoards(withoutSpareProbes(jobs)), r.page())
	if slices.ContainsFunc(jobs, func(j job) bool { return !j.byReader }) {
		return slices.DeleteFunc(jobs, func(j job) bool { return j.byReader })
	}
	for i := range jobs {
		jobs[i].byBoard = false // a probe or a lean read brings the columns for less
	}
	slices.SortStableFunc(jobs, func(a, b job) int {
		return cmp.Or(trueFirst(a.RetryAt == 0, b.RetryAt == 0), trueFirst(a.part == Tasks, b.part == Tasks), cmp.Compare(a.part, b.part))
	})
	return jobs
}

func (r *request) dueWithReader(index *Index, j job, now instant, p pace, accepted time.Duration) bool {
	runs := r.runs[j.key]
	switch {
	case j.spare && !r.watching:
		return false
	case !j.byReader && now.since(j.Tried) >= j.lifetime:
		return true // however long this request has gone on
	case runs >= maxRuns || j.backingOff(now) && (runs > 0 || !r.thorough):
		return false
	case r.watching && r.Background && j.costly && p.cost > maxCatchUp && !j.Stale && !j.unfinished:
		return runs == 0 && p.reached(j.project, max(j.Tried, r.began), now) && !j.tooSoon(now) // even for the first time
	case j.Unread() || j.unfinished || index.changed(j, now):
		return !r.watching || j.Stale || !j.tooSoon(now)
	case runs > 0 || r.rereading:
		return false
	case !j.byReader:
		return j.part == poll && index.Trouble != "" || j.part == Record && !r.watching && r.began.since(j.Tried) >= accepted
	case r.watching:
		return p.reached(j.project, j.Tried, now) && !j.tooSoon(now)
	case j.Expired || j.Fault != "" && j.Fault != forbiddenFault:
		return true
	case r.began < j.Tried && j.Tried <= now:
		return false // another process has just read it
	case j.vouched || j.costly && r.Background:
		return r.began.since(j.Tried) >= p.every
	default:
		return r.began.since(j.Tried) >= min(p.every, accepted)
	}
}

// readerBatchSize is batchSize for jobs that the reader token reads.
func (u *updater) readerBatchSize() int {
	first, most := u.queue[0], maxReaderBatch
	if first.bulky() {
		most = maxBulkyReaderBatch
	}
	var length time.Duration
	for size, j := range u.queue {
		alone := j.Fault != "" || j.large || j.project == 0
		if size > 0 && (alone || size >= most || length >= readerRequestLength || u.index.costOf(j) != u.index.costOf(first)) {
			return size
		}
		if alone {
			return 1
		}
		length += u.index.jobCost(j)
	}
	return len(u.queue)
}

// costOf names the cost that a job is a sample of, with a reader token.
func (index *Index) costOf(j job) Part {
	switch {
	case j.listed && j.part == Tasks && index.Projects[j.project].Closed:
		return listedWithClosed
	case j.listed:
		return openTasks
	case j.part == counts:
		return Tasks
	default:
		return j.part
	}
}

func (index *Index) costWithReader(j job) time.Duration {
	assumed := assumedReaderCost
	switch {
	case j.large:
		return j.Took
	case !j.byReader:
		return index.cost(poll)
	case j.listed:
		assumed = cmp.Or(index.Costs[openTasks], assumedListCost)
	case j.bulky():
		assumed = assumedSearchCost
	}
	return cmp.Or(index.Costs[index.costOf(j)], assumed)
}

// serverTimeOf is how much of a request was Kanboard's work, taking the quickest recent one to be all network.
func (index *Index) serverTimeOf(timing rpc.Timing) time.Duration {
	quickest := min(timing.Took, cmp.Or(index.Costs[roundTrip], timing.Took)*101/100)
	index.Costs[roundTrip] = quickest
	return timing.Took - quickest*9/10
}
