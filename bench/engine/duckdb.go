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
	"strings"
	"time"

	"graft/internal/xslices"
)

// database is what DuckDB is given: the SQL that makes its tables, and their rows by name.
type database struct {
	schema string
	tables map[string][][]any
}

func stageType(stages []string) string {
	return fmt.Sprintf("CREATE TYPE stage AS ENUM ('%s');", strings.Join(stages, "', '"))
}

func timeText(t int64) any { return time.Unix(t, 0).UTC().Format(time.DateTime) }

func (d *dataset) database() database {
	return database{stageType(stages) + `
		CREATE TABLE tasks (id INTEGER, title VARCHAR, project INTEGER, owner INTEGER, stage stage, priority INTEGER,
			score INTEGER, estimated DOUBLE, spent DOUBLE, open BOOLEAN, due TIMESTAMP, finished TIMESTAMP);
		CREATE TABLE subtasks (id INTEGER, task INTEGER, done BOOLEAN, estimated DOUBLE);`,
		map[string][][]any{"tasks": d.taskRows(timeText), "subtasks": d.subtaskRows()}}
}

// measureDuckDB hands the data, as CSV files, and the queries to the script, which times them in its own process.
func measureDuckDB(ctx context.Context, script string, data database, questions []question, runs int) (*measurement, error) {
	folder, err := os.MkdirTemp("", "graft-bench")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	files := map[string]string{}
	for name, rows := range data.tables {
		files[name] = filepath.Join(folder, name+".csv")
		if err := writeCSV(files[name], rows); err != nil {
			return nil, err
		}
	}
	request, err := json.Marshal(map[string]any{
		"schema": data.schema, "files": files, "runs": runs, "queries": xslices.Map(questions, func(q question) string { return q.duckDB }),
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
