// Package mirror keeps a copy of one account's data on disk, in step with Kanboard, for as few calls as it can.
//
// The copy is made of parts, each the reply to one call. An index says when each was read and names the files
// of the large ones. Any process may read the copy at any time; only the one that holds the write lock changes it.
//
// No stamp in Kanboard reveals a deletion, a tag or a comment. So a poll finds the projects whose stamp moved,
// and everything else is read again in rotation, within a budget that all processes share.
//
// A Team keeps one such copy for many accounts, and shows each Member their own part of it.
package mirror

import (
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"graft/connectors/cache"
	"graft/connectors/kanboard/rpc"
	"graft/connectors/permit"
)

// format changes with the shape of any kept file. Files of another format are not seen.
const format = "2"

const indexFile = "index"

// Mirror is one process's handle on the copy.
type Mirror struct {
	own       *rpc.Client // nil in a team's copy
	team      *Team       // nil in an account's
	reader    *rpc.Reader // nil without a reader token
	now       func() time.Time
	writeLock permit.Pool

	dir, blobs, written cache.Dir
	segments            cache.Blobs[*cache.Segment]
	details             cache.Blobs[map[int64]Detail]
	matched             sync.Map     // by detailFiles, see taskDetails
	ownTrouble          atomic.Value // a string

	mu       sync.Mutex
	checksum cache.Checksum
	index    *Index
	onScreen map[int64]instant // when this process last watched each project
}

// New opens the copy of the named account. It touches no file yet.
func New(own *rpc.Client, account, cacheDir, lockDir string, now func() time.Time) *Mirror {
	name := cache.Digest([]byte(format + account))
	dir := cache.Dir(cacheDir).Sub("kanboard-" + name)
	m := &Mirror{
		own: own, now: now, writeLock: permit.Pool{Path: filepath.Join(lockDir, "reading-"+name), Size: 1},
		dir: dir, blobs: dir.Sub("parts"), written: dir.Sub("written"), onScreen: map[int64]instant{},
	}
	m.segments.Dir, m.segments.Decode = m.blobs, cache.ReadSegment
	m.details.Dir, m.details.Decode = m.blobs, decodeDetails
	return m
}

// current is the latest index. It is shared, so it must not be changed.
func (m *Mirror) current() *Index {
	m.mu.Lock()
	defer m.mu.Unlock()
	checksum := m.dir.Checksum(indexFile)
	if m.index == nil || checksum != m.checksum {
		m.index, m.checksum = loadIndex(m.dir), checksum
		if m.index.Digest == "" {
			m.checksum = cache.Checksum{} // a damaged file may be mended under the same checksum
		}
		m.retain(m.index.files())
	}
	return m.index
}

func (m *Mirror) retain(files map[string]bool) {
	m.segments.Retain(files)
	m.details.Retain(files)
	for key := range m.matched.Range {
		if !key.(detailFiles).within(files) {
			m.matched.Delete(key)
		}
	}
}

// instant is a moment on this machine's clock, in Unix milliseconds. Zero means never.
type instant int64

func (m *Mirror) instant() instant { return instant(m.now().UnixMilli()) }

// since is the distance either way, so that a clock set back does not keep things fresh.
func (now instant) since(then instant) time.Duration {
	return time.Duration(max(now-then, then-now)) * time.Millisecond
}

// Time is the zero time for an instant that is zero.
func (now instant) Time() time.Time {
	if now == 0 {
		return time.Time{}
	}
	return time.UnixMilli(int64(now)).UTC()
}
