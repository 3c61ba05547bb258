package query_test

import (
	"maps"
	"slices"
	"strings"

	"graft/blueprint"
)

// naiveTable is a query's rows with every field worked out. "#tie" is what ties fall back to.
type naiveTable struct {
	rows  []row
	plain bool // just records, so a join refers to those
}

func with(fields row, name string, value any) row {
	copied := maps.Clone(fields)
	copied[name] = value
	return copied
}

func (o *oracle) keep(rows []row, condition string) []row {
	return slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return !o.holds(condition, r) })
}

// derive works out the catalog's derived fields.
func (o *oracle) derive() {
	tasks, _ := testCatalog().Entity("tasks")
	for _, field := range tasks.Fields {
		for _, task := range o.records["tasks"] {
			if field.Expr != "" {
				task.fields[field.Name] = o.eval(field.Expr, task.fields)
			}
		}
	}
}

func (o *oracle) table(name string, scope blueprint.Scope) naiveTable {
	if result, ok := o.results[name]; ok {
		return result
	}
	entity, _ := testCatalog().Entity(name)
	stored, _ := testCatalog().Stored(name)
	var rows []row
	for _, r := range o.records[stored.Name] {
		rows = append(rows, with(r.fields, "#tie", float64(r.index)))
	}
	if entity.Subset != nil {
		rows = o.keep(rows, entity.Subset.Where)
	}
	for key := range o.page {
		if scope != blueprint.ScopeAll {
			rows = o.keep(rows, stored.Within[key])
		}
	}
	return naiveTable{rows, true}
}

// run applies the steps as the blueprint's documentation reads. types gives the type of each field of the result.
func (o *oracle) run(q blueprint.Query, types map[string]blueprint.Type) []row {
	from := o.table(q.From, q.Scope)
	rows := from.rows
	for _, name := range q.Union {
		rows = slices.Concat(rows, o.table(name, q.Scope).rows)
	}
	for _, join := range q.Join {
		rows = flatMap(rows, o.joiner(join, o.table(join.From, q.Scope)))
	}
	rows = flatMap(rows, func(r row) []row { return o.expand(q.Expand, r) })
	rows = flatMap(rows, func(r row) []row { return o.follow(q.Follow, r) })
	rows = flatMap(rows, func(r row) []row { return o.spread(q.Spread, r) })
	rows = flatMap(rows, func(r row) []row { return o.asOf(q.AsOf, r) })
	for _, compute := range q.Compute {
		rows = flatMap(rows, func(r row) []row { return []row{with(r, compute.As, o.eval(compute.Expr, r))} })
	}
	rows = o.keep(rows, q.Where)
	if len(q.Group)+len(q.Aggregate) > 0 {
		rows = o.group(q, rows, types)
	}
	rows = o.sort(o.keep(rows, q.Having), q.Sort)
	for _, window := range q.Window {
		rows = o.window(window, q.Sort, rows)
	}
	rows = o.limit(q, o.forecast(q.Forecast, rows, types))
	onlyPicks := len(q.Union)+len(q.Join)+len(q.Compute)+len(q.Group)+len(q.Aggregate)+len(q.Window) == 0 &&
		q.Expand == nil && q.Follow == nil && q.Spread == nil && q.AsOf == nil
	o.results[q.ID] = naiveTable{rows, from.plain && onlyPicks}
	return rows
}

func flatMap(rows []row, f func(row) []row) (out []row) {
	for _, r := range rows {
		out = append(out, f(r)...)
	}
	return out
}

func (o *oracle) joiner(join blueprint.Join, other naiveTable) func(row) []row {
	return func(r row) (out []row) {
		matches := []any{}
		for i, candidate := range other.rows {
			fits := true
			for here, there := range join.On {
				fits = fits && o.eval(here, r) != nil && o.same(o.eval(here, r), o.eval(there, candidate))
			}
			if fits && other.plain {
				matches = append(matches, candidate["self"])
			} else if fits {
				matches = append(matches, &record{entity: join.From + " rows", index: i, fields: candidate})
			}
		}
		switch {
		case join.Required && len(matches) == 0:
			return nil
		case join.Many:
			return []row{with(r, join.As, matches)}
		case len(matches) == 0:
			return []row{with(r, join.As, nil)}
		}
		for _, match := range matches {
			out = append(out, with(r, join.As, match))
		}
		return out
	}
}

func (o *oracle) expand(step *blueprint.Expand, r row) (out []row) {
	if step == nil {
		return []row{r}
	}
	for _, item := range asList(o.eval(step.List, r)) {
		out = append(out, with(r, step.As, item))
	}
	return out
}

