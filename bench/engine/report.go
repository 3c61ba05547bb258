package main

import (
	"fmt"
	"io"
	"math"
	"slices"

	"graft/engine/expr"
)

// The goals.
const (
	goalMean   = 0.5 // of DuckDB's time
	goalWorst  = 1.5
	goalGrowth = 1.2 // times the growth in rows
	goalMemory = 500 // megabytes
)

// round is all contenders on one size.
type round struct {
	tasks                 int
	graft, duckDB, sqlite *measurement
}

func verdict(met bool) string {
	if met {
		return "met"
	}
	return "**missed**"
}

func geometricMean(values []float64) float64 {
	logs := 0.0
	for _, value := range values {
		logs += math.Log(value)
	}
	return math.Exp(logs / float64(len(values)))
}

func ratios(own, peer *measurement) []float64 {
	out := make([]float64, len(own.Answers))
	for i := range out {
		out[i] = own.Answers[i].median() / peer.Answers[i].median()
	}
	return out
}

func (r round) print(out io.Writer) {
	toDuckDB, toSQLite := ratios(r.graft, r.duckDB), ratios(r.graft, r.sqlite)
	fmt.Fprintf(out, "### %s tasks\n\n", expr.Grouped(r.tasks))
	fmt.Fprintln(out, "| Query | Graft, ms | DuckDB, ms | SQLite, ms | Graft ÷ DuckDB | Graft ÷ SQLite |\n|---|--:|--:|--:|--:|--:|")
	for i, q := range questions {
		fmt.Fprintf(out, "| %s | %.2f | %.2f | %.1f | %.2f | %.3f |\n", q.name,
			r.graft.Answers[i].median(), r.duckDB.Answers[i].median(), r.sqlite.Answers[i].median(), toDuckDB[i], toSQLite[i])
	}
	fmt.Fprintf(out, "| **Geometric mean** | | | | **%.2f** | **%.3f** |\n", geometricMean(toDuckDB), geometricMean(toSQLite))
	fmt.Fprintf(out, "| Loading | %.1f | %.1f | %.1f | %.2f | %.3f |\n", r.graft.Load, r.duckDB.Load, r.sqlite.Load, r.graft.Load/r.duckDB.Load, r.graft.Load/r.sqlite.Load)
	fmt.Fprintf(out, "| Loaded data, MB | %.1f | %.1f | %.1f | | |\n", r.graft.Memory, r.duckDB.Memory, r.sqlite.Memory)
	fmt.Fprintf(out, "| Most that one query allocates, MB | %.1f | | | | |\n\n", r.graft.Working)
	fmt.Fprintf(out, "Mean at most %.1f of DuckDB: %s. No query above %.1f: %s. Within %d MB: %s.\n\n",
		goalMean, verdict(geometricMean(toDuckDB) <= goalMean), goalWorst, verdict(slices.Max(toDuckDB) <= goalWorst),
		goalMemory, verdict(r.graft.Memory+r.graft.Working <= goalMemory))
}

func (r round) printGrowth(out io.Writer, smaller round) {
	rows := float64(r.tasks) / float64(smaller.tasks)
	times := ratios(r.graft, smaller.graft)
	memory := (r.graft.Memory + r.graft.Working) / (smaller.graft.Memory + smaller.graft.Working)
	fmt.Fprintf(out, "%.0f times the tasks took %.1f times as long (geometric mean; the steepest query %.1f) and %.1f times the memory. All at most %.0f: %s.\n\n",
		rows, geometricMean(times), slices.Max(times), memory, goalGrowth*rows, verdict(max(slices.Max(times), memory) <= goalGrowth*rows))
}
