package mirror

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"graft/connectors/kanboard/rpc"
)

const (
	// maxLockHold is how long a process goes on starting requests before it gives way to another.
	maxLockHold = 2 * time.Second
	// commitEvery is how often a long update shows its progress to the others.
	commitEvery = time.Second
	// A request takes about requestLength, so that a write never waits long, and holds at most so many calls.
	requestLength   = 400 * time.Millisecond
	maxBatch        = 50
	maxBulkyBatch   = 4
	assumedCallCost = 100 * time.Millisecond
)

// updater changes the copy while its process holds the write lock.
type updater struct {
	*Mirror
	*request
	client *caller

	lock     sync.Mutex // guards the rest while requests are in flight
	index    *Index     // this updater's own
	edited   map[key]map[int64]Detail
	markers  []string // of writes, taken into the index
	queue    []job
	answered bool
	// stalls has, by project, a failure that was slow to come. The project's other jobs are not sent, and share it.
	stalls sync.Map

	started, committed instant
}

// run works until nothing is due or it must give way.
func (u *updater) run(ctx context.Context) (finished bool, err error) {
	if err := u.begin(ctx); err != nil {
		return false, err
	}
	u.announce()
	u.readMarkers()
	u.lookUpPage()
	switch {
	case u.anew && u.rereading:
		u.markRecordsStale()
	case u.anew:
		u.markWantedStale()
	}
	u.anew, u.focusing = false, false
	for !u.mustYield() {
		if err := u.flushDetails(); err != nil {
			return false, err
		}
		u.queue, u.index.Spent = u.plan(u.index, u.request)
		if len(u.queue) == 0 {
			return true, nil
		}
		err := u.drain(ctx)
		if errors.Is(err, rpc.ErrReaderRefused) || errors.Is(err, errOtherToken) {
			clear(u.runs)
			err = u.begin(ctx)
		}
		if err != nil {
			return false, err
		}
	}
	return false, nil
}

// begin settles whose tokens read, and in a team which projects there are.
func (u *updater) begin(ctx context.Context) error {
	if err := u.chooseToken(ctx); err != nil || u.team == nil {
		return err
	}
	u.followAccount()
	return u.takeInMembers(ctx)
}

func (u *updater) mustYield() bool {
	return u.answered && u.instant().since(u.started) >= maxLockHold && (u.watching || u.team.hasQueue() || u.writeLock.Contended())
}

// drain runs the queue. A failure stops new requests, and lets those in flight bring what they can.
func (u *updater) drain(ctx context.Context) error {
	var workers errgroup.Group
	for range rpc.Parallel {
		workers.Go(func() error {
			for {
				batch := u.nextBatch()
				if len(batch) == 0 {
					return nil
				}
				if err := u.runBatch(ctx, batch); err != nil {
					u.lock.Lock()
					defer u.lock.Unlock()
					u.queue = nil
					return err
				}
			}
		})
	}
	return workers.Wait()
}

func (u *updater) nextBatch() (batch []fetch) {
	u.lock.Lock()
	defer u.lock.Unlock()
	if len(u.queue) == 0 || u.mustYield() || u.accessDue() {
		return nil
	}
	size := u.batchSize()
	for _, j := range u.queue[:size] {
		f := u.prepare(j)
		u.runs[f.key]++
		f.search = u.searchFor(f.job)
		u.allowTime(&f)
		batch = append(batch, f)
	}
	u.queue = u.queue[size:]
	return batch
}

// batchSize is how many jobs the next request takes: fewer towards the end, so that the requests finish together.
func (u *updater) batchSize() int {
	if u.queue[0].stage() == accountStage {
		return len(u.queue) // a wrong token or a dead server is then met once
	}
	if u.queue[0].byReader {
		return u.readerBatchSize()
	}
	most := min((len(u.queue)+rpc.Parallel-1)/rpc.Parallel, maxBatch)
	var length time.Duration
	for size, j := range u.queue[:most] {
		// A job that failed goes alone, as it may well fail another reply. So does one that is read in parts.
		if j.Fault != "" || j.large || length >= requestLength || j.bulky() && size >= maxBulkyBatch {
			return max(size, 1)
		}
		length += u.index.jobCost(j)
	}
	return most
}

func (u *updater) commitIfDue() error {
	if u.instant().since(u.committed) < commitEvery {
		return nil
	}
	return u.commit()
}

// commit shows the work so far to every process, and deletes the files that it replaced.
func (u *updater) commit() error {
	u.committed = u.instant()
	if err := u.flushDetails(); err != nil {
		return err
	}
	if err := u.index.save(u.dir); err != nil {
		return err
	}
	for _, name := range u.markers {
		u.written.Remove(name)
	}
	u.markers = nil
	files := u.index.files()
	for _, name := range u.blobs.Names() {
		if !files[name] {
			u.blobs.Remove(name)
		}
	}
	return nil
}

