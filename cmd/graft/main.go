// Command graft adds features to a web app from blueprints that an agent writes.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"graft/blueprint"
	"graft/internal/export"
)

// errReported ends a command that has already said why it failed.
var errReported = errors.New("reported")

func main() {
	tuneGC()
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

// explainArguments adds the right form to each command's refusal of its arguments.
func explainArguments(parent *cobra.Command) {
	for _, child := range parent.Commands() {
		explainArguments(child)
		if check := child.Args; check != nil {
			child.Args = func(cmd *cobra.Command, args []string) error {
				if err := check(cmd, args); err != nil {
					return fmt.Errorf("%w; %s", err, rightForm(cmd, args))
				}
				return nil
			}
		}
	}
}

func rightForm(cmd *cobra.Command, args []string) string {
	switch at := slices.IndexFunc(args, isWholeNumber); {
	case at >= 0 && cmd.Flag("sample").Value.String() == defaultSample:
		return "for a sample of that size, write --sample=" + args[at]
	case cmd.HasSubCommands():
		return fmt.Sprintf("`%s --help` lists the commands", cmd.CommandPath())
	default:
		return "write " + cmd.UseLine()
	}
}

func isWholeNumber(text string) bool {
	_, err := strconv.Atoi(text)
	return err == nil
}

// explainFlag words a flag's fault without the names of Go's functions.
func explainFlag(cmd *cobra.Command, err error) error {
	invalid, isValue := errors.AsType[*pflag.InvalidValueError](err)
	if number, ok := errors.AsType[*strconv.NumError](err); ok && isValue && number.Func != "ParseBool" {
		return fmt.Errorf("--%s takes a whole number, not %q", invalid.GetFlag().Name, number.Num)
	}
	return fmt.Errorf("%w; `%s --help` lists the flags", err, cmd.CommandPath())
}
