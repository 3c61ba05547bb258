package query

import (
	"fmt"
	"slices"

	"graft/blueprint"
	"graft/engine/parallel"
	"graft/engine/table"
)

// Dropped counts the rows that were left out because their dates give them no period.
type Dropped struct {
	Undated   int // the start or the end is missing
	Backwards int // it ends before it starts
}

// drop is a step that can leave out such rows.
type drop struct {
	path       string
	start, end *Expr
	needsBoth  bool // a missing date is a fault, where as_of takes it for "not yet"
}

// dropping warns of the rows that a step cannot place.
func (b *builder) dropping(step string, d *drop) {
	d.path = b.path + "/" + step
	q := b.q
	b.checks = append(b.checks, check{path: d.path, needs: q.needs, find: func(r *Run) (string, string) {
		r.rows(q)
		return d.warning(step, r.dropped[d.path])
	}})
}

// count is called by the step with each row's dates or times. The first count stands: a check may run the step on other rows.
func (d *drop) count(r *Run, starts, ends table.Column) {
	if _, counted := r.dropped[d.path]; counted {
		return
	}
	var dropped Dropped
	if d.needsBoth || !inOrder(starts, ends) {
		dropped = d.countDays(r.machine.Convert(starts, blueprint.Date).(table.Dates), r.machine.Convert(ends, blueprint.Date).(table.Dates))
	}
	r.dropped[d.path] = dropped
}

// inOrder says that both are times, and that no end comes before its start. Their days then need not be worked out.
func inOrder(starts, ends table.Column) bool {
	from, startsAreTimes := starts.(table.Times)
	to, endsAreTimes := ends.(table.Times)
	return startsAreTimes && endsAreTimes && !slices.Contains(parallel.Chunks(len(from), func(first, end int) bool {
		for row := first; row < end; row++ {
			if to[row]-1 < from[row]-1 && from[row] != table.NoTime { // one less than a missing time is the latest
				return false
			}
		}
		return true
	}), false)
}

func (d *drop) countDays(starts, ends table.Dates) (dropped Dropped) {
	for row, start := range starts {
		dated := start != table.NoDate && ends[row] != table.NoDate
		if !dated && d.needsBoth {
			dropped.Undated++
		} else if dated && ends[row] < start {
			dropped.Backwards++
		}
	}
	return dropped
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

// Dropped counts what the steps that have run so far left out.
func (r *Run) Dropped() (all Dropped) {
	for _, dropped := range r.dropped {
		all.Undated += dropped.Undated
		all.Backwards += dropped.Backwards
	}
	return all
}
