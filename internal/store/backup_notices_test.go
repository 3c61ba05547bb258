package store

import (
	"database/sql"
	"path/filepath"
	"testing"

	"graft/internal/store/sqlite"
)

func TestARestoredBackupGivesNoNoticeAnIDThatWasUsed(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	open := func(home string) *sql.DB {
		db, err := Open(t.Context(), home)
		check(err)
		t.Cleanup(func() { db.Close() })
		return db
	}
	var last int64
	raise := func(db *sql.DB) {
		t.Helper()
		notices := make([]Notice, 1)
		check(sqlite.Transact(t.Context(), db, nil, func(tx *sql.Tx) error { return NewNotices(db, "dana").Add(t.Context(), tx, notices) }))
		if notices[0].ID <= last {
			t.Errorf("the id %d came after %d", notices[0].ID, last)
		}
		last = notices[0].ID
	}
	home, restored := t.TempDir(), t.TempDir()
	db := open(home)
	raise(db)
	_, err := WriteBackup(t.Context(), db, home, filepath.Join(restored, FileName), false)
	check(err)
	raise(db)
	if last != 2 {
		t.Errorf("making a backup moved the ids on to %d", last)
	}
	db = open(restored)
	raise(db)
	raise(db)
}
