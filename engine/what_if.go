package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"graft/blueprint"
	"graft/engine/draft"
	"graft/engine/table"
	"graft/engine/view"
	"graft/engine/widget"
)

// Draft is some changes that have not been made. They apply in the order of its fields.
type Draft struct {
	// Sent have gone to the app, so the snapshot may hold them already.
	Sent    []blueprint.Change
	Changes []blueprint.Change
	// Intents are a viewer's. Each acts on the rows that the ones before it leave, or else on those of the present.
	Intents []view.Intent
	// Known holds what became of the first intents, if they have been worked out on the same input.
	Known []Step

	// Rules is what the app does; nil stands for draft.SetFields.
	Rules draft.Rules
	// Read and PageOnly say what the snapshot was read for.
	Read     []table.FieldName
	PageOnly bool
	// OnlySteps says that the data after the last intent is not wanted.
	OnlySteps bool
}

// Step is what becomes of one intent.
type Step struct {
	widget.Resolved
	Refusal error
	// Late says that only a later intent brought one of its rows into view.
	Late bool
}

// WhatIf is the data after a draft. Given as an input, it has the view show that, and how it differs from the present.
type WhatIf struct {
	view.Draft
	Snapshot *table.Snapshot `json:"-"`
	Cards    []int64
	// Steps runs beside the draft's intents, as far as one review could hold their changes.
	Steps []Step `json:"-"`
	// Lacks is what it depends on beyond the plan's fields. If the snapshot is without any of that, it is Loading.
	Lacks draft.Lacks `json:"-"`
}

var notInHistory = blueprint.Say("History holds no draft, so the figures that come from it do not take this one in.")

// Foresee works out a draft on the input's snapshot, which stays as it is.
func (p *Plan) Foresee(ctx context.Context, in Input, d Draft) (*WhatIf, error) {
	in.WhatIf = nil
	f := p.startDraft(in, d)
	steps, count := slices.Clone(d.Known), 0
	for i, intent := range d.Intents {
		if i == len(steps) {
			steps = append(steps, f.resolve(ctx, intent))
		}
		if count += len(steps[i].Changes) + len(steps[i].Skipped); count > widget.MaxChanges {
			steps = append(steps[:i], Step{Refusal: widget.TooMany(count)})
			break
		}
		f.waiting = append(f.waiting, steps[i].Changes...)
	}
	if f.retrySkipped(ctx, d.Intents, steps) {
		f = p.startDraft(in, d)
		for _, step := range steps {
			f.waiting = append(f.waiting, step.Changes...)
		}
	}
	if !d.OnlySteps {
		f.applyWaiting()
	}
	return f.result(steps), ctx.Err()
}

// foresight is a draft that is being worked out.
type foresight struct {
	plan   *Plan
	in     Input
	rules  draft.Rules
	editor *draft.Editor
	// waiting are the changes that are not in the editor yet.
	waiting []blueprint.Change
	told    view.Draft
}

func (p *Plan) startDraft(in Input, d Draft) *foresight {
	snapshot := cmp.Or(in.Snapshot, &table.Snapshot{Me: table.NoRow})
	f := &foresight{plan: p, in: in, rules: d.Rules, editor: draft.Edit(p.catalog, snapshot, d.Read, d.PageOnly, in.Now)}
	if f.rules == nil {
		f.rules = draft.SetFields
	}
	f.editor.Repeated, f.waiting = true, d.Sent
	f.applyWaiting()
	f.editor.Repeated, f.waiting = false, slices.Clone(d.Changes)
	return f
}

func (f *foresight) applyWaiting() {
	for _, several := range f.waiting {
		for _, change := range f.plan.catalog.Each(several) {
			f.apply(change)
		}
	}
	f.waiting = nil
}

func (f *foresight) apply(change blueprint.Change) {
	if err := f.rules(f.editor, change); err != nil {
		f.told.LeftOut = append(f.told.LeftOut, view.LeftOut{Record: change.Record, Title: f.titleOf(change), Reason: reasonOf(err)})
		return
	}
	f.told.Changes++
}

