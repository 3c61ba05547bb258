package service

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"graft/engine"
)

// Two evaluations run at once. The engine's limits bound the memory of one evaluation, so only one may go up to them:
// that has the large permit. Another runs beside it while it stays small, so that a costly feature holds up no other.
type permit int

const (
	largePermit permit = iota
	smallPermit
)

// A permit goes to whoever has waited longest. Someone whose evaluations have just taken some time counts as arriving
// costFactor times that much later, up to maxDelay, and a pass as arriving backgroundDelay later. So nobody waits for ever.
const (
	costFactor      = 10
	maxDelay        = time.Minute
	backgroundDelay = 2 * time.Second
)

// permits is the whole process's, since memory is.
var permits = newPermitQueue()

type permitQueue struct {
	mu      sync.Mutex
	held    [2]bool // by permit
	waiting []*permitRequest
	// Both are by engine.Input.Asker.
	delayedUntil, lastAsked map[string]time.Time
}

func newPermitQueue() *permitQueue {
	return &permitQueue{delayedUntil: map[string]time.Time{}, lastAsked: map[string]time.Time{}}
}

// otherAskers counts, less one, the people who have had something evaluated within maxDelay.
func (q *permitQueue) otherAskers() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	maps.DeleteFunc(q.lastAsked, func(_ string, asked time.Time) bool { return time.Since(asked) > maxDelay })
	return max(len(q.lastAsked)-1, 0)
}

type permitRequest struct {
	asker   string
	arrived time.Time
	delay   time.Duration
	// outgrown says that only the large permit will do.
	outgrown bool
	granted  chan permit
}

type backgroundKey struct{}

// inBackground marks the evaluations under a context as ones that nobody is waiting for.
func inBackground(ctx context.Context) context.Context {
	return context.WithValue(ctx, backgroundKey{}, true)
}

var errOutgrown = errors.New("the evaluation needs the large permit")

type engineCall[T any] func(context.Context, engine.Input) (T, error)

// withPermit waits for room to evaluate. What outgrows the small permit starts again, so that nothing holds memory while it waits.
func withPermit[T any](ctx context.Context, input engine.Input, evaluate engineCall[T]) (T, error) {
	request := &permitRequest{asker: input.Asker, arrived: time.Now(), granted: make(chan permit, 1)}
	if ctx.Value(backgroundKey{}) != nil {
		request.delay = backgroundDelay
	}
	result, err := runWithPermit(ctx, request, input, evaluate)
	if errors.Is(err, errOutgrown) {
		request.outgrown = true
		return runWithPermit(ctx, request, input, evaluate)
	}
	return result, err
}

func runWithPermit[T any](ctx context.Context, request *permitRequest, input engine.Input, evaluate engineCall[T]) (result T, err error) {
	granted, err := permits.acquire(ctx, request)
	if err != nil {
		return result, err
	}
	defer permits.release(granted, request.asker, time.Now())
	if granted == largePermit {
		return evaluate(ctx, input)
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	input.Outgrown = func() { stop(errOutgrown) }
	result, err = evaluate(ctx, input)
	if errors.Is(context.Cause(ctx), errOutgrown) {
		err = errOutgrown
	}
	return result, err
}

func (q *permitQueue) acquire(ctx context.Context, request *permitRequest) (permit, error) {
	q.mu.Lock()
	q.waiting, q.lastAsked[request.asker] = append(q.waiting, request), request.arrived
	q.grant()
	q.mu.Unlock()
	select {
	case granted := <-request.granted:
		return granted, nil
	case <-ctx.Done():
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = slices.DeleteFunc(q.waiting, func(other *permitRequest) bool { return other == request })
	if len(request.granted) > 0 { // it came at the same moment
		q.held[<-request.granted] = false
		q.grant()
	}
	return 0, ctx.Err()
}

func (q *permitQueue) release(granted permit, asker string, since time.Time) {
	q.mu.Lock()
	defer q.mu.Unlock()
	now := time.Now()
	maps.DeleteFunc(q.delayedUntil, func(_ string, until time.Time) bool { return until.Before(now) })
	q.delayedUntil[asker] = now.Add(min(max(q.delayedUntil[asker].Sub(now), 0)+costFactor*now.Sub(since), maxDelay))
	q.held[granted] = false
	q.grant()
}

// grant hands out the permits that are free. The large one goes first to those who need it, and otherwise spares a second start.
func (q *permitQueue) grant() {
	q.grantTo(largePermit, true)
	q.grantTo(largePermit, false)
	q.grantTo(smallPermit, false)
}

func (q *permitQueue) grantTo(free permit, outgrown bool) {
	first := -1
	for i, request := range q.waiting {
		if request.outgrown == outgrown && (first < 0 || q.turnOf(request).Before(q.turnOf(q.waiting[first]))) {
			first = i
		}
	}
	if first >= 0 && !q.held[free] {
		q.waiting[first].granted <- free
		q.held[free], q.waiting = true, slices.Delete(q.waiting, first, first+1)
	}
}

func (q *permitQueue) turnOf(request *permitRequest) time.Time {
	return request.arrived.Add(request.delay + max(q.delayedUntil[request.asker].Sub(request.arrived), 0))
}
