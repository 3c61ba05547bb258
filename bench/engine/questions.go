package main

import (
	"fmt"
	"time"
)

// question is one query, as each contender writes it.
type question struct {
	name    string
	from    string   // tasks, if it is empty
	steps   string   // of a blueprint's query
	columns []string // of the table that shows it
	widget  string   // in place of that table
	duckDB  string
	sqlite  string // when it differs
	// ordered says that the rows must also come in the same order. Graft orders groups by name, which the peers are spared.
	ordered bool
}

var timestamp = fmt.Sprintf("TIMESTAMP '%s'", now.Format(time.DateTime))

var questions = []question{
	{
		name: "Filter, group, sum",
		steps: `"where": "open && priority >= 2 && due < now", "group": ["project"],
			"aggregate": [{"as": "points", "op": "sum", "field": "score"}]`,
		columns: []string{"project", "points"},
		duckDB:  `SELECT project, sum(score) FROM tasks WHERE open AND priority >= 2 AND due < ` + timestamp + ` GROUP BY project`,
		sqlite:  fmt.Sprintf(`SELECT project, sum(score) FROM tasks WHERE open AND priority >= 2 AND due < %d GROUP BY project`, now.Unix()),
	},
	{
		name: "Two keys, four aggregates",
		steps: `"group": ["owner", "stage"], "aggregate": [{"as": "n", "op": "count"}, {"as": "points", "op": "sum", "field": "score"},
			{"as": "hours", "op": "avg", "field": "estimated"}, {"as": "most", "op": "max", "field": "spent"}]`,
		columns: []string{"owner", "stage", "n", "points", "hours", "most"},
		duckDB:  `SELECT owner, stage, count(*), sum(score), avg(estimated), max(spent) FROM tasks GROUP BY owner, stage`,
	},
	{
		name:    "Top 50 by a computed value",
		steps:   `"compute": [{"as": "urgency", "expr": "score * (priority + 1) + spent - estimated"}], "sort": ["-urgency"], "limit": 50`,
		columns: []string{"id", "title", "urgency"},
		duckDB:  `SELECT id, title, score * (priority + 1) + spent - estimated AS urgency FROM tasks ORDER BY urgency DESC, id LIMIT 50`,
		ordered: true,
	},
	{
		name: "Weekly throughput, running total",
		steps: `"compute": [{"as": "week", "expr": "week(finished)"}], "where": "finished != null", "group": ["week"],
			"aggregate": [{"as": "n", "op": "count"}], "window": [{"as": "total", "op": "running_sum", "field": "n"}]`,
		columns: []string{"week", "n", "total"},
		duckDB: `SELECT CAST(date_trunc('week', finished) AS DATE) AS week, count(*) AS n, sum(count(*)) OVER (ORDER BY week)
			FROM tasks WHERE finished IS NOT NULL GROUP BY week ORDER BY week`,
		sqlite: `SELECT date(week * 604800 - 259200, 'unixepoch'), n, sum(n) OVER (ORDER BY week)
			FROM (SELECT (finished + 259200) / 604800 AS week, count(*) AS n FROM tasks WHERE finished IS NOT NULL GROUP BY week) ORDER BY week`,
		ordered: true,
	},
	{
		name: "Case-blind text search",
		steps: `"where": "search('INVOICE', title)",
			"aggregate": [{"as": "n", "op": "count"}, {"as": "ids", "op": "sum", "field": "id"}]`,
		columns: []string{"n", "ids"},
		duckDB:  `SELECT count(*), sum(id) FROM tasks WHERE contains(lower(title), 'invoice')`,
		sqlite:  `SELECT count(*), sum(id) FROM tasks WHERE title LIKE '%INVOICE%'`,
	},
	{
		name: "Roll-up over subtasks",
		steps: `"compute": [{"as": "left", "expr": "subtasks.filter(s, !s.done).map(s, s.estimated).sum()"}], "group": ["project"],
			"aggregate": [{"as": "hours", "op": "sum", "field": "left"}, {"as": "most", "op": "max", "field": "left"}]`,
		columns: []string{"project", "hours", "most"},
		duckDB: `SELECT project, sum(coalesce(hours, 0)), max(coalesce(hours, 0)) FROM tasks
			LEFT JOIN (SELECT task, sum(estimated) AS hours FROM subtasks WHERE NOT done GROUP BY task) AS s ON s.task = tasks.id GROUP BY project`,
	},
}
