package rpc

import (
	"context"
	"errors"
	"time"

	"graft/connectors/cache"
	"graft/connectors/network"
)

const (
	// A server that asks for a wait of up to maxRetryWait is waited for. A longer one fails requests, unsent, until it is over.
	maxRetryWait = 10 * time.Second
	// maxRetryAfter bounds a wait that a server asks for.
	maxRetryAfter = time.Hour
	// maxBusyTries is how often a read is sent to a server that keeps asking for a short wait.
	maxBusyTries = 3
)

// retryAfter is the moment before which a server has asked not to be called. All processes share it.
type retryAfter struct {
	dir  cache.Dir
	file string
}

// left is how long the wait still lasts.
func (r retryAfter) left() time.Duration {
	if left := time.Until(loadMoment(r.dir, r.file)); left > 0 && left <= maxRetryAfter { // more means that the clock was set back
		return left
	}
	return 0
}

func (r retryAfter) set(wait time.Duration) error {
	return r.dir.Save(r.file, time.Now().Add(wait).AppendFormat(nil, time.RFC3339Nano))
}

func (r retryAfter) clear() { r.dir.Remove(r.file) }

// busy explains a server that turns requests away for now, and notes how long it asks to be left alone.
func (c *Client) busy(status int, wait time.Duration) error {
	if wait == 0 {
		return c.fail(ErrBusy, "Kanboard at %s is turning requests away (HTTP %d); raise the rate limit in front of jsonrpc.php", c.base, status)
	}
	return errors.Join(c.askedToWait(wait), c.retryAfter.set(wait))
}

func (c *Client) askedToWait(wait time.Duration) error {
	return c.fail(ErrBusy, "Kanboard at %s is busy and asked Graft to wait (Retry-After); Graft will call it again after %s",
		c.base, time.Now().Add(wait).Format("15:04:05 MST"))
}

// awaitServer sits out a short wait that the server asked for, and fails during a long one.
func (c *Client) awaitServer(ctx context.Context) error {
	wait := c.retryAfter.left()
	if wait > maxRetryWait {
		return c.askedToWait(wait)
	}
	return sleep(ctx, wait)
}

// read sends calls that change nothing, and again after a short wait that the server asks for.
func (c *Client) read(ctx context.Context, calls []Call) (timing Timing, err error) {
	for range maxBusyTries {
		if err := c.holds.wait(ctx); err != nil {
			return timing, network.Unsent(err)
		}
		timing, err = c.guarded(ctx, c.reader, calls)
		if !errors.Is(err, ErrBusy) {
			break
		}
		if wait := c.retryAfter.left(); wait == 0 || wait > maxRetryWait {
			break
		}
	}
	return timing, err
}
