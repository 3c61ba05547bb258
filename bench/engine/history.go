package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"

	"github.com/spf13/cobra"

	"graft/engine/expr"
)

// goalBytes is the most that an event may take on disk.
const goalBytes = 150

func historyCommand(o *options) *cobra.Command {
	var sizes []int
	command := &cobra.Command{
		Use: "history", Short: "Time three questions about the past", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return runHistory(command.Context(), *o, sizes, command.OutOrStdout())
		},
	}
	command.Flags().IntSliceVar(&sizes, "events", []int{100_000, 1_000_000}, "the sizes to measure")
	return command
}

func runHistory(ctx context.Context, o options, sizes []int, out io.Writer) error {
	if o.runs < 1 || slices.Min(sizes) < 5_000 {
		return errors.New("--runs must be at least 1, and --events at least 5000")
	}
	fmt.Fprintf(out, "%s/%s, %d cores, %s. Median of %d runs; the answers agree.\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(), o.runs)
	for _, events := range sizes {
		if err := playHistory(ctx, o, events, out); err != nil {
			return fmt.Errorf("%d events: %w", events, err)
		}
	}
	return inFolder(func(folder string) error {
		bytes, err := recordedBytes(ctx, folder)
		if err == nil {
			fmt.Fprintf(out, "An event that was recorded from reads and a feed takes %.1f bytes in the database. At most %d: %s.\n", bytes, goalBytes, verdict(bytes <= goalBytes))
		}
		return err
	})
}

func inFolder(work func(folder string) error) error {
	folder, err := os.MkdirTemp("", "graft-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	return work(folder)
}

func playHistory(ctx context.Context, o options, events int, out io.Writer) error {
	w := simulate(events)
	duckDB, err := measureDuckDB(ctx, o.script, historyDatabase(w), historyQuestions, o.runs)
	if err != nil {
		return fmt.Errorf("measure DuckDB: %w", err)
	}
	return inFolder(func(folder string) error {
		home, err := newHistoryHome(ctx, folder, w)
		if err != nil {
			return err
		}
		defer home.db.Close()
		own, err := home.measure(ctx, o.runs)
		if err != nil {
			return fmt.Errorf("measure Graft: %w", err)
		}
		if err := agree(historyQuestions, &own.measurement, duckDB); err != nil {
			return fmt.Errorf("compare with DuckDB: %w", err)
		}
		own.print(out, events, duckDB)
		return home.printPresent(ctx, out, o.runs)
	})
}

func (m *historyMeasurement) print(out io.Writer, events int, duckDB *measurement) {
	toDuckDB := ratios(&m.measurement, duckDB)
	fmt.Fprintf(out, "### %s events\n\n", expr.Grouped(events))
	fmt.Fprintln(out, "| Question | Graft, ms | DuckDB, ms | Graft ÷ DuckDB | Loading in a new process, ms | Loading after a new event, ms |\n|---|--:|--:|--:|--:|--:|")
	for i, q := range historyQuestions {
		fmt.Fprintf(out, "| %s | %.2f | %.2f | %.2f | %.0f | %.0f |\n", q.name,
			m.Answers[i].median(), duckDB.Answers[i].median(), toDuckDB[i], m.newProcess[i].median(), m.newEvent[i].median())
	}
	fmt.Fprintf(out, "| **Geometric mean** | | | **%.2f** | | |\n\n", geometricMean(toDuckDB))
	fmt.Fprintf(out, "Mean at most %.1f of DuckDB: %s. Loading with an empty cache takes %.0f ms, and DuckDB %.0f ms. An event takes %.0f bytes in the database and %.0f in the cache.\n\n",
		goalMean, verdict(geometricMean(toDuckDB) <= goalMean), m.Load, duckDB.Load, m.stored, m.cached)
}
