// Package permit shares a fixed number of permits among processes. Each is an OS file lock,
// so a process that dies gives its permits back.
package permit

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const retryDelay = 4 * time.Millisecond

// Pool is Size permits, named by the path that their lock files start with.
type Pool struct {
	Path string
	Size int
}

// Acquire waits for one permit.
func (p Pool) Acquire(ctx context.Context) (release func(), err error) {
	return p.acquire(ctx, 1)
}

// AcquireAll waits for every permit. Nobody is given one meanwhile.
func (p Pool) AcquireAll(ctx context.Context) (release func(), err error) {
	return p.acquire(ctx, p.Size)
}

// Contended reports whether someone is waiting for a permit.
func (p Pool) Contended() bool {
	gate := p.gate()
	defer gate.Close()
	free, err := gate.TryLock()
	return err == nil && !free
}

// gate is held by whoever is next, so that one who gives a permit back cannot take it again first.
func (p Pool) gate() *flock.Flock { return flock.New(p.Path + ".next.lock") }

func (p Pool) acquire(ctx context.Context, count int) (func(), error) {
	if err := os.MkdirAll(filepath.Dir(p.Path), 0o700); err != nil {
		return nil, err
	}
	gate := p.gate()
	defer gate.Close()
	if _, err := gate.TryLockContext(ctx, retryDelay); err != nil {
		return nil, err
	}
	locks := make([]*flock.Flock, p.Size)
	for i := range locks {
		locks[i] = flock.New(fmt.Sprintf("%s.%d.lock", p.Path, i))
	}
	release := func() {
		for _, lock := range locks {
			_ = lock.Close() // the lock goes with the process at the latest
		}
	}
	if err := lockSome(ctx, locks, count); err != nil {
		release()
		return nil, err
	}
	return release, nil
}

func lockSome(ctx context.Context, locks []*flock.Flock, count int) error {
	for {
		held := 0
		for _, lock := range locks {
			locked, err := lock.TryLock()
			if err != nil {
				return err
			}
			if locked {
				held++
			}
			if held == count {
				return nil
			}
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(retryDelay):
		}
	}
}
