package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"

	"graft/internal/filelock"
	"graft/internal/store/sqlite"
)

// ErrNewer means that a later Graft wrote the database. It is left as it was.
var ErrNewer = errors.New("it was written by a newer Graft; upgrade this one")

// A released migration is never edited. Each file's name starts with the version it leads to.
//
//go:embed migrations/*.sql
var migrationFiles embed.FS

type migration struct {
	version int
	path    string
}

func migrate(ctx context.Context, db *sql.DB, lockPath string) error {
	pending, err := pendingMigrations(ctx, db)
	if err != nil || len(pending) == 0 {
		return err
	}
	// SQLite does not wait when two processes switch to WAL at once.
	unlock, err := filelock.Wait(ctx, lockPath)
	if err != nil {
		return err
	}
	defer unlock()

	pending, err = pendingMigrations(ctx, db)
	if err != nil {
		return err
	}
	if _, err := db.ExecContext(ctx, "PRAGMA journal_mode = WAL"); err != nil {
		return err
	}
	return sqlite.Transact(ctx, db, nil, func(tx *sql.Tx) error {
		for _, step := range pending {
			if err := step.apply(ctx, tx); err != nil {
				return fmt.Errorf("%s: %w", step.path, err)
			}
		}
		return nil
	})
}

func pendingMigrations(ctx context.Context, db *sql.DB) ([]migration, error) {
	var current int
	if err := db.QueryRowContext(ctx, "PRAGMA user_version").Scan(&current); err != nil {
		return nil, err
	}
	paths, err := fs.Glob(migrationFiles, "migrations/*.sql")
	if err != nil {
		return nil, err
	}
	var pending []migration
	var last migration
	for _, last.path = range paths {
		if _, err := fmt.Sscanf(last.path, "migrations/%3d", &last.version); err != nil {
			return nil, err
		}
		if last.version > current {
			pending = append(pending, last)
		}
	}
	if current > last.version {
		return nil, fmt.Errorf("%w (its format is %d, this build reads up to %d)", ErrNewer, current, last.version)
	}
	return pending, nil
}

func (m migration) apply(ctx context.Context, tx *sql.Tx) error {
	statements, err := migrationFiles.ReadFile(m.path)
	if err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, fmt.Sprintf("%s\nPRAGMA user_version = %d;", statements, m.version))
	return err
}
