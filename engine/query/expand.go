package query

import (
	"graft/blueprint"
	"graft/engine/expr"
	"graft/engine/table"
)

func (b *builder) expand() {
	spec := b.spec.Expand
	if spec == nil {
		return
	}
	list := b.needed(b.typed("expand/list", b.lazy("expand/list", spec.List), "a list", func(t blueprint.Type) bool { return t.Kind == blueprint.KindList }))
	b.define("expand/as", itemField(list, spec.As))
	b.then(func(r *Run, in *relation) *relation {
		lists := r.eval(list, in).(table.Lists)
		checkRows(lists.Items.Len(), "expand")
		return r.attach(r.take(in, table.Only(lists.Owners())), spec.As, lists.Items)
	})
}

// itemField describes a field that holds an expression's value or, of a list, one item. The values are read by then.
func itemField(e *Expr, name string) *field {
	f := e.named(name)
	if f.Type.Kind == blueprint.KindList {
		f.Origin = table.FieldName{}
	}
	if e != nil && e.Name != name {
		f.Label = ""
	}
	f.Type, f.OnDemand = expr.ItemOf(f.Type), false
	return f
}
