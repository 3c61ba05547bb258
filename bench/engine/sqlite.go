package main

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"strings"
	"time"

	_ "modernc.org/sqlite" // the driver
)

const sqliteSchema = `
	CREATE TABLE tasks (id INTEGER PRIMARY KEY, title TEXT, project INTEGER, owner INTEGER, stage TEXT, priority INTEGER,
		score INTEGER, estimated REAL, spent REAL, open INTEGER, due INTEGER, finished INTEGER);
	CREATE TABLE subtasks (id INTEGER PRIMARY KEY, task INTEGER, done INTEGER, estimated REAL);
	CREATE INDEX subtasks_of_task ON subtasks (task);`

func measureSQLite(ctx context.Context, d *dataset, runs int) (*measurement, error) {
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		return nil, err
	}
	defer db.Close()
	db.SetMaxOpenConns(1) // each connection would have a database of its own
	m, err := loadSQLite(ctx, db, d)
	if err != nil {
		return nil, err
	}
	for _, q := range questions {
		answer, err := timed(runs, func() ([][]any, error) { return selectAll(ctx, db, cmp.Or(q.sqlite, q.duckDB), len(q.columns)) })
		if err != nil {
			return nil, fmt.Errorf("%s: %w", q.name, err)
		}
		m.Answers = append(m.Answers, answer)
	}
	return m, nil
}

func loadSQLite(ctx context.Context, db *sql.DB, d *dataset) (*measurement, error) {
	tables := map[string][][]any{"tasks": d.taskRows(func(t int64) any { return t }), "subtasks": d.subtaskRows()}
	start := time.Now()
	if _, err := db.ExecContext(ctx, sqliteSchema+"BEGIN"); err != nil {
		return nil, err
	}
	for name, rows := range tables {
		if err := insertAll(ctx, db, name, rows); err != nil {
			return nil, err
		}
	}
	if _, err := db.ExecContext(ctx, "COMMIT"); err != nil {
		return nil, err
	}
	m := &measurement{Load: milliseconds(time.Since(start))}
	return m, db.QueryRowContext(ctx, "SELECT page_count * page_size / 1e6 FROM pragma_page_count, pragma_page_size").Scan(&m.Memory)
}

func insertAll(ctx context.Context, db *sql.DB, name string, rows [][]any) error {
	insert, err := db.PrepareContext(ctx, fmt.Sprintf("INSERT INTO %s VALUES (?%s)", name, strings.Repeat(", ?", len(rows[0])-1)))
	if err != nil {
		return err
	}
	defer insert.Close()
	for _, row := range rows {
		if _, err := insert.ExecContext(ctx, row...); err != nil {
			return err
		}
	}
	return nil
}

func selectAll(ctx context.Context, db *sql.DB, query string, width int) ([][]any, error) {
	rows, err := db.QueryContext(ctx, query)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all [][]any
	for rows.Next() {
		row, targets := make([]any, width), make([]any, width)
		for i := range row {
			targets[i] = &row[i]
		}
		if err := rows.Scan(targets...); err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, rows.Err()
}
