package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"graft/blueprint"
	"graft/engine"
	"graft/engine/view"
	"graft/engine/widget"
	"graft/internal/xslices"
	"graft/review"
)

// maxIntents bounds the edits of one draft; each is checked against a view of its own.
const maxIntents = 500

// ErrRevised refuses a proposal made on a revision that is no longer the feature's.
var ErrRevised = blueprint.Say("The feature was revised meanwhile. Check the changes and send them again.").Err()

// propose opens a review of what a viewer asked for on the revision they saw. It writes nothing to the app.
func (f *Feature) propose(ctx context.Context, request ViewRequest, revision int, draft engine.Draft) (*review.Review, error) {
	if revision != f.Revision || f.Archived {
		return nil, ErrRevised
	}
	if err := checkIntents(draft.Intents); err != nil {
		return nil, err
	}
	selected, err := f.selectRows(ctx, request, draft)
	if err != nil {
		return nil, err
	}
	if len(draft.Intents) > 0 { // a report is of the view in which its button was pressed
		request.Viewer = draft.Intents[len(draft.Intents)-1].Viewer
	}
	selected.Setting = review.Setting{Feature: f.ID, Page: request.Page, Controls: request.Viewer.Controls}
	selected.Changes, err = f.service.writeReports(ctx, f.app, selected.Changes, reportSource{feature: f, viewed: &request})
	if err != nil {
		return nil, err
	}
	return f.app.proposeAllowed(ctx, selected.proposal(f.proposer(), ""), selected.Skipped)
}

func checkIntents(intents []view.Intent) error {
	if len(intents) > maxIntents {
		return blueprint.Say("A draft holds at most {limit} edits, and this one has {count}.", "limit", strconv.Itoa(maxIntents), "count", strconv.Itoa(len(intents))).Err()
	}
	return nil
}

// proposer is the feature as the origin of a review.
func (f *Feature) proposer() review.Proposer {
	return review.Proposer{Kind: review.Page, Feature: f.ID, Revision: f.Revision, Title: f.Title, OwnBoard: !f.inApp}
}

// ProposeSelected opens a review of the agent's changes to an app, by default the main one. It writes nothing to the app.
func (s Agent) ProposeSelected(ctx context.Context, appName string, selected Selected, reason string) (*ReviewStatus, error) {
	app, err := s.findApp(appName)
	if err != nil {
		return nil, err
	}
	selected.Changes, err = s.writeReports(ctx, app, selected.Changes, reportSource{})
	if err != nil {
		return nil, err
	}
	proposal := selected.proposal(review.Proposer{Kind: review.Agent}, reason)
	proposal.Opened = s.tellOfProposal(ctx, app)
	return statusOf(app.propose(ctx, proposal))
}

func (a wiredApp) propose(ctx context.Context, proposal review.Proposal) (*review.Review, error) {
	if err := a.checkWritable(); err != nil {
		return nil, err
	}
	return a.ledger.Propose(ctx, proposal)
}

func (a wiredApp) checkWritable() error {
	if a.Unavailable == nil && a.Writer == nil {
		return blueprint.Problems{{Path: "/app", Message: fmt.Sprintf("the app %q can only be read", a.Catalog().App)}}
	}
	return a.Unavailable
}

// Choices asks the app which values it allows for a parameter, on every row of an intent.
func (f *Feature) Choices(ctx context.Context, request ViewRequest, intent view.Intent, param string) ([]blueprint.Choice, error) {
	return f.evaluation(request).choices(ctx, intent, param)
}

func (e evaluation) choices(ctx context.Context, intent view.Intent, param string) ([]blueprint.Choice, error) {
	targets, err := e.resolve(ctx, func(ctx context.Context, input engine.Input) (widget.Resolved, error) {
		return withPermit(ctx, input, func(ctx context.Context, input engine.Input) (widget.Resolved, error) {
			return e.plan.Targets(ctx, input, intent)
		})
	})
	if err := cmp.Or(err, targets.Err(), e.app.checkWritable()); err != nil {
		return nil, err
	}
	action, param := widget.AskedOf(param, targets.Changes[0].Action)
	asking := xslices.Filter(targets.Changes, func(change blueprint.Change) bool { return change.Action == action })
	if len(asking) == 0 { // that step of the button is not made on these rows
		return nil, nil
	}
	return e.app.Writer.Choices(ctx, action, param, xslices.Map(asking, func(change blueprint.Change) blueprint.ID { return change.Record }))
}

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
