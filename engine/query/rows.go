package query

import (
	"errors"

	"graft/engine/expr"
	"graft/engine/table"
)

// Rows is the result of a query. Fields are computed only for the rows they are asked of.
type Rows struct {
	run      *Run
	relation *relation
}

// Len is the number of rows.
func (r *Rows) Len() int { return r.relation.len() }

// Eval gives the expression's value for each row.
func (r *Rows) Eval(e *Expr) (table.Column, error) {
	return guarded(r.run, e.value.needs, func() table.Column { return r.run.eval(e, r.relation) })
}

// Partition gives the different values of an expression, each with the positions of the rows that have it.
// A list puts its row under each of its items, or under the missing value if it has none.
func (r *Rows) Partition(e *Expr) (values table.Column, members [][]int32, err error) {
	values, err = guarded(r.run, e.value.needs, func() table.Column {
		keys, owners := r.run.eval(e, r.relation), table.All(r.Len())
		if lists, isList := keys.(table.Lists); isList {
			keys, owners = (&grouping{everyRow: true}).items(r.run, r.run.machine.Distinct(lists))
		}
		groups := r.run.machine.Group(keys.Len(), keys).Packed()
		for _, size := range groups.Sizes {
			members = append(members, make([]int32, 0, size))
		}
		for item, row := range owners.Rows() {
			members[groups.Of[item]] = append(members[groups.Of[item]], row)
		}
		return r.run.machine.Take(keys, groups.First)
	})
	return values, members, err
}

// Where keeps the rows of which the condition is true.
func (r *Rows) Where(condition *Expr) (*Rows, error) {
	return r.then(condition.value.needs, func() *relation { return r.run.where(r.relation, condition.node.Parts()) })
}

// Search keeps the rows in whose texts every word of text occurs, whatever the case and accents.
// textsOf gives those of each of some fields, row for row.
func (r *Rows) Search(text string, fields int, textsOf func(field int) ([]table.Column, error)) (*Rows, error) {
	return r.then(needs{}, func() *relation {
		found := r.run.machine.Search(text, r.Len(), fields, func(field int) []table.Column {
			columns, err := textsOf(field)
			if err != nil {
				expr.Abort(err)
			}
			return columns
		})
		return r.run.take(r.relation, table.All(r.Len()).Where(found))
	})
}

// Sort orders the rows, missing values last. Ties keep their present order.
func (r *Rows) Sort(keys ...Order) (*Rows, error) {
	var wanted needs
	for _, key := range keys {
		wanted = wanted.with(key.By.value.needs)
	}
	return r.then(wanted, func() *relation { return r.run.sorted(r.relation.with(tieField, numbered), keys, 0) })
}

// Take picks rows by position.
func (r *Rows) Take(positions []int32) *Rows {
	picked := *r.relation
	picked.picked = picked.picked.Narrow(table.Only(positions))
	return &Rows{run: r.run, relation: &picked}
}

// Slice keeps at most count rows from offset on; a negative count keeps the rest.
func (r *Rows) Slice(offset, count int) *Rows {
	offset = min(max(offset, 0), r.Len())
	if count < 0 || count > r.Len()-offset {
		count = r.Len() - offset
	}
	if count == r.Len() {
		return r
	}
	positions := table.Sequence(count)
	for i := range positions {
		positions[i] += int32(offset)
	}
	return r.Take(positions)
}

// Apply runs the steps of a query made by Derive on these rows instead of all.
func (r *Rows) Apply(derived *Query) (*Rows, error) {
	return r.then(derived.needs, func() *relation { return derived.apply(r.run, r.relation) })
}

// Sources gives the rows behind these groups. If figure names an aggregate, only those that it takes.
func (r *Rows) Sources(figure string) (*Rows, error) {
	totals := r.relation.totals
	if totals == nil {
		return nil, errors.New("these rows are not groups")
	}
	condition := totals.conditionOf(figure)
	return r.then(needsOf(condition), func() *relation {
		if rows := totals.outlooks.behind(figure, r.slots()); rows != nil {
			return rows
		}
		rows := totals.members(r.slots())
		for _, e := range condition {
			rows = r.run.where(rows, e.node.Parts())
		}
		return rows
	})
}

// slots marks these groups among all of their grouping.
func (r *Rows) slots() table.Bools {
	wanted := make(table.Bools, r.relation.totals.limit)
	for _, slot := range r.relation.whole(slotField).(table.Dates) {
		if slot != table.NoDate {
			wanted[slot] = table.True
		}
	}
	return wanted
}

func (r *Rows) then(wanted needs, work func() *relation) (*Rows, error) {
	return guarded(r.run, wanted, func() *Rows { return &Rows{run: r.run, relation: work()} })
}

func needsOf(exprs []*Expr) needs {
	var all needs
	for _, e := range exprs {
		if e != nil {
			all = all.with(e.value.needs)
		}
	}
	return all
}
