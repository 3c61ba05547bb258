package main

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"graft/internal/xslices"
)

// measureDuckDB hands the data, as CSV files, and the queries to the script, which times them in its own process.
func measureDuckDB(ctx context.Context, script string, d *dataset, runs int) (*measurement, error) {
	folder, err := os.MkdirTemp("", "graft-bench")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	asText := func(t int64) any { return time.Unix(t, 0).UTC().Format(time.DateTime) }
	for name, rows := range map[string][][]any{"tasks.csv": d.taskRows(asText), "subtasks.csv": d.subtaskRows()} {
		if err := writeCSV(filepath.Join(folder, name), rows); err != nil {
			return nil, err
		}
	}
	request, err := json.Marshal(map[string]any{
		"folder": folder, "stages": stages, "runs": runs, "queries": xslices.Map(questions, func(q question) string { return q.duckDB }),
	})
	if err != nil {
		return nil, err
	}
	node := exec.CommandContext(ctx, "node", script)
	node.Stdin, node.Stderr = bytes.NewReader(request), os.Stderr
	reply, err := node.Output()
	if err != nil {
		return nil, fmt.Errorf("%w; it needs Node, and `npm ci` run in %s", err, filepath.Dir(script))
	}
	m := &measurement{}
	return m, json.Unmarshal(reply, m)
}

func writeCSV(path string, rows [][]any) error {
	var out bytes.Buffer
	err := csv.NewWriter(&out).WriteAll(xslices.Map(rows, func(row []any) []string { return xslices.Map(row, cellText) }))
	if err != nil {
		return err
	}
	return os.WriteFile(path, out.Bytes(), 0o600)
}

func cellText(cell any) string {
	if cell == nil {
		return ""
	}
	return fmt.Sprint(cell)
}
