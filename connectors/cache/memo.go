package cache

import (
	"cmp"
	"slices"
	"sync"

	"graft/engine/table"
)

const (
	maxSnapshots    = 32
	maxSnapshotRows = 1_100_000
)

// Snapshots keeps the latest snapshot of each recently used shape. Its zero value is ready.
type Snapshots struct {
	// MaxCount and MaxRows, unless they are zero, replace the usual bounds on what is kept.
	MaxCount, MaxRows int

	mu     sync.Mutex
	recent []shaped // the last used first
}

type shaped struct {
	shape, version string
	snapshot       *table.Snapshot
	rows           int
}

// Get returns the kept snapshot of this shape if it is of this version, and otherwise builds it.
func (s *Snapshots) Get(shape, version string, build func() *table.Snapshot) *table.Snapshot {
	s.mu.Lock()
	defer s.mu.Unlock()
	entry := shaped{shape: shape, version: version}
	if i := slices.IndexFunc(s.recent, func(e shaped) bool { return e.shape == shape }); i >= 0 {
		if s.recent[i].version == version {
			entry = s.recent[i]
		}
		s.recent = slices.Delete(s.recent, i, i+1)
	}
	if entry.snapshot == nil {
		entry.snapshot = build()
		for _, records := range entry.snapshot.Tables {
			entry.rows += records.Len
		}
	}
	s.recent = slices.Insert(s.recent, 0, entry)
	for len(s.recent) > cmp.Or(s.MaxCount, maxSnapshots) || len(s.recent) > 1 && s.rows() > cmp.Or(s.MaxRows, maxSnapshotRows) {
		s.recent = slices.Delete(s.recent, len(s.recent)-1, len(s.recent))
	}
	return entry.snapshot
}

func (s *Snapshots) rows() (n int) {
	for _, entry := range s.recent {
		n += entry.rows
	}
	return n
}
