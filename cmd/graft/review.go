package main

import (
	"context"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"graft/internal/export"
	"graft/internal/service"
	"graft/internal/service/reviewsearch"
	"graft/internal/setup"
	"graft/review"
)

func reviewCommand() *cobra.Command {
	return group("review", "See, confirm, reject and undo proposed changes",
		reviewListCommand(), confirmCommand(), waitCommand(),
		showReviewCommand(), proposeCommand(), choicesCommand(),
		rejectCommand(), alterCommand(), reviewFileCommand(),
		onReview("stop", "Stop a confirmed review before its remaining changes are sent", service.Owner.Stop),
		onReview("check", "Settle changes that need a check, by reading only", service.Owner.Check),
		onReview("dismiss", "Give up on changes that need a check", func(o service.Owner, ctx context.Context, id string) (*review.Review, error) {
			return o.Dismiss(ctx, id, nil)
		}),
		onReview("undo", "Propose the inverse of what a review applied", func(o service.Owner, ctx context.Context, id string) (*review.Review, error) {
			return o.Undo(ctx, id, nil)
		}),
		onReview("renew", "Propose again, with fresh values, the changes that were not made", service.Owner.Renew),
	)
}

func rejectCommand() *cobra.Command {
	var note string
	cmd := onReview("reject", "Reject a pending review", func(o service.Owner, ctx context.Context, id string) (*review.Review, error) {
		return reject(ctx, o, id, note)
	})
	cmd.Flags().StringVar(&note, "note", "", "tell the agent why, in this `TEXT`")
	return cmd
}

// reject fails once anything may have been sent, so that its success means that nothing was written.
func reject(ctx context.Context, owner service.Owner, id, note string) (*review.Review, error) {
	r, err := owner.RejectWithNote(ctx, id, note)
	if err != nil {
		return nil, err
	}
	if r.State == review.Renewed {
		return nil, fmt.Errorf("its changes were proposed again; to turn them down, run `graft review reject %s`", r.Awaits)
	}
	if sent := r.Made() + r.Unknown(); sent > 0 {
		return nil, fmt.Errorf("too late for %d of its %d changes, which were sent already; see `graft review show %s`, and `graft review undo %[3]s`", sent, r.Total, id)
	}
	return r, nil
}

// onReview is a command that does one thing to a review and prints the review that results.
func onReview(name, short string, act func(service.Owner, context.Context, string) (*review.Review, error)) *cobra.Command {
	cmd := &cobra.Command{Use: name + " ID", Short: short, Args: cobra.ExactArgs(1)}
	return printingReview(cmd, func(cmd *cobra.Command, g *setup.Graft, args []string) (*review.Review, error) {
		return act(g.Owner, cmd.Context(), args[0])
	})
}

// printingReview has a command print the review that it gives, in the form that its flags ask for.
func printingReview(cmd *cobra.Command, run func(*cobra.Command, *setup.Graft, []string) (*review.Review, error)) *cobra.Command {
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	asLayout := cmd.Flags().Bool("layout", false, "print JSON that is worded as a diff, for an editor to draw")
	cmd.MarkFlagsMutuallyExclusive("json", "layout")
	cmd.RunE = withAccess(func(cmd *cobra.Command, g *setup.Graft, args []string) error {
		result, err := run(cmd, g, args)
		if err != nil {
			return err
		}
		if *asJSON {
			return printJSON(result)
		}
		if *asLayout {
			effect, err := effectOf(cmd, g.Owner, result, nil)
			if err != nil {
				return err
			}
			return printJSON(export.LayOutReview(result, effect))
		}
		if _, err := fmt.Print(export.Review(result)); err != nil {
			return err
		}
		if err := printEffect(cmd, g.Owner, result, nil); err != nil {
			return err
		}
		sayNext(result)
		return nil
	})
	return cmd
}

// sayNext names the commands that the owner can run on a review now.
func sayNext(r *review.Review) {
	if r.Allows(review.Confirm) {
		say("Nothing is written until you run: graft review confirm %s", r.ID)
		return
	}
	if r.Awaits != "" {
		say("A later review has no outcome yet: graft review show %s", r.Awaits)
	}
	for _, decision := range r.Next {
		say("You can run: graft review %s %s", decision, r.ID)
	}
}

func reviewListCommand() *cobra.Command {
	var filter review.Filter
	cmd := &cobra.Command{Use: "list", Short: "List and search reviews, newest first", Args: cobra.NoArgs}
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	search := cmd.Flags().String("search", "", "keep the reviews with these `WORDS` in a title, person, action, date or state")
	cmd.Flags().BoolVar(&filter.Open, "open", false, "keep those that are pending, running or in need of a check")
	cmd.Flags().BoolVar(&filter.Ended, "ended", false, "keep the others")
	cmd.MarkFlagsMutuallyExclusive("open", "ended")
	cmd.Flags().IntVar(&filter.Limit, "limit", 0, "list `N` of them, up to 200 (default 50)")
	cmd.Flags().IntVar(&filter.Offset, "offset", 0, "skip the first `N`")
	cmd.RunE = withAccess(func(cmd *cobra.Command, g *setup.Graft, _ []string) error {
		filter.Match = reviewsearch.Matcher(*search, "")
		listing, err := g.Reviews(cmd.Context(), filter)
		switch {
		case err != nil:
			return err
		case *asJSON:
			return printJSON(listing)
		case len(listing.Reviews) == 0:
			say("No reviews.")
			return nil
		}
		if _, err := fmt.Print(export.Reviews(listing)); err != nil {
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
				return g.SetWait(cmd.Context(), seconds)
			}
			seconds, err := g.Wait(cmd.Context())
			if err == nil {
				fmt.Println(seconds)
			}
			return err
		}),
	}
}
