package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"runtime"
	"time"

	"graft/blueprint"
	"graft/connectors/kanboard"
	"graft/engine"
	"graft/engine/table"
	"graft/engine/value"
	"graft/engine/view"
	"graft/engine/widget"
)

// measureGraft times whole views: the query, then the table's cells with their names and links.
func measureGraft(ctx context.Context, d *dataset, runs int) (*measurement, error) {
	before, start := liveHeap(), time.Now()
	snapshot := buildSnapshot(d)
	m := &measurement{Load: milliseconds(time.Since(start))}
	m.Memory = megabytes(liveHeap() - before)
	var plans []*engine.Plan
	for _, q := range questions {
		plan, err := compile(q)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", q.name, err)
		}
		answer, err := timed(runs, func() ([][]any, error) { return evaluate(ctx, plan, snapshot, q) })
		if err != nil {
			return nil, fmt.Errorf("%s: %w", q.name, err)
		}
		m.Answers, plans = append(m.Answers, answer), append(plans, plan)
	}
	for i, q := range questions {
		collect() // so that the query finds no scratch to use again, and all that it needs is counted
		allocated := totalAllocated()
		if _, err := evaluate(ctx, plans[i], snapshot, q); err != nil {
			return nil, fmt.Errorf("%s: %w", q.name, err)
		}
		m.Working = max(m.Working, megabytes(totalAllocated()-allocated))
	}
	return m, nil
}

func compile(q question) (*engine.Plan, error) {
	var columns []blueprint.Column
	for _, name := range q.columns {
		columns = append(columns, blueprint.Column{Field: name})
	}
	listed, err := json.Marshal(columns)
	if err != nil {
		return nil, err
	}
	shown := cmp.Or(q.widget, fmt.Sprintf(`"type": "table", "columns": %s`, listed))
	doc, err := blueprint.Read(fmt.Appendf(nil, `{"version": 1, "title": "Benchmark", "app": "kanboard",
		"queries": [{"id": "q", "from": %q, %s}], "widgets": [{"id": "w", "query": "q", %s}]}`, cmp.Or(q.from, "tasks"), q.steps, shown))
	if err != nil {
		return nil, err
	}
	return engine.Compile(doc, kanboard.Catalog())
}

// forgetful gives the same columns in new tables, which remember nothing of how their texts sort.
func forgetful(snapshot *table.Snapshot) *table.Snapshot {
	fresh := *snapshot
	fresh.Tables = map[string]*table.Table{}
	for name, known := range snapshot.Tables {
		fresh.Tables[name] = &table.Table{Len: known.Len, Columns: known.Columns, Former: known.Former, Unknown: known.Unknown}
	}
	return &fresh
}

// evaluate starts with empty memos.
func evaluate(ctx context.Context, plan *engine.Plan, snapshot *table.Snapshot, q question) ([][]any, error) {
	input := engine.Input{Snapshot: forgetful(snapshot), Now: now}
	if q.widget == "" {
		input.Limit = -1
	}
	out, err := plan.Evaluate(ctx, input)
	if err != nil {
		return nil, err
	}
	shown := out.View.Widgets[0]
	if shown.State != view.Ready || len(shown.Unknown) > 0 {
		return nil, fmt.Errorf("the widget is %s: %s%v", shown.State, shown.Message, shown.Unknown)
	}
	rows := make([][]any, len(shown.Rows))
	for i, row := range shown.Rows {
		for _, name := range q.columns {
			rows[i] = append(rows[i], value.Wire(row[name]))
		}
	}
	board, _ := shown.Body.(widget.BoardBody)
	for _, lane := range board.Lanes {
		for _, row := range lane.Rows {
			rows[row] = append(rows[row], lane.Count, lane.Totals[board.TotalFields[0].Field.Name])
		}
	}
	return rows, nil
}

// collect frees what waits in a pool too, which takes two rounds.
func collect() {
	runtime.GC()
	runtime.GC()
}

func liveHeap() uint64 {
	var stats runtime.MemStats
	collect()
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

func totalAllocated() uint64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.TotalAlloc
}
