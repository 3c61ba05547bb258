package query

import (
	"fmt"
	"slices"

	"graft/engine/table"
)

// Dropped counts the rows that were left out because their dates give them no period.
type Dropped struct {
	Undated   int // the start or the end is missing
	Backwards int // it ends before it starts
}

// drop is a step that can leave out such rows.
type drop struct {
	start, end *Expr
	needsBoth  bool // a missing date is a fault, where as_of takes it for "not yet"
}

// dropping notes the rows that the step about to be added cannot place, and warns of them.
func (b *builder) dropping(step string, d *drop) {
	b.q.lineage.drops = append(slices.Clip(b.q.lineage.drops), d)
	q := b.q
	b.checks = append(b.checks, check{path: b.path + "/" + step, needs: q.needs, find: func(r *Run) (string, string) {
		r.rows(q)
		return d.warning(step, r.dropped[d])
	}})
}

// count is called by the step with each row's days. The first count stands: a check may run the step on other rows.
func (d *drop) count(r *Run, starts, ends table.Dates) {
	if _, counted := r.dropped[d]; counted {
		return
	}
	var dropped Dropped
	for row, start := range starts {
		dated := start != table.NoDate && ends[row] != table.NoDate
		if !dated && d.needsBoth {
			dropped.Undated++
		} else if dated && ends[row] < start {
			dropped.Backwards++
		}
	}
	r.dropped[d] = dropped
}

func (d *drop) warning(step string, dropped Dropped) (message, hint string) {
	const elsewhere = "; to leave them out on purpose, do it with where"
	switch {
	case dropped.Backwards > 0:
		return fmt.Sprintf("%s leaves out the rows that end before they start, now %d", step, dropped.Backwards),
			fmt.Sprintf("to keep them, start at least(%s, %s)%s", d.start.Name, d.end.Name, elsewhere)
	case dropped.Undated > 0:
		return fmt.Sprintf("%s leaves out the rows that have no start or no end, now %d", step, dropped.Undated),
			"to keep them, fill the gap with coalesce" + elsewhere
	default:
		return "", ""
	}
}

// Dropped counts what the steps behind a query's rows left out. The rows must have been asked for.
func (r *Run) Dropped(q *Query) (all Dropped) {
	for _, d := range q.lineage.drops {
		all.Undated += r.dropped[d].Undated
		all.Backwards += r.dropped[d].Backwards
	}
	return all
}
