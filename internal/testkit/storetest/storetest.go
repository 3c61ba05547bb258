// Package storetest gives a test a new home quickly. It migrates one database, and copies that for each test.
package storetest

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"graft/internal/store"
)

var migrated = sync.OnceValues(func() ([]byte, error) {
	home, err := os.MkdirTemp("", "graft-home")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(home)
	db, err := store.Open(context.Background(), home)
	if err != nil {
		return nil, err
	}
	if err := db.Close(); err != nil {
		return nil, err
	}
	return os.ReadFile(filepath.Join(home, store.FileName))
})

// Home makes a folder with an empty database, which is closed when the test ends.
func Home(t testing.TB) (home string, db *sql.DB) {
	t.Helper()
	home = t.TempDir()
	data, err := migrated()
	if err := errors.Join(err, os.WriteFile(filepath.Join(home, store.FileName), data, 0o600)); err != nil {
		t.Fatal(err)
	}
	if db, err = store.Open(t.Context(), home); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return home, db
}
