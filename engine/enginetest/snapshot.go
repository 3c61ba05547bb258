package enginetest

import (
	"fmt"
	"math"
	"slices"
	"time"
	_ "time/tzdata" // the same zone rules on every machine

	"graft/blueprint"
	"graft/engine/table"
	"graft/internal/xslices"
)

// Record holds values by field name. A reference is an id, and a time is "YYYY-MM-DD HH:MM" in Zone.
// A field left out is missing, or for a list empty.
type Record map[string]any

// Records gives the made-up app's data by entity, in order of id. A test may change it before making a Snapshot.
// Dana is the user; two people are called Alex Kim, and both projects have a Backlog.
func Records() map[string][]Record {
	tasks := []Record{
		{"title": "Fix the login form", "column": 1, "owner": 2, "score": 3, "spent": 1.5, "started": "2027-03-01 09:00", "due": "2027-03-05 17:00",
			"tags": []any{"bug", "urgent"}, "subtasks": []any{1, 2}, "description": "Fails on **Safari**. See https://example.org/bug"},
		{"title": "Write the changelog", "column": 2, "owner": 3, "score": 1, "spent": 0.5, "started": "2027-03-03 09:00", "due": "2027-03-08 00:00",
			"tags": []any{"docs"}, "depends_on": []any{1}},
		{"title": "Résumé upload", "column": 1, "score": 5, "due": "2027-03-09 12:30", "tags": []any{"bug"}, "subtasks": []any{3}},
		{"title": "Plan the launch", "column": 2, "owner": 1, "score": 8, "spent": 4, "started": "2027-03-10 09:00", "due": "2027-03-19 17:00",
			"depends_on": []any{1, 2}},
		{"title": "Retire the old site", "column": 2, "owner": 1, "score": 2, "spent": 2, "due": "2027-02-01 17:00", "open": false},
		{"title": "Offline mode", "column": 3, "owner": 2, "score": 13, "spent": 6, "started": "2027-02-15 09:00", "due": "2027-02-28 17:00"},
		{"title": "<b>Push</b> & pull", "column": 3, "owner": 4},
		{"title": "App icon", "column": 3, "score": 0, "due": "2027-04-02 17:00"},
	}
	for i, task := range tasks {
		task["id"], task["url"] = i+1, fmt.Sprintf("https://tracker.example/task/%d", i+1)
		task["project"], task["open"] = (task["column"].(int)+1)/2, task["open"] == nil
	}
	return map[string][]Record{
		"tasks": tasks,
		"users": {
			{"id": 1, "name": "Dana Reyes", "username": "dana"},
			{"id": 2, "name": "Alex Kim", "username": "akim"},
			{"id": 3, "name": "Alex Kim", "username": "alex"},
			{"id": 4, "name": "Bo Lind", "username": "bo"},
			{"id": 5, "name": "Idle Ivy", "username": "ivy"},
		},
		"projects": {
			{"id": 1, "name": "Website", "url": "https://tracker.example/project/1"},
			{"id": 2, "name": "Mobile", "url": "https://tracker.example/project/2"},
		},
		"columns": {
			{"id": 1, "name": "Backlog", "project": 1},
			{"id": 2, "name": "Doing", "project": 1},
			{"id": 3, "name": "Backlog", "project": 2},
		},
		"subtasks": {
			{"id": 1, "title": "Reproduce it", "task": 1, "done": true},
			{"id": 2, "title": "Add a test", "task": 1, "done": false},
			{"id": 3, "title": "Accept PDF", "task": 3, "done": false},
		},
	}
}

// Zone is the made-up user's, and Now the clock: Wednesday 10 March 2027, 09:00, when it is still Tuesday in America.
var (
	Zone = must(time.LoadLocation("Asia/Tokyo"))
	Now  = time.Date(2027, time.March, 10, 9, 0, 0, 0, Zone)
)

// Snapshot turns records into columns.
func Snapshot(records map[string][]Record) *table.Snapshot {
	snapshot := &table.Snapshot{Tables: map[string]*table.Table{}, Zone: Zone, Locale: "en-US"}
	for _, entity := range entities() {
		if entity.Subset != nil {
			continue
		}
		rows := records[entity.Name]
		columns := map[string]table.Column{}
		for _, field := range entity.Fields {
			if field.Expr == "" {
				columns[field.Name] = column(records, field.Type, xslices.Map(rows, func(row Record) any { return row[field.Name] }))
			}
		}
		snapshot.Tables[entity.Name] = &table.Table{Len: len(rows), Columns: columns}
	}
	return snapshot
}

func column(records map[string][]Record, t blueprint.Type, values []any) table.Column {
	switch t.Kind {
	case blueprint.KindBool:
		return table.Bools(xslices.Map(values, func(v any) table.Truth { return table.TruthOf(v == true) }))
	case blueprint.KindNumber:
		return table.Numbers(xslices.Map(values, number))
	case blueprint.KindTime:
		return table.Times(xslices.Map(values, instant))
	case blueprint.KindRef:
		return table.Refs{Entity: t.Entity, Rows: xslices.Map(values, func(id any) int32 {
			return int32(slices.IndexFunc(records[t.Entity], func(row Record) bool { return row["id"] == id }))
		})}
	case blueprint.KindList:
		offsets, items := []int32{0}, []any{}
		for _, v := range values {
			list, _ := v.([]any)
			items = append(items, list...)
			offsets = append(offsets, int32(len(items)))
		}
		return table.Lists{Offsets: offsets, Items: column(records, *t.Item, items)}
	}
	return table.Encode(xslices.Map(values, func(v any) string {
		text, _ := v.(string)
		return text
	}))
}

func number(v any) float64 {
	switch n := v.(type) {
	case int:
		return float64(n)
	case float64:
		return n
	}
	return math.NaN()
}

func instant(v any) int64 {
	if v == nil {
		return table.NoTime
	}
	return must(time.ParseInLocation("2006-01-02 15:04", v.(string), Zone)).Unix()
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
