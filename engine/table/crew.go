package table

import (
	"sync"
	"sync/atomic"
)

// linger is how often a core looks for more work before it sleeps: about 0.2 ms, in which the next pass over the rows
// usually begins. Waking a core can take 0.1 ms, as long as a whole pass does.
const linger = 400_000

// The crew helps with one job at a time. Whoever finds it busy works alone, since the cores are taken.
var crew struct {
	job   atomic.Pointer[job]
	awake atomic.Int32
}

// job is work in shares, each done by whoever takes it first, so that a core that is busy elsewhere holds nothing up.
type job struct {
	do      func(share int)
	workers int
	taken   []atomic.Bool
	faults  []any

	joined   atomic.Int32
	left     atomic.Int32
	finished sync.WaitGroup
}

// share does each share of some work once, on up to so many cores.
func share(shares, workers int, do func(share int)) {
	j := &job{do: do, workers: workers, taken: make([]atomic.Bool, shares), faults: make([]any, shares)}
	j.left.Store(int32(shares))
	j.finished.Add(shares)
	if crew.job.CompareAndSwap(nil, j) {
		defer crew.job.Store(nil)
		for int(crew.awake.Load()) < workers-1 {
			crew.awake.Add(1)
			go help()
		}
	}
	j.work(0)
	for look := 0; look < linger && j.left.Load() > 0; look++ { //nolint:revive // the condition is the work
	}
	j.finished.Wait()
	for _, fault := range j.faults {
		if fault != nil {
			panic(fault) // here it can fail one widget; in another goroutine it would end the process
		}
	}
}

func help() {
	defer crew.awake.Add(-1)
	var last *job
	for look := 0; look < linger; look++ {
		if j := crew.job.Load(); j != nil && j != last {
			j.work(int(j.joined.Add(1)))
			last, look = j, 0
		}
	}
}

// work begins at a place of the worker's own, so that a core tends to meet the rows that it still has in its cache.
func (j *job) work(worker int) {
	for i := range j.taken {
		if share := (i + worker*len(j.taken)/j.workers) % len(j.taken); !j.taken[share].Swap(true) {
			j.attempt(share)
		}
	}
}

func (j *job) attempt(share int) {
	defer func() {
		j.faults[share] = recover()
		j.finished.Done()
		j.left.Add(-1)
	}()
	j.do(share)
}
