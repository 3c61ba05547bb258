package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

// customBlueprint costs a call for every open task.
const customBlueprint = `{"version": 1, "title": "Custom fields", "app": "kanboard",
  "queries": [{"id": "total", "from": "open_tasks", "aggregate": [{"as": "n", "op": "count", "where": "size(custom) > 0"}]}],
  "widgets": [{"id": "total", "type": "metrics", "query": "total", "cards": [{"field": "n", "label": "With custom fields"}]}]}`

// load is something that runs beside the drags until its context ends. It calls ready once it has begun in earnest.
type load struct {
	name string
	run  func(ctx context.Context, ready func()) error
}

// failedDrags counts how often Kanboard fails to save a card that a colleague drags, beside each load.
func (b bench) failedDrags(ctx context.Context) error {
	return b.withColleague(ctx, func(c colleague) error {
		board, err := c.openBoard(ctx, b.application)
		if err != nil {
			return err
		}
		fmt.Println("| Beside the drags | Failed |\n|---|--:|")
		for _, l := range b.loads() {
			failed, err := b.dragBeside(ctx, board, l)
			if err != nil {
				return fmt.Errorf("%s: %w", l.name, err)
			}
			fmt.Printf("| %s | %d of %d |\n", l.name, failed, b.drags)
		}
		return nil
	})
}

func (b bench) loads() []load {
	loads := []load{
		looping("Nothing", func(ctx context.Context) error { <-ctx.Done(); return nil }),
		looping("The simple client, again and again", func(ctx context.Context) error {
			_, _, err := b.user.releaseRoom(ctx, time.Now())
			return err
		}),
	}
	for _, mode := range b.modes {
		loads = slices.Concat(loads, []load{
			{fmt.Sprintf("An open view, %s token", mode), b.keepOpen(mode)},
			{fmt.Sprintf("`show --refresh` again and again, %s token", mode), b.keepRefreshing(mode, releaseRoom)},
			{fmt.Sprintf("The same for custom fields, %s token", mode), b.keepRefreshing(mode, customBlueprint)},
		})
	}
	return loads
}

func looping(name string, once func(context.Context) error) load {
	return load{name, func(ctx context.Context, ready func()) error {
		ready()
		return repeat(ctx, func() error { return once(ctx) })
	}}
}

func repeat(ctx context.Context, once func() error) (err error) {
	for err == nil && ctx.Err() == nil {
		err = once()
	}
	return err
}

func (b bench) keepOpen(mode mode) func(context.Context, func()) error {
	return func(ctx context.Context, ready func()) error {
		graft, err := b.install(mode)
		if err != nil {
			return err
		}
		view, err := graft.open(ctx, releaseRoom)
		if err != nil {
			return err
		}
		defer view.Stop()
		ready()
		return repeat(ctx, func() error { _, err := view.poll(ctx); return err })
	}
}

func (b bench) keepRefreshing(mode mode, blueprint string) func(context.Context, func()) error {
	return func(ctx context.Context, ready func()) error {
		graft, err := b.install(mode)
		if err != nil {
			return err
		}
		ready()
		return repeat(ctx, func() error { _, _, err := graft.show(ctx, blueprint, "--refresh"); return err })
	}
}

func (b bench) dragBeside(ctx context.Context, board *board, l load) (failed int, err error) {
	ctx, finish := context.WithCancel(ctx)
	defer finish()
	both, ctx := errgroup.WithContext(ctx)
	both.Go(func() error {
		err := l.run(ctx, func() {
			both.Go(func() (err error) {
				defer finish()
				failed, err = board.drag(ctx, b.drags)
				return err
			})
		})
		if ctx.Err() != nil {
			return nil //nolint:nilerr // it was only cut short, since the drags are done
		}
		return err
	})
	err = both.Wait()
	return failed, err
}
