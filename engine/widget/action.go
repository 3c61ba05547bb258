package widget

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/view"
	"graft/internal/xslices"
)

// action is a change that a widget offers on its rows.
type action struct {
	view.Action
	declared *blueprint.ActionType
	on       string
	target   *query.Expr            // the record to change
	when     *query.Expr            // on the row
	allowed  *query.Expr            // on the record
	applies  *query.Expr            // on the record
	times    map[string]*query.Expr // on the record: what each asked time replaces
	set      map[string]any
	computed map[string]*query.Expr
	// then are the further changes that the same button makes of a row.
	then []*action
	// own is what the viewer supplies for this change alone, and prefix leads those names in an intent.
	own    []view.Ask
	prefix string
}

// maxSteps bounds the further changes of one button.
const maxSteps = 12

func (b *Builder) actions() []*action {
	if !b.within("actions", len(b.Spec.Actions), MaxActions) {
		return nil
	}
	var actions []*action
	uses := map[string]int{}
	for i, spec := range b.Spec.Actions {
		a := b.action(fmt.Sprintf("actions/%d", i), spec, b.checkSet)
		if a == nil {
			continue
		}
		uses[a.Type]++
		if uses[a.Type] > 1 {
			a.ID = fmt.Sprintf("%s-%d", a.Type, uses[a.Type])
		}
		actions = append(actions, a)
	}
	return actions
}

// action compiles a button: its first change, and those that follow.
func (b *Builder) action(key string, spec blueprint.Action, checkValue valueCheck) *action {
	a := b.step(key, spec, checkValue)
	if !b.within(key+"/then", len(spec.Then), maxSteps) {
		return nil
	}
	for i, further := range spec.Then {
		at := fmt.Sprintf("%s/then/%d", key, i)
		if further.Type == "" {
			b.Problem(at, "this change names no action", "")
		}
		step := b.step(at, further.Action(), checkValue)
		if a == nil || step == nil {
			continue
		}
		step.prefix = fmt.Sprintf("%d.%s.", i+2, step.Type)
		for _, ask := range step.own {
			ask.Param, ask.Step = step.prefix+ask.Param, step.declared.Label
			a.Asks = append(a.Asks, ask)
		}
		a.then = append(a.then, step)
	}
	return a
}

// steps lists every change of a button, in order.
func (a *action) steps() []*action { return append([]*action{a}, a.then...) }

// AskedOf reads the name of an ask. It gives the action and the parameter that it is for, where first is the button's own action.
func AskedOf(ask, first string) (action, param string) {
	if parts := strings.Split(ask, "."); len(parts) == 3 {
		return parts[1], parts[2]
	}
	return first, ask
}

func (b *Builder) step(key string, spec blueprint.Action, checkValue valueCheck) *action {
	when := b.Condition(key+"/when", spec.When)
	declared, ok := b.Catalog.Action(spec.Type)
	if !ok {
		b.unknownAction(key+"/type", spec.Type)
		return nil
	}
	a := &action{
		Action:   view.Action{ID: spec.Type, Type: spec.Type, Label: cmp.Or(spec.Label, declared.Label), Verbatim: spec.Label != "", Asks: asks(declared, spec), Signature: signatureOf(spec)},
		declared: declared, on: spec.On, when: when, set: spec.Set,
		target:   b.target(key, spec.On, declared),
		computed: map[string]*query.Expr{},
	}
	a.own = slices.Clone(a.Asks)
	for _, name := range slices.Sorted(maps.Keys(spec.Set)) {
		checkValue(key, declared, name, spec)
	}
	for _, name := range slices.Sorted(maps.Keys(spec.Compute)) {
		a.computed[name] = b.computed(key+"/compute/"+name, declared, name, spec.Compute[name])
	}
	if a.target == nil {
		return nil
	}
	onRecord := b.Over(b.Compiler.Referred(a.target.Type.Entity))
	a.allowed, a.applies = onRecord.Condition(key, declared.Allowed), onRecord.Condition(key, declared.Applies)
	a.times = onRecord.replacedTimes(a)
	return a
}

