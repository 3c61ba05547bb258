// Command reading compares Graft with the obvious client on a real Kanboard, and prints a Markdown table.
// It only reads. The token is taken from GRAFT_KANBOARD_TOKEN.
//
//	go build -o graft ./cmd/graft
//	go run ./bench/reading -graft ./graft -user dana http://127.0.0.1:8080
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/go-cmp/cmp"

	"graft/connectors/kanboard"
)

// bench is one run's settings.
type bench struct {
	account kanboard.Account
	binary  string
	scratch string
	now     time.Time // at which both sides judge what is overdue
}

// warmRuns is how many new processes are timed on each fresh cache.
const warmRuns = 5

func main() {
	b := bench{now: time.Now().Truncate(time.Second)}
	flag.StringVar(&b.binary, "graft", "graft", "the binary to time")
	flag.StringVar(&b.account.User, "user", os.Getenv("GRAFT_KANBOARD_USER"), "an ordinary user's name")
	rounds := flag.Int("rounds", 3, "how many times to run each side")
	idle := flag.Duration("idle", 3*time.Minute, "how long to count the calls of open views; 0 skips that")
	flag.Parse()
	b.account.URL, b.account.Token = flag.Arg(0), os.Getenv("GRAFT_KANBOARD_TOKEN")
	if err := b.run(context.Background(), *rounds, *idle); err != nil {
		fmt.Fprintln(os.Stderr, "reading:", err)
		os.Exit(1)
	}
}

func (b bench) run(ctx context.Context, rounds int, idle time.Duration) (err error) {
	if b.account.URL == "" || b.account.User == "" || b.account.Token == "" || rounds < 1 {
		return errors.New("usage: GRAFT_KANBOARD_TOKEN=… reading -user NAME [-graft BINARY] [-rounds N] [-idle DURATION] URL")
	}
	if b.scratch, err = os.MkdirTemp("", "graft-reading-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	spec := kanboard.Catalog().Templates["release-room"]
	if err := os.WriteFile(b.specFile(), spec, 0o600); err != nil {
		return err
	}
	var r results
	for round := range rounds {
		if err := b.round(ctx, &r, b.home(round)); err != nil {
			return err
		}
	}
	r.print()
	if idle == 0 {
		return nil
	}
	return b.printIdle(ctx, spec, b.home(rounds-1), idle)
}

func (b bench) specFile() string      { return filepath.Join(b.scratch, "release-room.json") }
func (b bench) home(round int) string { return filepath.Join(b.scratch, fmt.Sprint("home-", round)) }

// results has every timing, and the answer that all sides gave.
type results struct {
	obvious, first, warm []time.Duration
	answer               answer
	projects             int
}

// round times the obvious client, then Graft on an empty home, then Graft on the cache that this left.
func (b bench) round(ctx context.Context, r *results, home string) error {
	obvious, err := b.obviousRead(ctx)
	if err != nil {
		return err
	}
	r.obvious, r.answer, r.projects = append(r.obvious, obvious.took), obvious.answer, obvious.projects
	for run := range 1 + warmRuns {
		got, took, err := b.show(ctx, home)
		if err != nil {
			return err
		}
		if diff := cmp.Diff(r.answer, got); diff != "" {
			return fmt.Errorf("the answers differ (-obvious client +Graft):\n%s", diff)
		}
		if run == 0 {
			r.first = append(r.first, took)
		} else {
			r.warm = append(r.warm, took)
		}
	}
	return nil
}

func (r results) print() {
	fmt.Printf("%d projects, %d open tasks, %d overdue. Medians; both sides gave the same answers.\n\n", r.projects, r.answer.Open, r.answer.Late)
	fmt.Println("| Release room | Runs | Time | Ratio to the obvious client |\n|---|--:|--:|--:|")
	row := func(name string, times []time.Duration) {
		fmt.Printf("| %s | %d | %d ms | %.3f |\n", name, len(times), median(times).Milliseconds(), median(times).Seconds()/median(r.obvious).Seconds())
	}
	row("Obvious client: three calls per project, in turn", r.obvious)
	row("`graft show`, empty cache", r.first)
	row("`graft show`, new process, fresh cache", r.warm)
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}