func (f *foresight) titleOf(change blueprint.Change) string {
	action, known := f.plan.catalog.Action(change.Action)
	if !known {
		return ""
	}
	entity, _ := f.plan.catalog.Stored(action.Entity)
	if !f.editor.Has(entity.Name, entity.Naming) {
		return ""
	}
	return f.editor.Find(entity.Name, change.Record).Text(entity.Naming)
}

func reasonOf(err error) blueprint.Message {
	return *cmp.Or(blueprint.SentenceOf(err), blueprint.SentenceOf(draft.ErrUnforeseeable))
}

func (f *foresight) resolve(ctx context.Context, intent view.Intent) Step {
	f.applyWaiting()
	in := f.in
	if f.told.Changes > 0 {
		in.WhatIf = &WhatIf{Snapshot: f.editor.Snapshot(), Cards: f.editor.Cards(in.Cards)}
	}
	resolved, err := f.plan.Changes(ctx, in, intent)
	return Step{Resolved: resolved, Refusal: err}
}

// retrySkipped gives each intent's skipped rows a second chance, after all the others. It says whether any took it.
// A viewer may edit a row that an earlier edit brought into view, and then revise that edit, which puts it last.
func (f *foresight) retrySkipped(ctx context.Context, intents []view.Intent, steps []Step) (found bool) {
	for i, step := range steps[:max(len(steps)-1, 0)] {
		if len(step.Skipped) == 0 {
			continue
		}
		again := f.resolve(ctx, intents[i])
		if again.Refusal == nil && len(again.Skipped) < len(step.Skipped) {
			steps[i], found = Step{Resolved: step.OrElse(again.Resolved), Late: true}, true
		}
	}
	return found
}

func (f *foresight) result(steps []Step) *WhatIf {
	if f.plan.ReadsHistory() {
		f.editor.CannotForesee(notInHistory)
	}
	lacks, whole := f.editor.Lacks()
	w := &WhatIf{Draft: f.told, Snapshot: f.editor.Snapshot(), Cards: f.editor.Cards(f.in.Cards), Steps: steps, Lacks: lacks}
	w.Loading, w.Unforeseen = !whole, f.editor.Unforeseen()
	for _, step := range steps {
		w.Lacks.Demand = w.Lacks.Demand.With(step.Demand.OfExisting())
		for _, row := range step.Skipped {
			w.LeftOut = append(w.LeftOut, view.LeftOut{Record: row.Record, Title: row.Title, Reason: row.Reason})
		}
		if unread, isUnread := errors.AsType[*UnreadError](step.Refusal); isUnread {
			w.Loading, w.Lacks.Demand = true, w.Lacks.Demand.With(unread.Demand.OfExisting())
		} else if step.Refusal != nil {
			w.LeftOut = append(w.LeftOut, view.LeftOut{Reason: reasonOf(step.Refusal)})
		}
	}
	if w.Loading { // what is known so far may be wrong
		w.Draft = view.Draft{Loading: true}
	}
	return w
}

// ReadsHistory says that some figure comes from history, which no draft changes.
func (p *Plan) ReadsHistory() bool {
	return slices.ContainsFunc(p.Fields(), func(name table.FieldName) bool {
		entity, ok := p.catalog.Stored(name.Entity)
		if !ok {
			return false
		}
		field, declared := entity.Field(name.Field)
		return entity.Recorded != nil || declared && field.Recorded || p.catalog.History != nil && entity.Name == p.catalog.History.Past.Name
	})
}

// showsDraft says that the view is to be of the data after a draft.
func (in Input) showsDraft() bool { return in.WhatIf != nil && !in.WhatIf.Loading }

// drafted gives the input with the draft's data in place of the present.
func (in Input) drafted() Input {
	if in.showsDraft() {
		in.Snapshot, in.Cards = in.WhatIf.Snapshot, in.WhatIf.Cards
	}
	return in
}
