package main

import (
	"fmt"
	"time"

	"graft/internal/testkit/historytest"
)

// historyDays is how long the simulated team has been recorded.
const historyDays = 730

// then is the time of the board.
var then = fmt.Sprintf("TIMESTAMP '%s'", now.AddDate(0, 0, -100).Format(time.DateTime))

var yearAgo = fmt.Sprintf("DATE '%s'", now.AddDate(0, 0, -364).Format(time.DateOnly))

var historyQuestions = []question{
	{
		name: "A year's cumulative flow", from: "stays",
		steps: `"as_of": {"start": "entered", "end": "left", "as": "day", "range": {"from": "add_days(today, -364)"}},
			"group": ["day", "stage"], "aggregate": [{"as": "n", "op": "count"}]`,
		columns: []string{"day", "stage", "n"},
		duckDB: `WITH steps AS (
				SELECT greatest(entered::DATE, ` + yearAgo + `) AS day, stage, count(*) AS n FROM stays GROUP BY ALL
				UNION ALL SELECT greatest("left"::DATE, ` + yearAgo + `), stage, -count(*) FROM stays WHERE "left" IS NOT NULL GROUP BY ALL),
			grid AS (SELECT ` + yearAgo + ` + range::INTEGER AS day, stage FROM range(365), (SELECT unnest(enum_range(NULL::stage))::stage AS stage))
			SELECT day, stage, sum(coalesce(sum(n), 0)) OVER (PARTITION BY stage ORDER BY day) FROM grid LEFT JOIN steps USING (day, stage) GROUP BY day, stage`,
	},
	{
		name: "Cycle-time percentiles",
		steps: `"where": "finished >= add_days(today, -364)", "group": ["project"], "aggregate": [
			{"as": "p50", "op": "percentile", "field": "cycle_days", "p": 50}, {"as": "p85", "op": "percentile", "field": "cycle_days", "p": 85},
			{"as": "p95", "op": "percentile", "field": "cycle_days", "p": 95}]`,
		columns: []string{"project", "p50", "p85", "p95"},
		duckDB: `SELECT project, p[1], p[2], p[3] FROM (SELECT project, quantile_cont(epoch(finished - began) / 86400, [0.5, 0.85, 0.95]) AS p
			FROM tasks WHERE finished >= ` + yearAgo + ` AND began <= finished GROUP BY project)`,
	},
	{
		name: "A board at a past time", from: "open_tasks",
		steps:   `"at": "add_days(now, -100)", "sort": ["-score"]`,
		widget:  `"type": "board", "lane": "stage", "columns": [{"field": "owner"}, {"field": "score", "total": "sum"}]`,
		columns: []string{"id", "title", "stage", "owner", "score"},
		duckDB: `SELECT id, title, stage, owner, score, count(*) OVER lane, sum(score) OVER lane FROM versions
			WHERE open AND since <= ` + then + ` AND until > ` + then + `
			WINDOW lane AS (PARTITION BY stage) QUALIFY row_number() OVER (PARTITION BY stage ORDER BY score DESC, id) <= 10`,
	},
}

func simulate(events int) *historytest.World {
	w := historytest.New(now, min(max(events/3000, 3), 300), historyDays+1)
	w.People = min(max(events/5000, 20), 200)
	w.Simulate(1, historyDays, events)
	return w
}

// historyDatabase gives DuckDB, ready-made from the true states, the table that suits each question best.
// Graft gets only the events, so that agreeing answers also show that it reads them right.
func historyDatabase(w *historytest.World) database {
	tables := map[string][][]any{}
	for _, t := range w.Tasks {
		tables["versions"] = append(tables["versions"], versionsOf(t)...)
		tables["stays"] = append(tables["stays"], staysOf(t)...)
		if t.Deleted == 0 {
			flow := t.Flow(now.Unix())
			tables["tasks"] = append(tables["tasks"], []any{t.ID, t.Last().Project, optionalTime(flow.Began), optionalTime(flow.Finished)})
		}
	}
	return database{stageType(historytest.Stages) + `
		CREATE TABLE tasks (id INTEGER, project INTEGER, began TIMESTAMP, finished TIMESTAMP);
		CREATE TABLE stays (task INTEGER, stage stage, entered TIMESTAMP, "left" TIMESTAMP);
		CREATE TABLE versions (id INTEGER, title VARCHAR, stage stage, owner INTEGER, score INTEGER, open BOOLEAN, since TIMESTAMP, until TIMESTAMP);`, tables}
}

func optionalTime(t int64) any {
	if t == 0 {
		return nil
	}
	return timeText(t)
}

func versionsOf(t *historytest.Task) (rows [][]any) {
	for i, s := range t.States {
		row := []any{t.ID, s.Title, historytest.Stages[s.Stage], nil, s.Score, !s.Closed, timeText(s.From), "infinity"}
		if s.Owner != 0 {
			row[3] = s.Owner
		}
		if i+1 < len(t.States) {
			row[7] = timeText(t.States[i+1].From)
		} else if t.Deleted != 0 {
			row[7] = timeText(t.Deleted)
		}
		rows = append(rows, row)
	}
	return rows
}

func staysOf(t *historytest.Task) (rows [][]any) {
	for _, stay := range t.Stays() {
		rows = append(rows, []any{t.ID, historytest.Stages[stay.Last.Stage], timeText(stay.Entered), optionalTime(stay.Left)})
	}
	return rows
}
