package main

import (
	"context"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"graft/internal/setup"
	"graft/internal/text"
	"graft/review"
)

func reviewCommand() *cobra.Command {
	return group("review", "See, confirm, reject and undo proposed changes",
		reviewListCommand(), confirmCommand(), waitCommand(),
		onReview("show", "Show a review's changes and their outcomes", (*review.Ledger).Get),
		onReview("reject", "Reject a pending review", func(l *review.Ledger, ctx context.Context, id string) (*review.Review, error) {
			return reject(ctx, l, id)
		}),
		onReview("stop", "Stop a confirmed review before its remaining changes are sent", (*review.Ledger).Stop),
		onReview("check", "Settle changes that need a check, by reading only", (*review.Ledger).Check),
		onReview("dismiss", "Give up on changes that need a check", func(l *review.Ledger, ctx context.Context, id string) (*review.Review, error) {
			return l.Dismiss(ctx, id, nil)
		}),
		onReview("undo", "Propose the inverse of what a review applied", func(l *review.Ledger, ctx context.Context, id string) (*review.Review, error) {
			return l.Undo(ctx, id, nil)
		}),
		onReview("renew", "Propose expired, stale or failed changes again, with fresh values", func(l *review.Ledger, ctx context.Context, id string) (*review.Review, error) {
			return l.Renew(ctx, id, review.Proposer{Kind: review.Owner})
		}),
	)
}

// reject fails once anything may have been sent, so that its success means that nothing was written.
func reject(ctx context.Context, ledger *review.Ledger, id string) (*review.Review, error) {
	r, err := ledger.Reject(ctx, id)
	if err != nil {
		return nil, err
	}
	if sent := r.Counts[review.Applying] + r.Counts[review.Applied] + r.Counts[review.NeedsCheck] + r.Counts[review.Dismissed]; sent > 0 {
		return nil, fmt.Errorf("too late for %d of its %d changes, which were sent already; see `graft review show %s`, and `graft review undo %[3]s`", sent, r.Total, id)
	}
	return r, nil
}

// onReview is a command that does one thing to a review and prints the review that results.
func onReview(name, short string, act func(*review.Ledger, context.Context, string) (*review.Review, error)) *cobra.Command {
	cmd := &cobra.Command{Use: name + " ID", Short: short, Args: cobra.ExactArgs(1)}
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = withGraft(func(cmd *cobra.Command, g *setup.Graft, args []string) error {
		result, err := act(g.Reviews(), cmd.Context(), args[0])
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(result)
		}
		if _, err := fmt.Print(text.Review(result)); err != nil {
			return err
		}
		if result.State == review.Pending {
			say("Nothing is written until you run: graft review confirm %s", result.ID)
		}
		return nil
	})
	return cmd
}

func reviewListCommand() *cobra.Command {
	var filter review.Filter
	cmd := &cobra.Command{Use: "list", Short: "List and search reviews, newest first", Args: cobra.NoArgs}
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.Flags().StringVar(&filter.Search, "search", "", "keep the reviews with these `WORDS` in a title, person, action or state")
	cmd.Flags().BoolVar(&filter.Open, "open", false, "keep those that are pending, running or in need of a check")
	cmd.Flags().IntVar(&filter.Offset, "offset", 0, "skip the first `N`")
	cmd.RunE = withGraft(func(cmd *cobra.Command, g *setup.Graft, _ []string) error {
		listing, err := g.Reviews().List(cmd.Context(), filter)
		switch {
		case err != nil:
			return err
		case *asJSON:
			return printJSON(listing)
		case len(listing.Reviews) == 0:
			say("No reviews.")
			return nil
		}
		if _, err := fmt.Print(text.Reviews(listing)); err != nil {
			return err
		}
		if next := filter.Offset + len(listing.Reviews); next < listing.Total {
			say("%d more: add --offset %d", listing.Total-next, next)
		}
		return nil
	})
	return cmd
}

func waitCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "wait [0|4|8]",
		Short:     "Show or set the seconds in which a confirm can still be cancelled",
		ValidArgs: []string{"0", "4", "8"},
		Args:      cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs),
		RunE: withGraft(func(cmd *cobra.Command, g *setup.Graft, args []string) error {
			if len(args) == 1 {
				seconds, _ := strconv.Atoi(args[0]) // one of ValidArgs
				return g.Reviews().SetWait(cmd.Context(), seconds)
			}
			seconds, err := g.Reviews().Wait(cmd.Context())
			if err == nil {
				fmt.Println(seconds)
			}
			return err
		}),
	}
}
