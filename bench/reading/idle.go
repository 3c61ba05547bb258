package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"graft/blueprint"
	"graft/connectors"
	"graft/connectors/kanboard"
	"graft/engine"
	"graft/internal/store"
)

const (
	idleViews = 4
	idleBeat  = time.Second
)

// counter notes when each call, batched or not, is sent.
type counter struct {
	mu    sync.Mutex
	times []time.Time
}

func (c *counter) RoundTrip(request *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	c.times = append(c.times, slices.Repeat([]time.Time{time.Now()}, bytes.Count(body, []byte(`"method"`)))...)
	c.mu.Unlock()
	request = request.Clone(request.Context())
	request.Body = io.NopCloser(bytes.NewReader(body))
	return http.DefaultTransport.RoundTrip(request)
}

func (c *counter) busiestMinute() (most int) {
	first := 0
	for last, at := range c.times {
		for at.Sub(c.times[first]) > time.Minute {
			first++
		}
		most = max(most, last-first+1)
	}
	return most
}

// printIdle keeps several views open, each with a connector of its own, so that they share only files as processes do.
func (b bench) printIdle(ctx context.Context, spec []byte, home string, length time.Duration) error {
	need, err := needOf(spec)
	if err != nil {
		return err
	}
	db, err := store.Open(ctx, home)
	if err != nil {
		return err
	}
	defer db.Close()
	var calls counter
	var views errgroup.Group
	options := kanboard.Options{Account: b.account, DB: db, Transport: &calls, CacheDir: filepath.Join(home, "cache"), LockDir: filepath.Join(home, "locks")}
	for range idleViews {
		views.Go(func() error { return watch(ctx, options, need, length) })
	}
	if err := views.Wait(); err != nil {
		return err
	}
	fmt.Printf("\n%d open views for %v with nothing changing: %d calls, at most %d in any minute.\n", idleViews, length, len(calls.times), calls.busiestMinute())
	return nil
}

func needOf(spec []byte) (connectors.Need, error) {
	document, err := blueprint.Read(spec)
	if err != nil {
		return connectors.Need{}, err
	}
	plan, err := engine.Compile(document, kanboard.Catalog())
	if err != nil {
		return connectors.Need{}, err
	}
	return connectors.Need{Fields: plan.Fields()}, nil
}

func watch(ctx context.Context, options kanboard.Options, need connectors.Need, length time.Duration) error {
	source, err := kanboard.Open(options)
	for end := time.Now().Add(length); err == nil && time.Now().Before(end); time.Sleep(idleBeat) {
		err = source.Sync(ctx, need, connectors.Poll)
	}
	return err
}
