package store

import (
	"context"
	"database/sql"
	"fmt"

	"graft/internal/store/sqlite"
)

// CheckWritable makes the smallest write that reaches the disk, and changes nothing.
func CheckWritable(ctx context.Context, db *sql.DB) error {
	return sqlite.Transact(ctx, db, nil, func(tx *sql.Tx) error {
		var version int
		if err := tx.QueryRowContext(ctx, "PRAGMA user_version").Scan(&version); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, fmt.Sprintf("PRAGMA user_version = %d", version))
		return err
	})
}
