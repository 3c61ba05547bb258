// Command limits opens a feature that goes past a limit in many tabs at once, beside one that does not.
// It reports how soon each is answered, and the server's peak memory. It runs on Linux.
package main

import (
	"context"
	"crypto/rand"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"graft/bench/server"
	"graft/internal/api/page"
)

const modest = `{"version": 1, "title": "Modest", "app": "kanboard", "scope": "all",
	"queries": [{"id": "q", "from": "open_tasks", "where": "overdue", "sort": ["due"]}],
	"widgets": [{"id": "w", "type": "table", "query": "q", "columns": [{"field": "title"}, {"field": "owner"}, {"field": "due"}]}]}`

type bench struct {
	binary      string
	tasks, tabs int
}

// result is what one greedy feature cost.
type result struct {
	refusal time.Duration // in one tab
	beside  time.Duration // the modest feature's slowest answer, while all tabs wait for their refusal
	peakMB  int
}

func main() {
	var b bench
	flag.StringVar(&b.binary, "graft", "graft", "the binary to run")
	flag.IntVar(&b.tasks, "tasks", 50_000, "tasks in the sample")
	flag.IntVar(&b.tabs, "tabs", 16, "tabs that open the greedy feature at once")
	flag.Parse()
	fmt.Println("| Past the limit on | Refused in, ms | Another feature's slowest answer, ms | Peak MB |\n|---|--:|--:|--:|")
	b.report(greedyFeatures, viewOf)
	b.report(greedyExports, exportOf)
}

func viewOf(id string) page.Request { return page.Request{Views: []page.ViewRequest{{Feature: id}}} }

func exportOf(id string) page.Request {
	return page.Request{CSV: &page.CSVRequest{ViewRequest: page.ViewRequest{Feature: id}, Widget: "w"}}
}

func (b bench) report(features []greedy, request func(id string) page.Request) {
	for _, g := range features {
		r, err := b.measure(context.Background(), g, request)
		if err != nil {
			log.Fatalf("%s: %v", g.limit, err)
		}
		fmt.Printf("| %s | %d | %d | %d |\n", g.limit, r.refusal.Milliseconds(), r.beside.Milliseconds(), r.peakMB)
	}
}

func (b bench) measure(ctx context.Context, g greedy, request func(id string) page.Request) (r result, err error) {
	home, err := os.MkdirTemp("", "graft-limits")
	if err != nil {
		return r, err
	}
	defer os.RemoveAll(home)
	command := exec.CommandContext(ctx, b.binary, "serve", fmt.Sprint("--sample=", b.tasks))
	command.Env = append(os.Environ(), "GRAFT_HOME="+home)
	s, err := server.Start(command)
	if err != nil {
		return r, err
	}
	defer s.Stop()
	seeModest, err := open(ctx, s, modest, viewOf, "")
	if err != nil {
		return r, err
	}
	seeGreedy, err := open(ctx, s, g.blueprint(), request, g.refusal)
	if err != nil {
		return r, err
	}
	if _, err = seeModest(); err != nil { // its first view lays the data out
		return r, err
	}
	if r.refusal, err = seeGreedy(); err != nil {
		return r, err
	}
	if r.beside, err = b.slowestBeside(seeModest, seeGreedy); err != nil {
		return r, err
	}
	r.peakMB, err = s.PeakMB()
	return r, err
}

// timedView views a feature once.
type timedView func() (time.Duration, error)

// open saves a feature and reads its data. Viewing it then fails unless it gets that refusal, or none if that is empty.
func open(ctx context.Context, s *server.Server, document string, request func(id string) page.Request, refusal string) (timedView, error) {
	id, err := s.Save(ctx, document)
	if err != nil {
		return nil, err
	}
	return func() (time.Duration, error) {
		asked := request(id)
		for i := range asked.Views {
			asked.Views[i].Viewer.Tab = rand.Text() // so that no earlier view can answer it
		}
		started := time.Now()
		answer, err := s.Answer(ctx, asked)
		if err == nil && ((answer == "") != (refusal == "") || !strings.Contains(answer, refusal)) {
			err = fmt.Errorf("%s answered %q, not %q", id, answer, refusal)
		}
		return time.Since(started), err
	}, s.Load(ctx, id)
}

func (b bench) slowestBeside(seeModest, seeGreedy timedView) (slowest time.Duration, err error) {
	var tabs errgroup.Group
	for range b.tabs {
		tabs.Go(func() error {
			_, err := seeGreedy()
			return err
		})
	}
	refused := make(chan error, 1)
	go func() { refused <- tabs.Wait() }()
	for {
		took, err := seeModest()
		if slowest = max(slowest, took); err != nil {
			return slowest, err
		}
		select {
		case err := <-refused:
			return slowest, err
		case <-time.After(20 * time.Millisecond):
		}
	}
}
