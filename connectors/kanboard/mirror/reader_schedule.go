package mirror

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"graft/connectors/kanboard/rpc"
)

// With a reader token a call costs Kanboard only the work that it asks for. So there is no budget of calls:
// all that a view uses is read again in rounds, and the budget is a share of Kanboard's time.
const (
	// A round takes minRound, or roundEach for each project if that is longer: 51 seconds for 300.
	minRound  = 10 * time.Second
	roundEach = 170 * time.Millisecond
	// busyShare of the time may be spent on an idle view. The costly parts that do not fit are read less often,
	// in what is left and at least in minSlowShare. The others take longer only where they alone exceed maxBusyShare.
	busyShare    = 0.08
	minSlowShare = 0.01
	maxBusyShare = 0.25
	// A part's reads are spread over its round in steps of about stepLength, so that Kanboard is never busy for long.
	stepLength = 250 * time.Millisecond

	// A request is cheap, so it is kept short. Its size is bounded too, for the memory that PHP needs to answer it.
	readerRequestLength = 200 * time.Millisecond
	maxReaderBatch      = 500
	maxBulkyReaderBatch = 32
	assumedReaderCost   = 2 * time.Millisecond
	assumedBulkyCost    = 25 * time.Millisecond
)

// roundTrip names the cost of a request that asks for next to nothing, which is mostly the network's.
const roundTrip Part = "round trip"

// costlyParts may be read less often than once a round.
var costlyParts = append([]Part{counts, Tags, groups}, detailParts...)

func (j job) bulky() bool { return j.part == Tasks || j.part == Tags || j.part == counts }

func (index *Index) round() time.Duration {
	return max(minRound, time.Duration(len(index.Projects))*roundEach)
}

// withReader turns the jobs of a view into those that it has with a reader token.
func (index *Index) withReader(jobs []job, w Wants) []job {
	jobs = slices.DeleteFunc(jobs, func(j job) bool { return j.part == Role }) // the part roles has them all
	if slices.Contains(index.accountParts(w), poll) {
		mark := index.Marks[roles]
		mark.Stale = mark.Stale || slices.ContainsFunc(index.scope(w), func(p *Project) bool { return p.Marks[Role].Unread() })
		jobs = append(jobs, job{key: key{part: roles}, Mark: mark})
	}
	if w.Groups && index.Profile.Me.maySeeGroups() {
		jobs = append(jobs, job{key: key{part: groups}, Mark: index.Marks[groups]})
	}
	if w.Has(Tasks) && !slices.ContainsFunc(jobs, func(j job) bool { return j.part == feed }) {
		jobs = append(jobs, job{key: key{part: feed}, Mark: index.Marks[feed], spare: true})
	}
	if w.Has(Tags) {
		jobs = append(jobs, job{key: key{part: tagList}, Mark: index.Marks[tagList]})
	}
	for i := range jobs {
		index.spareSearch(&jobs[i])
	}
	jobs = append(jobs, index.taskCompanions(jobs, w)...)
	for i := range jobs {
		j := &jobs[i]
		j.lifetime, j.rotates = index.ownTokenInterval(j.part, w), false
		j.byReader = j.lifetime == 0
	}
	return jobs
}

// pace says how often a part is read, and in how many steps.
type pace struct {
	every time.Duration
	steps int64
}

// kind is the jobs that share a pace. Those of the project on screen are apart, so that they fit sooner.
type kind struct {
	part     Part
	onScreen bool
}

func kindOf(j job, focus int64) kind {
	return kind{part: j.part, onScreen: j.project == focus && slices.Contains(costlyParts, j.part)}
}

// paces shares out Kanboard's time. The cheapest of the costly kinds are the first to be read every round.
func (index *Index) paces(jobs []job, focus int64) map[kind]pace {
	costs := map[kind]time.Duration{}
	var basic time.Duration
	for _, j := range jobs {
		if !j.byReader {
			continue
		}
		costs[kindOf(j, focus)] += index.jobCost(j)
		if !slices.Contains(costlyParts, j.part) {
			basic += index.jobCost(j)
		}
	}
	round := doubledToFit(index.round(), basic, maxBusyShare)
	left := max(busyShare-basic.Seconds()/round.Seconds(), minSlowShare)
	var slow []kind
	var slowCost time.Duration
	paces := map[kind]pace{}
	for _, k := range slices.SortedFunc(maps.Keys(costs), func(a, b kind) int { return cmp.Compare(costs[a], costs[b]) }) {
		share := costs[k].Seconds() / round.Seconds()
		switch {
		case !slices.Contains(costlyParts, k.part):
		case share <= left:
			left -= share
		default:
			slow, slowCost = append(slow, k), slowCost+costs[k]
		}
		paces[k] = pace{every: round, steps: int64(costs[k]/stepLength) + 1}
	}
	for _, k := range slow {
		paces[k] = pace{every: doubledToFit(round, slowCost, max(left, minSlowShare)), steps: paces[k].steps}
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

// reached says that a job's step has come round since it was tried. Each project keeps to its own step.
func (p pace) reached(j job, now instant) bool {
	every := p.every.Milliseconds()
	shift := j.project % p.steps * every / p.steps
	return now.since(j.Tried) >= p.every || p.steps > 1 && (int64(now)+shift)/every != (int64(j.Tried)+shift)/every
}

// planWithReader is plan with a reader token. Each request gets jobs of one kind, so that its time tells what they cost.
func (m *Mirror) planWithReader(index *Index, r *request, now instant) []job {
	jobs := m.jobsFor(index, r.Wants)
	paces, accepted := index.paces(jobs, r.Focus), index.acceptedAge(jobs)
	jobs = slices.DeleteFunc(jobs, func(j job) bool { return !r.dueWithReader(index, j, now, paces[kindOf(j, r.Focus)], accepted) })
	jobs = firstStage(index.shareBoards(jobs), r.page())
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
	case j.Unread() || j.unfinished || index.changed(j, now):
		return !r.watching || j.Stale || !j.tooSoon(now)
	case runs > 0 || r.rereading:
		return false
	case !j.byReader:
		return j.part == poll && index.Trouble != ""
	case r.watching:
		return p.reached(j, now) && !j.tooSoon(now)
	case j.Expired || j.Fault != "" && j.Fault != forbiddenFault:
		return true
	case r.began < j.Tried && j.Tried <= now:
		return false // another process has just read it
	case j.vouched:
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
	case index.goesLean(j):
		return leanTasks
	case j.probes:
		return probedTasks
	case j.part == counts:
		return Tasks
	default:
		return j.part
	}
}

func (index *Index) readerCost(j job) time.Duration {
	assumed := assumedReaderCost
	if j.bulky() {
		assumed = assumedBulkyCost
	}
	if j.large {
		return j.Took
	}
	return cmp.Or(index.Costs[index.costOf(j)], assumed)
}

// serverTimeOf is how much of a request was Kanboard's work, taking the quickest recent one to be all network.
func (index *Index) serverTimeOf(timing rpc.Timing) time.Duration {
	quickest := min(timing.Took, cmp.Or(index.Costs[roundTrip], timing.Took)*101/100)
	index.Costs[roundTrip] = quickest
	return timing.Took - quickest*9/10
}
