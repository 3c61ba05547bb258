package history

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"graft/blueprint"
	"graft/internal/store/sqlite"
)

// site is one row of history_sites, within a transaction. It holds the package's SQL.
type site struct {
	tx       *sql.Tx
	key      int64
	revision int64
	siteState

	projects map[blueprint.ID]*project // nil until they are loaded; an update writes back those that changed
	// written says that a row has changed, so that the revision must rise.
	written bool
	insert  *sql.Stmt
	byID    *sql.Stmt
}

type siteState struct {
	Epoch string
	// Fields gives each field its number. It only grows.
	Fields []string
	// Unstamped is as in Config, and Private as in the catalog. References has the fields that lead to another record.
	Unstamped, Private, References fieldSet
	// Off has the times in which recording was turned off. While it is, the last ends at forever.
	Off []period `json:",omitempty"`
	// Forgotten is that of a project that has no row yet.
	Forgotten int64 `json:",omitempty"`
	// Journal is zero unless the app keeps one.
	Journal journalState `json:",omitzero"`
}

const forever = 1 << 53

// existence is the number of Existence.
const existence = 0

// view reads a site as it was at one moment. One that has no row reads as empty.
func (s Store) view(ctx context.Context, read func(*site) error) error {
	return sqlite.Transact(ctx, s.DB, &sql.TxOptions{ReadOnly: true}, func(tx *sql.Tx) error {
		found, err := s.open(ctx, tx)
		if err != nil {
			return err
		}
		return read(found)
	})
}

// update changes a site in one transaction, during which no other process writes.
func (s Store) update(ctx context.Context, change func(*site) error) error {
	return sqlite.Transact(ctx, s.DB, nil, func(tx *sql.Tx) error {
		found, err := s.open(ctx, tx)
		if err != nil {
			return err
		}
		if found.key == 0 {
			found.Epoch = rand.Text()
			row := tx.QueryRowContext(ctx, "INSERT INTO history_sites (address, member, revision, state) VALUES (?, ?, 0, '{}') RETURNING key", s.Site, s.Member)
			if err := row.Scan(&found.key); err != nil {
				return err
			}
		}
		if err := found.loadProjects(ctx); err != nil {
			return err
		}
		found.revision++
		if err := change(found); err != nil {
			return err
		}
		return found.save(ctx)
	})
}

func (s Store) open(ctx context.Context, tx *sql.Tx) (*site, error) {
	found := &site{tx: tx, siteState: siteState{Fields: []string{Existence}}}
	row := tx.QueryRowContext(ctx, "SELECT key, revision, state FROM history_sites WHERE address = ?", s.Site)
	err := row.Scan(&found.key, &found.revision, sqlite.JSON(&found.siteState))
	if errors.Is(err, sql.ErrNoRows) {
		return found, nil
	}
	return found, err
}

func (s *site) save(ctx context.Context) error {
	if len(s.Fields) > maxFields {
		return fmt.Errorf("history can keep at most %d fields of an app", maxFields-1)
	}
	for _, p := range s.projects {
		state, err := json.Marshal(p)
		if err == nil && string(state) != p.stored {
			s.written = true
			_, err = s.tx.ExecContext(ctx, "INSERT OR REPLACE INTO history_projects (site, id, state) VALUES (?, ?, ?)", s.key, idColumn(p.ID), string(state))
		}
		if err != nil {
			return err
		}
	}
	_, err := s.tx.ExecContext(ctx, "UPDATE history_sites SET revision = ?1, state = ?2 WHERE key = ?3 AND (?4 OR state <> ?2)",
		s.revision, sqlite.JSON(s.siteState), s.key, s.written)
	return err
}

// field gives a field's number, and numbers it if it is new.
func (s *site) field(name string) int {
	if !slices.Contains(s.Fields, name) {
		s.Fields = append(s.Fields, name)
	}
	return slices.Index(s.Fields, name)
}

func (s *site) fieldSet(names []string) (set fieldSet) {
	for _, name := range names {
		set |= only(s.field(name))
	}
	return set
}

func (s *site) fieldNames(set fieldSet) (names []string) {
	for field := range set.all() {
		names = append(names, at(s.Fields, field))
	}
	return names
}

// loadProjects fills in projects, unless that is done.
func (s *site) loadProjects(ctx context.Context) error {
	if s.projects != nil {
		return nil
	}
	states, err := sqlite.Strings(ctx, s.tx, "SELECT state FROM history_projects WHERE site = ?", s.key)
	if err != nil {
		return err
	}
	s.projects = make(map[blueprint.ID]*project, len(states))
	for _, state := range states {
		p := &project{stored: state}
		if err := json.Unmarshal([]byte(state), p); err != nil {
			return err
		}
		s.projects[p.ID] = p
	}
	return nil
}

// project gives a project to read or change. One that has no row gets one.
func (s *site) project(id blueprint.ID) *project {
	if s.projects[id] == nil {
		s.projects[id] = &project{ID: id, Forgotten: s.Forgotten}
	}
	return s.projects[id]
}

// sortedProjects lists the projects by id.
func (s *site) sortedProjects() []*project {
	return slices.SortedFunc(maps.Values(s.projects), func(a, b *project) int {
		return cmp.Or(cmp.Compare(a.ID.Number(), b.ID.Number()), cmp.Compare(a.ID.Text(), b.ID.Text()))
	})
}

