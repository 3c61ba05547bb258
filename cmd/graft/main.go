// Command graft adds features to a web app from blueprints that an agent writes.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"graft/blueprint"
	"graft/internal/export"
)

// errReported ends a command that has already said why it failed.
var errReported = errors.New("reported")

func main() {
	// By default Go lets garbage grow as large as the memory in use, which doubles what a large account needs.
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(25)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal asks for a clean stop; a second one ends the process.
	context.AfterFunc(ctx, stop)
	if err := rootCommand().ExecuteContext(ctx); err != nil {
		printError(err)
		os.Exit(1)
	}
}

func printError(err error) {
	problems, listed := errors.AsType[blueprint.Problems](err)
	switch {
	case errors.Is(err, errReported):
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(os.Stderr, "graft: interrupted")
	case listed && len(problems) > 1:
		fmt.Fprintf(os.Stderr, "graft: %d problems\n", len(problems))
		for _, problem := range problems {
			fmt.Fprintln(os.Stderr, "  "+export.Inert(problem.String()))
		}
	default:
		fmt.Fprintln(os.Stderr, "graft:", export.InertLines(err.Error()))
	}
}
