// Command engine times six queries on Graft's engine, DuckDB and SQLite over the same data,
// checks that the answers agree, and prints the medians as Markdown. From the repository's root:
//
//	npm ci --prefix bench/engine && go run ./bench/engine
//
// `go run ./bench/engine history` does the same for three questions about the past.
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
)

type options struct {
	sizes  []int
	runs   int
	script string
}

// sqliteRuns is fewer than the others get, as SQLite takes seconds on the largest size.
const sqliteRuns = 3

func main() {
	var o options
	command := &cobra.Command{
		Use: "engine", Args: cobra.NoArgs, SilenceUsage: true,
		RunE: func(command *cobra.Command, _ []string) error {
			return run(command.Context(), o, command.OutOrStdout())
		},
	}
	command.Flags().IntSliceVar(&o.sizes, "tasks", []int{5_000, 50_000, 500_000}, "the sizes to measure")
	command.PersistentFlags().IntVar(&o.runs, "runs", 31, "timed runs of each query")
	command.PersistentFlags().StringVar(&o.script, "script", "bench/engine/duckdb.mjs", "the script that runs DuckDB")
	command.AddCommand(historyCommand(&o))
	if command.Execute() != nil {
		os.Exit(1)
	}
}

func run(ctx context.Context, o options, out io.Writer) error {
	if o.runs < 1 || slices.Min(o.sizes) < 100 {
		return errors.New("--runs must be at least 1, and --tasks at least 100")
	}
	fmt.Fprintf(out, "%s/%s, %d cores, %s. Median of %d runs (%d for SQLite); the answers agree.\n\n",
		runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(), o.runs, sqliteRuns)
	var previous round
	for _, tasks := range o.sizes {
		r, err := play(ctx, o, tasks)
		if err != nil {
			return fmt.Errorf("%d tasks: %w", tasks, err)
		}
		if r.print(out); previous.tasks != 0 {
			r.printGrowth(out, previous)
		}
		previous = r
	}
	return nil
}

func play(ctx context.Context, o options, tasks int) (r round, err error) {
	d := generate(tasks)
	r.tasks = tasks
	if r.graft, err = measureGraft(ctx, d, o.runs); err != nil {
		return r, fmt.Errorf("measure Graft: %w", err)
	}
	if r.duckDB, err = measureDuckDB(ctx, o.script, d.database(), questions, o.runs); err != nil {
		return r, fmt.Errorf("measure DuckDB: %w", err)
	}
	if err := agree(questions, r.graft, r.duckDB); err != nil {
		return r, fmt.Errorf("compare with DuckDB: %w", err)
	}
	if r.sqlite, err = measureSQLite(ctx, d, sqliteRuns); err != nil {
		return r, fmt.Errorf("measure SQLite: %w", err)
	}
	if err := agree(questions, r.graft, r.sqlite); err != nil {
		return r, fmt.Errorf("compare with SQLite: %w", err)
	}
	return r, nil
}
