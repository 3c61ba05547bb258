package kanboard_test

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"graft/connectors/kanboard"
	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/fixtures/standin/site"
)

// world is a stand-in and a reader on one clock, which moves only when told to.
type world struct {
	*kanboardtest.Target
	reader
	clock *standin.Clock
}

func newWorld(t testing.TB, data func(time.Time) *site.Site) world {
	clock := standin.NewClock(time.Date(2027, 3, 10, 12, 0, 0, 0, time.UTC))
	k := kanboardtest.Standin(t, standin.Options{Now: clock.Now, Data: data})
	k.Standin.Edit(func(*site.Site) {})
	clock.Advance(time.Minute)
	return world{Target: k, clock: clock, reader: newReader(t, k, func(o *kanboard.Options) { o.Now, o.Transport = clock.Now, k.Standin })}
}

// callsDuring counts by procedure what Kanboard is asked while work runs.
func (w world) callsDuring(work func()) map[string]int {
	w.Standin.ResetLog()
	work()
	return w.Standin.Counts().ByMethod
}

func (r reader) keptFiles() (paths []string) {
	_ = filepath.WalkDir(filepath.Dir(r.options.CacheDir), func(path string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() && !strings.Contains(path, "graft.db") { // opening the database would drop this process's locks on it
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

func (r reader) requireNotKept(secrets ...string) {
	r.t.Helper()
	for _, path := range r.keptFiles() {
		data, _ := os.ReadFile(path)
		for _, secret := range secrets {
			if bytes.Contains(data, []byte(secret)) {
				r.t.Errorf("%s holds %q", path, secret)
			}
		}
	}
}