const selectTasks = "SELECT key, id, created, project, data FROM history_tasks WHERE site = ? AND "

// eachTask visits the tasks that meet a condition. The visitor must not use the database.
func (s *site) eachTask(ctx context.Context, withEvidence bool, visit func(*task), condition string, args ...any) error {
	rows, err := s.tx.QueryContext(ctx, selectTasks+condition, append([]any{s.key}, args...)...)
	if err != nil {
		return err
	}
	return scanTasks(rows, withEvidence, visit)
}

func scanTasks(rows *sql.Rows, withEvidence bool, visit func(*task)) error {
	defer rows.Close()
	for rows.Next() {
		t := new(task)
		var data sql.RawBytes
		if err := rows.Scan(&t.key, scannedID{&t.id}, &t.created, scannedID{&t.project}, &data); err != nil {
			return err
		}
		if err := decodeTask(t, data, withEvidence); err != nil {
			return err
		}
		if withEvidence {
			t.stored = slices.Clone(data)
		}
		visit(t)
	}
	return rows.Err()
}

// tasks lists those that meet a condition, with their evidence.
func (s *site) tasks(ctx context.Context, condition string, args ...any) (tasks []*task, err error) {
	err = s.eachTask(ctx, true, func(t *task) { tasks = append(tasks, t) }, condition, args...)
	return tasks, err
}

// tasksWithKeys asks for one at a time. Given a list, SQLite would go through all of the site's tasks.
func (s *site) tasksWithKeys(ctx context.Context, keys []Key) (tasks []*task, err error) {
	for _, key := range keys {
		found, err := s.tasks(ctx, "key = ?", key)
		if err != nil {
			return nil, err
		}
		tasks = append(tasks, found...)
	}
	return tasks, nil
}

// tasksWithID lists the tasks that have had an id, oldest first.
func (s *site) tasksWithID(ctx context.Context, id blueprint.ID) (tasks []*task, err error) {
	if s.byID == nil {
		if s.byID, err = s.tx.PrepareContext(ctx, selectTasks+"id = ? ORDER BY created"); err != nil {
			return nil, err
		}
	}
	rows, err := s.byID.QueryContext(ctx, s.key, idColumn(id))
	if err != nil {
		return nil, err
	}
	err = scanTasks(rows, true, func(t *task) { tasks = append(tasks, t) })
	return tasks, err
}

// saveTask gives a new task its key.
func (s *site) saveTask(ctx context.Context, t *task, data []byte) (err error) {
	if s.insert == nil {
		s.insert, err = s.tx.PrepareContext(ctx, `INSERT INTO history_tasks (key, site, id, created, project, revision, data) VALUES (NULLIF(?, 0), ?, ?, ?, ?, ?, ?)
			ON CONFLICT (key) DO UPDATE SET created = excluded.created, project = excluded.project, revision = excluded.revision, data = excluded.data`)
		if err != nil {
			return err
		}
	}
	s.written = true
	result, err := s.insert.ExecContext(ctx, t.key, s.key, idColumn(t.id), t.created, idColumn(t.project), s.revision, data)
	if err != nil || t.key != 0 {
		return err
	}
	key, err := result.LastInsertId()
	t.key = Key(key)
	return err
}

func (s *site) deleteTasks(ctx context.Context, condition string, args ...any) error {
	_, err := s.tx.ExecContext(ctx, "DELETE FROM history_tasks WHERE site = ? AND "+condition, append([]any{s.key}, args...)...)
	return err
}

func (s *site) deleteNames(ctx context.Context, project blueprint.ID) error {
	_, err := s.tx.ExecContext(ctx, "DELETE FROM history_names WHERE site = ? AND project = ?", s.key, idColumn(project))
	return err
}

func (s *site) names(ctx context.Context) ([]Name, error) {
	fields := func(n *Name) []any {
		return []any{&n.Entity, scannedID{&n.ID}, scannedID{&n.Project}, &n.Name, &n.Position}
	}
	return sqlite.Collect(ctx, s.tx, fields, "SELECT entity, id, project, name, position FROM history_names WHERE site = ?", s.key)
}

// saveNames replaces the names that are stored only if these are newer.
func (s *site) saveNames(ctx context.Context, names []Name, newer bool) error {
	for _, n := range names {
		result, err := s.tx.ExecContext(ctx, `INSERT INTO history_names (site, entity, id, project, name, position) VALUES (?, ?, ?, ?, ?, ?)
			ON CONFLICT DO UPDATE SET name = excluded.name, position = excluded.position WHERE ? AND (name, position) <> (excluded.name, excluded.position)`,
			s.key, n.Entity, idColumn(n.ID), idColumn(n.Project), n.Name, n.Position, newer)
		if err != nil {
			return err
		}
		rows, err := result.RowsAffected()
		if err != nil {
			return err
		}
		s.written = s.written || rows > 0
	}
	return nil
}

func idColumn(id blueprint.ID) any {
	if id.Text() != "" {
		return id.Text()
	}
	return id.Number()
}

type scannedID struct{ id *blueprint.ID }

func (s scannedID) Scan(column any) error {
	switch column := column.(type) {
	case int64:
		*s.id = blueprint.NumberID(column)
	case string:
		*s.id = blueprint.TextID(column)
	default:
		return fmt.Errorf("expected an id, found %T", column)
	}
	return nil
}