func (u *updater) put(p *Project, part Part, data []byte) error {
	name, err := u.blobs.Put(data)
	if err != nil {
		return err
	}
	p.Files[part] = name
	if p.Files[Links] != "" && (part == Tasks || part == Links) {
		p.Linked = u.linkedProjects(p)
	}
	return nil
}

// fetch is a job ready to send.
type fetch struct {
	job
	calls []rpc.Call
	// read, if set, is a job of several requests. It goes alone, and has no calls.
	read  func(context.Context, *caller) (rpc.Timing, error)
	costs Part // which of the index's costs it is a sample of
	// keep puts the result into the index.
	keep func(mark Mark) error
	// search is nil unless the job can be read in parts.
	search *search
	// See allowTime.
	expected, probeWait time.Duration
	fullTimeout         bool
}

// firstOfProject says that a job is the first reading of a project's tasks. A call-by-call client needs more calls for that in any case.
func (j job) firstOfProject() bool {
	return j.Unread() && (j.part == Tasks || j.part == Tags || j.part == board)
}

// runBatch sends one request. One call's failure ruins the whole reply, so such a batch is sent again:
// in halves while it is large, and then call by call.
func (u *updater) runBatch(ctx context.Context, batch []fetch) error {
	stalled := slices.ContainsFunc(batch, func(f fetch) bool { _, stalled := u.stalls.Load(f.project); return stalled })
	if len(batch) > 1 && !stalled {
		err := u.send(ctx, u.clientFor(batch...), batch...)
		if !mayBeIsolated(err) || batch[0].stage() == accountStage && !callFailed(err) {
			return err
		}
	}
	if half := len(batch) / 2; len(batch) > maxBatch {
		if err := u.runBatch(ctx, batch[:half]); err != nil {
			return err
		}
		return u.runBatch(ctx, batch[half:])
	}
	for _, f := range batch {
		if err := u.runAlone(ctx, f); err != nil {
			return err
		}
	}
	return nil
}

// send makes one request, and keeps its results if all came.
func (u *updater) send(ctx context.Context, client *caller, batch ...fetch) error {
	if !slices.ContainsFunc(batch, func(f fetch) bool { return !f.firstOfProject() }) {
		client = client.unpaced()
	}
	sent := u.instant()
	timing, err := measure(ctx, client, batch)
	if err != nil {
		return err
	}
	took := u.instant().since(sent)
	u.lock.Lock()
	defer u.lock.Unlock()
	u.recordAnswer()
	if client.reader != nil && batch[0].stage() != accountStage {
		took = u.index.serverTimeOf(timing)
	}
	if !timing.Date.IsZero() {
		u.index.ClockLead = timing.Date.Sub(u.now())
	}
	for _, f := range batch {
		u.index.recordCost(f.costs, took/time.Duration(len(batch)))
		if err := u.keepResult(f, u.markRead(sent, f.stamp, timing.Took/time.Duration(len(batch)))); err != nil {
			return err
		}
	}
	return u.commitIfDue()
}

func measure(ctx context.Context, client *caller, batch []fetch) (rpc.Timing, error) {
	if batch[0].read != nil {
		return batch[0].read(ctx, client)
	}
	return client.Measure(ctx, slices.Concat(each(batch, func(f *fetch) []rpc.Call { return f.calls })...)...)
}

func (u *updater) recordAnswer() {
	u.answered, u.index.Answered, u.index.Trouble = true, u.instant(), ""
}

func (u *updater) markRead(sent instant, stamp int64, took time.Duration) Mark {
	now := u.instant()
	return Mark{
		Read: sent, Tried: sent, Server: u.index.serverTime(sent), Ended: now, ServerEnded: u.index.serverTime(now),
		Stamp: stamp, Took: took.Truncate(time.Second),
	}
}

func (u *updater) keepResult(f fetch, mark Mark) error {
	if u.gone(f.job) {
		return nil
	}
	u.setMark(f.job, mark)
	err := f.keep(mark)
	if err != nil {
		u.setMark(f.job, Mark{})
	}
	return err
}

func (u *updater) gone(j job) bool { return j.project != 0 && u.index.Projects[j.project] == nil }

func (u *updater) setMark(at job, mark Mark) {
	p := u.index.Projects[at.project]
	switch {
	case at.project == 0:
		u.index.Marks[at.part] = mark
	case at.task == 0:
		p.Marks[at.part] = mark
	default:
		details := u.editDetails(p, at.part)
		detail := details[at.task]
		if mark.Read == 0 {
			detail = Detail{}
		}
		detail.Mark, detail.Fingerprint = mark, at.fingerprint
		details[at.task] = detail
	}
}
