package service

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"graft/blueprint"
	"graft/engine/widget"
	"graft/review"
)

// proposeAllowed opens a review of as much of a person's draft as can be made, and names the rest in it.
// An agent's malformed change fails its whole proposal, which it can mend at once. A person's does not.
func (a wiredApp) proposeAllowed(ctx context.Context, proposal review.Proposal, skipped []widget.Skipped) (*review.Review, error) {
	for _, row := range skipped {
		proposal.Omitted = append(proposal.Omitted, review.Omission{Action: row.Action, Record: row.Record, Title: row.Title, Reason: row.Reason})
	}
	opened, err := a.propose(ctx, proposal)
	problems, _ := errors.AsType[blueprint.Problems](err)
	var rest []blueprint.Change
	for i, change := range proposal.Changes {
		at := slices.IndexFunc(problems, func(p blueprint.Problem) bool {
			return p.Sentence != nil && strings.HasPrefix(p.Path, fmt.Sprintf("/changes/%d/", i))
		})
		if at < 0 {
			rest = append(rest, change)
			continue
		}
		proposal.Omitted = append(proposal.Omitted,
			review.Omission{Path: problems[at].Path, Action: change.Action, Record: change.Record, Reason: *problems[at].Sentence})
	}
	if len(rest) == 0 || len(rest) == len(proposal.Changes) {
		return opened, err
	}
	proposal.Changes = rest
	return a.propose(ctx, proposal)
}
