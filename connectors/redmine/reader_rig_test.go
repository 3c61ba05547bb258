package redmine_test

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/connectors/redmine"
	"graft/engine"
	"graft/engine/value"
	"graft/engine/view"
	standin "graft/fixtures/redmine"
	"graft/fixtures/redmine/site"
	"graft/internal/export"
	"graft/internal/store"
	"graft/internal/xslices"
)

// reader is an account of a stand-in Redmine, on a clock that only the test moves.
type reader struct {
	*redmine.Connector
	t       *testing.T
	server  *standin.Server
	options redmine.Options
	db      *sql.DB
	clock   *atomic.Int64

	page      view.Page
	forOthers bool
}

// readerStart is a Wednesday, at noon in Berlin.
var readerStart = time.Date(2027, time.March, 10, 11, 0, 0, 0, time.UTC)

func newReader(t *testing.T, data func(time.Time) *site.Site) *reader {
	t.Helper()
	r := &reader{t: t, clock: new(atomic.Int64)}
	r.clock.Store(readerStart.Unix())
	r.server = standin.New(standin.Options{Data: data, Now: r.now, BasePath: "/tracker"})
	return r.connect(redmine.Options{
		Account:   redmine.Account{URL: "https://redmine.example.org/tracker", Token: standin.Key, Zone: "Europe/Berlin"},
		Transport: r.server, Now: r.now,
	})
}

// connect gives the reader a new home.
func (r *reader) connect(options redmine.Options) *reader {
	r.t.Helper()
	home := r.t.TempDir()
	db, err := store.Open(r.t.Context(), home)
	if err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(func() { db.Close() })
	options.DB, options.CacheDir, options.LockDir = db, filepath.Join(home, "cache"), filepath.Join(home, "locks")
	r.options, r.db = options, db
	return r.reopened(func(*redmine.Options) {})
}

// reopened is another process on the same home.
func (r *reader) reopened(change func(*redmine.Options)) *reader {
	r.t.Helper()
	other := *r
	change(&other.options)
	var err error
	if other.Connector, err = redmine.Open(other.options); err != nil {
		r.t.Fatal(err)
	}
	return &other
}

func (r *reader) as(login string) *reader {
	return r.reopened(func(o *redmine.Options) { o.Account.Token = standin.KeyOf(login) })
}

func (r *reader) now() time.Time { return time.Unix(r.clock.Load(), 0) }

func (r *reader) wait(d time.Duration) { r.clock.Add(int64(d / time.Second)) }

// create adds an issue as Sean, who manages every project.
func (r *reader) create(project int64, change site.Change) (id int64) {
	r.t.Helper()
	r.server.Edit(func(s *site.Site) {
		issue, err := s.Create(s.Users.Get(standin.Sean), project, change, r.now())
		if err != nil {
			r.t.Fatal(err)
		}
		id = issue.ID
	})
	return id
}

// update changes an issue as Sean, a minute later.
func (r *reader) update(id int64, change site.Change) {
	r.t.Helper()
	r.wait(time.Minute)
	r.server.Edit(func(s *site.Site) {
		if err := s.Update(s.Users.Get(standin.Sean), s.Issues.Get(id), change, r.now()); err != nil {
			r.t.Fatal(err)
		}
	})
}

func (r *reader) delete(id int64) {
	r.server.Edit(func(s *site.Site) { s.Delete(s.Users.Get(standin.Sean), s.Issues.Get(id), r.now()) })
}

// plainIssues has so many issues that were last updated long ago, of which every third is closed.
func plainIssues(count int) func(time.Time) *site.Site {
	return func(now time.Time) *site.Site {
		s := standin.Team(now)
		for n := range count {
			made := now.AddDate(0, -1, 0).Add(time.Duration(n) * time.Minute)
			s.Issues.Add(site.Issue{
				Record: site.Record{Name: fmt.Sprint("Issue ", n+1)}, Project: standin.Website + int64(n%3), Tracker: 1, Priority: 2, Author: standin.Sean,
				Status: []int64{standin.StatusNew, standin.StatusClosed, standin.StatusInProgress}[n/3%3], Created: made, Updated: made,
			})
		}
		return s
	}
}

func (r *reader) compile(document []byte) *engine.Plan {
	r.t.Helper()
	doc, err := blueprint.Read(document)
	if err != nil {
		r.t.Fatalf("%s: %v", document, err)
	}
	plan, err := engine.Compile(doc, r.Catalog())
	if err != nil {
		r.t.Fatalf("%s: %v", document, err)
	}
	return plan
}

