package main

import (
	"fmt"
	"strings"
)

// greedy is a feature that goes past one limit.
type greedy struct {
	limit string
	// queries ends with the query "q", whose field is shown.
	queries, field string
	refusal        string
}

const year = `dates(today, add_days(today, 365))`

var greedyFeatures = []greedy{
	{"Join size", ofTasks(`"join": [{"from": "tasks", "as": "other"}]`), "id", "the join gives more than"},
	{"Rows", `{"id": "q0", "from": "tasks"}, ` + chain(9, `{"id": "q%d", "from": "q%[2]d", "union": ["q%[2]d"]}`) + `, {"id": "q", "from": "q9"}`, "id", "the union gives more than"},
	{"Groups", ofTasks(`"expand": {"list": "dates(today, add_days(today, 24))", "as": "d"}, "group": ["id", "d"]`), "d", "1,000,000 groups"},
	{"Series length", ofTasks(`"compute": [{"as": "n", "expr": "size(dates('1900-01-01', created))"}]`), "n", "4,000 periods"},
	{"List items", ofTasks(`"where": "` + year + `.exists(a, ` + year + `.exists(b, a < b && b < created))"`), "id", "items in all"},
	{"Expression cost", ofTasks(`"where": "(title + '` + strings.Repeat("a", 400) + `').matches('(a{1,40}){1,20}b')"`), "id", "an expression takes more than"},
	{"View cost", ofTasks(`"compute": [{"as": "x0", "expr": "1"}, ` + chain(60, `{"as": "x%d", "expr": "[1].exists(a, x%[2]d > a) || [1].exists(a, x%[2]d > a) ? 1 : 0"}`) + `]`), "x60", "the view takes more than"},
	{"Text built", ofTasks(`"compute": [{"as": "t0", "expr": "title"}, ` + chain(40, `{"as": "t%d", "expr": "t%[2]d + t%[2]d"}`) + `]`), "t40", "bytes of text"},
	{"Different texts", ofTasks(`"where": "dates(today, add_days(today, 60)).exists(d, text(id * 100 + days_between(today, d)) == title)"`), "id", "different texts"},
	{"Values in memory", `{"id": "q0", "from": "tasks", "expand": {"list": "dates(today, add_days(today, 30))", "as": "d"}}, ` +
		chain(50, `{"id": "q%[1]d", "from": "q%[2]d", "where": "id > %[1]d"}`) + `, {"id": "q", "from": "q50"}`, "id", "values at once"},
	{"Reply size", `{"id": "few", "from": "tasks", "limit": 25}, {"id": "q", "from": "few", "compute": [{"as": "t0", "expr": "title"}, ` +
		chain(14, `{"as": "t%d", "expr": "t%[2]d + t%[2]d"}`) + `]}`, "t14", "over 8 MB"},
}

// greedyExports show a page of their rows, and go past a limit when all are exported.
var greedyExports = []greedy{
	{"Rows exported", ofTasks(`"expand": {"list": "dates(today, add_days(today, 30))", "as": "d"}`), "d", "250,000 rows"},
	{"Cells exported", ofTasks(`"compute": [{"as": "days", "expr": "dates(today, add_days(today, 60))"}]`), "days", "2,000,000 cells"},
	{"Text exported", ofTasks(`"compute": [{"as": "t", "expr": "'` + strings.Repeat("a", 1500) + `'"}]`), "t", "64,000,000 bytes"},
}

func (g greedy) blueprint() string {
	return fmt.Sprintf(`{"version": 1, "title": %q, "app": "kanboard", "scope": "all", "queries": [%s],
		"widgets": [{"id": "w", "type": "table", "query": "q", "columns": [{"field": %q}]}]}`, g.limit, g.queries, g.field)
}

func ofTasks(keys string) string { return `{"id": "q", "from": "tasks", ` + keys + `}` }

// chain writes n items with commas between, each given its number and the one before.
func chain(n int, format string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = fmt.Sprintf(format, i+1, i)
	}
	return strings.Join(items, ", ")
}
