package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"graft/internal/export"
	"graft/internal/service"
	"graft/review"
)

const effectFlag = "effect-on"

func showReviewCommand() *cobra.Command {
	return withEffectFlag(onReview("show", "Show a review's changes and their outcomes", service.Owner.Review))
}

func withEffectFlag(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().String(effectFlag, "", "show the changes' effect on this `FEATURE`, instead of the one that they came from")
	return cmd
}

// printEffect says what a pending review's changes, or those to keep, would do to a feature.
// Only a feature that was asked for by name makes a failure an error.
func printEffect(cmd *cobra.Command, owner service.Owner, r *review.Review, keep []int) error {
	if !r.Allows(review.Confirm) {
		return nil
	}
	feature, _ := cmd.Flags().GetString(effectFlag) // most commands have no such flag
	effect, err := owner.ReviewEffect(cmd.Context(), service.EffectRequest{Review: r.ID, Feature: feature, Items: keep})
	switch {
	case err != nil && feature != "":
		return err
	case err != nil:
		say("Its effect on the feature cannot be shown: %s", export.Inert(err.Error()))
	case effect != nil:
		_, err = fmt.Print("\n", export.EffectText(effect))
		return err
	}
	return nil
}
