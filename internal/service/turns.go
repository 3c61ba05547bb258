package service

import (
	"context"
	"errors"

	"graft/engine"
)

// A turn is held by one evaluation of the process at a time. The engine's limits bound the memory of one evaluation,
// so only one may go up to them. Another runs beside it while it stays modest, so that a costly feature holds up no other.
type turn chan struct{}

var fullTurn, modestTurn = make(turn, 1), make(turn, 1)

var errOutgrown = errors.New("the evaluation needs the full turn")

type evaluation[T any] func(context.Context, engine.Input) (T, error)

// inTurn waits for room to evaluate. What outgrows the modest turn starts again, so that nothing holds memory while it waits.
func inTurn[T any](ctx context.Context, input engine.Input, evaluate evaluation[T]) (result T, err error) {
	select {
	case fullTurn <- struct{}{}: // when both are free, this one spares a second start
		return fully(ctx, input, evaluate)
	default:
	}
	for modest := modestTurn; ; modest = nil {
		select {
		case fullTurn <- struct{}{}:
			return fully(ctx, input, evaluate)
		case modest <- struct{}{}:
			if result, err := modestly(ctx, input, evaluate); !errors.Is(err, errOutgrown) {
				return result, err
			}
		case <-ctx.Done():
			return result, ctx.Err()
		}
	}
}

func fully[T any](ctx context.Context, input engine.Input, evaluate evaluation[T]) (T, error) {
	defer func() { <-fullTurn }()
	return evaluate(ctx, input)
}

func modestly[T any](ctx context.Context, input engine.Input, evaluate evaluation[T]) (T, error) {
	defer func() { <-modestTurn }()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	input.Outgrown = func() { stop(errOutgrown) }
	result, err := evaluate(ctx, input)
	if errors.Is(context.Cause(ctx), errOutgrown) {
		err = errOutgrown
	}
	return result, err
}
