package query

import (
	"fmt"
	"math"
	"slices"

	"graft/blueprint"
	"graft/engine/decimal"
	"graft/engine/expr"
	"graft/engine/table"
	"graft/internal/xslices"
)

type window struct {
	blueprint.Window
	value *Expr
	per   []*Expr
	// ofHistory says that a missing value is one that is not known, so that no total is given beside it.
	ofHistory bool
	order     []*Expr // the sort keys; rows that tie on them share a rank
}

var windowOps = []string{"running_sum", "moving_avg", "previous", "share", "rank"}

func (b *builder) window(i int) {
	key := fmt.Sprintf("window/%d", i)
	w := window{Window: b.spec.Window[i], per: b.keys(key+"/per", b.spec.Window[i].Per)}
	w.ofHistory = len(b.q.lineage.covers) > 0 && len(b.q.keys) > 0
	for _, order := range b.order {
		w.order = append(w.order, order.By)
	}
	made := faulty(w.As)
	switch {
	case !slices.Contains(windowOps, w.Op):
		b.problem(key+"/op", fmt.Sprintf("unknown op %q", w.Op), blueprint.Suggest(w.Op, windowOps))
	case w.Op == "rank" && w.Field != "":
		b.problem(key+"/field", "rank takes no field", fmt.Sprintf(`it follows the query's sort, as in "sort": ["-%s"]`, w.Field))
	case w.Op == "rank":
		made.Type = blueprint.Number
	case w.Field == "":
		b.problem(key, w.Op+" needs a field", `add "field"`)
	case w.Op == "moving_avg" && w.Size < 1:
		b.problem(key, "moving_avg needs a size", `add "size": the number of rows to average`)
	case w.Op == "previous":
		w.value = b.lazy(key+"/field", w.Field)
	default:
		w.value = b.number(key+"/field", w.Field)
	}
	if w.value != nil {
		made.Type, made.Format, made.OnDemand, made.needs = w.value.Type, w.value.Format, w.value.OnDemand, w.value.value.needs
	}
	made.Op = w.Op
	if w.Op == "share" {
		made.Format = "percent"
	}
	b.auditWindow(key, w)
	b.define(key+"/as", made)
	b.then(func(r *Run, in *relation) *relation {
		return r.attachLater(in, w.As, func() table.Column { return w.run(r, in) })
	})
}

func (w window) run(r *Run, in *relation) table.Column {
	groups := r.machine.Group(in.len(), r.evalAll(w.per, in)...)
	switch w.Op {
	case "rank":
		return w.ranks(r, in, groups)
	case "previous":
		last, before := xslices.Repeat(table.NoRow, len(groups.First)), make([]int32, in.len())
		for row, group := range groups.Of {
			before[row], last[group] = last[group], int32(row)
		}
		return r.machine.Take(r.eval(w.value, in), before)
	case "moving_avg":
		return w.movingAverages(r, r.eval(w.value, in).(table.Numbers), groups)
	}
	values := r.eval(w.value, in).(table.Numbers)
	sums, out := make([]decimal.Sum, len(groups.First)), make(table.Numbers, len(values))
	for row, group := range groups.Of {
		if !math.IsNaN(values[row]) {
			sums[group].Add(values[row])
		}
		out[row] = sums[group].Value()
		if w.ofHistory && math.IsNaN(values[row]) {
			out[row] = math.NaN()
		}
	}
	if w.Op == "share" {
		for row, group := range groups.Of {
			out[row] = decimal.Div(values[row], sums[group].Value())
		}
	}
	return expr.Finite(out)
}

// ranks counts from 1. With no sort, no two rows tie.
func (w window) ranks(r *Run, in *relation, groups expr.Groups) table.Numbers {
	ties := table.Sequence(in.len())
	if len(w.order) > 0 {
		ties = r.machine.Group(in.len(), r.evalAll(w.order, in)...).Of
	}
	counts, last := make([]float64, len(groups.First)), xslices.Repeat(table.NoRow, len(groups.First))
	ranks := make(table.Numbers, in.len())
	for row, group := range groups.Of {
		counts[group]++
		ranks[row] = counts[group]
		if last[group] != table.NoRow && ties[last[group]] == ties[row] {
			ranks[row] = ranks[last[group]]
		}
		last[group] = int32(row)
	}
	return ranks
}

// movingAverages takes each row with those just before it, skipping missing values.
func (w window) movingAverages(r *Run, values table.Numbers, groups expr.Groups) table.Numbers {
	r.machine.Spend(len(values) * min(w.Size, len(values)))
	members := expr.Members(groups.Of, len(groups.First))
	rows, out := members.Items.(table.Refs).Rows, make(table.Numbers, len(values))
	grouped := table.Gather(values, rows, math.NaN())
	for i, row := range rows {
		first := max(i+1-w.Size, int(members.Offsets[groups.Of[row]]))
		out[row] = decimal.Mean(grouped[first : i+1]...)
	}
	return expr.Finite(out)
}
