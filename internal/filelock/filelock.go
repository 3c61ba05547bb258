// Package filelock keeps goroutines and processes apart by locking a file. A process that dies lets go of its locks.
// The file and its folder are made if need be.
package filelock

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const retryDelay = 10 * time.Millisecond

// Wait takes a lock as soon as nobody else has it.
func Wait(ctx context.Context, path string) (unlock func(), err error) {
	return take(path, func(lock *flock.Flock) (bool, error) { return lock.TryLockContext(ctx, retryDelay) })
}

// Try takes a lock unless someone else has it, in which case unlock is nil.
func Try(path string) (unlock func(), err error) { return take(path, (*flock.Flock).TryLock) }

// TryShared is Try for a lock that others who call TryShared can have at the same time.
func TryShared(path string) (unlock func(), err error) { return take(path, (*flock.Flock).TryRLock) }

// IsHeld says that someone has taken a lock with Wait or Try.
func IsHeld(path string) bool {
	unlock, err := TryShared(path)
	if unlock != nil {
		unlock()
	}
	return unlock == nil && err == nil
}

func take(path string, try func(*flock.Flock) (bool, error)) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(path)
	if locked, err := try(lock); !locked {
		return nil, err
	}
	return func() { _ = lock.Close() }, nil // the lock goes with the process at the latest
}
