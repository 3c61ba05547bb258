package review

import (
	"context"

	"graft/blueprint"
	"graft/internal/xslices"
)

// Preview is what a review of some changes would hold.
type Preview struct {
	Zone    string
	Items   []Item
	Omitted []Omission
}

// Preview has the app check some changes as Propose does, but stores nothing, so there is nothing to confirm.
func (l *Ledger) Preview(ctx context.Context, changes []blueprint.Change) (*Preview, error) {
	if err := (Proposal{Changes: changes}).check(); err != nil {
		return nil, err
	}
	planned, err := l.askApp(ctx, xslices.Map(changes, func(change blueprint.Change) request { return request{change: change} }))
	if err != nil {
		return nil, err
	}
	preview := &Preview{Zone: planned.Zone}
	for i, plan := range planned.Plans {
		if plan.Refusal != nil {
			preview.Omitted = append(preview.Omitted, omission(i, changes[plan.From], plan))
		} else {
			preview.Items = append(preview.Items, Item{Index: i, Change: plan.Order.Change, Description: plan.Description, State: Pending})
		}
	}
	if len(preview.Items) == 0 {
		return nil, problemsOf(preview.Omitted)
	}
	return preview, nil
}
