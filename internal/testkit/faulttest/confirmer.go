package faulttest

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"net/http/httptrace"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"graft/internal/store"
	"graft/review"
)

const childVariable = "GRAFT_TEST_CONFIRMER"

// Confirmer is another process that confirms a review and applies it.
type Confirmer struct {
	Home, URL, Review, Digest string
	Keep                      []int
	// Steps has it apply one item at a time, as the processes that Hermes starts do.
	Steps   bool
	Timeout time.Duration
	// It kills itself at the step DiesAt of the write numbered DiesIn, from 0.
	DiesAt string
	DiesIn int
}

// deaths are the steps of a write, in order.
var deaths = []string{"checked", "claimed", "sent", "answered", "read back", "recorded"}

// Opener opens the app's writer, with a time limit for each request; zero means the default.
type Opener func(db *sql.DB, home, url string, timeout time.Duration) review.App

// Main is the TestMain of a package that starts confirmers, since each is that test program run again.
func Main(m *testing.M, open Opener) {
	var c Confirmer
	if json.Unmarshal([]byte(os.Getenv(childVariable)), &c) == nil {
		fmt.Print(c.run(context.Background(), open))
		return
	}
	m.Run()
}

// Ledger opens the ledger that the confirmers of a home share.
func Ledger(db *sql.DB, home string, app review.App) *review.Ledger {
	return review.New(db, app, review.Options{Account: "dana", LockDir: filepath.Join(home, "locks")})
}

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func (c Confirmer) run(ctx context.Context, open Opener) review.State {
	db := must(store.Open(ctx, c.Home))
	ledger := Ledger(db, c.Home, &mortalApp{App: open(db, c.Home, c.URL, c.Timeout), Confirmer: c})
	got := must(ledger.Confirm(ctx, c.Review, c.Digest, c.Keep))
	for c.Steps && got.State.Running() {
		got = must(ledger.Apply(ctx, c.Review, 0))
		time.Sleep(5 * time.Millisecond) // another process may hold the review
	}
	return must(ledger.Apply(ctx, c.Review, review.UntilDone)).State
}

// Race starts the confirmers at once, and gives the outcome that each reported; "" for one that was killed.
func Race(t *testing.T, confirmers []Confirmer) []review.State {
	t.Helper()
	commands := make([]*exec.Cmd, len(confirmers))
	for i, c := range confirmers {
		commands[i] = exec.CommandContext(t.Context(), os.Args[0])
		commands[i].Env = append(os.Environ(), childVariable+"="+string(must(json.Marshal(c))))
		commands[i].Stdout, commands[i].Stderr = new(bytes.Buffer), new(bytes.Buffer)
		if err := commands[i].Start(); err != nil {
			t.Fatal(err)
		}
	}
	var reported []review.State
	for i, command := range commands {
		if err := command.Wait(); err != nil && (confirmers[i].DiesAt == "" || fmt.Sprint(command.Stderr) != "") {
			t.Errorf("%+v: %v\n%s", confirmers[i], err, command.Stderr)
		}
		reported = append(reported, review.State(fmt.Sprint(command.Stdout)))
	}
	return reported
}

// mortalApp is the real app, in a process that is killed part of the way through a write.
type mortalApp struct {
	review.App
	Confirmer
	writes int
}

func (m *mortalApp) diesAt(step string) bool { return step == m.DiesAt && m.writes == m.DiesIn }

func (m *mortalApp) reach(step string) {
	if m.diesAt(step) {
		die()
	}
}

func die() {
	_ = must(os.FindProcess(os.Getpid())).Kill()
	time.Sleep(time.Hour)
}

func (m *mortalApp) Begin(ctx context.Context, order review.Order) (review.Attempt, error) {
	attempt, err := m.App.Begin(ctx, order)
	m.reach("checked")
	return mortalAttempt{attempt, m}, err
}

type mortalAttempt struct {
	review.Attempt
	app *mortalApp
}

func (a mortalAttempt) Send(ctx context.Context) review.Reply {
	a.app.reach("claimed")
	defer a.app.reach("answered")
	// The request is flushed just after this hook, so the kill races with it and with the server's work.
	sent := func(httptrace.WroteRequestInfo) {
		if a.app.diesAt("sent") {
			time.AfterFunc(200*time.Microsecond, die)
		}
	}
	reply := a.Attempt.Send(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{WroteRequest: sent}))
	a.app.reach("sent")
	return reply
}

func (a mortalAttempt) Observe(ctx context.Context) (*review.Observation, error) {
	defer a.app.reach("read back")
	return a.Attempt.Observe(ctx)
}

func (a mortalAttempt) End() {
	a.app.reach("recorded")
	a.Attempt.End()
	a.app.writes++
}
