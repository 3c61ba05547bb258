package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"graft/internal/export"
	"graft/internal/service"
	"graft/internal/setup"
	"graft/review"
)

func confirmCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "confirm ID", Short: "Show a review and, after a typed y, apply it", Args: cobra.ExactArgs(1)}
	drop := cmd.Flags().IntSlice("drop", nil, "leave out the changes with these `NUMBERS`")
	cmd.RunE = withAccess(func(cmd *cobra.Command, g *setup.Graft, args []string) error {
		if !isTerminal(os.Stdin) || !isTerminal(os.Stdout) {
			return errors.New("confirming needs a terminal, where the owner reads the change and types y; `graft serve` has a pane for it too")
		}
		outcome, err := confirm(cmd, g.Owner, args[0], *drop)
		if cut, ok := errors.AsType[*review.CutShort](err); ok {
			fmt.Print(export.Review(cut.Review))
			return fmt.Errorf("cut short: %s See `graft review show %s`", cut.Error(), cut.Review.ID)
		}
		if err != nil {
			return err
		}
		fmt.Print(export.Review(outcome))
		if outcome.State == review.Applied {
			return nil
		}
		if outcome.Confirmed != nil {
			say("%s", outcome.Tally())
		}
		sayNext(outcome)
		return errReported
	})
	return withEffectFlag(cmd)
}

func confirm(cmd *cobra.Command, owner service.Owner, id string, drop []int) (*review.Review, error) {
	ctx := cmd.Context()
	shown, err := owner.Review(ctx, id)
	if err != nil {
		return nil, err
	}
	if !shown.Allows(review.Confirm) {
		return awaitOutcome(ctx, owner, shown)
	}
	for _, index := range shown.Unticked {
		if !slices.Contains(drop, index+1) {
			drop = append(drop, index+1)
		}
	}
	keep, err := keptItems(shown, drop)
	if err != nil {
		return nil, err
	}
	fmt.Print(export.Review(shown))
	if err := printEffect(cmd, owner, shown, keep); err != nil {
		return nil, err
	}
	fmt.Println()
	question := fmt.Sprintf("Apply %d of %d? [y/N] ", len(keep), shown.Total)
	if len(drop) > 0 {
		question = fmt.Sprintf("Leaving out %v. %s", drop, question)
	}
	answer, err := ask(ctx, question)
	if err != nil && ctx.Err() == nil {
		return nil, err
	}
	if !isYes(answer) {
		return nil, errors.New("nothing was written; the review is still pending")
	}
	// An interrupt from here on must not leave it in doubt whether the review was confirmed.
	confirmed, err := owner.Confirm(context.WithoutCancel(ctx), id, shown.Digest, keep)
	if err != nil || !confirmed.State.Running() {
		return confirmed, err
	}
	return apply(ctx, owner, confirmed)
}

func isYes(answer string) bool { return slices.Contains([]string{"y", "yes"}, strings.ToLower(answer)) }

// awaitOutcome follows a review that was confirmed elsewhere. It only reads, since nobody typed y here.
func awaitOutcome(ctx context.Context, owner service.Owner, r *review.Review) (*review.Review, error) {
	if r.State.Running() {
		say("It is confirmed already; waiting for its outcome. `graft review stop %s` stops it.", r.ID)
	}
	for r.State.Running() {
		time.Sleep(200 * time.Millisecond)
		now, err := owner.Review(ctx, r.ID)
		if err != nil {
			return nil, fmt.Errorf("stopped waiting, but the review goes on elsewhere. %s See `graft review show %s`", r.Tally(), r.ID)
		}
		r = now
	}
	return r, nil
}

func keptItems(r *review.Review, drop []int) ([]int, error) {
	var keep []int
	dropped := 0
	for _, item := range r.Items {
		if slices.Contains(drop, item.Index+1) {
			dropped++
		} else if item.State == review.Pending { // a rule's review can lose some items while it waits
			keep = append(keep, item.Index)
		}
	}
	if dropped != len(drop) {
		return nil, fmt.Errorf("--drop takes the numbers that `graft review show %s` prints, each once", r.ID)
	}
	if keep == nil { // to the ledger, that would mean all
		return nil, review.ErrNothingKept
	}
	return keep, nil
}

const progressInterval = 2 * time.Second

// apply turns an interrupt into a stop, so that a write in flight still gets its outcome.
func apply(ctx context.Context, owner service.Owner, r *review.Review) (*review.Review, error) {
	if wait := time.Until(*r.Starts).Round(time.Second); wait > 0 {
		say("Applying in %s. Ctrl-C cancels.", wait)
	}
	id, lasting := r.ID, context.WithoutCancel(ctx)
	defer context.AfterFunc(ctx, func() { stop(lasting, owner, id) })()
	for {
		r, err := owner.Apply(lasting, id, progressInterval)
		if err != nil || !r.State.Running() {
			return r, err
		}
		if r.State == review.Applying {
			say("%d of %d left. Ctrl-C stops.", r.Counts[review.Queued]+r.Counts[review.Applying], r.Total)
		}
	}
}

// stop says at once what has been sent, since a second interrupt ends the process before it has an outcome to print.
func stop(ctx context.Context, owner service.Owner, id string) {
	if now, err := owner.Stop(ctx, id); err == nil && now.State.Running() {
		say("Stopped. %s Waiting for the write that is on its way.", now.Tally())
	}
}
