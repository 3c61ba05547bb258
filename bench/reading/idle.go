package main

import (
	"context"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"graft/bench/site"
)

const idleTabs = 4

// idleViews measures what an open release room costs Kanboard while nothing changes.
func (b bench) idleViews(ctx context.Context) error {
	m, err := site.NewMeter(b.user.url)
	if err != nil {
		return err
	}
	defer m.Close()
	b.user.url = m.URL

	fmt.Printf("| %d idle tabs | Most personal-token calls in a minute | Kanboard's time, of one core |\n|---|--:|--:|\n", idleTabs)
	for _, mode := range b.modes {
		if err := b.idleView(ctx, mode, m); err != nil {
			return err
		}
	}
	return nil
}

func (b bench) idleView(ctx context.Context, mode mode, m *site.Meter) error {
	graft, err := b.install(mode)
	if err != nil {
		return err
	}
	view, err := graft.open(ctx, releaseRoom)
	if err != nil {
		return err
	}
	defer view.Stop()
	m.Take()
	// In the first minute, history makes its own first reading.
	for _, phase := range []struct {
		name   string
		length time.Duration
	}{{"the first minute", time.Minute}, {fmt.Sprint("the next ", b.idle), b.idle}} {
		started := time.Now()
		if err := view.stayOpen(ctx, phase.length); err != nil {
			return err
		}
		usage := m.Take()
		fmt.Printf("| With the %s token, %s | %d | %.1f%% |\n", mode, phase.name, usage.LoginsInBusiestMinute(), 100*usage.Busy.Seconds()/time.Since(started).Seconds())
	}
	return nil
}

func (v openView) stayOpen(ctx context.Context, length time.Duration) error {
	started := time.Now()
	var tabs errgroup.Group
	for range idleTabs {
		tabs.Go(func() (err error) {
			for err == nil && time.Since(started) < length {
				_, err = v.poll(ctx)
			}
			return err
		})
	}
	return tabs.Wait()
}
