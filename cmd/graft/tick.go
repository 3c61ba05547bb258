package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"graft/internal/export"
	"graft/internal/setup"
	"graft/internal/store"
	"graft/internal/team"
)

func tickCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tick",
		Short: "Run the watches once, and print what is new",
		Long: "Does once what `graft serve` does all the time, so that cron can run it. It prints each new notice once, and nothing when there is none.\n" +
			"It refreshes the data that is older than a minute, or all of it with --refresh.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			err := withGraft(tick)(cmd, args)
			if errors.Is(err, setup.ErrTeamHome) {
				return withTeam(tickTeam)(cmd, args)
			}
			return err
		},
	}
	cmd.Flags().Bool("quiet", false, "print nothing, and leave the news for the next tick to print")
	return cmd
}

func tick(cmd *cobra.Command, g *setup.Graft, _ []string) error {
	ctx := cmd.Context()
	failure := g.RunPass(ctx) // a step that failed does not hold back what the others found
	if quiet, _ := cmd.Flags().GetBool("quiet"); quiet {
		return failure
	}
	return errors.Join(failure, g.TellNews(ctx, func(news []store.Notice) error { return printNews(ctx, g, news) }))
}

// tickTeam prints no notice, since each is its member's alone.
func tickTeam(cmd *cobra.Command, t *team.Team, _ []string) error { return t.RunPass(cmd.Context()) }

// printNews writes a line for each notice, and a digest in full.
func printNews(ctx context.Context, g *setup.Graft, news []store.Notice) error {
	var text strings.Builder
	for _, notice := range news {
		fmt.Fprintln(&text, noticeLine(ctx, g, notice))
		if notice.Kind != store.NoticeDigest {
			continue
		}
		digest, err := g.ReadDigest(ctx, notice.ID)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return err
		}
		fmt.Fprintf(&text, "\n%s\n---\n", export.InertLines(digest.Markdown)) // Hermes takes a last line such as SILENT for an order
	}
	_, err := os.Stdout.WriteString(export.Relayed(text.String()))
	return err
}

// noticeLine ends with where to go next.
func noticeLine(ctx context.Context, g *setup.Graft, notice store.Notice) string {
	next := notice.URL
	if notice.Review != "" || next == "" {
		next = g.LinkOf(ctx, notice, g.Links())
	}
	if notice.Review != "" && next == "" {
		next = "(graft review confirm " + notice.Review + ")"
	}
	return export.Inert(strings.TrimSpace(notice.Title + ": " + notice.Text + " " + next))
}
