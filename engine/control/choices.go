package control

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/table"
	"graft/engine/value"
	"graft/engine/view"
	"graft/internal/xslices"
)

// MaxOptions bounds the options sent to a viewer. The rest are counted, and can still be chosen by id or name.
const MaxOptions = 2000

var errGone = blueprint.Explain(errors.New("what was chosen no longer exists"), unusable)

// Choices is the controls' values in one evaluation. Each is settled when first needed.
type Choices struct {
	// Reader is set once the run exists, which itself needs Column.
	Reader value.Reader

	set        *Set
	given      map[string]any
	remembered bool
	settled    map[*control]*choice
}

// choice is one control's value. Beside an error it is as much of it as can be shown.
type choice struct {
	value  any
	chosen options
	err    error
}

// Choose takes a viewer's untrusted values. If they are remembered ones, a value that is
// no longer among the options stays chosen as long as it means something.
func (s *Set) Choose(given map[string]any, remembered bool) *Choices {
	return &Choices{set: s, given: given, remembered: remembered, settled: map[*control]*choice{}}
}

// Column gives a control's value as expressions read it.
func (cs *Choices) Column(id string) (table.Column, error) {
	c, _ := cs.set.find(id)
	settled := cs.settle(c)
	if settled.err != nil {
		return nil, blueprint.Explain(fmt.Errorf("%s: %w", c.Label, settled.err),
			blueprint.Say("It depends on “{control}”, which needs another value.", "control", c.Label))
	}
	items, isList := settled.value.([]any)
	if !isList {
		return columnOf(cs.Reader.Run, c.item, []any{settled.value})
	}
	column, err := columnOf(cs.Reader.Run, c.item, items)
	return table.Lists{Offsets: []int32{0, int32(len(items))}, Items: column}, err
}

// Refusal is the first error in a value that the viewer gave.
func (cs *Choices) Refusal() error {
	for _, c := range cs.set.controls {
		if _, given := cs.given[c.ID]; !given {
			continue
		}
		if err := cs.settle(c).err; err != nil && !errors.Is(err, query.ErrLoading) {
			return fmt.Errorf("control %q: %w", c.ID, err)
		}
	}
	return nil
}

// Problems lists the controls that the blueprint itself leaves without a value.
func (cs *Choices) Problems() (problems blueprint.Problems) {
	for _, c := range cs.set.controls {
		if err := cs.settle(c).err; err != nil && !errors.Is(err, query.ErrLoading) {
			problems.Add(c.path, err.Error(), "")
		}
	}
	return problems
}

// Views describes every control with its value and options.
func (cs *Choices) Views() []view.Control {
	views := make([]view.Control, len(cs.set.controls))
	for i, c := range cs.set.controls {
		settled := cs.settle(c)
		views[i] = view.Control{ID: c.ID, Type: c.Type, Label: c.Label, Value: settled.value, Min: c.Min, Max: c.Max, Step: c.Step}
		err := settled.err
		if c.isSelect() {
			views[i].Kind, views[i].Unit = string(c.item.Kind), string(c.item.Unit)
			unread := cs.listOptions(c, settled.chosen, &views[i])
			if err == nil {
				err = unread
			}
		}
		views[i].Loading = errors.Is(err, query.ErrLoading)
		if err != nil && !views[i].Loading {
			views[i].Problem, views[i].Sentence = err.Error(), blueprint.SentenceOf(err)
		}
	}
	return views
}

func (cs *Choices) listOptions(c *control, chosen options, out *view.Control) error {
	all, err := cs.options(c)
	shown := all[:min(len(all), MaxOptions)]
	out.More = len(all[len(shown):].where(func(o option) bool { return !chosen.has(o) }))
	for _, o := range slices.Concat(shown, chosen.where(func(o option) bool { return !shown.has(o) })) {
		out.Options = append(out.Options, o.Option)
	}
	return err
}

func (cs *Choices) options(c *control) (all options, err error) {
	err = cs.Reader.Run.Attempt(func() error {
		all, err = c.readOptions(cs.Reader)
		return err
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}

func (cs *Choices) settle(c *control) *choice {
	if cs.settled[c] == nil {
		settled := &choice{}
		settled.err = cs.Reader.Run.Attempt(func() error { return cs.read(c, settled) })
		cs.settled[c] = settled
	}
	return cs.settled[c]
}

func (cs *Choices) read(c *control, into *choice) (err error) {
	given, byViewer := cs.given[c.ID]
	if !byViewer {
		given, err = cs.first(c)
		if err != nil {
			return err
		}
	}
	if !c.isSelect() {
		into.value, err = c.parse(given)
		return err
	}
	var all options
	if !isNothing(given) {
		all, err = cs.options(c)
		if err != nil {
			return err
		}
	}
	match := all.match
	if c.distinct != nil && (cs.remembered || !byViewer) {
		match = func(given any) (option, error) { return cs.matchOrKeep(c, all, given) }
	}
	into.chosen, err = c.choose(given, match)
	into.value = c.valueOf(into.chosen)
	return err
}

// first is a control's value before the viewer has chosen.
func (cs *Choices) first(c *control) (any, error) {
	if c.initial == nil {
		return c.Default, nil
	}
	column, err := cs.Reader.Run.Value(c.initial)
	if err != nil {
		return nil, err
	}
	values, err := cs.Reader.Values(column)
	if err != nil {
		return nil, err
	}
	first := value.Wire(values[0])
	items, isList := first.([]any)
	switch {
	case c.item.Kind == blueprint.KindDate && isList:
		for i, item := range items {
			items[i] = dayOf(item)
		}
	case c.item.Kind == blueprint.KindDate:
		first = dayOf(first)
	}
	if c.Type == typeMultiSelect && !isList && first != nil {
		return []any{first}, nil
	}
	return first, nil
}

// dayOf cuts a time, which is written in the view's zone, down to its date.
func dayOf(moment any) any {
	if text, isText := moment.(string); isText {
		return text[:min(len(text), len(time.DateOnly))]
	}
	return moment
}

func (c *control) valueOf(chosen options) any {
	values := xslices.Map(chosen, func(o option) any { return o.Value })
	switch {
	case c.Type == typeMultiSelect:
		return values
	case len(values) == 0:
		return nil
	}
	return values[0]
}
