// Command team measures a team's Graft in front of a real Kanboard, and prints Markdown tables. docs/performance.md has the method.
// It takes the application token from GRAFT_KANBOARD_READER_TOKEN, to add its people and to edit tasks. Graft gets it only with -reader.
// Use a Kanboard that is only for testing: it adds users for a while, and changes the points of some tasks for good.
//
//	go build -o graft ./cmd/graft
//	go run ./bench/team -graft ./graft http://127.0.0.1:8080
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/signal"
	"strings"
	"time"

	"graft/bench/site"
)

// bench is one run's settings, and its people.
type bench struct {
	application site.Client
	binary      string
	withReader  bool
	// few people count the calls, and many make the crowd. Each of those has from least to most projects.
	few, many, least, most int
	length                 time.Duration

	dice     *rand.Rand
	projects []int64
	people   []*person
	began    time.Time
}

func main() {
	b := &bench{dice: rand.New(rand.NewPCG(1, 2)), began: time.Now()}
	flag.StringVar(&b.binary, "graft", "graft", "the binary to measure")
	flag.BoolVar(&b.withReader, "reader", false, "give Graft the reader token")
	flag.IntVar(&b.few, "few", 50, "how many people's calls to compare with one's")
	flag.IntVar(&b.many, "many", 200, "how many people make the crowd")
	flag.IntVar(&b.least, "least", 10, "the fewest projects that someone in the crowd has")
	flag.IntVar(&b.most, "most", 60, "the most, but for one person in twenty, who has them all")
	flag.DurationVar(&b.length, "length", time.Minute, "how long each measurement lasts")
	parts := flag.String("parts", "calls,crowd", "the measurements to make")
	flag.Parse()
	b.application = site.Client{URL: strings.TrimSuffix(flag.Arg(0), "/"), Name: "jsonrpc", Token: os.Getenv("GRAFT_KANBOARD_READER_TOKEN")}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := b.run(ctx, strings.Split(*parts, ","))
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "team:", err)
		os.Exit(1)
	}
}

func (b *bench) run(ctx context.Context, parts []string) (err error) {
	if b.application.URL == "" || b.application.Token == "" || min(b.few, b.many, b.least) < 1 || b.most < b.least {
		return errors.New("usage: GRAFT_KANBOARD_READER_TOKEN=… team [FLAGS] URL")
	}
	if b.projects, err = b.activeProjects(ctx); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, b.removePeople(context.WithoutCancel(ctx))) }()
	measurements := map[string]func(context.Context) error{"calls": b.calls, "crowd": b.crowd}
	return site.Measure(ctx, parts, measurements)
}

// say tells how far the run is.
func (b *bench) say(what string) {
	fmt.Fprintf(os.Stderr, "%4.0f s  %s\n", time.Since(b.began).Seconds(), what)
}

// pause says whether the run goes on after a wait.
func pause(ctx context.Context, wait time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(wait):
		return true
	}
}
