package review

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"

	"graft/blueprint"
)

// Proposal asks for changes. Nothing in it is trusted.
type Proposal struct {
	By      Proposer
	Reason  string
	Changes []blueprint.Change
	// Omitted names what was asked for and refused before the app was asked.
	Omitted []Omission
	// Selection is nil when the proposer named each record. Caveats are the heading's.
	Selection *Selection
	Caveats   []Message
}

// Propose builds a pending review from the app's fresh data, and writes nothing to the app.
// Changes that are not allowed or would change nothing are named in Omitted. When none is left,
// or any is malformed, the error is blueprint.Problems, with paths such as /changes/2/owner.
func (l *Ledger) Propose(ctx context.Context, proposal Proposal) (*Review, error) {
	if err := proposal.check(); err != nil {
		return nil, err
	}
	wanted := make([]request, len(proposal.Changes))
	for i, change := range proposal.Changes {
		wanted[i].change = change
	}
	heading := Heading{Proposer: proposal.By, Reason: proposal.Reason, Caveats: proposal.Caveats, selection: proposal.Selection}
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
	if encoded, _ := json.Marshal(p.Changes); len(encoded) > MaxBytes {
		problems.Add("/changes", fmt.Sprintf("the changes are over %d MB in all", MaxBytes>>20), "propose them in several parts")
	}
	if utf8.RuneCountInString(p.Reason) > MaxReason {
		problems.Add("/reason", fmt.Sprintf("the reason is longer than %d characters", MaxReason), "shorten it")
	}
	return problems.Err()
}

// survey asks the app for plans, unless the proposer is over its limit: a flood then costs the app nothing.
func (l *Ledger) survey(ctx context.Context, by Proposer, wanted []request) (*Survey, error) {
	if err := l.sweep(ctx); err != nil {
		return nil, err
	}
	if err := l.checkRoom(ctx, l.db, by); err != nil {
		return nil, err
	}
	changes := make([]blueprint.Change, len(wanted))
	for i, r := range wanted {
		changes[i] = r.change
	}
	return l.app.Plan(ctx, changes)
}

func (l *Ledger) checkRoom(ctx context.Context, q querier, by Proposer) error {
	var waiting int
	err := q.QueryRowContext(ctx, `SELECT count(*) FROM reviews WHERE account = ? AND proposer = ? AND `+hasItem(Pending),
		l.Account, by.Kind).Scan(&waiting)
	if err == nil && waiting >= MaxPending {
		return ErrFlood
	}
	return err
}

// open plans some changes and stores a review of them. vet may refuse a plan that the app allows.
func (l *Ledger) open(ctx context.Context, heading Heading, wanted []request, vet func(int, Plan) *Refusal) (*Review, error) {
	// The review dates from before the app is read, so that a write made meanwhile counts as later.
	heading.Created = l.now()
	survey, err := l.survey(ctx, heading.Proposer, wanted)
	if err != nil {
		return nil, err
	}
	heading.ID, heading.Account, heading.Zone = strings.ToLower(rand.Text()[:8]), l.Account, survey.Zone
	heading.Expires = l.now().Add(heading.Proposer.lifetime())
	var entries []entry
	for i, plan := range survey.Plans {
		if plan.Refusal == nil {
			plan.Refusal = vet(i, plan)
		}
		if plan.Refusal != nil {
			heading.Omitted = append(heading.Omitted, omission(i, wanted[i].change, plan))
			continue
		}
		entries = append(entries, entry{
			index: i, changeID: cmp.Or(wanted[i].changeID, fmt.Sprint(heading.ID, "/", i)), depth: wanted[i].depth,
			plan: agreed{Description: plan.Description, Order: plan.Order},
		})
	}
	if len(entries) == 0 {
		return nil, problemsOf(heading.Omitted)
	}
	if err := l.transact(ctx, func(tx *sql.Tx) error { return l.insert(ctx, tx, heading, entries) }); err != nil {
		return nil, err
	}
	return l.Get(ctx, heading.ID)
}

func omission(index int, change blueprint.Change, plan Plan) Omission {
	path := fmt.Sprintf("/changes/%d", index)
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
