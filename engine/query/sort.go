package query

import (
	"fmt"
	"slices"
	"strings"

	"graft/engine/table"
)

// Order is one key of a sort.
type Order struct {
	By   *Expr
	Down bool
}

func (b *builder) sort() {
	if len(b.spec.Sort) == 0 {
		return
	}
	for i, written := range b.spec.Sort {
		source, down := strings.CutPrefix(strings.TrimSpace(written), "-")
		b.order = append(b.order, Order{By: b.needed(b.lazy(fmt.Sprintf("sort/%d", i), source)), Down: down})
	}
	keys, wanted := b.order, b.spec.Limit
	if len(b.spec.Window) > 0 || b.spec.Forecast != nil || len(b.spec.Per) > 0 {
		wanted = 0
	}
	b.then(func(r *Run, in *relation) *relation { return r.sorted(in, keys, wanted) })
}

// sorted orders rows. When only the first are wanted, it may leave out rows that cannot be among them.
func (r *Run) sorted(in *relation, keys []Order, wanted int) *relation {
	if len(keys) == 0 {
		return in
	}
	leading := r.eval(keys[0].By, in)
	if wanted > 0 {
		candidates := r.machine.Leading(leading, keys[0].Down, wanted)
		in, leading = r.take(in, candidates), r.machine.Select(leading, candidates)
	}
	order := r.machine.Sort(table.Sequence(in.len()), r.machine.SortKeys(in.whole(tieField), false))
	for _, key := range slices.Backward(keys[1:]) {
		order = r.machine.Sort(order, r.machine.SortKeys(r.eval(key.By, in), key.Down))
	}
	return r.take(in, table.Only(r.machine.Sort(order, r.machine.SortKeys(leading, keys[0].Down))))
}

func (b *builder) limit() {
	limit, per := b.spec.Limit, b.keys("per", b.spec.Per)
	for i, key := range per {
		b.auditNamesakes(fmt.Sprintf("%s/per/%d", b.path, i), b.soFar(), key, per)
	}
	if limit <= 0 {
		if len(per) > 0 {
			b.problem("per", "per needs limit", "limit says how many rows to keep of each")
		}
		return
	}
	b.then(func(r *Run, in *relation) *relation {
		if len(per) == 0 {
			return r.take(in, table.Only(table.Sequence(min(limit, in.len()))))
		}
		groups := r.machine.Group(in.len(), r.evalAll(per, in)...)
		counts, kept := make([]int, len(groups.First)), make(table.Bools, in.len())
		for row, group := range groups.Of {
			counts[group]++
			kept[row] = table.TruthOf(counts[group] <= limit)
		}
		return r.take(in, table.All(in.len()).Where(kept))
	})
}
