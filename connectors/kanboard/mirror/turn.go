package mirror

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"graft/connectors/kanboard/rpc"
)

// turn is one process's time as the only writer of the copy.
type turn struct {
	*Mirror
	*request

	lock     sync.Mutex // guards the rest while requests are in flight
	index    *Index     // this turn's own
	edited   map[key]map[int64]Detail
	notes    []string // of writes, taken into the index
	queue    []job
	answered bool
	// stalls has, by project, a failure that was slow to come. The project's other jobs are not sent, and share it.
	stalls sync.Map

	started, committed instant
}

// run works until nothing is due or it must give way.
func (t *turn) run(ctx context.Context) (finished bool, err error) {
	t.announce()
	t.takeNotes()
	t.seekPage()
	switch {
	case t.anew && t.rereading:
		t.spoilRecords()
	case t.anew:
		t.spoilWanted()
	}
	t.anew, t.focusing = false, false
	for !t.mustYield() {
		if err := t.flushDetails(); err != nil {
			return false, err
		}
		if t.queue, t.index.Spent = t.plan(t.index, t.request); len(t.queue) == 0 {
			return true, nil
		}
		if err := t.drain(ctx); err != nil {
			return false, err
		}
	}
	return false, nil
}

func (t *turn) mustYield() bool {
	return t.answered && t.instant().since(t.started) >= turnLength && (t.watching || t.turns.Contended())
}

// drain runs the queue. A failure stops new requests, and lets those in flight bring what they can.
func (t *turn) drain(ctx context.Context) error {
	var workers errgroup.Group
	for range rpc.Parallel {
		workers.Go(func() error {
			for batch := t.nextBatch(); len(batch) > 0; batch = t.nextBatch() {
				if err := t.runBatch(ctx, batch); err != nil {
					t.lock.Lock()
					defer t.lock.Unlock()
					t.queue = nil
					return err
				}
			}
			return nil
		})
	}
	return workers.Wait()
}

func (t *turn) nextBatch() (batch []fetch) {
	t.lock.Lock()
	defer t.lock.Unlock()
	if len(t.queue) == 0 || t.mustYield() {
		return nil
	}
	size := t.batchSize()
	for _, j := range t.queue[:size] {
		t.runs[j.key]++
		f := t.prepare(j)
		f.search = t.searchFor(j)
		t.allowTime(&f)
		batch = append(batch, f)
	}
	t.queue = t.queue[size:]
	return batch
}

// batchSize is how many jobs the next request takes: fewer towards the end, so that the requests finish together.
func (t *turn) batchSize() int {
	if t.queue[0].stage() == accountStage {
		return len(t.queue) // a wrong token or a dead server is then met once
	}
	most := min((len(t.queue)+rpc.Parallel-1)/rpc.Parallel, maxBatch)
	var length time.Duration
	for size, j := range t.queue[:most] {
		bulky := j.part == Tasks || j.part == Tags
		// A job that failed goes alone, as it may well spoil another reply. So does one that is read in parts.
		if j.Fault != "" || j.large || length >= requestLength || bulky && size >= maxBulkyBatch {
			return max(size, 1)
		}
		length += t.index.jobCost(j)
	}
	return most
}

func (t *turn) commitIfDue() error {
	if t.instant().since(t.committed) < commitEvery {
		return nil
	}
	return t.commit()
}

// commit shows the turn's work so far to every process, and deletes the files that it replaced.
func (t *turn) commit() error {
	t.committed = t.instant()
	if err := t.flushDetails(); err != nil {
		return err
	}
	if err := t.index.save(t.dir); err != nil {
		return err
	}
	for _, note := range t.notes {
		t.written.Remove(note)
	}
	t.notes = nil
	files := t.index.files()
	for _, name := range t.blobs.Names() {
		if !files[name] {
			t.blobs.Remove(name)
		}
	}
	return nil
}

func (t *turn) put(p *Project, part Part, data []byte) error {
	name, err := t.blobs.Put(data)
	if err != nil {
		return err
	}
	p.Files[part] = name
	if p.Files[Links] != "" && (part == Tasks || part == Links) {
		p.Linked = t.linkedProjects(p)
	}
	return nil
}
