package conformance

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"graft/blueprint"
	"graft/connectors"
)

// later is long enough for any data to be due again, and any pause after a failure to be over.
const later = 10 * time.Minute

func checkReadIsOffline(t *trial) {
	_, first := t.readAll(t.app)
	if t.network.count() > 0 {
		t.Errorf("Open and Read made %d requests", t.network.count())
	}
	if len(first.Snapshot.Loading) > 0 && (first.Progress == nil || !first.AsOf.IsZero()) {
		t.Errorf("before the first Sync, Progress must be set and AsOf zero")
	}
	whole := recordsOf(t.load(t.app, connectors.Recent).Snapshot)
	t.wantWholeOrAdmitted("before the first Sync", first, whole)

	t.clock.Advance(later)
	t.Change()
	t.network.reset(nil)
	_, again := t.readAll(t.app)
	if diff := recordsOf(again.Snapshot).differences(whole); diff != "" || t.network.count() > 0 {
		t.Errorf("Read called the app, with %d requests%s", t.network.count(), diff)
	}
}

func (t *trial) wantWholeOrAdmitted(when string, reading *connectors.Reading, whole records) {
	t.Helper()
	if diff := recordsOf(reading.Snapshot).differences(whole); diff != "" && !t.admitsLack(reading) {
		t.Fatalf("%s, a part passes for the whole:%s", when, diff)
	}
}

func (t *trial) wantWhole(when string, app connectors.App, whole records) {
	t.Helper()
	if diff := recordsOf(t.load(app, connectors.Recent).Snapshot).differences(whole); diff != "" {
		t.Fatalf("%s, the data is wrong:%s", when, diff)
	}
}

// statusVersion is the Version of a Read that wants no tables.
func (t *trial) statusVersion(app connectors.App) string {
	need, _ := t.readAll(app)
	need.StatusOnly = true
	return t.read(app, need).Version
}

func checkChanges(t *trial) {
	for _, way := range []struct {
		name      string
		freshness connectors.Freshness
		wait      time.Duration
	}{{"Anew", connectors.Anew, time.Second}, {"Recent", connectors.Recent, 61 * time.Second}, {"Poll", connectors.Poll, later}} {
		before := t.load(t.app, connectors.Anew)
		was, status := recordsOf(before.Snapshot), t.statusVersion(t.app)
		t.clock.Advance(time.Second)
		t.Change()
		t.clock.Advance(way.wait)
		after := t.load(t.app, way.freshness)
		switch {
		case recordsOf(before.Snapshot).differences(was) != "":
			t.Errorf("a Sync with %s changed a snapshot that had been handed out", way.name)
		case recordsOf(after.Snapshot).differences(was) == "":
			t.Errorf("a Sync with %s missed a change", way.name)
		case after.Version == before.Version || t.statusVersion(t.app) == status:
			t.Errorf("after a Sync with %s the data has changed, and the Version has not", way.name)
		}
	}
}

// checkReread is for an app with a Writer, whose reviews have their records read again before a write.
func checkReread(t *trial) {
	t.ledger()
	before := t.load(t.app, connectors.Recent)
	need, _ := t.readAll(t.app)
	action, _ := t.app.Catalog().Action(t.Changes[0].Action)
	need.Reread = map[string][]blueprint.ID{action.Entity: {t.Changes[0].Record}}
	t.clock.Advance(time.Second)
	t.Change()
	t.check(t.app.Sync(t.Context(), need, connectors.Reread))
	if recordsOf(t.read(t.app, need).Snapshot).differences(recordsOf(before.Snapshot)) == "" {
		t.Errorf("a Sync with Reread missed a change")
	}
	t.clock.Advance(time.Second)
	defer t.breakApp()()
	if t.app.Sync(t.Context(), need, connectors.Reread) == nil {
		t.Errorf("a Sync with Reread gave no error while the app was down")
	}
}

// breakApp fails every read until mend is called.
func (t *trial) breakApp() (mend func()) {
	if t.Server == nil {
		return t.Break()
	}
	t.network.reset(func(_ int, w http.ResponseWriter, r *http.Request) { t.network.fail(serverError, t.Server, w, r) })
	return func() { t.network.reset(nil) }
}

func checkOutage(t *trial) {
	before := t.load(t.app, connectors.Recent)
	whole := recordsOf(before.Snapshot)
	t.clock.Advance(later)
	mend := t.breakApp()
	err := t.syncAll(t.Context(), t.app, connectors.Recent)
	for _, app := range []connectors.App{t.app, t.open()} {
		_, reading := t.readAll(app)
		t.wantWholeOrAdmitted("while the app is down", reading, whole)
		if !t.admitsLack(reading) && (reading.Trouble == "" || reading.AsOf.After(before.AsOf)) {
			t.Errorf("while the app is down, old data passes for current: the trouble is %q, and AsOf has moved by %v", reading.Trouble, reading.AsOf.Sub(before.AsOf))
		}
		t.checkNoSecret("a failure's message", err, reading.Trouble, reading.Snapshot.Gaps, reading.Snapshot.Failed)
	}
	if t.app.Doctor != nil {
		t.checkNoSecret("a diagnosis", t.app.Doctor.Diagnose(t.Context()))
	}
	if t.app.Writer != nil {
		_, err := t.app.Writer.Plan(t.Context(), t.Changes[:1])
		refusal := t.app.Writer.Authenticate(t.Context())
		if err == nil || refusal == nil {
			t.Errorf("while the app is down, Plan gives %v and Authenticate %v", err, refusal)
		}
		t.checkNoSecret("the Writer's error", err, refusal)
	}
	mend()
	t.clock.Advance(later)
	recovered := recordsOf(t.load(t.app, connectors.Recent).Snapshot)
	t.eachFile(filepath.Dir(t.env.CacheDir), func(path string) {
		data, _ := os.ReadFile(path) // one that has gone meanwhile holds nothing
		for _, secret := range t.Secrets {
			if bytes.Contains(data, []byte(secret)) {
				t.Errorf("%s holds a secret", path)
			}
		}
	})
	t.moveHome()
	t.wantWhole("after an outage", t.app, recovered)
}

