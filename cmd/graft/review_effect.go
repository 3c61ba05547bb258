package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"graft/engine/view"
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

func printEffect(cmd *cobra.Command, owner service.Owner, r *review.Review, keep []int) error {
	effect, err := effectOf(cmd, owner, r, keep)
	if err != nil || effect == nil {
		return err
	}
	_, err = fmt.Print("\n", export.EffectText(effect))
	return err
}

// effectOf gives what a pending review's changes, or those to keep, would do to a feature, or nil.
// Only a feature that was asked for by name makes a failure an error.
func effectOf(cmd *cobra.Command, owner service.Owner, r *review.Review, keep []int) (*view.Effect, error) {
	if !r.Allows(review.Confirm) {
		return nil, nil
	}
	feature, _ := cmd.Flags().GetString(effectFlag) // most commands have no such flag
	effect, err := owner.ReviewEffect(cmd.Context(), service.EffectRequest{Review: r.ID, Feature: feature, Items: keep})
	if err != nil && feature == "" {
		say("Its effect on the feature cannot be shown: %s", export.Inert(err.Error()))
		return nil, nil
	}
	return effect, err
}
