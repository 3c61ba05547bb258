package main

import (
	"fmt"
	"runtime/pprof"
	"testing"

	"graft/connectors/history/past"
)

// BenchmarkHistory runs Graft's side of the history questions alone, for profiling.
func BenchmarkHistory(b *testing.B) {
	for _, events := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint(events), func(b *testing.B) {
			home, err := newHistoryHome(b.Context(), b.TempDir(), simulate(events))
			if err != nil {
				b.Fatal(err)
			}
			defer home.db.Close()
			home.world = nil // so that the collector does not walk it
			for _, q := range historyQuestions {
				benchmarkQuestion(b, home, q)
			}
		})
	}
}

func benchmarkQuestion(b *testing.B, home *historyHome, q question) {
	plan, err := compile(q)
	if err != nil {
		b.Fatal(err)
	}
	snapshot, err := home.load(b.Context(), past.NewReader(home.options), plan)
	b.Run(q.name+"/load", func(b *testing.B) {
		for err == nil && b.Loop() {
			_, err = home.load(b.Context(), past.NewReader(home.options), plan)
		}
	})
	b.Run(q.name+"/answer", func(b *testing.B) {
		pprof.SetGoroutineLabels(pprof.WithLabels(b.Context(), pprof.Labels("q", q.name))) // for pprof's -tagfocus
		for err == nil && b.Loop() {
			_, err = evaluate(b.Context(), plan, snapshot, q)
		}
	})
	if err != nil {
		b.Fatal(err)
	}
}