// signatureOf covers all that decides which change an action makes of a row and the viewer's values.
func signatureOf(spec blueprint.Action) string {
	spec.Label, spec.When = "", ""
	encoded, _ := json.Marshal(spec) // it was read from JSON
	return fmt.Sprintf("%.8x", sha256.Sum256(encoded))
}

func (b *Builder) unknownAction(key, name string) {
	names := xslices.Map(b.Catalog.Actions, func(action blueprint.ActionType) string { return action.Name })
	if name != "" {
		b.Problem(key, fmt.Sprintf("unknown action %q", name), cmp.Or(blueprint.Suggest(name, names), "this app has no actions"))
	}
}

// target compiles the path to the record that an action changes.
func (b *Builder) target(key, on string, declared *blueprint.ActionType) *query.Expr {
	if b.Query == nil {
		return nil
	}
	if b.Compiler.InPast(b.Query) {
		b.Problem(key, "these rows are of the past, which cannot be changed", "offer the action in a widget whose query has no at")
		return nil
	}
	if on == "" && b.Query.Entity() == declared.Entity {
		return b.try(query.Self)
	}
	if on == "" {
		b.Problem(key, fmt.Sprintf("%s changes %s, and these rows are not those", declared.Name, declared.Entity), b.targetHint(declared))
		return nil
	}
	target := b.Compiler.Expr(b.At(key+"/on"), b.Query, on)
	if target != nil && (target.Type.Kind != blueprint.KindRef || target.Type.Entity != declared.Entity) {
		b.Problem(key+"/on", fmt.Sprintf("%s changes %s, but %q is %s", declared.Name, declared.Entity, on, target.Type), b.targetHint(declared))
		return nil
	}
	return target
}

func (b *Builder) targetHint(declared *blueprint.ActionType) string {
	var paths []string
	for _, field := range b.Query.Fields() {
		if field.Type.Kind == blueprint.KindRef && field.Type.Entity == declared.Entity {
			paths = append(paths, fmt.Sprintf("%q", field.Name))
		}
	}
	if len(paths) == 0 {
		return "show a query of " + declared.Entity + " that is not grouped"
	}
	return `set "on" to ` + strings.Join(paths, " or ")
}

// asks lists what the viewer supplies. An action that is given all it needs is one click, with no form.
func asks(declared *blueprint.ActionType, spec blueprint.Action) []view.Ask {
	var open []view.Ask
	given := false
	for _, param := range declared.Params {
		_, fixed := spec.Set[param.Name]
		if fixed || spec.Compute[param.Name] != "" {
			given = true
		} else if !param.Unasked {
			open = append(open, AskFor(param))
		}
	}
	if given && !slices.ContainsFunc(open, func(ask view.Ask) bool { return !ask.Optional }) {
		return nil
	}
	return open
}

// AskFor is the input that a form has for a parameter.
func AskFor(param blueprint.Param) view.Ask {
	if param.DayOnly {
		param.Type = blueprint.Date
	}
	return view.Ask{
		Param: param.Name, Label: param.Label, Kind: string(param.Type.Kind), Optional: param.Optional, Clearable: param.Clearable,
		Listed: param.Listed, Multiline: param.Multiline, Suggests: param.Suggests(), Rewrites: param.Rewrites(),
	}
}

func (a *action) asksFor(param string) bool {
	dragged := a.Drag != nil && (param == a.Drag.Before || param == a.Drag.After)
	return dragged || slices.ContainsFunc(a.Asks, func(ask view.Ask) bool { return ask.Param == param })
}

// asksOnlyOfFirst says that a value for the first change, as dragging gives one, is enough to press the button.
func (a *action) asksOnlyOfFirst() bool {
	return !slices.ContainsFunc(a.Asks[len(a.own):], func(ask view.Ask) bool { return !ask.Optional })
}
