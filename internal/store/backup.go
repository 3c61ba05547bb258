package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
)

// restoredSetting marks a database as a backup, until it is in use again and stores a notice.
const restoredSetting = "restored"

// Backup says what a backup holds.
type Backup struct {
	Bytes                             int64
	Features, Reviews, Tasks, Members int
}

// WriteBackup copies a home's database as it is at one moment, without holding up its writers.
// The file gets its name only once it is whole and checked, and only its owner may read it.
func WriteBackup(ctx context.Context, db *sql.DB, home, path string, replace bool) (Backup, error) {
	if err := checkBackupPath(home, path, replace); err != nil {
		return Backup{}, err
	}
	partial, err := os.CreateTemp(filepath.Dir(path), ".graft-backup-*.partial")
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return Backup{}, fmt.Errorf("cannot write in %s: %w", filepath.Dir(path), failure.Err)
	} else if err != nil {
		return Backup{}, err
	}
	defer os.Remove(partial.Name())
	if err := partial.Close(); err != nil {
		return Backup{}, err
	}
	backup, err := copyInto(ctx, db, partial.Name())
	if err == nil {
		err = atomic.ReplaceFile(partial.Name(), path)
	}
	if err != nil {
		// The cause is not wrapped, or a full disk would be taken for that of the home.
		return Backup{}, errors.Join(ctx.Err(), fmt.Errorf("no backup was written to %s: %s", path, err.Error()))
	}
	return backup, nil
}

func checkBackupPath(home, path string, replace bool) error {
	folder, _ := os.Stat(filepath.Dir(path)) // one that is missing is reported when writing
	homeFolder, _ := os.Stat(home)
	existing, _ := os.Lstat(path)
	isOwn := strings.HasPrefix(strings.ToLower(filepath.Base(path)), FileName) || existing != nil && !strings.HasSuffix(path, ".db")
	switch {
	case path == "" || path == "-":
		return errors.New("give the name of a file to write the backup to")
	case os.SameFile(folder, homeFolder) && isOwn:
		return fmt.Errorf("%s is one of Graft's own files; keep backups outside %s", path, home)
	case existing == nil:
		return nil
	case !existing.Mode().IsRegular():
		return fmt.Errorf("%s is not a plain file; give a name such as graft-backup.db", path)
	case !replace:
		return fmt.Errorf("%s exists already; give another name, or add --force to replace it", path)
	default:
		return nil
	}
}

// copyInto fills an empty file, and makes it ready to be used as a home's database.
func copyInto(ctx context.Context, db *sql.DB, path string) (backup Backup, err error) {
	path, err = filepath.Abs(path) // so that SQLite does not read it as an address
	if err != nil {
		return backup, err
	}
	if _, err := db.ExecContext(ctx, "VACUUM INTO ?", path); err != nil {
		return backup, err
	}
	copied, err := openFile(path)
	if err != nil {
		return backup, err
	}
	backup, err = finishBackup(ctx, copied)
	if err := errors.Join(err, copied.Close()); err != nil {
		return backup, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return backup, err
	}
	backup.Bytes = info.Size()
	return backup, nil
}

func finishBackup(ctx context.Context, db *sql.DB) (backup Backup, err error) {
	// A browser that signs out after the backup must not be signed in again by restoring it.
	if _, err := db.ExecContext(ctx, "DELETE FROM sessions"); err != nil {
		return backup, err
	}
	if _, err := db.ExecContext(ctx, "REPLACE INTO settings (name, value) VALUES (?, 1)", restoredSetting); err != nil {
		return backup, err
	}
	// With a new epoch, nothing that was cached from a later history is taken for this one's. The commit also syncs the file.
	_, err = db.ExecContext(ctx, `UPDATE history_sites SET state = json_set(state, '$.Epoch', hex(randomblob(16))); PRAGMA journal_mode = WAL`)
	if err != nil {
		return backup, err
	}
	if err := CheckIntegrity(ctx, db); err != nil {
		return backup, err
	}
	row := db.QueryRowContext(ctx, `SELECT (SELECT count(*) FROM features), (SELECT count(*) FROM reviews),
		(SELECT count(*) FROM history_tasks), (SELECT count(*) FROM members)`)
	return backup, row.Scan(&backup.Features, &backup.Reviews, &backup.Tasks, &backup.Members)
}
