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

	"graft/internal/setup"
	"graft/internal/text"
	"graft/review"
)

func confirmCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "confirm ID", Short: "Show a review and, after a typed y, apply it", Args: cobra.ExactArgs(1)}
	drop := cmd.Flags().IntSlice("drop", nil, "leave out the changes with these `NUMBERS`")
	cmd.RunE = withGraft(func(cmd *cobra.Command, g *setup.Graft, args []string) error {
		if !isTerminal(os.Stdin) || !isTerminal(os.Stdout) {
			return errors.New("confirming needs a terminal, where the owner reads the change and types y; `graft serve` has a pane for it too")
		}
		outcome, err := confirm(cmd.Context(), g.Reviews(), args[0], *drop)
		if err != nil {
			return err
		}
		fmt.Print(text.Review(outcome))
		if outcome.Counts[review.Applied] < outcome.Total-len(*drop) {
			return errReported
		}
		return nil
	})
	return cmd
}

func confirm(ctx context.Context, ledger *review.Ledger, id string, drop []int) (*review.Review, error) {
	shown, err := ledger.Get(ctx, id)
	if err != nil {
		return nil, err
	}
	if shown.State != review.Pending {
		return awaitOutcome(ctx, ledger, shown)
	}
	keep, err := keptItems(shown, drop)
	if err != nil {
		return nil, err
	}
	fmt.Println(text.Review(shown))
	question := fmt.Sprintf("Apply %d of %d? [y/N] ", len(keep), shown.Total)
	if len(drop) > 0 {
		question = fmt.Sprintf("Leaving out %v. %s", drop, question)
	}
	answer, err := ask(ctx, question)
	if err != nil {
		return nil, err
	}
	if !slices.Contains([]string{"y", "yes"}, strings.ToLower(answer)) {
		return nil, errors.New("nothing was written; the review is still pending")
	}
	confirmed, err := ledger.Confirm(ctx, id, shown.Digest, keep)
	if err != nil || !confirmed.State.Running() {
		return confirmed, err
	}
	return apply(ctx, ledger, confirmed)
}

// awaitOutcome follows a review that was confirmed elsewhere. It only reads, since nobody typed y here.
func awaitOutcome(ctx context.Context, ledger *review.Ledger, r *review.Review) (_ *review.Review, err error) {
	if r.State.Running() {
		say("It is confirmed already; waiting for its outcome. `graft review stop %s` stops it.", r.ID)
	}
	for ticks := time.Tick(200 * time.Millisecond); err == nil && r.State.Running(); {
		<-ticks
		r, err = ledger.Get(ctx, r.ID)
	}
	return r, err
}

func keptItems(r *review.Review, drop []int) ([]int, error) {
	var keep []int
	for _, item := range r.Items {
		if !slices.Contains(drop, item.Index+1) {
			keep = append(keep, item.Index)
		}
	}
	if len(keep)+len(drop) != len(r.Items) {
		return nil, fmt.Errorf("--drop takes the numbers that `graft review show %s` prints, each once", r.ID)
	}
	if keep == nil { // to the ledger, that would mean all
		return nil, review.ErrNothingKept
	}
	return keep, nil
}

// apply turns an interrupt into a stop, so that a write in flight still gets its outcome.
func apply(ctx context.Context, ledger *review.Ledger, r *review.Review) (*review.Review, error) {
	if wait := time.Until(*r.Starts).Round(time.Second); wait > 0 {
		say("Applying in %s. Ctrl-C cancels.", wait)
	}
	lasting, done := context.WithCancel(context.WithoutCancel(ctx))
	defer done()
	go func() {
		ticks, interrupt := time.Tick(2*time.Second), ctx.Done()
		for lasting.Err() == nil {
			select {
			case <-interrupt:
				interrupt = nil
				_, _ = ledger.Stop(lasting, r.ID) // the outcome printed shows whether it took
			case <-ticks:
				if now, err := ledger.Get(lasting, r.ID); err == nil && now.Counts[review.Queued] < now.Total && now.State.Running() {
					say("%d of %d left. Ctrl-C stops.", now.Counts[review.Queued]+now.Counts[review.Applying], now.Total)
				}
			case <-lasting.Done():
			}
		}
	}()
	return ledger.Apply(lasting, r.ID)
}
