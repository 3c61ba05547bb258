// Package donecolumns keeps the owner's choice of which columns hold finished work.
package donecolumns

import (
	"context"
	"database/sql"
	"fmt"

	"graft/connectors"
	"graft/internal/store/sqlite"
)

// Choice is what the owner chose for one project.
type Choice struct {
	// Columns says whether each column counts, by its name, since an app may give a deleted column's id to the next.
	Columns map[string]bool `json:"columns"`
	// Project is the project's name. Under another, Witnesses tell it from a later project with the same id.
	Project   string               `json:"project"`
	Witnesses []connectors.Witness `json:"witnesses"`
}

// Store keeps the owner's choices for one installation.
type Store struct {
	DB   *sql.DB
	Site string
	// Member is empty in one-person mode.
	Member string
}

// All gives every choice, by project id.
func (s Store) All(ctx context.Context) (map[int64]Choice, error) {
	var choices map[int64]Choice
	err := s.DB.QueryRowContext(ctx, "SELECT json_group_object(project_id, json(choice)) FROM done_columns WHERE member = ? AND site = ?", s.Member, s.Site).
		Scan(sqlite.JSON(&choices))
	if err != nil {
		return nil, fmt.Errorf("reading which columns count as done: %w", err)
	}
	return choices, nil
}

// Save replaces a project's choice.
func (s Store) Save(ctx context.Context, project int64, choice Choice) error {
	_, err := s.DB.ExecContext(ctx, "REPLACE INTO done_columns VALUES (?, ?, ?, ?)", s.Member, s.Site, project, sqlite.JSON(choice))
	return err
}

// Forget returns a project to the default.
func (s Store) Forget(ctx context.Context, project int64) error {
	_, err := s.DB.ExecContext(ctx, "DELETE FROM done_columns WHERE member = ? AND site = ? AND project_id = ?", s.Member, s.Site, project)
	return err
}
