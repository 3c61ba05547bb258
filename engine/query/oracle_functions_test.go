package query_test

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"graft/engine/decimal"
)

// call gives missing for a missing argument, unless the function says otherwise.
func (o *oracle) call(name string, args []any) any {
	if value, ok := o.lenient(name, args); ok {
		return value
	}
	if slices.Contains(args, nil) {
		return nil
	}
	for _, family := range []func(string, []any) (any, bool){o.operator, o.onList, o.onDate, o.onText, o.onPast} {
		if value, ok := family(name, args); ok {
			return value
		}
	}
	panic("the oracle lacks " + name)
}

// lenient holds the functions that take missing arguments.
func (o *oracle) lenient(name string, args []any) (any, bool) {
	switch name {
	case "itself":
		return args[0], true
	case "holds":
		return args[0] == true, true
	case "_==_", "_!=_":
		return o.same(args[0], args[1]) == (name == "_==_"), true
	case "@in":
		if keys, ok := args[1].(map[string]string); ok {
			key, _ := args[0].(string)
			return keys[key] != "", true
		}
		if args[1] == nil {
			return nil, true
		}
		return o.has(args[1].([]any), args[0]), true
	case "coalesce":
		return append(present(args), nil)[0], true
	case "least":
		return o.reduce("min", args), true
	case "greatest":
		return o.reduce("max", args), true
	case "selected":
		chosen := asList(args[0])
		values, isList := args[1].([]any)
		if !isList {
			values = args[1:]
		}
		return len(chosen) == 0 || args[0] == "" || slices.ContainsFunc(values, func(value any) bool { return o.has(chosen, value) }), true
	case "within":
		ends := args[1].([]any)
		inside := func(a, b any) bool { return a != nil && b != nil && o.dayOf(a) <= o.dayOf(b) }
		return (ends[0] == nil || inside(ends[0], args[0])) && (ends[1] == nil || inside(args[0], ends[1])), true
	case "search":
		query, _ := args[0].(string)
		haystack := folded(o.joined(args[1:], " "))
		return !slices.ContainsFunc(strings.Fields(folded(query)), func(word string) bool { return !strings.Contains(haystack, word) }), true
	}
	return nil, false
}

func folded(text string) string {
	bare, _, _ := transform.String(transform.Chain(norm.NFD, runes.Remove(runes.In(unicode.Mn))), text)
	return cases.Fold().String(bare)
}

func (o *oracle) operator(name string, args []any) (any, bool) {
	x, isNumber := args[0].(float64)
	y, _ := args[len(args)-1].(float64)
	if outcomes, ok := map[string][]int{"_<_": {-1}, "_<=_": {-1, 0}, "_>_": {1}, "_>=_": {0, 1}}[name]; ok {
		return slices.Contains(outcomes, o.order(args[0], args[1])), true
	}
	if name == "round" && len(args) == 2 {
		return number(decimal.Round(x, int(y))), true
	}
	if name == "!_" {
		return args[0] == false, true
	}
	if r, ok := args[0].(*record); ok && name == "." {
		return r.fields[args[1].(string)], true
	}
	if keys, ok := args[0].(map[string]string); ok && name != "size" {
		if value, found := keys[args[1].(string)]; found {
			return value, true
		}
		return nil, true
	}
	if name == "text" {
		return o.text(args[0]), true
	}
	result, ok := map[string]float64{
		"_+_": decimal.Add(x, y), "_-_": decimal.Sub(x, y), "_*_": decimal.Mul(x, y), "_/_": decimal.Div(x, y), "_%_": decimal.Mod(x, y), "-_": -x,
		"round": math.Round(x), "floor": math.Floor(x), "ceil": math.Ceil(x), "abs": math.Abs(x),
	}[name]
	return number(result), ok && isNumber
}

func (o *oracle) onList(name string, args []any) (any, bool) {
	list, ok := args[0].([]any)
	if !ok {
		return nil, false
	}
	list = slices.Clone(list)
	at := func(i int) any {
		if i < 0 {
			i += len(list)
		}
		if i < 0 || i >= len(list) {
			return nil
		}
		return list[i]
	}
	switch name {
	case "_+_":
		return append(list, args[1].([]any)...), true
	case "_[_]":
		return at(int(args[1].(float64))), true
	case "first":
		return at(0), true
	case "last":
		return at(-1), true
	case "size":
		return float64(len(list)), true
	case "distinct":
		return o.distinct(list), true
	case "join":
		return o.joined(list, args[1].(string)), true
	case "reverse":
		slices.Reverse(list)
		return list, true
	case "sort", "sortBy":
		keys, pairs := args[len(args)-1].([]any), make([]any, len(list))
		for i := range list {
			pairs[i] = [2]any{keys[i], list[i]}
		}
		slices.SortStableFunc(pairs, func(a, b any) int { return o.order(a.([2]any)[0], b.([2]any)[0]) })
		return convert(pairs, nil, func(pair [2]any) any { return pair[1] }), true
	default:
		return o.reduce(name, list), true
	}
}

var weekdays = strings.Fields("Monday Tuesday Wednesday Thursday Friday Saturday Sunday")

