package rpc

import (
	"context"
	"crypto/rand"
	"time"

	"graft/connectors/cache"
)

const (
	// maxHold is how long one write may hold reads back, and how long any read waits, however many writes follow each other.
	maxHold = 3 * time.Second
	// holdAfter keeps reads back from the page that the browser loads next, and from the next of several quick writes.
	holdAfter = 200 * time.Millisecond
	holdCheck = 10 * time.Millisecond
)

// holds has a file for each write of a browser that is in flight, with the moment at which its hold ends.
// On SQLite, a login that lands in the middle of such a write makes it fail with "database is locked".
type holds struct{ dir cache.Dir }

// HoldReads keeps every process from sending reads until shortly after release is called. Neither call waits.
func (c *Client) HoldReads() (release func()) {
	name := rand.Text()
	_ = saveMoment(c.holds.dir, name, time.Now().Add(maxHold)) // the write goes ahead in any case
	return func() { time.AfterFunc(holdAfter, func() { c.holds.dir.Remove(name) }) }
}

// wait returns once no write is in flight, or after maxHold.
func (h holds) wait(ctx context.Context) error {
	deadline := time.Now().Add(maxHold)
	for h.held() && time.Now().Before(deadline) {
		if err := sleep(ctx, holdCheck); err != nil {
			return err
		}
	}
	return nil
}

// held also clears away the holds of requests that hang, and of processes that died.
func (h holds) held() bool {
	for _, name := range h.dir.Names() {
		left := time.Until(loadMoment(h.dir, name))
		if left > 0 && left <= maxHold { // more means that the clock was set back
			return true
		}
		if _, whole := h.dir.Load(name); whole {
			h.dir.Remove(name)
		}
	}
	return false
}
