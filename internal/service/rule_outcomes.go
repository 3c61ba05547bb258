package service

import (
	"context"
	"errors"
	"slices"

	"graft/blueprint"
	"graft/connectors"
	"graft/engine/widget"
	"graft/internal/store"
	"graft/internal/xslices"
	"graft/review"
)

const (
	// maxRejected is how many rejected rows a rule remembers, and maxCauses how many steps of a chain of rules.
	maxRejected = 50_000
	maxCauses   = 4 * review.MaxChanges
)

// ruleState is what a rule keeps beside its rows. It outlasts every revision.
type ruleState struct {
	// Reviews are those that it opened and that have no outcome yet.
	Reviews []ruleReview `json:"reviews,omitempty"`
	// Rejected are the rows that the owner turned down, oldest first.
	Rejected []widget.RowKey `json:"rejected,omitempty"`
	// Causes are the rules' changes that were made since it last looked, with those that led to them.
	// A rule that finds its own change to a record among them is going round in a circle.
	Causes []ruleStep `json:"causes,omitempty"`
}

type ruleReview struct {
	ID      string           `json:"id"`
	Records []proposedRecord `json:"records"`
	Causes  []ruleStep       `json:"causes,omitempty"`
}

// proposedRecord is a record in a rule's review, with the rows that stood for it and its stamp when it was last checked.
type proposedRecord struct {
	ID    blueprint.ID    `json:"id"`
	Rows  []widget.RowKey `json:"rows"`
	Stamp string          `json:"stamp,omitempty"`
}

// ruleStep says that a rule changed a record, or led to its creation.
type ruleStep struct {
	Rule   store.WatchID `json:"rule"`
	Record blueprint.ID  `json:"record"`
}

// reviewsPolled is the key under which a server keeps the stamp of the reviews that it last went through. It is no feature's id.
const reviewsPolled = "/reviews"

// settleRules learns what the owner has decided about the rules' reviews.
// It comes before the data is refreshed, so that a rule knows of a change no later than it sees its effect.
func (p *watchPass) settleRules(ctx context.Context, watched []store.Feature) error {
	if last, _ := p.polled.Load(reviewsPolled); p.freshness == connectors.Poll && last == p.reviewStamp {
		return nil
	}
	isRule := func(w blueprint.Watch) bool { return w.Change != nil }
	var rules []*watchRun
	for _, saved := range xslices.Filter(watched, func(f store.Feature) bool { return slices.ContainsFunc(f.Spec.Watches, isRule) }) {
		runs, _, err := p.loadRuns(ctx, saved)
		if err != nil {
			return err
		}
		rules = append(rules, xslices.Filter(runs, func(run *watchRun) bool { return isRule(run.spec) && run.stored.Run > 0 })...)
	}
	var made []ruleStep
	for _, rule := range rules {
		steps, err := p.settleRule(ctx, rule)
		if err != nil {
			return err
		}
		made = append(made, steps...)
	}
	for _, rule := range rules {
		rule.Causes = lastDistinct(append(rule.Causes, made...), maxCauses)
	}
	if err := p.record(ctx, rules); err != nil {
		return err
	}
	p.polled.Store(reviewsPolled, p.reviewStamp)
	return nil
}

// settleRule notes a rule's rejected rows, lets go of the records that have an outcome, and gives the steps of the changes that were confirmed.
func (s *workspace) settleRule(ctx context.Context, rule *watchRun) (made []ruleStep, err error) {
	var open []ruleReview
	for _, proposed := range rule.Reviews {
		current, err := s.ledgerOf(ctx, proposed.ID).Get(ctx, proposed.ID)
		if errors.Is(err, review.ErrNotFound) || errors.Is(err, review.ErrOtherAccount) {
			continue
		}
		if err != nil {
			return nil, err
		}
		var undecided []proposedRecord
		for _, record := range proposed.Records {
			at := slices.IndexFunc(current.Items, func(item review.Item) bool { return item.Record == record.ID })
			if at < 0 {
				continue
			}
			item := current.Items[at]
			if item.State == review.Rejected {
				rule.Rejected = lastDistinct(append(rule.Rejected, record.Rows...), maxRejected)
			}
			if item.State == review.Pending || item.State == review.Renewed || item.State.Running() {
				undecided = append(undecided, record)
			}
			made = append(made, proposed.stepsOf(rule.stored.WatchID, item)...)
		}
		proposed.Records = undecided
		if len(undecided) > 0 {
			open = append(open, proposed)
		}
		if current.Confirmed != nil {
			made = append(slices.Clone(proposed.Causes), made...)
		}
	}
	rule.Reviews = open
	return made, nil
}

// stepsOf is empty unless an item is written, or may be. A record that it created descends from every rule that led to it.
func (r ruleReview) stepsOf(rule store.WatchID, item review.Item) []ruleStep {
	if !item.State.Running() && !slices.Contains([]review.State{review.Applied, review.NeedsCheck, review.Undone}, item.State) {
		return nil
	}
	steps := []ruleStep{{Rule: rule, Record: item.Record}}
	if item.Made != nil {
		for _, earlier := range append(slices.Clip(r.Causes), steps[0]) {
			steps = append(steps, ruleStep{Rule: earlier.Rule, Record: item.Made.ID})
		}
	}
	return lastDistinct(steps, maxCauses)
}

// lastDistinct drops repeats, and then all but the last so many.
func lastDistinct[T comparable](items []T, most int) []T {
	seen := map[T]bool{}
	items = slices.DeleteFunc(items, func(item T) bool {
		repeated := seen[item]
		seen[item] = true
		return repeated
	})
	return items[max(len(items)-most, 0):]
}
