package query_test

import (
	"bytes"
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"graft/engine/decimal"
)

func (s ranked) rank() int {
	return slices.IndexFunc(*s.words, func(word string) bool { return strings.EqualFold(word, s.word) })
}

func (d day) civil() time.Time { return time.Date(1970, 1, 1+int(d), 0, 0, 0, 0, time.UTC) }

func dayAt(t time.Time) day {
	year, month, dayOfMonth := t.Date()
	return day(time.Date(year, month, dayOfMonth, 0, 0, 0, 0, time.UTC).Unix() / 86400)
}

func (w *world) local(t instant) time.Time { return time.Unix(int64(t), 0).In(w.zone) }

// dayOf reads a time, a date or a date literal as a day.
func (w *world) dayOf(value any) day {
	switch v := value.(type) {
	case instant:
		return dayAt(w.local(v))
	case string:
		parsed, _ := time.Parse(time.DateOnly, v)
		return dayAt(parsed)
	default:
		return v.(day)
	}
}

// instantOf gives a day's first instant, by searching for it.
func (w *world) instantOf(value any) instant {
	if t, ok := value.(instant); ok {
		return t
	}
	t := instant(w.dayOf(value).civil().Unix() - 15*3600)
	for w.dayOf(t) < w.dayOf(value) {
		t += 15 * 60
	}
	return t
}

func startOf(d day, unit string) day {
	for {
		c := d.civil()
		if unit == "local_week" && c.Weekday() == time.Sunday || unit == "quarter" && c.Day() == 1 && c.Month()%3 == 1 {
			return d
		}
		if unit == "week" && c.Weekday() == time.Monday || unit == "month" && c.Day() == 1 || unit == "year" && c.YearDay() == 1 || unit == "day" || unit == "" {
			return d
		}
		d--
	}
}

func moved(d day, count int, unit string) day {
	switch unit {
	case "year":
		return moved(d, 12*count, "month")
	case "quarter":
		return moved(d, 3*count, "month")
	case "month":
		first := startOf(d, "month").civil().AddDate(0, count, 0)
		return min(dayAt(first)+day(d.civil().Day()-1), dayAt(first.AddDate(0, 1, -1)))
	case "week", "local_week":
		return d + day(7*count)
	default:
		return d + day(count)
	}
}

var (
	english  = collate.New(language.English, collate.IgnoreCase)
	digitRun = regexp.MustCompile(`\d+`)
)

// collationKey pads numbers to one width, so that they sort by value.
func collationKey(text string) []byte {
	return english.KeyFromString(&collate.Buffer{}, digitRun.ReplaceAllStringFunc(text, func(digits string) string {
		return strings.Repeat("0", max(400-len(digits), 0)) + digits
	}))
}

// order is the total order of values of one type, missing last.
func (w *world) order(a, b any) int {
	if a == nil || b == nil {
		return cmp.Compare(count(a == nil), count(b == nil))
	}
	_, aIsDay := a.(day)
	_, bIsDay := b.(day)
	if aIsDay || bIsDay {
		return cmp.Compare(w.dayOf(a), w.dayOf(b))
	}
	if s, ok := b.(ranked); ok {
		if word, ok := a.(string); ok {
			a = ranked{word, s.words}
		}
	}
	switch x := a.(type) {
	case bool:
		return cmp.Compare(count(x), count(b.(bool)))
	case float64:
		return cmp.Compare(x, b.(float64))
	case instant:
		if y, ok := b.(instant); ok {
			return cmp.Compare(x, y)
		}
		return cmp.Compare(w.dayOf(a), w.dayOf(b))
	case ranked:
		return cmp.Compare(uint(x.rank()), uint(ranked{plain(b).(string), x.words}.rank()))
	case string:
		if _, ok := b.(instant); ok {
			return -w.order(b, a)
		}
		return cmp.Or(bytes.Compare(collationKey(x), collationKey(b.(string))), cmp.Compare(x, b.(string)))
	case *record:
		y := b.(*record)
		return cmp.Or(w.order(x.fields["position"], y.fields["position"]), w.order(x.name(), y.name()), cmp.Compare(x.index, y.index))
	default:
		return slices.CompareFunc(a.([]any), b.([]any), w.order)
	}
}

func (r *record) name() any { return cmp.Or(r.fields["title"], r.fields["name"]) }

func (w *world) same(a, b any) bool { return w.order(a, b) == 0 }

func (w *world) has(list []any, value any) bool {
	return slices.ContainsFunc(list, func(item any) bool { return w.same(item, value) })
}

func (w *world) distinct(list []any) []any {
	kept := []any{}
	for _, item := range list {
		if !w.has(kept, item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func count(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

func number(x float64) any {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return nil
	}
	return x + 0
}

func present(list []any) []any {
	return slices.DeleteFunc(slices.Clone(list), func(item any) bool { return item == nil })
}

// asList reads a single value as a list of one, and a missing one as none.
func asList(value any) []any {
	if list, ok := value.([]any); ok {
		return list
	}
	return present([]any{value})
}

func (w *world) reduce(op string, list []any) any {
	list = present(list)
	var total decimal.Sum
	for _, item := range list {
		x, _ := item.(float64)
		total.Add(x)
	}
	sum := total.Value()
	slices.SortStableFunc(list, w.order)
	switch {
	case op == "count":
		return float64(len(list))
	case op == "distinct":
		return float64(len(w.distinct(list)))
	case op == "sum":
		return number(sum)
	case len(list) == 0:
		return nil
	case op == "avg":
		return number(decimal.Div(sum, float64(len(list))))
	case op == "median":
		return number(decimal.Div(decimal.Add(list[(len(list)-1)/2].(float64), list[len(list)/2].(float64)), 2))
	case op == "min":
		return list[0]
	default:
		return list[len(list)-1]
	}
}

func (w *world) text(value any) any {
	switch v := value.(type) {
	case nil:
		return nil
	case bool:
		return strconv.FormatBool(v)
	case float64:
		return decimal.Text(v)
	case instant:
		return w.local(v).Format("2006-01-02 15:04")
	case *record:
		return v.name()
	case []any:
		return w.joined(v, ", ")
	default:
		return plain(v)
	}
}

func (w *world) joined(list []any, separator string) string {
	return strings.Join(convert(present(convert(list, nil, w.text)), "", func(word string) string { return word }), separator)
}
