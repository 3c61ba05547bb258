package store

import (
	"context"
	"database/sql"
	"time"
)

// SampleSeeded gives the time at which a home's sample data was first made, which is now if it never was.
func SampleSeeded(ctx context.Context, db *sql.DB, now time.Time) (time.Time, error) {
	_, err := db.ExecContext(ctx, "INSERT OR IGNORE INTO settings (name, value) VALUES ('sample_seeded', ?)", now.Unix())
	if err != nil {
		return time.Time{}, err
	}
	var seconds int64
	err = db.QueryRowContext(ctx, "SELECT value FROM settings WHERE name = 'sample_seeded'").Scan(&seconds)
	return time.Unix(seconds, 0).UTC(), err
}

// ClaimSamplePast is true the first time that it is called in a home.
func ClaimSamplePast(ctx context.Context, db *sql.DB) (bool, error) {
	result, err := db.ExecContext(ctx, "INSERT OR IGNORE INTO settings (name, value) VALUES ('sample_past', 1)")
	if err != nil {
		return false, err
	}
	added, err := result.RowsAffected()
	return added > 0, err
}
