package query_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
)

type generator struct{ *rand.Rand }

func newGenerator(seed int) generator { return generator{rand.New(rand.NewPCG(uint64(seed), 1))} }

func pick[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g generator) chance(percent int) bool { return g.IntN(100) < percent }

// maybe is missing one time in five.
func (g generator) maybe(value any) any {
	if g.chance(20) {
		return nil
	}
	return value
}

// clockChanges pairs zones with a day near which their clocks change: at midnight, by half an hour, or in a leap year.
var clockChanges = [][2]string{
	{"UTC", "2027-01-01"}, {"America/New_York", "2027-03-14"}, {"America/New_York", "2026-11-01"}, {"Europe/Berlin", "2040-12-31"},
	{"America/Santiago", "2027-09-05"}, {"America/Havana", "2027-03-14"}, {"Australia/Lord_Howe", "2027-10-03"}, {"Asia/Kathmandu", "2028-02-29"},
}

var someWords = []string{"", "a", "A", "b", "task 2", "Task 10", "The quick brown fox has a CAFE by the sea", "Äpfel", "café", "Cafe menu", "Straße", "12", "1.5", " a b  c ", "red", "ПЛАН", "日本"}

// world makes random data around a change of the clocks.
func (g generator) world(tasks int) *world {
	change := pick(g, clockChanges...)
	w := newWorld(change[0], change[1]+" 12:00")
	moment := func() instant {
		return instant(w.now.Unix()) + instant(pick(g, 1800*(g.IntN(200)-100), g.IntN(6_000_000)-3_000_000))
	}
	one := func(entity string) *record { return pick(g, w.records[entity]...) }
	for range 3 {
		w.add("users", row{"name": pick(g, "Alex", "Alex", "dana", "Zoë")})
		project := w.add("projects", row{"name": pick(g, someWords[1:]...), "start": g.maybe(w.dayOf(moment()))})
		w.add("columns", row{"name": "c", "project": project, "position": float64(g.IntN(3)), "stage": stage(pick(g, stages...))})
	}
	for range tasks {
		task := w.add("tasks", row{
			"title": pick(g, someWords...) + pick(g, "", "", fmt.Sprint(" ", g.IntN(500)+1)), "color": g.maybe(pick(g, "red", "Red", "blue", "")),
			"stage": g.maybe(stage(pick(g, stages...))), "priority": float64(g.IntN(4)), "score": g.maybe(pick(g, 0, 1, -2, 0.1, 0.2, -0.3, 1.005, 2.5, 1e6, float64(g.IntN(100)))),
			"due": g.maybe(moment()), "created": moment(), "open": g.chance(70), "flag": g.maybe(g.chance(50)),
			"project": one("projects"), "column": one("columns"), "owner": g.maybe(one("users")),
			"tags": g.several(func() any { return pick(g, "a", "b", "red", "café") }), "custom": pick(g, map[string]string{}, map[string]string{"a": "12", "b": "x"}, map[string]string{"b": "red"}),
		})
		for range g.IntN(3) {
			w.add("subtasks", row{"task": task, "title": pick(g, someWords...), "done": g.chance(50), "hours": g.maybe(float64(g.IntN(8)) / pick(g, 2.0, 10)), "owner": g.maybe(one("users"))})
		}
	}
	for _, task := range w.records["tasks"] {
		task.fields["parent"], task.fields["after"] = g.maybe(one("tasks")), g.several(func() any { return one("tasks") })
	}
	w.controls = row{
		"who": g.maybe(one("users")), "colors": g.several(func() any { return pick(g, "red", "a", "done") }), "typed": g.maybe(pick(g, someWords...)),
		"least": g.maybe(2.0), "span": []any{g.maybe(w.dayOf(moment())), g.maybe(w.dayOf(moment()))},
	}
	if g.chance(25) {
		w.page = map[string]int64{"project": 2}
	}
	return w
}

func (g generator) several(item func() any) []any {
	items := []any{}
	for range pick(g, 0, 0, 1, 1, 2, 3) {
		items = append(items, item())
	}
	return items
}

