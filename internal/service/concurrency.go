package service

import (
	"context"
	"errors"

	"graft/engine"
)

// These semaphores let two evaluations run at once. The engine's limits bound the memory of one evaluation,
// so only one may go up to them. Another runs beside it while it stays small, so that a costly feature holds up no other.
var largePermit, smallPermit = make(chan struct{}, 1), make(chan struct{}, 1)

var errOutgrown = errors.New("the evaluation needs the large permit")

type engineCall[T any] func(context.Context, engine.Input) (T, error)

// withPermit waits for room to evaluate. What outgrows the small permit starts again, so that nothing holds memory while it waits.
func withPermit[T any](ctx context.Context, input engine.Input, evaluate engineCall[T]) (result T, err error) {
	select {
	case largePermit <- struct{}{}: // when both are free, this one spares a second start
		return runLarge(ctx, input, evaluate)
	default:
	}
	small := smallPermit
	for {
		select {
		case largePermit <- struct{}{}:
			return runLarge(ctx, input, evaluate)
		case small <- struct{}{}:
			result, err := runSmall(ctx, input, evaluate)
			if !errors.Is(err, errOutgrown) {
				return result, err
			}
			small = nil
		case <-ctx.Done():
			return result, ctx.Err()
		}
	}
}

func runLarge[T any](ctx context.Context, input engine.Input, evaluate engineCall[T]) (T, error) {
	defer func() { <-largePermit }()
	return evaluate(ctx, input)
}

func runSmall[T any](ctx context.Context, input engine.Input, evaluate engineCall[T]) (T, error) {
	defer func() { <-smallPermit }()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	input.Outgrown = func() { stop(errOutgrown) }
	result, err := evaluate(ctx, input)
	if errors.Is(context.Cause(ctx), errOutgrown) {
		err = errOutgrown
	}
	return result, err
}
