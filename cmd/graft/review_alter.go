package main

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"graft/internal/export"
	"graft/internal/service"
	"graft/internal/setup"
	"graft/review"
)

func alterCommand() *cobra.Command {
	var cmd *cobra.Command
	cmd = onReview("alter", "Give one change other values, which makes a new review", func(o service.Owner, ctx context.Context, id string) (*review.Review, error) {
		return alter(ctx, o, id, cmd.Flags().Args()[1:])
	})
	cmd.Use, cmd.Args = "alter ID NUMBER NAME=VALUE...", cobra.MinimumNArgs(2)
	cmd.Example = "  graft review alter k3x9q2ab 1 owner=zoe\n  graft review alter k3x9q2ab 2 date=   # an empty value clears it"
	return cmd
}

// alter takes a change's number and then its new values.
func alter(ctx context.Context, owner service.Owner, id string, args []string) (*review.Review, error) {
	index, err := changeIndex(args[0])
	if err != nil {
		return nil, err
	}
	form, err := owner.AlterForm(ctx, id, index)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, ask := range form.Asks {
		names = append(names, ask.Param)
	}
	values := map[string]any{}
	for _, pair := range args[1:] {
		if name, value, found := strings.Cut(pair, "="); found {
			values[name] = value
		}
	}
	if len(values) == 0 || len(values) < len(args[1:]) {
		return nil, fmt.Errorf("give each new value once, as NAME=VALUE; this change takes %s", strings.Join(names, ", "))
	}
	shown, err := owner.Review(ctx, id)
	if err != nil {
		return nil, err
	}
	return owner.Alter(ctx, id, shown.Digest, index, values)
}

func changeIndex(number string) (int, error) {
	n, err := strconv.Atoi(number)
	if err != nil || n < 1 {
		return 0, fmt.Errorf("%.40q is not the number of a change, as `graft review show` prints it", number)
	}
	return n - 1, nil
}

func reviewFileCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "file ID NUMBER",
		Short:   "Print the report that a change attaches",
		Example: "  graft review file k3x9q2ab 1 > report.html",
		Args:    cobra.ExactArgs(2),
		RunE: withAccess(func(cmd *cobra.Command, g *setup.Graft, args []string) error {
			index, err := changeIndex(args[1])
			if err != nil {
				return err
			}
			file, err := g.ReviewFile(cmd.Context(), args[0], index)
			if err != nil {
				return err
			}
			if isTerminal(os.Stdout) {
				file.Text = export.Visible(file.Text)
			}
			_, err = fmt.Print(file.Text)
			return err
		}),
	}
}
