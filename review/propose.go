package review

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"graft/blueprint"
	"graft/internal/xslices"
)

// Proposal asks for changes. Nothing in it is trusted.
type Proposal struct {
	By      Proposer
	Reason  string
	Changes []blueprint.Change
	// Omitted names what was asked for and refused before the app was asked.
	Omitted []Omission
	// Selection is nil when the proposer named each record. Caveats and Setting are the heading's.
	Selection *Selection
	Caveats   []Message
	Setting   Setting
	// Uses is the outside data that the changes were worked out with.
	Uses Uses
	// Opened, if set, stores whatever must exist exactly if the review does.
	Opened Opened
}

// Opened runs within the transaction that stores a new review, which has these changes. Its error undoes the review.
type Opened func(ctx context.Context, tx *sql.Tx, id string, changes []Description) error

// Propose builds a pending review from the app's fresh data, and writes nothing to the app.
// Changes that are not allowed or would change nothing are named in Omitted. When none is left,
// or any is malformed, the error is blueprint.Problems, with paths such as /changes/2/owner.
func (l *Ledger) Propose(ctx context.Context, proposal Proposal) (*Review, error) {
	if err := proposal.check(); err != nil {
		return nil, err
	}
	wanted := xslices.Map(proposal.Changes, func(change blueprint.Change) request { return request{change: change} })
	heading := Heading{Proposer: proposal.By, Reason: proposal.Reason, Caveats: proposal.Caveats, Setting: proposal.Setting, selection: proposal.Selection, opened: proposal.Opened, uses: proposal.Uses}
	for i, omitted := range proposal.Omitted {
		omitted.Index = len(wanted) + i
		heading.Omitted = append(heading.Omitted, omitted)
	}
	return l.open(ctx, heading, wanted, func(int, Plan) *Refusal { return nil })
}

// request is a change to be planned. One that comes from an earlier review has its place in a lineage.
type request struct {
	change   blueprint.Change
	changeID string
	depth    int
	// index, if set, keeps the change's number from the earlier review.
	index int
	// required makes a refusal of the change fail the whole review.
	required bool
}

func (p Proposal) check() error {
	var problems blueprint.Problems
	if len(p.Changes) == 0 {
		problems.Add("/changes", "there are no changes to propose", "")
	}
	if len(p.Changes) > MaxChanges {
		problems.Add("/changes", fmt.Sprintf("%d changes are more than the %d that one review holds", len(p.Changes), MaxChanges),
			"propose them in several parts")
	}
	// Graft has written the files, within a limit of their own.
	encoded, _ := json.Marshal(xslices.Map(p.Changes, func(change blueprint.Change) blueprint.Change {
		change.File = nil
		return change
	}))
	if len(encoded) > MaxBytes {
		problems.Add("/changes", fmt.Sprintf("the changes are over %d MB in all", MaxBytes>>20), "propose them in several parts")
	}
	if utf8.RuneCountInString(p.Reason) > MaxReason {
		problems.Add("/reason", fmt.Sprintf("the reason is longer than %d characters", MaxReason), "shorten it")
	}
	return problems.Err()
}

// plan asks the app for plans, unless the proposer is over its limit: a flood then costs the app nothing.
func (l *Ledger) plan(ctx context.Context, heading Heading, wanted []request) (*PlanResult, error) {
	if err := l.closeOverdue(ctx); err != nil {
		return nil, err
	}
	if heading.Alters == "" { // otherwise it takes another's place
		if err := checkRoom(ctx, l.store, heading.Proposer); err != nil {
			return nil, err
		}
	}
	return l.askApp(ctx, wanted)
}

func (l *Ledger) askApp(ctx context.Context, wanted []request) (*PlanResult, error) {
	changes := xslices.Map(wanted, func(r request) blueprint.Change { return r.change })
	arranger, arranges := l.app.(Arranger)
	if isNew := !slices.ContainsFunc(wanted, func(r request) bool { return r.changeID != "" }); arranges && isNew {
		return arranger.Arrange(ctx, changes)
	}
	planned, err := l.app.Plan(ctx, changes)
	if err != nil {
		return nil, err
	}
	for i := range planned.Plans {
		planned.Plans[i].From = i
	}
	return planned, nil
}

func checkRoom(ctx context.Context, s store, by Proposer) error {
	waiting, err := s.pendingReviews(ctx, by.Kind)
	if len(waiting) >= MaxPending {
		return ErrFlood
	}
	return err
}