func (t *trial) checkNoSecret(what string, values ...any) {
	t.Helper()
	for _, secret := range t.Secrets {
		if text := fmt.Sprint(values...); strings.Contains(text, secret) {
			t.Errorf("%s holds a secret: %s", what, text)
		}
	}
}

// eachFile leaves out the database, since opening that would drop this process's locks on it.
func (t *trial) eachFile(dir string, visit func(path string)) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error { // a connector may keep nothing on disk
		if err == nil && !entry.IsDir() && !strings.HasPrefix(entry.Name(), "graft.db") {
			visit(path)
		}
		return nil
	})
}

// countRequests reads everything from nothing.
func (t *trial) countRequests() (whole records, requests int) {
	if t.Server == nil {
		t.Skip("the app is not reached over HTTP")
	}
	whole = recordsOf(t.load(t.app, connectors.Recent).Snapshot)
	return whole, t.network.count()
}

// maxFailures is how many of the requests of a first read are failed, each in a read of its own.
const maxFailures = 12

func checkFailedRequests(t *trial) {
	whole, requests := t.countRequests()
	for round := range min(requests, maxFailures) {
		// The first requests differ the most, so the steps between those that are tried grow.
		failing := 1 + max(round, (requests-1)*round*round*round/((maxFailures-1)*(maxFailures-1)*(maxFailures-1)))
		t.moveHome()
		var failed string
		t.network.reset(func(n int, w http.ResponseWriter, r *http.Request) {
			if n != failing {
				t.Server.ServeHTTP(w, r)
				return
			}
			failed = r.URL.RequestURI()
			t.network.fail(round%kindsOfFailure, t.Server, w, r)
		})
		err := t.syncAll(t.Context(), t.app, connectors.Recent)
		t.network.reset(nil)
		when := fmt.Sprintf("after request %d (%s) failed", failing, failed)
		_, reading := t.readAll(t.app)
		t.wantWholeOrAdmitted(when, reading, whole)
		t.checkNoSecret("a failure's message", err, reading.Trouble, reading.Snapshot.Gaps, reading.Snapshot.Failed)
		t.clock.Advance(later)
		t.wantWhole(when+" and the app recovered", t.app, whole)
	}
}

func checkResuming(t *trial) {
	whole, requests := t.countRequests()
	t.moveHome()
	ctx, cut := context.WithCancel(t.Context())
	defer cut()
	t.network.reset(func(n int, w http.ResponseWriter, r *http.Request) {
		if n == requests*3/4+1 {
			cut()
			panic(http.ErrAbortHandler)
		}
		t.Server.ServeHTTP(w, r)
	})
	if err := t.syncAll(ctx, t.app, connectors.Recent); err == nil {
		t.Errorf("a Sync that was cut gave no error")
	}
	other := t.open()
	_, reading := t.readAll(other)
	t.wantWholeOrAdmitted("after a cut Sync", reading, whole)
	t.network.reset(nil)
	t.wantWhole("after a cut Sync and another", other, whole)
	if rest := t.network.count(); rest >= requests && requests >= 4 {
		t.Errorf("a cut Sync began again: another process made %d requests, and a whole read takes %d", rest, requests)
	}
}

func checkCache(t *trial) {
	var syncs sync.WaitGroup
	for _, app := range []connectors.App{t.app, t.app, t.open()} {
		syncs.Go(func() {
			if err := app.Sync(t.Context(), everything(app.Catalog()), connectors.Recent); err != nil {
				t.Errorf("a Sync beside others failed: %v", err)
			}
		})
	}
	syncs.Wait()
	shared := recordsOf(t.load(t.app, connectors.Recent).Snapshot)
	t.moveHome()
	t.wantWhole("after several Syncs at once", t.app, shared)

	t.eachFile(t.env.CacheDir, func(path string) { t.check(os.Truncate(path, 20)) })
	other := t.open()
	_, reading := t.readAll(other)
	t.wantWholeOrAdmitted("with a damaged cache", reading, shared)
	t.wantWhole("after the cache was damaged", other, shared)

	t.check(os.RemoveAll(t.env.CacheDir))
	_, reading = t.readAll(other)
	t.wantWholeOrAdmitted("with the cache deleted under a running process", reading, shared)
	t.wantWhole("after the cache was deleted", other, shared)
}
