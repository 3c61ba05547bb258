package widget

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"graft/blueprint"
	"graft/engine/query"
	"graft/internal/xslices"
)

func (b *Builder) param(key string, declared *blueprint.ActionType, name string) (blueprint.Param, bool) {
	names := xslices.Map(declared.Params, func(param blueprint.Param) string { return param.Name })
	i := slices.Index(names, name)
	if i < 0 {
		b.Problem(key, fmt.Sprintf("%s has no parameter %q", declared.Name, name), cmp.Or(blueprint.Suggest(name, names), "it takes none"))
		return blueprint.Param{}, false
	}
	return declared.Params[i], true
}

// valueCheck checks the fixed value that the action at key gives for the parameter name.
type valueCheck func(key string, declared *blueprint.ActionType, name string, spec blueprint.Action)

func (b *Builder) checkSet(key string, declared *blueprint.ActionType, name string, spec blueprint.Action) {
	b.checkFixed(key+"/set/"+name, declared, name, spec, false)
}

// checkProposed is for an ad hoc query's change. Its author writes the values beside the action, and may give a record by name.
func (b *Builder) checkProposed(key string, declared *blueprint.ActionType, name string, spec blueprint.Action) {
	b.checkFixed(key+"/"+name, declared, name, spec, is[string](spec.Set[name]))
}

func (b *Builder) checkFixed(key string, declared *blueprint.ActionType, name string, spec blueprint.Action, byName bool) {
	param, ok := b.param(key, declared, name)
	fixed := spec.Set[name]
	switch {
	case !ok:
	case spec.Compute[name] != "":
		b.Problem(key, fmt.Sprintf("%q is both set and computed", name), "keep one")
	case fixed == nil && !param.Clearable:
		b.Problem(key, fmt.Sprintf("%q cannot be cleared", name), "give it a value")
	case byName && param.Type.Kind == blueprint.KindRef:
	case param.Each && b.fits(fixed, blueprint.ListOf(param.Type)):
	case fixed != nil && !b.fits(fixed, param.Type):
		b.Problem(key, fmt.Sprintf("%q takes %s, not %v", name, param.Type, fixed), cmp.Or(fixedHints[param.Type.Kind], param.Doc))
	}
}

var fixedHints = map[blueprint.Kind]string{
	blueprint.KindRef:  `name the record in refs and use "compute", as in {"PARAM": "refs.ID"}`,
	blueprint.KindDate: `write YYYY-MM-DD, or use "compute" for an expression`,
	blueprint.KindTime: `write YYYY-MM-DD or "YYYY-MM-DD HH:MM", or use "compute" for an expression`,
}

// fits says whether a JSON value is one that blueprint.Change takes for a type.
func (b *Builder) fits(v any, t blueprint.Type) bool {
	if t.Kind == blueprint.KindRef {
		t = b.Catalog.IDType(t.Entity)
	}
	switch v := v.(type) {
	case bool:
		return t.Kind == blueprint.KindBool
	case float64:
		return t.Kind == blueprint.KindNumber
	case string:
		return t.Kind == blueprint.KindText || t.Kind == blueprint.KindDate && parses(v, time.DateOnly) ||
			t.Kind == blueprint.KindTime && parses(v, time.DateOnly, "2006-01-02 15:04", time.RFC3339)
	case []any:
		return t.Kind == blueprint.KindList && !slices.ContainsFunc(v, func(item any) bool { return !b.fits(item, *t.Item) })
	}
	return false
}

func parses(text string, layouts ...string) bool {
	return slices.ContainsFunc(layouts, func(layout string) bool {
		_, err := time.Parse(layout, text)
		return err == nil
	})
}

func (b *Builder) computed(key string, declared *blueprint.ActionType, name, source string) *query.Expr {
	param, ok := b.param(key, declared, name)
	e := b.Compiler.Expr(b.At(key), b.Query, source)
	if !ok || e == nil {
		return nil
	}
	dateForTime := param.Type.Kind == blueprint.KindTime && e.Type.Kind == blueprint.KindDate
	several := param.Each && e.Type.String() == blueprint.ListOf(param.Type).String()
	if e.Type.String() != param.Type.String() && !dateForTime && !several {
		b.Problem(key, fmt.Sprintf("%q takes %s, but this is %s", name, param.Type, e.Type), "")
	}
	return e
}