func (o *oracle) follow(step *blueprint.Follow, r row) (out []row) {
	if step == nil {
		return []row{r}
	}
	seen, level := []any{r["self"]}, []any{r["self"]}
	for depth := 1.0; len(level) > 0; depth++ {
		start := len(seen)
		for _, at := range level {
			for _, next := range present(asList(o.eval(step.Along, at.(*record).fields))) {
				if !slices.Contains(seen, next) {
					seen, out = append(seen, next), append(out, with(with(with(r, step.As, next), step.Depth, depth), step.Total, nil))
				}
			}
		}
		level = seen[start:]
	}
	totals := map[any]any{}
	for _, reached := range out {
		reached[step.Total] = o.heaviest(step, seen, reached[step.As], totals)
	}
	return out
}

// heaviest works back to among[0] through every record that leads to this one. One met again on the way back is in a cycle.
func (o *oracle) heaviest(step *blueprint.Follow, among []any, to any, totals map[any]any) any {
	if total, met := totals[to]; met {
		return total
	}
	totals[to] = nil
	var before []any
	for _, from := range among {
		if slices.Contains(asList(o.eval(step.Along, from.(*record).fields)), to) {
			before = append(before, o.heaviest(step, among, from, totals))
		}
	}
	weight, _ := o.eval(step.Weight, to.(*record).fields).(float64)
	switch {
	case len(before) == 0:
		totals[to] = 0.0
	case !slices.Contains(before, nil):
		totals[to] = o.call("_+_", []any{o.reduce("max", before), weight})
	}
	return totals[to]
}

func (o *oracle) spread(step *blueprint.Spread, r row) (out []row) {
	if step == nil {
		return []row{r}
	}
	start, end := o.eval(step.Start, r), o.eval(step.End, r)
	if start == nil || end == nil {
		return nil
	}
	days, total := map[day]float64{}, 0.0
	holidays, weekend := []any{}, []any{}
	if step.Holidays != "" {
		holidays = asList(o.eval(step.Holidays, r))
	}
	for _, weekday := range step.Weekend {
		weekend = append(weekend, float64(weekday))
	}
	if step.Weekend == nil && step.Weekdays {
		weekend = []any{6.0, 7.0}
	}
	worked := false
	for d := o.dayOf(start); d <= o.dayOf(end); d++ {
		worked = worked || o.works(d, []any{holidays, weekend})
	}
	for d := o.dayOf(start); d <= o.dayOf(end); d++ {
		if !worked || o.works(d, []any{holidays, weekend}) {
			days[startOf(d, string(step.By))]++
			total++
		}
	}
	for _, period := range slices.Sorted(maps.Keys(days)) {
		share := o.call("_/_", []any{o.call("_*_", []any{o.eval(step.Value, r), days[period]}), total})
		out = append(out, with(with(r, step.As, period), step.Share, share))
	}
	return out
}

func (o *oracle) periods(from, to any, unit blueprint.Unit) (periods []any) {
	for d := o.dayOf(from); d <= o.dayOf(to); d++ {
		periods = append(periods, startOf(d, string(unit)))
	}
	return slices.Compact(periods)
}

func (o *oracle) asOf(step *blueprint.AsOf, r row) (out []row) {
	if step == nil {
		return []row{r}
	}
	start, end := o.eval(step.Start, r), o.eval(step.End, r)
	for _, period := range o.periods(o.eval(step.Range.From, nil), o.eval(step.Range.To, nil), step.By) {
		last := moved(period.(day), 1, string(step.By)) - 1
		if start != nil && o.dayOf(start) <= last && (end == nil || o.dayOf(end) > last) {
			out = append(out, with(r, step.As, period))
		}
	}
	return out
}

func (o *oracle) values(sources []string, r row) []any {
	values := make([]any, len(sources))
	for i, source := range sources {
		values[i] = o.eval(strings.TrimPrefix(source, "-"), r)
	}
	return values
}

func (o *oracle) sort(rows []row, keys []string) []row {
	if len(keys) == 0 {
		return rows
	}
	rows = flatMap(rows, func(r row) []row { return []row{with(r, "#keys", o.values(keys, r))} })
	slices.SortStableFunc(rows, func(a, b row) int {
		for i, key := range keys {
			x, y := a["#keys"].([]any)[i], b["#keys"].([]any)[i]
			if key[0] == '-' && x != nil && y != nil {
				x, y = y, x
			}
			if order := o.order(x, y); order != 0 {
				return order
			}
		}
		return o.order(a["#tie"], b["#tie"])
	})
	return rows
}

// peers gives the positions of the rows that agree with one on some fields.
func (o *oracle) peers(rows []row, per []string) func(i int) []int {
	keys := make([]any, len(rows))
	for i, r := range rows {
		keys[i] = o.values(per, r)
	}
	return func(i int) (positions []int) {
		for j := range rows {
			if o.same(keys[i], keys[j]) {
				positions = append(positions, j)
			}
		}
		return positions
	}
}

func (o *oracle) limit(q blueprint.Query, rows []row) (out []row) {
	peers := o.peers(rows, q.Per)
	for i, r := range rows {
		if q.Limit == 0 || slices.Index(peers(i), i) < q.Limit {
			out = append(out, r)
		}
	}
	return out
}
