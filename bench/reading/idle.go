package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

const idleTabs = 4

// meter stands between Graft and Kanboard. The time until a reply is whole bounds the processor time that it took.
type meter struct {
	kanboard http.Handler

	mu     sync.Mutex
	logins []time.Time // one for each call with the personal token, batched or not
	busy   time.Duration
}

func (m *meter) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	started, reply := time.Now(), httptest.NewRecorder()
	m.kanboard.ServeHTTP(reply, r)

	m.mu.Lock()
	m.busy += time.Since(started)
	if name, _, _ := r.BasicAuth(); name != "jsonrpc" {
		m.logins = append(m.logins, slices.Repeat([]time.Time{started}, bytes.Count(body, []byte(`"method"`)))...)
	}
	m.mu.Unlock()
	for name, values := range reply.Header() {
		w.Header()[name] = values
	}
	w.WriteHeader(reply.Code)
	_, _ = reply.Body.WriteTo(w) // Graft may have hung up
}

// take gives what was measured since the last call.
func (m *meter) take() (loginsInBusiestMinute int, busy time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	slices.SortFunc(m.logins, time.Time.Compare)
	first := 0
	for last, at := range m.logins {
		for at.Sub(m.logins[first]) >= time.Minute {
			first++
		}
		loginsInBusiestMinute = max(loginsInBusiestMinute, last-first+1)
	}
	busy, m.busy, m.logins = m.busy, 0, nil
	return loginsInBusiestMinute, busy
}

// idleViews measures what an open release room costs Kanboard while nothing changes.
func (b bench) idleViews(ctx context.Context) error {
	direct, err := url.Parse(b.user.url)
	if err != nil {
		return err
	}
	m := &meter{kanboard: httputil.NewSingleHostReverseProxy(direct)}
	metered := httptest.NewServer(m)
	defer metered.Close()
	b.user.url = metered.URL

	fmt.Printf("| %d idle tabs | Most personal-token calls in a minute | Kanboard's time, of one core |\n|---|--:|--:|\n", idleTabs)
	for _, mode := range b.modes {
		if err := b.idleView(ctx, mode, m); err != nil {
			return err
		}
	}
	return nil
}

func (b bench) idleView(ctx context.Context, mode mode, m *meter) error {
	graft, err := b.install(mode)
	if err != nil {
		return err
	}
	view, err := graft.open(ctx, releaseRoom)
	if err != nil {
		return err
	}
	defer view.Stop()
	m.take()
	// In the first minute, history makes its own first reading.
	for _, phase := range []struct {
		name   string
		length time.Duration
	}{{"the first minute", time.Minute}, {fmt.Sprint("the next ", b.idle), b.idle}} {
		started := time.Now()
		if err := view.stayOpen(ctx, phase.length); err != nil {
			return err
		}
		logins, busy := m.take()
		fmt.Printf("| With the %s token, %s | %d | %.1f%% |\n", mode, phase.name, logins, 100*busy.Seconds()/time.Since(started).Seconds())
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
