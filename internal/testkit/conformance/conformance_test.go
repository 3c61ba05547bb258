package conformance

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/connectors/redmine"
	"graft/engine/draft"
	"graft/engine/table"
	standin "graft/fixtures/redmine"
	"graft/fixtures/redmine/site"
	"graft/review"
)

// flaw spoils a sound connector.
type flaw func(app *connectors.App, env connectors.Environment)

// flawedSource changes what a sound one does. Each function may be nil.
type flawedSource struct {
	connectors.Source
	catalog func(*blueprint.Catalog)
	read    func(ctx context.Context, need connectors.Need, reading *connectors.Reading)
	synced  func(error) error
}

func (s flawedSource) Catalog() *blueprint.Catalog {
	catalog := *s.Source.Catalog()
	if s.catalog != nil {
		s.catalog(&catalog)
	}
	return &catalog
}

func (s flawedSource) Read(ctx context.Context, need connectors.Need) (*connectors.Reading, error) {
	sound, err := s.Source.Read(ctx, need)
	if err != nil || s.read == nil {
		return sound, err
	}
	reading := *sound
	reading.Snapshot = new(*sound.Snapshot)
	s.read(ctx, need, &reading)
	return &reading, nil
}

func (s flawedSource) Sync(ctx context.Context, need connectors.Need, freshness connectors.Freshness) error {
	err := s.Source.Sync(ctx, need, freshness)
	if err != nil && s.synced != nil {
		return s.synced(err)
	}
	return err
}

func inCatalog(spoil func(*blueprint.Catalog)) flaw {
	return func(app *connectors.App, _ connectors.Environment) {
		app.Source = flawedSource{Source: app.Source, catalog: spoil}
	}
}

func inReading(spoil func(*connectors.Reading)) flaw {
	return func(app *connectors.App, _ connectors.Environment) {
		app.Source = flawedSource{Source: app.Source, read: func(_ context.Context, _ connectors.Need, reading *connectors.Reading) { spoil(reading) }}
	}
}

func inColumn(field string, spoil func(table.Column) table.Column) flaw {
	return inReading(func(r *connectors.Reading) {
		tasks := r.Snapshot.Tables["tasks"].Copy(nil)
		tasks.Columns[field] = spoil(tasks.Columns[field])
		r.Snapshot.Tables = maps.Clone(r.Snapshot.Tables)
		r.Snapshot.Tables["tasks"] = tasks
	})
}

// flawedWriter changes what a sound one does. Each field may be unset.
type flawedWriter struct {
	connectors.Writer
	retries, trusts, forgetsBasis bool
}

func inWriter(spoiled flawedWriter) flaw {
	return func(app *connectors.App, _ connectors.Environment) {
		writer := spoiled
		writer.Writer = app.Writer
		app.Writer = writer
	}
}

func (w flawedWriter) Plan(ctx context.Context, changes []blueprint.Change) (*review.PlanResult, error) {
	planned, err := w.Writer.Plan(ctx, changes)
	if err != nil && w.trusts {
		return nil, errors.New("something went wrong")
	}
	if err == nil && w.forgetsBasis {
		planned.Plans[0].Order.Basis = nil
	}
	return planned, err
}

func (w flawedWriter) Begin(ctx context.Context, order review.Order) (review.Attempt, error) {
	attempt, err := w.Writer.Begin(ctx, order)
	if w.retries {
		return retrying{attempt}, err
	}
	return attempt, err
}

type retrying struct{ review.Attempt }

func (a retrying) Send(ctx context.Context) review.Reply {
	if reply := a.Attempt.Send(ctx); reply.Verdict != review.Unknown {
		return reply
	}
	return a.Attempt.Send(ctx)
}

func hideLacks(r *connectors.Reading) {
	r.Snapshot.Loading, r.Snapshot.Gaps, r.Progress = nil, nil, nil
}

