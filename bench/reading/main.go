// Command reading measures how Graft reads a real Kanboard, beside a simple client, and prints Markdown tables.
// It takes an ordinary user's token from GRAFT_KANBOARD_TOKEN, and the application token from GRAFT_KANBOARD_READER_TOKEN.
// Use a Kanboard that is only for testing: for a while, it adds a project and a user, who drags cards.
//
//	go build -o graft ./cmd/graft
//	go run ./bench/reading -graft ./graft -user dana http://127.0.0.1:8080
//
// With -app redmine it times the first and the cached view of a real Redmine, which it only reads, with the key in GRAFT_REDMINE_TOKEN.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"graft/bench/site"
	"os"
	"os/signal"
	"slices"
	"strings"
	"time"
)

// bench is one run's settings.
type bench struct {
	// user calls with the personal token, and application with the application token.
	user, application client
	binary            string
	scratch           string
	now               time.Time // at which both sides judge what is overdue

	modes                 []mode
	rounds, drags, sample int
	idle                  time.Duration
}

// mode is the tokens that Graft is given.
type mode string

const (
	personal mode = "personal"
	reader   mode = "reader"
)

func main() {
	b := bench{now: time.Now().Truncate(time.Second)}
	flag.StringVar(&b.binary, "graft", "graft", "the binary to measure")
	flag.StringVar(&b.user.name, "user", os.Getenv("GRAFT_KANBOARD_USER"), "an ordinary user's name")
	flag.IntVar(&b.rounds, "rounds", 3, "how many times to time each side")
	flag.IntVar(&b.drags, "drags", 1000, "how many cards to drag beside each load")
	flag.IntVar(&b.sample, "sample", 1, "have the simple client read the details of only one task in this many, and scale its time")
	flag.DurationVar(&b.idle, "idle", 3*time.Minute, "how long to measure idle open views")
	modes := flag.String("tokens", "personal,reader", "the ways of reading to measure")
	parts := flag.String("parts", "first,details,idle,fresh,drags", "the measurements to make")
	app := flag.String("app", "kanboard", "the app at the address: kanboard or redmine")
	flag.Parse()
	for name := range strings.SplitSeq(*modes, ",") {
		b.modes = append(b.modes, mode(name))
	}
	b.user.url, b.user.token = strings.TrimSuffix(flag.Arg(0), "/"), os.Getenv("GRAFT_KANBOARD_TOKEN")
	b.application = client{url: b.user.url, name: "jsonrpc", token: os.Getenv("GRAFT_KANBOARD_READER_TOKEN")}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := b.run(ctx, *app, strings.Split(*parts, ","))
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "reading:", err)
		os.Exit(1)
	}
}

func (b bench) run(ctx context.Context, app string, parts []string) (err error) {
	redmine := redmineClient{url: b.user.url, key: os.Getenv("GRAFT_REDMINE_TOKEN")}
	needed := map[string][]string{"kanboard": {b.user.url, b.user.name, b.user.token, b.application.token}, "redmine": {redmine.url, redmine.key}}[app]
	if needed == nil || slices.Contains(needed, "") || min(b.rounds, b.sample) < 1 {
		return errors.New("usage: GRAFT_KANBOARD_TOKEN=… GRAFT_KANBOARD_READER_TOKEN=… reading -user NAME [FLAGS] URL, " +
			"or GRAFT_REDMINE_TOKEN=… reading -app redmine [FLAGS] URL")
	}
	b.scratch, err = os.MkdirTemp("", "graft-reading-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	if app == "redmine" {
		return b.redmineViews(ctx, redmine)
	}
	measurements := map[string]func(context.Context) error{
		"first": b.firstView, "details": b.details, "idle": b.idleViews, "fresh": b.freshness, "drags": b.failedDrags,
	}
	return site.Measure(ctx, parts, measurements)
}
