package main

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"graft/engine/view"
	"graft/internal/api/page"
)

// The pauses of a real page between a reply and its next poll, as in renderer/src/session, and of a busy person between two sorts.
const (
	pollPause    = 2 * time.Second
	loadingPause = 200 * time.Millisecond
	sortEvery    = 10 * time.Second
)

// reply is one timed answer.
type reply struct {
	took time.Duration
	to   *member
	// sort says that it answered the viewer and not a poll, and loading that it had no whole view.
	sort, loading bool
}

// screens is some open tabs. The first failure of any ends them all.
type screens struct {
	ctx     context.Context
	fail    context.CancelCauseFunc
	tabs    sync.WaitGroup
	loading atomic.Int32

	mu      sync.Mutex
	replies []reply
}

func newScreens(ctx context.Context) *screens {
	s := &screens{}
	s.ctx, s.fail = context.WithCancelCause(ctx)
	return s
}

func (s *screens) close() {
	s.fail(nil)
	s.tabs.Wait()
}

// run does something until the screens are closed.
func (s *screens) run(work func(context.Context) error) {
	s.tabs.Go(func() {
		if err := work(s.ctx); err != nil {
			s.fail(err)
		}
	})
}

// during gives the replies of some time from now.
func (s *screens) during(length time.Duration) ([]reply, error) {
	s.mu.Lock()
	s.replies = nil
	s.mu.Unlock()
	pause(s.ctx, length)
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.replies), context.Cause(s.ctx)
}

// untilLoaded waits until every tab has shown a whole view.
func (s *screens) untilLoaded() error {
	for s.loading.Load() > 0 && s.ctx.Err() == nil {
		pause(s.ctx, loadingPause)
	}
	return context.Cause(s.ctx)
}

// tab is one open view.
type tab struct {
	*member
	mu      sync.Mutex
	request page.ViewRequest
	whole   bool
	// refused says that its widget is expected to fail.
	refused bool
}

// open has each member keep their release room on screen, and now and then sort its table.
func (s *screens) open(members ...*member) {
	for _, m := range members {
		t := &tab{member: m, request: page.ViewRequest{Feature: m.feature, Place: place}}
		s.loading.Add(1)
		s.run(func(ctx context.Context) error { return s.keepPolling(ctx, t) })
		s.run(func(ctx context.Context) error { return s.keepSorting(ctx, t) })
	}
}

// place is where a feature is that names none.
const place = "page"

var locations = []page.Location{{App: "kanboard", Place: place}}

func (s *screens) keepPolling(ctx context.Context, t *tab) error {
	loaded := sync.OnceFunc(func() { s.loading.Add(-1) })
	for wait := rand.N(pollPause); pause(ctx, wait); {
		got, err := t.ask(page.Request{Watch: true, Locations: locations})
		if err != nil {
			return err
		}
		s.add(got)
		if wait = loadingPause; !got.loading {
			wait = pollPause
			loaded()
		}
	}
	return nil
}

func (s *screens) keepSorting(ctx context.Context, t *tab) error {
	orders := []string{"title", "-due", "owner", "project", "-days_late"}
	for i := 0; pause(ctx, rand.N(2*sortEvery)); i++ {
		t.mu.Lock()
		t.request.Viewer = view.Viewer{Widgets: map[string]view.WidgetState{"overdue": {Sort: orders[i%len(orders)]}}}
		t.mu.Unlock()
		got, err := t.ask(page.Request{})
		if err != nil {
			return err
		}
		s.add(got)
	}
	return nil
}

func (s *screens) add(got reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.replies = append(s.replies, got)
}

// answer is what is decoded of a page.Reply, so that the benchmark's own work stays small beside Graft's.
type answer struct {
	Error  string
	Sights []struct {
		Error, Version string
		View           *struct {
			Widgets []struct {
				State   view.State
				Message string
			}
		}
	}
}

// ask sends a request with the tab's view in it.
func (t *tab) ask(request page.Request) (reply, error) {
	t.mu.Lock()
	request.Views = []page.ViewRequest{t.request}
	t.mu.Unlock()
	var got answer
	took, err := t.call(request, &got)
	if err != nil || len(got.Sights) == 0 {
		return reply{}, cmp.Or(err, errors.New(got.Error))
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	sight := got.Sights[0]
	if sight.View != nil {
		first := sight.View.Widgets[0]
		t.request.Version, t.whole = sight.Version, first.State != view.Loading
		if first.State == view.Failed && !t.refused {
			sight.Error = first.Message
		}
	}
	if sight.Error != "" {
		return reply{}, errors.New(sight.Error)
	}
	return reply{took: took, to: t.member, sort: !request.Watch, loading: !t.whole}, nil
}
