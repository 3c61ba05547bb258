// Package mirror keeps a copy of what one Redmine account may see, and brings it up to date with few requests.
// Any number of goroutines and processes share the copy. One at a time updates it, and the others go on reading the last saved state.
package mirror

import (
	"context"
	"path/filepath"
	"sync"
	"time"

	"graft/connectors/cache"
	"graft/connectors/permit"
	"graft/connectors/redmine/rest"
)

// format changes with the shape of any kept file. Files of another format are not seen.
const format = "1"

// Config is what a Mirror needs.
type Config struct {
	Client *rest.Client
	// Identify asks whose key the client has. It fails unless that is the account's user.
	Identify func(context.Context) (rest.User, error)
	// Name differs for each key and installation, since no key may be shown what another has read. Only its digest is written.
	Name              string
	CacheDir, LockDir string
	Now               func() time.Time
}

// Mirror is one account's copy.
type Mirror struct {
	Config
	dir, written cache.Dir
	updating     permit.Pool
	files        files

	mu       sync.Mutex
	checksum cache.Checksum // of the index
	shared   *index
}

// New touches no file yet.
func New(config Config) *Mirror {
	name := "redmine-" + cache.Digest([]byte(format+config.Name))
	dir := cache.Dir(config.CacheDir).Sub(name)
	m := &Mirror{Config: config, dir: dir, written: dir.Sub("writes"), updating: permit.Pool{Path: filepath.Join(config.LockDir, name), Size: 1}}
	m.files.keepIn(dir.Sub("blocks"))
	return m
}

// UserID is 0 before the first read.
func (m *Mirror) UserID() int64 { return m.sharedIndex().Directory.Me.ID }

// HasReadJournals says that those of all issues have been wanted before.
func (m *Mirror) HasReadJournals() bool { return m.sharedIndex().WantedAllJournals }

// Wants is the part of Redmine that a view reads. The projects, statuses, trackers and priorities always come with it.
type Wants struct {
	// Issues is the open ones, and with Closed all.
	Issues, Closed bool
	// Relations and Spent change without moving an issue's time of update, so keeping them fresh takes requests of their own.
	Relations, Spent bool
	// Journals is those of every wanted issue. Notes lists the issues whose notes are shown, in ascending order.
	Journals bool
	Notes    []int64

	TimeEntries, Members, Versions bool
	// Points is what the values of the fields of points stand for.
	Points bool
	// IssueCustom and ProjectCustom are the names of what those records' custom fields hold.
	IssueCustom, ProjectCustom bool
	// Subprojects is whether a project's pages cover those below it.
	Subprojects bool

	// Issue is the one whose page is open, which may be newer than the copy.
	Issue int64
	// Reread lists the issues to read again, as are the ends of RereadRelations. RereadSince spares the notes that were read since then.
	Reread, RereadRelations []int64
	RereadSince             time.Time
	// Identity has Redmine asked now whose the key is. Retry sends the key even if it was just refused.
	Identity, Retry bool
	// Background says that nobody waits for it. It reads nothing again merely for its age, and few journals at a time.
	Background bool
}

// lists names the scans that find the wanted issues.
func (w Wants) lists() []list {
	switch {
	case w.Closed:
		return []list{openIssues, closedIssues}
	case w.Issues:
		return []list{openIssues}
	}
	return nil
}

func (w Wants) covers(issue *Issue) bool { return w.Closed || w.Issues && !issue.Closed }
