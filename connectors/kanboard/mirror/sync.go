package mirror

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"graft/connectors"
	"graft/connectors/kanboard/rpc"
	"graft/internal/xslices"
)

// Sync calls Kanboard until w is as fresh as asked. A project that fails is no error: the copy names it.
func (m *Mirror) Sync(ctx context.Context, w Wants, freshness connectors.Freshness) error {
	r := m.newRequest(w, freshness)
	if r.watching {
		r.focusing, r.lastPoll = m.comesOnScreen(w.Focus), m.current().Marks[poll].Tried
		if known := m.current().Watchers[w.name()]; known.live(r.began) {
			r.began = known.Since
		}
	}
	return m.fulfil(ctx, r)
}

func (m *Mirror) newRequest(w Wants, freshness connectors.Freshness) *request {
	r := &request{Wants: w, watching: freshness == connectors.Poll, began: m.instant(), runs: map[key]int{}}
	r.rereading, r.thorough = freshness == connectors.Reread, freshness == connectors.Anew
	r.anew = r.thorough || r.rereading
	return r
}

func (m *Mirror) fulfil(ctx context.Context, r *request) error {
	usable, err := m.readerUsable(ctx)
	if err != nil {
		return err
	}
	for m.current().ByReader != usable || !m.upToDate(r) {
		finished, err := m.update(ctx, r)
		m.recordOwnTrouble(ctx, err)
		if err != nil {
			return err
		}
		if finished || r.watching {
			break
		}
	}
	if r.rereading {
		return m.rereadFault(r.Wants)
	}
	return nil
}

// upToDate says, without waiting for the write lock, that there is nothing to do.
func (m *Mirror) upToDate(r *request) bool {
	index := m.current()
	if m.hasNews(index, r) {
		return false
	}
	jobs, _ := m.plan(index, r)
	return len(jobs) == 0
}

// hasNews says that the index must be told something, whether or not there is anything to read.
func (m *Mirror) hasNews(index *Index, r *request) bool {
	if m.team != nil {
		return m.team.hasNews(index, r)
	}
	return r.unannounced(index, m.instant()) || m.needsLookup(index, r.Wants) || len(m.markerNames()) > 0
}

// lockForWriting waits until no other request changes the copy.
func (m *Mirror) lockForWriting(ctx context.Context, r *request) (release func(), err error) {
	if m.team != nil {
		return m.team.lockInTurn(ctx, r)
	}
	return m.writeLock.Acquire(ctx)
}

func (m *Mirror) update(ctx context.Context, r *request) (finished bool, err error) {
	waiting := ctx
	if r.watching {
		var cancel context.CancelFunc
		waiting, cancel = context.WithTimeout(ctx, maxLockHold+2*requestLength)
		defer cancel()
	}
	release, err := m.lockForWriting(waiting, r)
	if err != nil {
		if waiting.Err() != nil {
			return false, ctx.Err() // nil for an open view's poll, which leaves the work to whoever has the lock
		}
		return false, err
	}
	defer release()
	if m.team != nil && r.waited && m.upToDate(r) { // those ahead in the queue often want the same
		return true, nil
	}
	u := &updater{Mirror: m, request: r, index: loadIndex(m.dir), edited: map[key]map[int64]Detail{}, started: m.instant(), committed: m.instant()}
	finished, err = u.run(ctx)
	u.forgetFound()
	u.forgetIfLockedOut(err)
	err = u.recordTrouble(ctx, err)
	return finished, errors.Join(err, u.commit())
}

// recordOwnTrouble remembers a failure on this machine, such as a full disk, which the index may be unable to hold.
func (m *Mirror) recordOwnTrouble(ctx context.Context, err error) {
	if err == nil {
		m.ownTrouble.Store("")
	} else if _, remote := errors.AsType[*rpc.Error](err); !remote && ctx.Err() == nil {
		m.ownTrouble.Store(err.Error())
	}
}

// recordTrouble records why an update ended early, for the views of every process.
func (u *updater) recordTrouble(ctx context.Context, err error) error {
	if err != nil && errors.Is(context.Cause(ctx), context.DeadlineExceeded) && !u.answered {
		slow := &rpc.Error{Cause: rpc.ErrSlow, Message: "Kanboard did not answer in time; check that it is running and not overloaded"}
		err = fmt.Errorf("%w (%w)", slow, err)
	}
	var failure *rpc.Error
	if errors.As(err, &failure) {
		u.index.Trouble, u.index.TroubleAt = failure.Message, u.instant()
	}
	return err
}

const (
	// recentAge is how old a command or tool lets anything be, where reading it all again is quick enough.
	recentAge = time.Minute
	// settleSeconds covers stamps that count whole seconds: a read this close to one may precede a second edit.
	settleSeconds = 2
	// maxRuns is how often one Sync reads a part that keeps changing.
	maxRuns = 3
)

// request is one call of Sync.
type request struct {
	Wants
	watching  bool
	rereading bool    // only its records are marked stale, and nothing is read for its age
	anew      bool    // until everything wanted has been marked stale
	thorough  bool    // it began anew, so it waits for parts that hang
	focusing  bool    // until the index has been told that Focus just came on screen
	began     instant // for an open view's poll, when the view was opened
	lastPoll  instant // of any process, before this request
	runs      map[key]int

	teamRequest
}

