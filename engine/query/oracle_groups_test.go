package query_test

import (
	"math"
	"slices"

	"graft/blueprint"
	"graft/engine/decimal"
)

// product lists every way to take one value from each list.
func product(lists [][]any) []any {
	combinations := []any{[]any{}}
	for _, list := range lists {
		var longer []any
		for _, combination := range combinations {
			for _, value := range list {
				longer = append(longer, append(slices.Clone(combination.([]any)), value))
			}
		}
		combinations = longer
	}
	return combinations
}

func (o *oracle) group(q blueprint.Query, rows []row, types map[string]blueprint.Type) (out []row) {
	var keys []any
	var owners []row
	for _, r := range rows {
		var choices [][]any
		for _, value := range o.values(q.Group, r) {
			if list, ok := value.([]any); ok {
				choices = append(choices, o.distinct(list))
			} else {
				choices = append(choices, []any{value})
			}
		}
		for _, key := range product(choices) {
			keys, owners = append(keys, key), append(owners, r)
		}
	}
	groups := slices.Concat(keys, o.filled(q, keys, types))
	slices.SortStableFunc(groups, o.order)
	for i, key := range slices.CompactFunc(groups, o.same) {
		var members []row
		for j, r := range owners {
			if o.same(keys[j], key) {
				members = append(members, r)
			}
		}
		grouped := row{"#tie": float64(i), "#members": members}
		for k, name := range q.Group {
			grouped[name] = key.([]any)[k]
		}
		for _, aggregate := range q.Aggregate {
			grouped[aggregate.As] = o.aggregate(aggregate, members)
		}
		out = append(out, grouped)
	}
	return out
}

func (o *oracle) aggregate(aggregate blueprint.Aggregate, members []row) any {
	var values []any
	for _, r := range o.keep(members, aggregate.Where) {
		if aggregate.Field == "" {
			values = append(values, true)
		} else {
			values = append(values, asList(o.eval(aggregate.Field, r))...)
		}
	}
	if values = present(values); aggregate.Op == "join" && len(values) > 0 {
		if aggregate.Unique {
			values = o.distinct(values)
		}
		slices.SortStableFunc(values, o.order)
		return o.call("join", []any{values, *aggregate.Separator})
	} else if aggregate.Op == "join" {
		return nil
	}
	if aggregate.P != nil {
		return o.percentile(present(values), *aggregate.P)
	}
	return o.reduce(aggregate.Op, values)
}

func (o *oracle) percentile(values []any, p float64) any {
	if len(values) == 0 {
		return nil
	}
	slices.SortFunc(values, o.order)
	position := p * float64(len(values)-1) / 100
	low, high, share := values[int(position)], values[int(math.Ceil(position))], decimal.Mod(position, 1)
	if share == 0.5 {
		return o.reduce("median", []any{low, high})
	}
	return number(decimal.Add(low.(float64), decimal.Mul(decimal.Sub(high.(float64), low.(float64)), share)))
}

// filled lists the keys of the groups that are kept even when empty.
func (o *oracle) filled(q blueprint.Query, keys []any, types map[string]blueprint.Type) []any {
	byPeriod := q.AsOf != nil && slices.Contains(q.Group, q.AsOf.As)
	if !q.Fill && !byPeriod && len(q.Group) > 0 {
		return nil
	}
	var domains [][]any
	for k, name := range q.Group {
		domain, t, dates := o.distinct(convert(keys, nil, func(key []any) any { return key[k] })), types[name], q.FillRange
		isPeriod := byPeriod && name == q.AsOf.As
		if isPeriod && dates == nil {
			dates = &q.AsOf.Range
		}
		switch {
		case !q.Fill && !isPeriod:
		case t.Kind == blueprint.KindBool:
			domain = append(domain, false, true)
		case t.Kind == blueprint.KindRef:
			domain = append(domain, o.column(t.Entity, "self", q.Scope)...)
		case name == "stage":
			domain = append(domain, o.column("columns", "stage", q.Scope)...)
		case t.Kind == blueprint.KindDate && dates != nil:
			domain = append(domain, o.periods(o.eval(dates.From, nil), o.eval(dates.To, nil), t.Unit)...)
		case t.Kind == blueprint.KindDate && len(present(domain)) > 0:
			domain = append(domain, o.periods(o.reduce("min", domain), o.reduce("max", domain), t.Unit)...)
		}
		domains = append(domains, o.distinct(domain))
	}
	return product(domains)
}

func (o *oracle) column(entity, field string, scope blueprint.Scope) (values []any) {
	for _, r := range o.table(entity, scope).rows {
		values = append(values, r[field])
	}
	return values
}

func (o *oracle) window(window blueprint.Window, sort []string, rows []row) (out []row) {
	peers := o.peers(rows, window.Per)
	for i, r := range rows {
		var values []any
		at, rank := slices.Index(peers(i), i), 0
		for position, j := range peers(i) {
			if window.Field != "" {
				values = append(values, o.eval(window.Field, rows[j]))
			} else if rank == 0 && (j == i || len(sort) > 0 && o.same(o.values(sort, rows[j]), o.values(sort, r))) {
				rank = position + 1
			}
		}
		var value any
		switch window.Op {
		case "rank":
			value = float64(rank)
		case "running_sum":
			value = o.reduce("sum", values[:at+1])
		case "moving_avg":
			value = o.reduce("avg", values[max(at+1-window.Size, 0):at+1])
		case "share":
			value = o.call("_/_", []any{values[at], o.reduce("sum", values)})
		case "previous":
			value = append([]any{nil}, values...)[at]
		}
		out = append(out, with(r, window.As, value))
	}
	return out
}

func (o *oracle) forecast(step *blueprint.Forecast, rows []row, types map[string]blueprint.Type) (out []row) {
	if step == nil {
		return rows
	}
	var dates, known []any
	for _, r := range rows {
		dates = append(dates, r[step.X])
		if r[step.Y] != nil {
			known = append(known, r[step.X])
		}
	}
	if len(o.distinct(present(known))) < 2 {
		return flatMap(rows, func(r row) []row { return []row{with(r, step.As, nil)} })
	}
	unit, last := types[step.X].Unit, o.reduce("max", known)
	position := func(date any) float64 { return float64(len(o.periods(o.reduce("min", dates), date, unit))) }
	var n, x, y, xx, xy, lastY float64
	for _, r := range rows {
		if value, ok := r[step.Y].(float64); ok && r[step.X] != nil {
			p := position(r[step.X])
			n, x, y, xx, xy = n+1, x+p, y+value, xx+p*p, xy+p*value
			if o.order(r[step.X], last) == 0 {
				lastY = value
			}
		}
	}
	slope := (n*xy - x*y) / (n*xx - x*x)
	line := func(date any) any {
		if date == nil || o.order(date, last) < 0 {
			return nil
		}
		value := lastY + slope*(position(date)-position(last))
		return math.Round(value*1e12) / 1e12
	}
	out = flatMap(rows, func(r row) []row { return []row{with(r, step.As, line(r[step.X]))} })
	for i := range step.Periods {
		date := moved(o.reduce("max", dates).(day), i+1, string(unit))
		out = append(out, row{step.X: date, step.As: line(date)})
	}
	return out
}
