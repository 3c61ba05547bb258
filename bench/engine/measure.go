package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"graft/internal/xslices"
)

// measurement is one contender on one size of data.
type measurement struct {
	Load    float64 // milliseconds
	Memory  float64 // megabytes that the loaded data takes
	Working float64 // megabytes that the hungriest query allocates; known only of Graft
	Answers []answer
}

type answer struct {
	Rows  [][]any
	Times []float64 // milliseconds
}

func (a answer) median() float64 { return slices.Sorted(slices.Values(a.Times))[len(a.Times)/2] }

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1e3 }

func megabytes(bytes uint64) float64 { return float64(bytes) / 1e6 }

// timed takes the rows of a first run, and the times of those that follow.
func timed(runs int, run func() ([][]any, error)) (a answer, err error) {
	a.Rows, err = run()
	for ; err == nil && runs > 0; runs-- {
		start := time.Now()
		_, err = run()
		a.Times = append(a.Times, milliseconds(time.Since(start)))
	}
	return a, err
}

// agree fails unless a peer gave Graft's answer to every question.
func agree(questions []question, own, peer *measurement) error {
	for i, q := range questions {
		want, got := lines(own.Answers[i].Rows, q.ordered), lines(peer.Answers[i].Rows, q.ordered)
		if len(want) == 0 || len(want) != len(got) {
			return fmt.Errorf("%s: %d rows, and Graft has %d", q.name, len(got), len(want))
		}
		for row := range want {
			if want[row] != got[row] {
				return fmt.Errorf("%s: a row is %q, and Graft's is %q", q.name, got[row], want[row])
			}
		}
	}
	return nil
}

// lines writes rows so that they compare, with numbers to twelve digits whatever type they came in.
func lines(rows [][]any, ordered bool) []string {
	written := xslices.Map(rows, func(row []any) string {
		return strings.Join(xslices.Map(row, func(cell any) string {
			if x, err := strconv.ParseFloat(cellText(cell), 64); err == nil {
				return strconv.FormatFloat(x, 'g', 12, 64)
			}
			return cellText(cell)
		}), " | ")
	})
	if !ordered {
		slices.Sort(written)
	}
	return written
}