// flaws has something for each check to find, with some words of the complaint that it must bring.
var flaws = []struct {
	check, complaint string
	spoil            flaw
}{
	{"the catalog is sound", "no template", inCatalog(func(c *blueprint.Catalog) { c.Example = "gone" })},
	{"the catalog is sound", "holds a secret", func(app *connectors.App, _ connectors.Environment) { app.Account += standin.Key }},
	{"Read never calls the app", "requests", func(app *connectors.App, _ connectors.Environment) {
		sound := app.Source
		app.Source = flawedSource{Source: sound, read: func(ctx context.Context, need connectors.Need, _ *connectors.Reading) {
			_ = sound.Sync(ctx, need, connectors.Poll)
		}}
	}},
	{"Read never calls the app", "a part passes for the whole", inReading(hideLacks)},
	{"the tables agree with the catalog", "do not ascend", inColumn("id", func(ids table.Column) table.Column {
		reversed := slices.Clone(ids.(table.Numbers))
		slices.Reverse(reversed)
		return reversed
	})},
	{"the tables agree with the catalog", "the catalog wants table.Times", inColumn("due", func(c table.Column) table.Column { return make(table.Dates, c.Len()) })},
	{"the tables agree with the catalog", "other than a row of users", inColumn("owner", func(c table.Column) table.Column {
		return table.Refs{Entity: "users", Rows: slices.Repeat([]int32{999}, c.Len())}
	})},
	{"a field is the same when read alone", "has priority 0", inReading(func(r *connectors.Reading) {
		if tasks := r.Snapshot.Tables["tasks"]; tasks.Columns["priority"] != nil && tasks.Columns["due"] == nil {
			clear(tasks.Columns["priority"].(table.Numbers))
		}
	})},
	{"templates compile and evaluate", "does not compile", inCatalog(func(c *blueprint.Catalog) {
		c.Templates = map[string][]byte{"a": []byte(`{"version": 1, "title": "A", "app": "redmine", "widgets": [{"id": "a", "type": "table", "query": "tickets"}]}`)}
	})},
	{"a change shows with a new version", "the Version has not", inReading(func(r *connectors.Reading) { r.Version = "1" })},
	{"Reread reads again", "gave no error", func(app *connectors.App, _ connectors.Environment) {
		app.Source = flawedSource{Source: app.Source, synced: func(error) error { return nil }}
	}},
	{"an outage is told", "passes for current", inReading(func(r *connectors.Reading) { r.Trouble, r.Snapshot.Gaps = "", nil })},
	{"an outage is told", "holds a secret", func(app *connectors.App, _ connectors.Environment) {
		app.Source = flawedSource{Source: app.Source, synced: func(err error) error { return fmt.Errorf("key %s: %w", standin.Key, err) }}
	}},
	{"a failed request never gives a short table", "a part passes for the whole", inReading(hideLacks)},
	{"a cut Sync resumes", "began again", func(app *connectors.App, env connectors.Environment) {
		app.Source = flawedSource{Source: app.Source, synced: func(err error) error { return errors.Join(err, os.RemoveAll(env.CacheDir)) }}
	}},
	{"the cache may be lost or shared", "a part passes for the whole", inReading(hideLacks)},
	{"a malformed change is a problem", "not blueprint.Problems", inWriter(flawedWriter{trusts: true})},
	{"one write makes one change", "a draft of set_title", func(app *connectors.App, _ connectors.Environment) { app.WhatIf = draft.SetFields }},
	{"a write is never repeated", "2 writes", inWriter(flawedWriter{retries: true})},
	{"a write is never repeated", "not stale", inWriter(flawedWriter{forgetsBasis: true})},
}

func spoiledRedmine(spoil flaw) Setup {
	return func(t testing.TB, now func() time.Time) Subject {
		server := standin.New(standin.Options{Now: now, Data: standin.Sample(3)})
		return Subject{
			Server: server, Secrets: []string{standin.Key}, Writes: func() int { return len(server.WritesSent()) },
			Changes: []blueprint.Change{{Action: "set_title", Record: blueprint.NumberID(1), Values: map[string]any{"title": "Renamed"}}},
			Change: func() {
				server.Edit(func(s *site.Site) { s.Issues.Get(1).Name, s.Issues.Get(1).Updated = now().String(), now() })
			},
			Open: func(env connectors.Environment, address string) connectors.App {
				account := redmine.Account{URL: address, Token: standin.Key}
				connector, err := redmine.Open(redmine.Options{Account: account, DB: env.DB, CacheDir: env.CacheDir, LockDir: env.LockDir, Now: now})
				if err != nil {
					t.Fatal(err)
				}
				app := connector.App()
				spoil(&app, env)
				return app
			},
		}
	}
}

// listener keeps a check's complaints, in place of failing the test.
type listener struct {
	testing.TB
	complaints []string
}

func (l *listener) Errorf(format string, args ...any) {
	l.complaints = append(l.complaints, fmt.Sprintf(format, args...))
}

func (l *listener) Fatalf(format string, args ...any) {
	l.Errorf(format, args...)
	runtime.Goexit()
}

func TestEachCheckCanFail(t *testing.T) {
	for _, check := range checks {
		tried := false
		for _, flaw := range flaws {
			if flaw.check != check.name {
				continue
			}
			tried = true
			heard := &listener{TB: t}
			var running sync.WaitGroup
			running.Go(func() { check.run(newTrial(heard, spoiledRedmine(flaw.spoil))) })
			running.Wait()
			if !strings.Contains(strings.Join(heard.complaints, "\n"), flaw.complaint) {
				t.Errorf("%q does not say %q, but %q", check.name, flaw.complaint, heard.complaints)
			}
		}
		if !tried {
			t.Errorf("%q has no flaw to find", check.name)
		}
	}
}
