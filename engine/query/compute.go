package query

import (
	"fmt"

	"graft/engine/expr"
	"graft/engine/table"
)

func (b *builder) compute() {
	for i, compute := range b.spec.Compute {
		e := b.lazy(fmt.Sprintf("compute/%d/expr", i), compute.Expr)
		f := e.named(compute.As)
		f.Label = ""
		f.earlier = e != nil && b.q.isEarlier(e.node)
		b.spans.note(compute.As, e)
		b.define(fmt.Sprintf("compute/%d/as", i), f)
		b.then(func(r *Run, in *relation) *relation {
			return in.with(compute.As, r.remembering(func(rows table.Selection) table.Column { return r.machine.Eval(e.node, in, rows) }))
		})
	}
}

// where adds the filter. It hands back the cheap parts that read only fields the rows had
// when read, which can then run before anything multiplies the rows or asks for details.
func (b *builder) where(read *Query) (early []*expr.Node) {
	if b.spec.Where == "" {
		return nil
	}
	e := b.needed(b.condition(b.path+"/where", b.q, b.spec.Where))
	if e == nil {
		return nil
	}
	b.auditWhere(e)
	b.narrowBy(e.node.Parts())
	b.q.lineage.pageKeys = union(b.q.lineage.pageKeys, b.pagesReadBy(e))
	if b.keepsRunning(b.q, e.node.Parts()) {
		b.q.lineage.running = "where in " + b.title()
	}
	b.spans.note("", e)
	var late []*expr.Node
	for _, part := range e.node.Parts() {
		if part.OnDemand || reads(part, func(name string) bool { return b.q.field(name) != read.field(name) }) {
			late = append(late, part)
		} else {
			early = append(early, part)
		}
	}
	b.then(filter(late))
	return early
}

func (b *builder) having() {
	if b.spec.Having == "" {
		return
	}
	if e := b.needed(b.condition(b.path+"/having", b.q, b.spec.Having)); e != nil {
		b.then(filter(e.node.Parts()))
	}
}

func filter(parts []*expr.Node) step {
	return func(r *Run, in *relation) *relation { return r.where(in, parts) }
}