// table compiles a table of some fields. query is the query's keys.
func (r *reader) table(query string, fields ...string) *engine.Plan {
	r.t.Helper()
	columns, _ := json.Marshal(xslices.Map(fields, func(field string) blueprint.Column { return blueprint.Column{Field: field} }))
	return r.compile(fmt.Appendf(nil, `{"version": 1, "title": "Test", "app": "redmine", "places": ["page", "project_tab", "task_page"],
		"queries": [{"id": "q", %s}], "widgets": [{"id": "w", "type": "table", "query": "q", "columns": %s}]}`, query, columns))
}

func (r *reader) need(plan *engine.Plan) connectors.Need {
	return connectors.Need{Fields: plan.Fields(), Page: r.page, PageOnly: plan.PageOnly(), ForOthers: r.forOthers}
}

func (r *reader) read(need connectors.Need) *connectors.Reading {
	r.t.Helper()
	reading, err := r.Read(r.t.Context(), need)
	if err != nil {
		r.t.Fatal(err)
	}
	return reading
}

// show syncs and evaluates as the service does, fetching the notes that the plan turns out to touch.
func (r *reader) show(plan *engine.Plan, freshness connectors.Freshness) engine.Output {
	r.t.Helper()
	need := r.need(plan)
	for round := 0; ; round++ {
		if err := r.Sync(r.t.Context(), need, freshness); err != nil {
			r.t.Fatal(err)
		}
		reading := r.read(need)
		out, err := plan.Evaluate(r.t.Context(), engine.Input{Snapshot: reading.Snapshot, Now: r.now(), Page: r.page, Limit: -1})
		if unread, ok := errors.AsType[*engine.UnreadError](err); ok {
			out.Demand, err = unread.Demand, nil
		}
		if len(out.Demand) > 0 && round < 3 {
			need.Demand, freshness = need.Demand.With(out.Demand), min(freshness, connectors.Recent)
			continue
		}
		if err != nil || len(out.Errors) > 0 || len(reading.Snapshot.Loading) > 0 {
			r.t.Fatalf("%v %v; loading %v", err, out.Errors, reading.Snapshot.Loading)
		}
		return out
	}
}

// rows gives a query's rows with recent data, each as its cells joined by bars, with - for what is missing.
func (r *reader) rows(query string, fields ...string) []string {
	r.t.Helper()
	rows, _ := r.rowsAndDoubts(query, fields...)
	return rows
}

func (r *reader) rowsAndDoubts(query string, fields ...string) (rows, doubts []string) {
	r.t.Helper()
	w := r.show(r.table(query, fields...), connectors.Recent).View.Widgets[0]
	for _, row := range w.Rows {
		rows = append(rows, strings.Join(xslices.Map(fields, func(field string) string {
			if row[field] == nil {
				return "-"
			}
			return value.Text(row[field])
		}), "|"))
	}
	return rows, export.Unknown(w)
}

// expect checks a query's rows, joined by semicolons, and that history has no doubt of them.
func (r *reader) expect(want, query string, fields ...string) {
	r.t.Helper()
	rows, doubts := r.rowsAndDoubts(query, fields...)
	if got := strings.Join(rows, "; "); got != want || len(doubts) > 0 {
		r.t.Errorf("%s\n got %s %v\nwant %s", query, got, doubts, want)
	}
}

// expectAllIssues compares the copy with what the stand-in would show Dana now.
func (r *reader) expectAllIssues() {
	r.t.Helper()
	got, want := r.rows(`"from": "tasks", "sort": ["id"]`, "id", "title", "open"), []string(nil)
	r.server.Edit(func(s *site.Site) {
		for _, issue := range s.Issues.Where(func(i *site.Issue) bool { return s.Sees(s.Users.Get(standin.Dana), i) }) {
			want = append(want, fmt.Sprintf("%d|%s|%s", issue.ID, issue.Name, value.Text(!s.IsClosed(issue))))
		}
	})
	if !slices.Equal(got, want) {
		only := func(a, b []string) []string {
			return xslices.Filter(a, func(row string) bool { return !slices.Contains(b, row) })
		}
		r.t.Fatalf("the copy has %v, where Redmine has %v", only(got, want), only(want, got))
	}
}

// requestsOf counts the requests that some work makes.
func (r *reader) requestsOf(work func()) (paths map[string]int) {
	r.server.ResetLog()
	work()
	paths = map[string]int{}
	for _, request := range r.server.Requests() {
		paths[request.Path]++
	}
	return paths
}