func (o *oracle) onDate(name string, args []any) (any, bool) {
	switch name {
	case "days_between":
		return float64(o.dayOf(args[1]) - o.dayOf(args[0])), true
	case "hours_between":
		return float64(o.instantOf(args[1])-o.instantOf(args[0])) / 3600, true
	case "add_hours":
		return o.instantOf(args[0]) + instant(math.Round(args[1].(float64)*3600)), true
	case "add_days", "add_weeks", "add_months", "add_years":
		target := moved(o.dayOf(args[0]), int(args[1].(float64)), name[4:len(name)-1])
		if t, ok := args[0].(instant); ok {
			return o.sameClock(target, o.local(t)), true
		}
		return target, true
	case "is_working_day":
		return o.works(o.dayOf(args[0]), args[1:]), true
	case "working_days":
		from, to, count := o.dayOf(args[0]), o.dayOf(args[1]), 0
		for d := min(from, to); d <= max(from, to); d++ {
			if o.works(d, args[2:]) {
				count += cmp.Or(cmp.Compare(to, from), 1)
			}
		}
		return float64(count), true
	case "add_working_days":
		d := o.dayOf(args[0])
		for left := int(args[1].(float64)); left != 0; {
			step := cmp.Compare(left, 0)
			if d += day(step); o.works(d, args[2:]) {
				left -= step
			}
		}
		return d, true
	case "week_year_of":
		year, _ := o.dayOf(args[0]).civil().ISOWeek()
		return float64(year), true
	case "quarter_of":
		return math.Ceil(float64(o.dayOf(args[0]).civil().Month()) / 3), true
	case "day", "week", "local_week", "month", "quarter", "year":
		return startOf(o.dayOf(args[0]), name), true
	case "hour":
		return float64(o.local(o.instantOf(args[0])).Hour()), true
	case "minute":
		return float64(o.local(o.instantOf(args[0])).Minute()), true
	case "dates":
		series := []any{}
		d := o.dayOf(args[0])
		for d <= o.dayOf(args[1]) {
			series = append(series, d)
			d = moved(o.dayOf(args[0]), len(series)*int(args[2].(float64)), args[3].(string))
		}
		return series, true
	case "weekday_name":
		return ranked{o.dayOf(args[0]).civil().Weekday().String(), &weekdays}, true
	case "weekday", "day_of", "week_of", "month_of", "year_of":
		c := o.dayOf(args[0]).civil()
		_, week := c.ISOWeek()
		return float64(map[string]int{"weekday": slices.Index(weekdays, c.Weekday().String()) + 1, "day_of": c.Day(), "week_of": week, "month_of": int(c.Month()), "year_of": c.Year()}[name]), true
	}
	return nil, false
}

// works takes the holidays and the weekend, if they are given.
func (o *oracle) works(d day, daysOff []any) bool {
	off := append(slices.Clone(daysOff), []any{[]any{}, []any{6.0, 7.0}}[len(daysOff):]...)
	isHoliday := slices.ContainsFunc(present(off[0].([]any)), func(holiday any) bool { return o.dayOf(holiday) == d })
	return !isHoliday && !slices.Contains(off[1].([]any), any(float64(slices.Index(weekdays, d.civil().Weekday().String())+1)))
}

// sameClock gives the time on a day at which the clock reads as at t, or the later one where the clocks skip it.
// The start of a day counts as midnight.
func (o *oracle) sameClock(d day, t time.Time) instant {
	if t.Add(-time.Second).Day() != t.Day() {
		t = time.Time{}
	}
	wanted := d.civil().Add(time.Duration(t.Hour()*3600+t.Minute()*60+t.Second()) * time.Second)
	found := time.Date(wanted.Year(), wanted.Month(), wanted.Day(), t.Hour(), t.Minute(), t.Second(), 0, o.zone)
	if found.Format(time.DateTime) != wanted.Format(time.DateTime) {
		_, before := found.Add(-24 * time.Hour).Zone()
		found = time.Unix(wanted.Unix()-int64(before), 0).In(o.zone)
	}
	if found.Day() != wanted.Day() {
		jump, _ := found.ZoneBounds()
		return instant(jump.Unix() - 1)
	}
	return instant(found.Unix())
}

func (o *oracle) onText(name string, args []any) (any, bool) {
	if keys, ok := args[0].(map[string]string); ok {
		return float64(len(keys)), true
	}
	s, characters := plain(args[0]).(string), []rune(plain(args[0]).(string))
	other, _ := plain(args[len(args)-1]).(string)
	n, _ := args[len(args)-1].(float64)
	cut := func(parts []string, separator string) string {
		if len(parts) > int(n) {
			return strings.Join(parts[:int(n)], separator) + "…"
		}
		return strings.Join(parts, separator)
	}
	switch name {
	case "number":
		if x, err := strconv.ParseFloat(strings.TrimSpace(s), 64); err == nil {
			return number(x), true
		}
		return nil, true
	case "truncate":
		return cut(strings.Split(s, ""), ""), true
	case "words":
		return cut(strings.Fields(s), " "), true
	case "substring":
		return string(characters[min(int(n), len(characters)):]), true
	case "replace":
		return strings.ReplaceAll(s, args[1].(string), other), true
	case "matches":
		return regexp.MustCompile(other).MatchString(s), true
	case "extract":
		groups := []any{}
		for _, match := range regexp.MustCompile(other).FindAllStringSubmatch(s, -1) {
			groups = append(groups, match[1])
		}
		return groups, true
	case "split":
		parts := []any{}
		for part := range strings.SplitSeq(s, other) {
			parts = append(parts, part)
		}
		return parts, true
	}
	value, ok := row{
		"_+_": s + other, "size": float64(len(characters)), "lower": strings.ToLower(s), "upper": strings.ToUpper(s), "trim": strings.TrimSpace(s),
		"contains": strings.Contains(s, other), "startsWith": strings.HasPrefix(s, other), "endsWith": strings.HasSuffix(s, other),
	}[name]
	return value, ok
}
