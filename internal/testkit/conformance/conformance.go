// Package conformance holds a connector to the contract of package connectors. A connector's test calls [Run].
package conformance

import (
	"context"
	"net/http"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/engine/table"
	"graft/fixtures/standin"
	"graft/internal/testkit/storetest"
)

// Subject is a connector with a new installation of its app, which has some records of most entities.
type Subject struct {
	// Open opens the connector as a new process would. address is where Server is served.
	Open func(env connectors.Environment, address string) connectors.App
	// Change changes a record behind Graft's back, differently each time. In an app with a Writer, it is that of the first of Changes.
	Change func()

	// Server is the app, if it is reached over HTTP. The suite then counts, breaks and cuts its requests.
	Server http.Handler
	// Break is for any other app. It makes the app unreadable until mend is called.
	Break func() (mend func())
	// Secrets must be in no message and no file.
	Secrets []string
	// Gaps names those that the account has even when all is well.
	Gaps []string

	// Changes are for an app with a Writer. Each is made in turn, and must be allowed after those before it.
	// The first must set a field, and have an undo.
	Changes []blueprint.Change
	// Writes counts the writes that have reached Server.
	Writes func() int
	// Unforeseen names the fields, such as "tasks.url", that a draft need not get right.
	Unforeseen []string
}

// Setup makes a Subject whose connector, and whose app if it has one, goes by the clock now.
type Setup func(t testing.TB, now func() time.Time) Subject

// checks each get a Subject of their own.
var checks = []struct {
	name string
	run  func(*trial)
}{
	{"the catalog is sound", checkCatalog},
	{"Read never calls the app", checkReadIsOffline},
	{"the tables agree with the catalog", checkTables},
	{"a field is the same when read alone", checkFieldsAlone},
	{"templates compile and evaluate", checkTemplates},
	{"a change shows with a new version", checkChanges},
	{"Reread reads again", checkReread},
	{"an outage is told", checkOutage},
	{"a failed request never gives a short table", checkFailedRequests},
	{"a cut Sync resumes", checkResuming},
	{"the cache may be lost or shared", checkCache},
	{"a malformed change is a problem", checkMalformedChanges},
	{"one write makes one change", checkWrites},
	{"a write is never repeated", checkLostReply},
}

// Run makes every check, each as a subtest.
func Run(t *testing.T, setup Setup) {
	for _, check := range checks {
		t.Run(check.name, func(t *testing.T) { check.run(newTrial(t, setup)) })
	}
}

// trial is one check of one Subject, with a home of its own.
type trial struct {
	testing.TB
	Subject
	clock   *standin.Clock
	network *network
	env     connectors.Environment
	// app is the first process's.
	app connectors.App
}

func newTrial(tb testing.TB, setup Setup) *trial {
	t := &trial{TB: tb, clock: standin.NewClock(time.Date(2027, 3, 10, 12, 0, 0, 0, time.UTC))}
	t.Subject = setup(tb, t.clock.Now)
	t.network = serve(tb, t.Server, t.Secrets)
	t.moveHome()
	return t
}

// moveHome starts again with nothing kept.
func (t *trial) moveHome() {
	home, db := storetest.Home(t)
	t.env = connectors.Environment{DB: db, CacheDir: filepath.Join(home, "cache"), LockDir: filepath.Join(home, "locks")}
	t.app = t.open()
}

// open starts another process in the same home.
func (t *trial) open() connectors.App {
	app := t.Open(t.env, t.network.address)
	t.check(app.Unavailable)
	if app.History != nil {
		t.Cleanup(app.History.Wait)
	}
	return app
}

func (t *trial) check(err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// everything is the need of a view that reads every field of the present.
func everything(catalog *blueprint.Catalog) (need connectors.Need) {
	for _, entity := range catalog.Entities {
		if entity.Recorded != nil || entity.Subset != nil {
			continue
		}
		need.Fields = append(need.Fields, table.FieldName{Entity: entity.Name})
		for _, field := range entity.Fields {
			if field.Expr == "" && !field.Recorded {
				need.Fields = append(need.Fields, table.FieldName{Entity: entity.Name, Field: field.Name})
			}
		}
	}
	return need
}

// demandAll is what a view demands that touches every record.
func demandAll(catalog *blueprint.Catalog, need connectors.Need, snapshot *table.Snapshot) table.Demand {
	demand := table.Demand{}
	for _, name := range need.Fields {
		entity, _ := catalog.Stored(name.Entity)
		field, declared := entity.Field(name.Field)
		if records := snapshot.Tables[entity.Name]; declared && field.OnDemand && records != nil && records.Len > 0 {
			demand[table.FieldName{Entity: entity.Name, Field: field.Name}] = records.Columns["id"]
		}
	}
	return demand
}

// read also checks the form of every snapshot that the suite sees.
func (t *trial) read(app connectors.App, need connectors.Need) *connectors.Reading {
	t.Helper()
	reading, err := app.Read(t.Context(), need)
	if err != nil {
		t.Fatalf("Read failed: %v", err)
	}
	if !need.StatusOnly {
		CheckSnapshot(t, app.Catalog(), reading.Snapshot, need)
	}
	return reading
}

// readAll reads every field, and demands every record's.
func (t *trial) readAll(app connectors.App) (connectors.Need, *connectors.Reading) {
	t.Helper()
	need := everything(app.Catalog())
	need.Demand = demandAll(app.Catalog(), need, t.read(app, need).Snapshot)
	return need, t.read(app, need)
}

// maxRounds bounds how often a view is read, and then demands more.
const maxRounds = 8

// syncAll refreshes as a command does, until nothing is left to read or a Sync fails.
func (t *trial) syncAll(ctx context.Context, app connectors.App, freshness connectors.Freshness) error {
	need, _ := t.readAll(app)
	for range maxRounds {
		if err := app.Sync(ctx, need, freshness); err != nil {
			return err
		}
		var reading *connectors.Reading
		if need, reading = t.readAll(app); reading.Progress == nil && !hasUnread(reading.Snapshot) {
			break
		}
		freshness = connectors.Recent
	}
	return nil
}

// load gives a reading of everything, which must be whole.
func (t *trial) load(app connectors.App, freshness connectors.Freshness) *connectors.Reading {
	t.Helper()
	if err := t.syncAll(t.Context(), app, freshness); err != nil {
		t.Fatalf("Sync failed: %v", err)
	}
	_, reading := t.readAll(app)
	if t.admitsLack(reading) || reading.Trouble != "" || reading.Progress != nil {
		t.Fatalf("after a Sync, the reading is not whole: loading %v, gaps %v, failed %v, trouble %q, progress %v",
			reading.Snapshot.Loading, reading.Snapshot.Gaps, reading.Snapshot.Failed, reading.Trouble, reading.Progress)
	}
	return reading
}

// admitsLack says that no view would pass the reading off as whole.
func (t *trial) admitsLack(reading *connectors.Reading) bool {
	s := reading.Snapshot
	hasGap := slices.ContainsFunc(s.Gaps, func(gap table.Gap) bool { return !slices.Contains(t.Gaps, gap.Name) })
	return len(s.Loading) > 0 || hasGap || len(s.Failed) > 0 || hasUnread(s)
}
