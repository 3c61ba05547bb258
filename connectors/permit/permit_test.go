package permit_test

import (
	"context"
	"errors"
	"path/filepath"
	"testing"
	"time"

	"graft/connectors/permit"
)

func acquire(t *testing.T, pool permit.Pool) func() {
	t.Helper()
	release, err := pool.Acquire(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return release
}

func TestNoMoreThanSizeAreGiven(t *testing.T) {
	pool := permit.Pool{Path: filepath.Join(t.TempDir(), "new", "pool"), Size: 2}
	first := acquire(t, pool)
	defer acquire(t, pool)()
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Millisecond)
	defer cancel()
	if _, err := pool.Acquire(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("a third permit: %v", err)
	}
	first()
	acquire(t, pool)()
}

func TestWhoeverWaitsForAllIsNotOvertaken(t *testing.T) {
	pool := permit.Pool{Path: filepath.Join(t.TempDir(), "pool"), Size: 2}
	release := acquire(t, pool)
	if pool.Contended() {
		t.Fatal("contended with nobody waiting")
	}
	order := make(chan string, 2)
	wait := func(name string, acquire func(context.Context) (func(), error)) {
		release, err := acquire(t.Context())
		if err != nil {
			order <- err.Error()
			return
		}
		order <- name
		release()
	}
	go wait("all", pool.AcquireAll)
	for !pool.Contended() {
		time.Sleep(time.Millisecond)
	}
	go wait("one", pool.Acquire)
	release()
	if first, second := <-order, <-order; first != "all" || second != "one" {
		t.Errorf("served %s, then %s", first, second)
	}
}
