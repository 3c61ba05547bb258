package kanboard_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"graft/connectors"
	"graft/connectors/kanboard"
	"graft/engine/table"
	"graft/fixtures/kanboardtest"
	"graft/internal/store"
	"graft/internal/testkit/conformance"
)

// reader is a connector under test. Readers that share a home stand for processes.
type reader struct {
	*kanboard.Connector
	t       testing.TB
	options kanboard.Options
}

func newReader(t testing.TB, k *kanboardtest.Target, adjust ...func(*kanboard.Options)) reader {
	t.Helper()
	home := t.TempDir()
	db, err := store.Open(t.Context(), home)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	options := kanboard.Options{
		Account: kanboard.Account{URL: k.URL, User: k.User, Token: k.Token, CAFile: k.CAFile, AuthHeader: k.AuthHeader},
		DB:      db, CacheDir: filepath.Join(home, "cache"), LockDir: filepath.Join(home, "locks"),
	}
	for _, change := range adjust {
		change(&options)
	}
	return reader{t: t, options: options}.another()
}

// another is a new process with the same home.
func (r reader) another() reader {
	r.t.Helper()
	var err error
	r.Connector, err = kanboard.Open(r.options)
	if err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(r.App().History.Wait)
	return r
}

// needOf reads names such as "tasks" and "tasks.title".
func needOf(names ...string) (need connectors.Need) {
	for _, name := range names {
		entity, field, _ := strings.Cut(name, ".")
		need.Fields = append(need.Fields, table.FieldName{Entity: entity, Field: field})
	}
	return need
}

var releaseRoomFields = []string{
	"open_tasks", "open_tasks.current", "open_tasks.title", "open_tasks.project", "open_tasks.owner", "open_tasks.due",
	"open_tasks.deadline", "open_tasks.done", "open_tasks.score", "projects.name", "users.name",
}

// needAll names every stored field.
func needAll() connectors.Need {
	var names []string
	for _, entity := range kanboard.Catalog().Entities {
		if entity.Recorded != nil {
			continue
		}
		names = append(names, entity.Name)
		for _, field := range entity.Fields {
			if field.Expr == "" && !field.Recorded {
				names = append(names, entity.Name+"."+field.Name)
			}
		}
	}
	return needOf(names...)
}

func inProject(need connectors.Need, project int64) connectors.Need {
	need.Page, need.PageOnly = map[string]int64{"project": project}, true
	return need
}

func (r reader) read(need connectors.Need) *connectors.Reading {
	r.t.Helper()
	reading, err := r.Read(r.t.Context(), need)
	if err != nil {
		r.t.Fatal(err)
	}
	return reading
}

// demanding is need after an evaluation that touched every task's on-demand fields.
func (r reader) demanding(need connectors.Need) connectors.Need {
	ids := r.read(need).Snapshot.Tables["tasks"].Columns["id"].(table.Numbers)
	need.Demand = table.Demand{}
	tasks, _ := r.Catalog().Entity("tasks")
	for _, name := range need.Fields {
		if field, ok := tasks.Field(name.Field); ok && field.OnDemand && strings.HasSuffix(name.Entity, "tasks") {
			need.Demand[table.FieldName{Entity: "tasks", Field: name.Field}] = ids
		}
	}
	return need
}

func (r reader) sync(need connectors.Need, freshness connectors.Freshness) {
	r.t.Helper()
	if err := r.Sync(r.t.Context(), need, freshness); err != nil {
		r.t.Fatal(err)
	}
}

// load refreshes and reads as a command does, until all that every task demands is there.
func (r reader) load(need connectors.Need, freshness connectors.Freshness) *connectors.Reading {
	r.t.Helper()
	for range 10 {
		r.sync(need, freshness)
		need, freshness = r.demanding(need), connectors.Recent
		r.sync(need, freshness)
		if reading := r.read(r.demanding(need)); reading.Progress == nil {
			return reading
		}
	}
	r.t.Fatalf("still loading: %+v", r.read(need).Progress)
	return nil
}

// record is a row as plain values: a reference is its id, and missing is nil.
type record map[string]any

// recordsOf lists an entity's rows by id.
func recordsOf(snapshot *table.Snapshot, entity string) map[int64]record {
	rows := map[int64]record{}
	records := snapshot.Tables[entity]
	for row, id := range records.Columns["id"].(table.Numbers) {
		rows[int64(id)] = record{}
		for name, column := range records.Columns {
			rows[int64(id)][name] = cellOf(snapshot, column, row)
		}
	}
	return rows
}

func everythingIn(snapshot *table.Snapshot) map[string]map[int64]record {
	all := map[string]map[int64]record{}
	for entity := range snapshot.Tables {
		all[entity] = recordsOf(snapshot, entity)
	}
	return all
}

const unreadCell = "(unread)"

func cellOf(snapshot *table.Snapshot, column table.Column, row int) any {
	if table.IsMissing(column, row) {
		return nil
	}
	switch c := column.(type) {
	case table.Bools:
		return c[row] == table.True
	case table.Numbers:
		return c[row]
	case table.Times:
		return float64(c[row])
	case table.Dates:
		return time.Unix(int64(c[row])*86400, 0).UTC().Format(time.DateOnly)
	case table.Texts:
		return c.Words[c.Codes[row]]
	case table.Refs:
		return snapshot.Tables[c.Entity].Columns["id"].(table.Numbers)[c.Rows[row]]
	case table.Lists:
		if c.Unread != nil && c.Unread[row] {
			return unreadCell
		}
		items := []any{}
		for item := c.Offsets[row]; item < c.Offsets[row+1]; item++ {
			items = append(items, cellOf(snapshot, c.Items, int(item)))
		}
		return items
	default:
		return mapCell(snapshot, column.(table.Maps), row)
	}
}

func mapCell(snapshot *table.Snapshot, column table.Maps, row int) any {
	keys, read := cellOf(snapshot, column.Keys, row).([]any)
	if !read {
		return unreadCell
	}
	values := map[string]string{}
	for i, key := range keys {
		values[key.(string)] = cellOf(snapshot, column.Values, int(column.Keys.Offsets[row])+i).(string)
	}
	return values
}

func requireWellFormed(t *testing.T, snapshot *table.Snapshot, need connectors.Need) {
	t.Helper()
	conformance.CheckSnapshot(t, kanboard.Catalog(), snapshot, need)
}
