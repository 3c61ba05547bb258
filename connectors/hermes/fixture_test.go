package hermes_test

import (
	"database/sql"
	_ "embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"graft/connectors"
	"graft/connectors/hermes"
	"graft/engine/table"
)

//go:embed testdata/state.sql
var schema string

var noon = time.Date(2027, 3, 10, 12, 0, 0, 0, time.UTC)

func ago(d time.Duration) int64 { return noon.Add(-d).Unix() }

type row = map[string]any

// fixture is a Hermes home that a test writes. Its database stays open, as a running Hermes' does.
type fixture struct {
	t   testing.TB
	dir string
	db  *sql.DB
}

func newFixture(t testing.TB) *fixture {
	t.Helper()
	dir := t.TempDir()
	db, err := sql.Open("sqlite", filepath.Join(dir, "state.db")+"?_pragma=synchronous(OFF)")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	f := &fixture{t, dir, db}
	f.exec(schema)
	return f
}

func (f *fixture) exec(statement string, args ...any) {
	f.t.Helper()
	if _, err := f.db.Exec(statement, args...); err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) insert(name string, values row) {
	f.t.Helper()
	columns := slices.Sorted(maps.Keys(values))
	var args []any
	for _, column := range columns {
		args = append(args, values[column])
	}
	f.exec(fmt.Sprintf("INSERT INTO %s (%s) VALUES (?%s)", name, strings.Join(columns, ","), strings.Repeat(",?", len(args)-1)), args...)
}

// chat adds a session, last active an hour ago unless it says otherwise. Its messages alternate, the user's first.
func (f *fixture) chat(id string, session row, messages ...string) {
	f.t.Helper()
	values := row{"id": id, "title": id, "started_at": ago(2 * time.Hour), "last_activity_at": ago(time.Hour)}
	maps.Copy(values, session)
	f.insert("sessions", values)
	for i, content := range messages {
		f.insert("messages", row{"session_id": id, "role": []string{"user", "assistant"}[i%2], "content": content, "timestamp": values["last_activity_at"]})
	}
}

func (f *fixture) write(name string, value any) {
	f.t.Helper()
	data, _ := json.Marshal(value)
	path := filepath.Join(f.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		f.t.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o600); err != nil {
		f.t.Fatal(err)
	}
}

// busyHome has something for every section of the duty board, and a near miss beside most.
func busyHome(t *testing.T) *fixture {
	f := newFixture(t)
	f.chat("asks", thread("1", "Ada"), "[Ada] Deploy it", "Staging or production?")
	f.chat("silent", nil, "Are you there")
	f.chat("done", nil, "Sum it up", "All done.")
	f.chat("old", row{"last_activity_at": ago(25 * time.Hour)}, "Sum it up", "All done.")
	f.chat("shelved", row{"archived": 1}, "Go", "Now?")
	f.chat("busy", row{"last_activity_at": ago(9 * time.Minute), "last_activity_description": "running tests"}, "Test it")
	f.chat("stuck", row{"last_activity_at": ago(11 * time.Minute)}, "Build it")
	for _, id := range []string{"busy", "stuck"} {
		f.insert("session_turn_leases", row{"conversation_id": id, "acquired_at": ago(time.Hour), "expires_at": ago(-time.Minute)})
	}
	f.insert("async_delegations", row{
		"delegation_id": "d1", "parent_session_id": "busy", "state": "finalizing", "task_json": `{"goal": "Read the logs"}`,
		"owner_pid": os.Getpid(), "dispatched_at": ago(time.Minute),
	})
	f.write("processes.json", []row{{"session_id": "p1", "command": "make serve", "pid": os.Getpid(), "started_at": ago(time.Hour)}})
	job := func(id string, next time.Duration, extra row) row {
		values := row{"id": id, "name": id, "enabled": true, "state": "scheduled", "next_run_at": noon.Add(next), "origin": nil}
		maps.Copy(values, extra)
		return values
	}
	f.write("cron/jobs.json", row{"jobs": []row{
		job("backup", time.Hour, row{"last_status": "error", "last_error": "disk full"}),
		job("digest", -time.Hour, nil),
		job("due now", -time.Minute, nil),
		job("paused", -time.Hour, row{"enabled": false, "state": "paused", "last_status": "error"}),
	}})
	f.insert("state_meta", row{"key": "goal:busy", "value": `{"goal": "Green build", "status": "active", "turns_used": 3, "max_turns": 20}`})
	f.insert("state_meta", row{"key": "goal:done", "value": `{"goal": "Dropped", "status": "cleared"}`})
	f.insert("state_meta", row{"key": "unrelated", "value": "not JSON"})
	for _, cost := range []row{{"estimated_cost_usd": 1, "actual_cost_usd": 0.25}, {"estimated_cost_usd": 0.5}} {
		maps.Copy(cost, row{"session_id": "done", "model": "m", "api_call_count": 2, "input_tokens": 100, "last_seen": ago(time.Hour)})
		f.insert("session_model_usage", cost)
	}
	return f
}

// askedLink leads to what was written in a thread an hour before noon: Discord's ids count milliseconds from 2015, shifted by 22 bits.
const askedLink = "https://discord.com/channels/10/30/1613154484224000000"

func thread(user, name string) row {
	return row{
		"source": "discord", "user_id": user, "chat_type": "thread", "chat_id": "20", "thread_id": "30",
		"origin_json": fmt.Sprintf(`{"guild_id": "10", "user_name": %q}`, name),
	}
}

func open(t testing.TB, dir string, now func() time.Time, owner ...string) *hermes.Connector {
	t.Helper()
	connector, err := hermes.Open(hermes.Options{Home: dir, Owner: owner, Now: now})
	if err != nil {
		t.Fatal(err)
	}
	return connector
}

func everything() (need connectors.Need) {
	for _, entity := range hermes.Catalog().Entities {
		need.Fields = append(need.Fields, table.FieldName{Entity: entity.Name})
	}
	return need
}

func read(t testing.TB, connector *hermes.Connector) *connectors.Reading {
	t.Helper()
	reading, err := connector.Read(t.Context(), everything())
	if err != nil {
		t.Fatal(err)
	}
	return reading
}

func (f *fixture) snapshot(owner ...string) *table.Snapshot {
	f.t.Helper()
	return read(f.t, open(f.t, f.dir, func() time.Time { return noon }, owner...)).Snapshot
}

// lines writes some fields of each record, with - for a missing value and an id for a reference.
func lines(snapshot *table.Snapshot, entity, fields string) (written []string) {
	for i := range snapshot.Tables[entity].Len {
		var cells []string
		for field := range strings.FieldsSeq(fields) {
			cells = append(cells, cell(snapshot, snapshot.Tables[entity].Columns[field], i))
		}
		written = append(written, strings.Join(cells, " | "))
	}
	return written
}

func cell(snapshot *table.Snapshot, column table.Column, i int) string {
	switch column := column.(type) {
	case table.Texts:
		if column.Codes[i] != table.NoCode {
			return column.Words[column.Codes[i]]
		}
	case table.Refs:
		if column.Rows[i] != table.NoRow {
			return cell(snapshot, snapshot.Tables[column.Entity].Columns["id"], int(column.Rows[i]))
		}
	case table.Bools:
		return fmt.Sprint(column[i] == table.True)
	case table.Numbers:
		return fmt.Sprint(column[i])
	}
	return "-"
}

func expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

// contents maps each file of a home to its bytes, SQLite's side files apart.
func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || strings.HasSuffix(path, "-shm") || strings.HasSuffix(path, "-wal") {
			return err
		}
		data, err := os.ReadFile(path)
		files[path] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}