// plan picks the jobs to run next, and says what the budget is once they have.
func (m *Mirror) plan(index *Index, r *request) ([]job, budget) {
	now := m.instant()
	if r.watching && index.Trouble != "" && now.since(index.TroubleAt) < quickestPoll {
		return nil, index.Spent
	}
	r.followAccount()
	switch {
	case r.rotating:
		return m.team.planRotation(index, r, now)
	case r.watching && m.team != nil:
		return m.team.planUrgent(index, r, now), index.Spent
	case index.ByReader:
		return m.planWithReader(index, r, now), index.Spent
	}
	jobs := m.team.readable(m.jobsFor(index, r.Wants), r.Wants)
	accepted := index.acceptedAge(jobs)
	due := xslices.Filter(jobs, func(j job) bool { return !j.spare && r.due(index, j, now, accepted) })
	if r.watching && index.Trouble == "" {
		return m.rotate(index, r, jobs, due, now)
	}
	return r.next(index, due), index.Spent
}

// next gives the fewest jobs that do the first stage of those that are due, in the order in which to run them.
func (r *request) next(index *Index, due []job) []job {
	return firstStage(r.shareSearches(index.shareBoards(due)), r.page())
}

// acceptedAge is how old a command or tool lets things be: a minute, or more where
// reading them all takes so long that the first would be old by the time of the last.
func (index *Index) acceptedAge(jobs []job) time.Duration {
	var reading time.Duration
	for _, j := range jobs {
		if !j.spare && !j.vouched {
			reading += index.jobCost(j) / rpc.Parallel
		}
	}
	if reading < recentAge {
		return recentAge
	}
	return 2 * reading
}

// due says whether a job is missing, changed or too old. An open view may still leave it to its budget.
func (r *request) due(index *Index, j job, now instant, accepted time.Duration) bool {
	runs := r.runs[j.key]
	switch {
	case runs >= maxRuns || j.backingOff(now) && (runs > 0 || !r.thorough):
		return false
	case r.watching && !j.Stale && j.tooSoon(now):
		return false
	case j.Unread() || j.unfinished || index.changed(j, now):
		return true
	case runs > 0 || r.rereading:
		return false
	case j.part == poll && index.Trouble != "":
		return true
	case j.vouched:
		return false
	case r.watching:
		return r.outlived(j)
	case j.part == poll && r.Only != 0 && index.Projects[r.Only] == nil:
		return now.since(j.Tried) >= quickestPoll
	case j.Expired || j.Fault != "" && j.Fault != forbiddenFault:
		return true
	case r.began < j.Tried && j.Tried <= now:
		return false // another process has just read it
	default:
		return r.began.since(j.Tried) >= accepted
	}
}

// outlived says that a part was past its lifetime when the view was opened.
func (r *request) outlived(j job) bool {
	return j.Tried < r.began && r.began.since(j.Tried) >= j.lifetime
}

// tooSoon keeps open views from having Kanboard read a large project all the time.
func (j job) tooSoon(now instant) bool {
	return j.large && now.since(j.Tried) < largeReadSpacing*j.Took
}

// changed says whether a part is known to differ, or was read so soon after an edit that it may have missed another.
func (index *Index) changed(j job, now instant) bool {
	if j.Stale || j.stamp == 0 {
		return j.Stale
	}
	// The feed is shared by views of different projects, so only a later stamp than any before counts.
	moved := j.stamp > j.Stamp || j.stamp < j.Stamp && !j.part.isFeed()
	settled := j.stamp + settleSeconds
	return moved || j.Server < settled && settled <= index.serverTime(now)
}

// The stages order jobs so that each runs after those that may change or spare it.
const (
	accountStage = iota
	siteStage    // what the reader token reads of the whole installation
	projectStage
	feedStage
	searchStage
	detailStage
)

func (j job) stage() int {
	switch {
	case j.part.isFeed():
		return feedStage
	case j.part == Blockers:
		return searchStage
	case j.project == 0 && j.byReader:
		return siteStage
	case j.project == 0:
		return accountStage
	case j.task == 0:
		return projectStage
	default:
		return detailStage
	}
}

// firstStage keeps the jobs that can run now: what is on screen first, then the missing, the changed and the oldest,
// so that refreshes which are cut short still get round to everything. What has hung comes last.
func firstStage(jobs []job, onScreen page) []job {
	first := detailStage
	for _, j := range jobs {
		first = min(first, j.stage())
	}
	jobs = slices.DeleteFunc(jobs, func(j job) bool { return j.stage() != first })
	slices.SortStableFunc(jobs, func(a, b job) int {
		return cmp.Or(trueFirst(a.RetryAt == 0, b.RetryAt == 0), trueFirst(a.project == onScreen.Project, b.project == onScreen.Project),
			trueFirst(a.task == onScreen.Task, b.task == onScreen.Task), trueFirst(a.Unread(), b.Unread()),
			trueFirst(a.Stale || a.stamp != a.Stamp, b.Stale || b.stamp != b.Stamp), cmp.Compare(a.Tried, b.Tried))
	})
	return jobs
}

// trueFirst sorts true before false.
func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	default:
		return 1
	}
}
