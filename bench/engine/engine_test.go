package main

import (
	"fmt"
	"testing"
)

func TestGraftAndSQLiteAgree(t *testing.T) {
	d := generate(2_000)
	own, err := measureGraft(t.Context(), d, 1)
	if err != nil {
		t.Fatal(err)
	}
	peer, err := measureSQLite(t.Context(), d, 1)
	if err != nil {
		t.Fatal(err)
	}
	if err := agree(questions, own, peer); err != nil {
		t.Fatal(err)
	}
	peer.Answers[0].Rows[0][1] = -1
	if agree(questions, own, peer) == nil {
		t.Error("a wrong sum went unnoticed")
	}
}

// BenchmarkGraft runs Graft's side alone, for profiling.
func BenchmarkGraft(b *testing.B) {
	for _, tasks := range []int{5_000, 50_000, 500_000} {
		b.Run(fmt.Sprint(tasks), func(b *testing.B) {
			snapshot := buildSnapshot(generate(tasks))
			for _, q := range questions {
				plan, err := compile(q)
				if err != nil {
					b.Fatal(err)
				}
				b.Run(q.name, func(b *testing.B) {
					b.ReportAllocs()
					for b.Loop() {
						if _, err := evaluate(b.Context(), plan, snapshot, q); err != nil {
							b.Fatal(err)
						}
					}
				})
			}
		})
	}
}
