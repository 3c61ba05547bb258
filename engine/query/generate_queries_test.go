package query_test

import (
	"fmt"

	"graft/blueprint"
)

// queries makes a few queries for the last one to read, and that one with random steps.
func (g generator) queries() []blueprint.Query {
	earlier := []blueprint.Query{
		{ID: "some", From: "tasks", Where: g.expr("bool", 1), Sort: []string{"-priority"}},
		{ID: "loads", From: "tasks", Group: []string{"owner"}, Aggregate: []blueprint.Aggregate{{As: "n", Op: "count"}}},
	}
	q := blueprint.Query{ID: "q", From: pick(g, "tasks", "tasks", "open_tasks", "some"), Scope: pick(g, "", "", blueprint.ScopeAll)}
	keys, numbers := g.reshape(&q)
	keys = append(keys, "owner", "stage", "project", "priority", "color", "flag", "score", "parent.owner", "k", "period")
	numbers = append(numbers, "score", "priority", "x")
	q.Compute = []blueprint.Compute{
		{As: "x", Expr: g.expr("number", 2)},
		{As: "k", Expr: g.expr(pick(g, "bool", "text", "user", "number"), 1)},
		{As: "period", Expr: pick(g, "week(due)", "month(created)", "day(due)")},
	}
	if g.chance(60) {
		q.Where = g.expr("bool", 1) + pick(g, "", "", " && x > 0", " && "+keys[0]+" != null", " && "+g.expr("bool", 1))
	}
	if g.chance(60) {
		keys, numbers = g.group(&q, append(keys, "tags"), numbers)
	}
	g.order(&q, keys, numbers)
	return append(earlier, q)
}

// reshape adds steps that bring in or repeat rows, and names the keys and numbers they add.
func (g generator) reshape(q *blueprint.Query) (keys, numbers []string) {
	if g.chance(15) {
		q.Union = []string{pick(g, "some", "open_tasks")}
	}
	by := pick(g, blueprint.Day, blueprint.Week, blueprint.LocalWeek, blueprint.Month, blueprint.Quarter)
	switch g.IntN(10) {
	case 0:
		q.Join = []blueprint.Join{{From: "loads", As: "load", On: map[string]string{"owner": "owner"}, Required: g.chance(50)}}
		return []string{"load.n"}, []string{"load.n"}
	case 1:
		on := pick(g, map[string]string{"self": "parent"}, map[string]string{"color": "color", "priority": "score"}, map[string]string{"due": "day(created)"})
		q.Join = []blueprint.Join{{From: pick(g, "some", "tasks"), As: "other", On: on, Required: g.chance(30), Many: g.chance(50)}}
		if q.Join[0].Many {
			return []string{"size(other)"}, []string{"other.map(o, o.score).sum()"}
		}
		return []string{"other.owner"}, []string{"other.score"}
	case 2:
		q.Expand = &blueprint.Expand{List: g.expr(pick(g, "texts", "users", "numbers"), 1), As: "item"}
		return []string{"item"}, nil
	case 3:
		q.Follow = &blueprint.Follow{Along: pick(g, "parent", "after", "after.filter(t, t.open)"), As: "reached", Depth: "depth", Weight: pick(g, "score", "id - 3"), Total: "path"}
		return []string{"reached.owner", "depth"}, []string{"depth", "reached.score", "path"}
	case 4:
		q.Spread = &blueprint.Spread{Start: "created", End: "due", By: pick(g, by, blueprint.Week), As: "at", Value: "score", Share: "part", Weekdays: g.chance(50),
			Weekend: pick(g, nil, nil, []int{5, 6}), Holidays: pick(g, "", "[today, add_days(today, -1)]", "[day(created), day(parent.due)]")}
		return []string{"at"}, nil
	case 5, 6:
		dates := blueprint.DateRange{From: "add_days(today, -9)", To: pick(g, "now", "add_days(today, 5)", "add_days(today, -10)")}
		q.AsOf = &blueprint.AsOf{Start: pick(g, "created", "parent.due"), End: "due", By: by, As: "at", Range: dates}
		return []string{"at", "at", "at", "at", "at"}, nil
	}
	return nil, nil
}

func (g generator) group(q *blueprint.Query, keys, numbers []string) (groupKeys, figures []string) {
	for range g.IntN(3) {
		if key := pick(g, keys[0], pick(g, keys...)); len(q.Group) == 0 || q.Group[0] != key {
			q.Group = append(q.Group, key)
		}
	}
	for i := range 1 + g.IntN(3) {
		aggregate := blueprint.Aggregate{As: fmt.Sprint("a", i), Op: pick(g, "count", "count", "sum", "sum", "avg", "min", "max", "median", "percentile", "distinct")}
		if aggregate.Op == "percentile" {
			aggregate.P = new(pick(g, 0, 12.5, 50, 85, 100))
		}
		if aggregate.Op != "count" || g.chance(30) {
			aggregate.Field = pick(g, pick(g, numbers...), pick(g, numbers...), g.expr("numbers", 1))
		}
		if g.chance(30) {
			aggregate.Where = g.expr("bool", 1)
		}
		q.Aggregate, figures = append(q.Aggregate, aggregate), append(figures, aggregate.As)
	}
	q.Aggregate = append(q.Aggregate, blueprint.Aggregate{As: "other_kind", Op: pick(g, "min", "max", "distinct", "count"), Field: pick(g, "title", "due", "stage", "tags")})
	if g.chance(25) {
		q.Aggregate = append(q.Aggregate, blueprint.Aggregate{
			As: "names", Op: "join", Field: pick(g, "title", "owner", "stage", "tags", "score"), Separator: new(pick(g, "; ", "")), Unique: g.chance(50),
		})
	}
	if q.AsOf != nil && g.chance(70) {
		q.Aggregate = []blueprint.Aggregate{{As: "a0", Op: pick(g, "sum", "avg", "count"), Field: pick(g, numbers...), Where: q.Aggregate[0].Where}}
		figures = figures[:1]
	}
	q.Fill = len(q.Group) > 0 && g.chance(40)
	if len(q.Group) == 1 && q.Group[0] == "period" {
		if q.Fill && g.chance(50) {
			q.FillRange = &blueprint.DateRange{From: "add_days(today, -20)", To: "today"}
		}
		q.Forecast = &blueprint.Forecast{X: "period", Y: "a0", As: "line", Periods: 3}
		return nil, nil
	}
	if g.chance(20) {
		q.Having = "a0 > 1"
	}
	return append(q.Group[:len(q.Group):len(q.Group)], figures...), figures
}

func (g generator) order(q *blueprint.Query, keys, numbers []string) {
	if len(keys) == 0 {
		return
	}
	for range g.IntN(3) {
		q.Sort = append(q.Sort, pick(g, "", "-")+pick(g, keys...))
	}
	per := func() []string { return pick(g, nil, []string{pick(g, keys...)}) }
	if g.chance(30) {
		window := blueprint.Window{As: "w", Op: pick(g, "running_sum", "moving_avg", "previous", "share", "rank"), Size: 3, Per: per()}
		if window.Op != "rank" {
			window.Field = pick(g, numbers...)
		}
		q.Window = []blueprint.Window{window}
	}
	if g.chance(40) {
		q.Limit, q.Per = pick(g, 1, 2, 5), per()
	}
}