// grammar gives the ways to write each type, over a task. Those before the | hold no further expression.
// $T in a rule stands for one type throughout it.
var grammar = map[string]string{
	"bool": `open; flag; overdue; busy; true; parent.flag; parent.overdue; "a" in custom; stage == "done"; stage != "Nowhere"; stage < "doing"; stage >= column.stage; ` +
		`stage in ["ready", "Done"]; stage == parent.stage; selected(controls.colors, stage) | ` +
		`!($bool); ($bool && $bool); ($bool || $bool); ($bool && $bool || $bool); ($T == $T); ($T != $T); ($T == null); ($number $order $number); ($text $order $text); ` +
		`($time $order $time); ($date $order $date); ($time $order $date); ($date == $time); ($time $order "2027-03-14"); ($text in $texts); ($number in $numbers); ($user in $users); ` +
		`($time in $dates); selected(controls.who, $user); selected(controls.colors, $text); selected(controls.colors, $texts); selected(controls.typed, $text); selected($texts, color); ` +
		`selected($user, owner); within($time, controls.span); within($date, [$date, $date]); search(controls.typed, $text, $texts); search("E caf", $text); search("a", $user, $number); ` +
		`$text.contains($text); $text.startsWith($text); $text.endsWith($text); $text.matches("^[a-c]+$"); $numbers.exists(x, x > $number); $texts.all(x, x != $text); ` +
		`is_working_day($time); is_working_day($date, $dates, [5, 6]); subtasks.exists(s, s.owner == $user && !s.done); after.all(t, t.tags.exists(x, x in $texts))`,
	"number": `priority; score; id; 0; 1; 2; 1.5; -3; parent.score; controls.least; size(custom) | ($number + $number); ($number - $number); ($number * $number); ($number / $number); ` +
		`($number % $number); -($number); round($number); round($number, 1); floor($number); ceil($number); abs($number); least($number, $number); greatest($number, $number, $number); ` +
		`number($text); size($text); size($texts); size($users); $numbers.sum(); $numbers.avg(); $numbers.min(); $numbers.max(); $numbers.first(); $numbers[$small]; ` +
		`days_between($time, $date); days_between($date, $date); hours_between($time, $time); hours_between($date, $time); weekday($time); day_of($date); week_of($date); ` +
		`working_days($time, $date); working_days(created, $time, $dates); working_days($date, due, [], [7]); quarter_of($time); week_year_of($date); month_of($time); year_of($date); hour($time); minute($time); $user.id`,
	"text": `title; color; "a"; "red"; ""; "Task 3"; custom.a; custom["b"]; parent.title; parent.custom.b; project.name; controls.typed | ($text + $text); text($T); lower($text); upper($text); ` +
		`trim($text); truncate($text, 3); words($text, 1); substring($text, 2); replace($text, "a", $text); $user.name; $texts.join($text); $texts.last(); $texts.max(); least($text, $text); custom[$text]`,
	"time": `due; created; now; parent.due | add_days($time, $small); add_weeks($time, $small); add_months($time, $small); add_hours($time, $small); add_hours($date, 1.5); greatest($time, $time)`,
	"date": `today; project.start; day(due); controls.span[0] | day($time); week($time); month($date); year($time); add_days($date, $small); add_months($date, $small); add_years($date, $small); ` +
		`quarter($time); local_week($date); add_working_days($time, $small); add_working_days($date, $small, $dates, [5, 6]); least($date, $date); $dates.last()`,
	"user":    `owner; me; parent.owner; controls.who | $users.first(); $users[$small]`,
	"numbers": `[1, 2]; subtasks.map(s, s.hours); parent.subtasks.map(s, s.hours) | [$number, $number]; $numbers.map(x, x * $number); $numbers.filter(x, $bool || x > 1); ($numbers + $numbers); $numbers.sort(); $texts.map(x, size(x))`,
	"texts":   `tags; parent.tags; ["a", "red"]; controls.colors | [$text]; $texts.distinct(); $texts.reverse(); $texts.sort(); split($text, " "); extract($text, "([aeo])[a-z]"); $texts.sortBy(x, size(x) + $number); $users.map(u, u.name)`,
	"users":   `subtasks.map(s, s.owner); after.map(t, t.owner) | [$user, $user]; $users.distinct(); $users.sort(); $users.filter(u, u != $user)`,
	"dates":   `[today]; dates(created, due, 1, "week") | dates($date, $time, 2, "month"); dates($date, $date, 1, "quarter"); [$date, $date]`,
	"small":   `0; 1; -1; priority; 14; controls.least |`,
	"order":   `<; <=; >; >= |`,
}

var (
	valueTypes  = []string{"bool", "number", "text", "time", "date", "user", "numbers", "texts"}
	placeholder = regexp.MustCompile(`\$[a-z]+`)
)

func (g generator) expr(of string, depth int) string {
	leaves, branches, _ := strings.Cut(grammar[of], " |")
	rule := pick(g, strings.Split(leaves, "; ")...)
	if depth > 0 && branches != "" && g.chance(85) {
		rule = pick(g, strings.Split(strings.TrimSpace(branches), "; ")...)
		if g.chance(15) {
			rule = strings.ReplaceAll(pick(g, "($bool ? $X : $X)", "($bool ? $X : null)", "coalesce($X, $X)", "coalesce(null, $X, $X)"), "$X", "$"+of)
		}
	}
	if of == "bool" {
		rule = "(" + rule + ")"
	}
	rule = strings.ReplaceAll(rule, "$T", "$"+pick(g, valueTypes...))
	return placeholder.ReplaceAllStringFunc(rule, func(name string) string { return g.expr(name[1:], depth-1) })
}
