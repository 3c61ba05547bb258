package setup

import (
	"context"
	"os"
	"path/filepath"
	"reflect"
	"sync"

	"graft/internal/store"
)

// Session keeps one home open for a process that serves many calls, and follows changes of the account.
// The zero value is ready, for any number of goroutines.
type Session struct {
	mu       sync.Mutex
	graft    *Graft
	options  Options
	database os.FileInfo
}

// Open gives the Graft for the options as they are now. After a failure, the next call tries again.
func (s *Session) Open(ctx context.Context, options Options) (*Graft, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	// What is saved in a database that was deleted or replaced would be lost.
	if s.graft != nil && !os.SameFile(s.database, s.statDatabase()) {
		_ = s.graft.Close()
		s.graft = nil
	}
	switch {
	case s.graft == nil:
		opened, err := Open(ctx, options)
		if err != nil {
			return nil, err
		}
		s.graft = opened
		s.database = s.statDatabase()
	case !reflect.DeepEqual(options, s.options) || s.graft.Main().Unavailable != nil:
		s.graft = wire(ctx, s.graft.home, options)
	}
	s.options = options
	return s.graft, nil
}

// statDatabase is nil when there is no database.
func (s *Session) statDatabase() os.FileInfo {
	info, _ := os.Stat(filepath.Join(s.graft.Home, store.FileName))
	return info
}

// Close releases the home, if it was opened.
func (s *Session) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.graft == nil {
		return nil
	}
	return s.graft.Close()
}