// open plans some changes and stores a review of them. refuse may refuse a plan that the app allows.
func (l *Ledger) open(ctx context.Context, heading Heading, wanted []request, refuse func(int, Plan) *Refusal) (*Review, error) {
	// The review dates from before the app is read, so that a write made meanwhile counts as later.
	heading.Created = l.now()
	planned, err := l.plan(ctx, heading, wanted)
	if err != nil {
		return nil, err
	}
	heading.ID, heading.Account, heading.Zone = strings.ToLower(rand.Text()[:8]), l.Account, planned.Zone
	heading.projects = planned.Projects
	heading.Expires = l.now().Add(heading.Proposer.lifetime())
	for i := range heading.Omitted { // they are numbered after the plans
		heading.Omitted[i].Index += len(planned.Plans) - len(wanted)
	}
	var stored []storedItem
	for i, plan := range planned.Plans {
		asked := wanted[plan.From]
		index := cmp.Or(asked.index, i)
		if plan.Refusal == nil {
			plan.Refusal = refuse(plan.From, plan)
		}
		if plan.Refusal != nil && asked.required {
			return nil, problemsOf([]Omission{omission(index, asked.change, plan)})
		}
		if plan.Refusal != nil {
			heading.Omitted = append(heading.Omitted, omission(index, asked.change, plan))
			continue
		}
		stored = append(stored, storedItem{
			index: index, changeID: cmp.Or(asked.changeID, fmt.Sprint(heading.ID, "/", i)), depth: asked.depth,
			plan: itemPlan{Description: plan.Description, Order: plan.Order},
		})
	}
	if len(stored) == 0 && heading.Proposer.Kind == Rule && !slices.ContainsFunc(heading.Omitted, func(o Omission) bool { return !o.Unchanged }) {
		return nil, ErrUnchanged
	}
	if len(stored) == 0 {
		return nil, problemsOf(heading.Omitted)
	}
	err = l.store.transact(ctx, nil, func(tx store) error {
		if err := l.closeAltered(ctx, tx, heading, len(wanted)); err != nil {
			return err
		}
		return insert(ctx, tx, heading, stored)
	})
	if err != nil {
		return nil, err
	}
	return l.Get(ctx, heading.ID)
}

// insert stores a pending review, if its proposer still has room and no other review has taken up one of its changes.
func insert(ctx context.Context, tx store, heading Heading, stored []storedItem) error {
	for i := range stored {
		if err := admit(ctx, tx, &stored[i]); err != nil {
			return err
		}
	}
	if err := checkRoom(ctx, tx, heading.Proposer); err != nil {
		return err
	}
	if err := tx.insertReview(ctx, heading, stored); err != nil {
		return err
	}
	// A review of one item has no tick: confirming it is the whole choice.
	if cmp.Or(heading.Renews, heading.Alters) != "" && len(stored) > 1 {
		if err := tx.inheritTicks(ctx, heading.ID); err != nil {
			return err
		}
	}
	if heading.opened != nil {
		changes := xslices.Map(stored, func(e storedItem) Description { return e.plan.Description })
		if err := heading.opened(ctx, tx.transaction, heading.ID, changes); err != nil {
			return err
		}
	}
	return tx.pruneUnconfirmed(ctx, heading.Proposer.Kind, maxUnconfirmed)
}

// admit checks that an item's change is free to be proposed, and notes the earlier writes that may still land.
func admit(ctx context.Context, tx store, e *storedItem) error {
	line, err := tx.lineage(ctx, e.changeID)
	if err != nil {
		return err
	}
	if !line.admits(e.depth) {
		return errProposedElsewhere
	}
	e.plan.Unsettled, err = unsettledReviews(ctx, tx, e.plan.Order)
	for _, earlier := range line.dismissed() {
		e.plan.Unsettled = append(e.plan.Unsettled, earlier.review)
	}
	return err
}

// digestOf covers all that the owner is shown and all that would be sent.
func digestOf(heading Heading, stored []storedItem) string {
	hash := sha256.New()
	// What cannot be encoded cannot be stored either, and fails there.
	encoder := json.NewEncoder(hash)
	_ = encoder.Encode(heading)
	for _, e := range stored {
		_ = encoder.Encode([]any{e.index, e.plan})
	}
	return hex.EncodeToString(hash.Sum(nil))
}

func omission(index int, change blueprint.Change, plan Plan) Omission {
	path := fmt.Sprintf("/changes/%d", plan.From)
	if plan.Refusal.Param != "" {
		path += "/" + plan.Refusal.Param
	}
	return Omission{Index: index, Path: path, Action: change.Action, Record: change.Record,
		Title: plan.Description.Subject.Title, Reason: plan.Refusal.Reason, Unchanged: plan.Refusal.Unchanged}
}

func problemsOf(omitted []Omission) blueprint.Problems {
	var problems blueprint.Problems
	for _, o := range omitted {
		problems.AddSentence(o.Path, o.Reason, "")
	}
	return problems
}
