package service

import (
	"context"
	"database/sql"
	"path/filepath"
	"sync"

	"graft/internal/store"
)

// Home is a folder with its database, and the plans compiled from it.
// It is safe for any number of goroutines, and is shared with other processes.
type Home struct {
	Dir string
	DB  *sql.DB

	plans sync.Map // the newest compiled revision of each feature, by id
}

// OpenHome opens a folder, and creates or upgrades its database. Closing DB releases it.
func OpenHome(ctx context.Context, dir string) (*Home, error) {
	db, err := store.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	return &Home{Dir: dir, DB: db}, nil
}

// LockDir holds the locks by which processes tell that another is alive.
func (h *Home) LockDir() string { return filepath.Join(h.Dir, "locks") }
