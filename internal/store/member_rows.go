package store

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"graft/internal/store/sqlite"
)

// A member's rows are found from the schema, so that a new table needs no code here. They are those with the member's key
// in a column that is named "member" or "person", or that refers to such a column or to the table of members,
// and those that are deleted along with one of these. A test fails for a table that is none of that, and not known to be shared.
const holdsMemberKey = `c.name IN ('member', 'person') OR t.name = 'members' AND c.name = 'key' OR EXISTS (
	SELECT 1 FROM pragma_foreign_key_list(t.name) f WHERE f."from" = c.name AND (f."to" IN ('member', 'person') OR f."table" = 'members'))`

type column struct{ table, name string }

// findColumns lists the columns c of the tables t for which a condition holds.
func findColumns(ctx context.Context, q sqlite.Querier, condition string) ([]column, error) {
	return sqlite.Collect(ctx, q, func(c *column) []any { return []any{&c.table, &c.name} },
		"SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND ("+condition+")")
}

// onMemberColumns runs a statement, with a table for %[1]q and a column for %[2]q, on every column that holds members' keys.
func onMemberColumns(ctx context.Context, tx *sql.Tx, statement string, args ...any) (rows int64, err error) {
	columns, err := findColumns(ctx, tx, holdsMemberKey)
	if err != nil {
		return 0, err
	}
	if _, err := tx.ExecContext(ctx, "PRAGMA defer_foreign_keys = ON"); err != nil {
		return 0, err
	}
	for _, c := range columns {
		done, err := tx.ExecContext(ctx, fmt.Sprintf(statement, c.table, c.name), args...)
		if err != nil {
			return 0, err
		}
		changed, _ := done.RowsAffected() // SQLite always knows
		rows += changed
	}
	return rows, nil
}

// Departure is someone who has just left.
type Departure struct {
	Key  string
	Left time.Time
	// Compacted says that the database's file holds no trace of what was deleted.
	Compacted bool
}

// EraseMember deletes a member with all their rows. If there were any, it records a Departure that is not compacted.
func EraseMember(ctx context.Context, db *sql.DB, key string, now time.Time) error {
	if key == "" {
		return ErrNoMember
	}
	return sqlite.Transact(ctx, db, nil, func(tx *sql.Tx) error {
		rows, err := onMemberColumns(ctx, tx, "DELETE FROM %[1]q WHERE %[2]q = ?", key)
		if err != nil || rows == 0 {
			return err
		}
		_, err = tx.ExecContext(ctx, "REPLACE INTO departures (key, left_at, compacted) VALUES (?, ?, 0)", key, now.Unix())
		return err
	})
}

// EraseOwnHistory deletes the history that a member's own account recorded at an address.
func EraseOwnHistory(ctx context.Context, tx *sql.Tx, key, address string) error {
	_, err := tx.ExecContext(ctx, "DELETE FROM history_sites WHERE member = ? AND instr(address, ? || '#') = 1", key, address)
	return err
}

// Departures lists those that are not over.
func Departures(ctx context.Context, db *sql.DB) ([]Departure, error) {
	return sqlite.Collect(ctx, db, func(d *Departure) []any { return []any{&d.Key, sqlite.JSON(&d.Left), &d.Compacted} },
		"SELECT key, "+asJSONTime("left_at")+", compacted FROM departures")
}

// CompactDeparture rewrites the database's file, unless that has been done since the last of someone's rows was deleted.
func CompactDeparture(ctx context.Context, db *sql.DB, key string) error {
	pending, err := sqlite.Strings(ctx, db, "SELECT key FROM departures WHERE key = ? AND NOT compacted", key)
	if err != nil || len(pending) == 0 {
		return err
	}
	if err := sqlite.Compact(ctx, db); err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, "UPDATE departures SET compacted = 1 WHERE key = ?", key)
	return err
}

// EndDepartures forgets the compacted ones from before a time.
func EndDepartures(ctx context.Context, db *sql.DB, before time.Time) error {
	_, err := db.ExecContext(ctx, "DELETE FROM departures WHERE compacted AND left_at < ?", before.Unix())
	return err
}

// Unowned describes what a home holds from its time in one-person mode.
type Unowned struct {
	Exists bool
	// Accounts are those that its reviews, watches, notices and channels are bound to, and those used with them.
	// The one with the latest review is first. App is empty where that is not recorded.
	Accounts []AppAccount
}

// FindUnowned looks for what belongs to no member.
func FindUnowned(ctx context.Context, q sqlite.Querier) (found Unowned, err error) {
	found.Accounts, err = sqlite.Collect(ctx, q, func(a *AppAccount) []any { return []any{&a.App, &a.Account} }, `
		WITH bound (name, serial) AS (
			SELECT account, serial FROM reviews WHERE member = ''
			UNION ALL SELECT person, 0 FROM watch_states UNION ALL SELECT person, 0 FROM notices
			UNION ALL SELECT person, 0 FROM channels UNION ALL SELECT person, 0 FROM quiet_hours),
		unowned (name, serial) AS (
			SELECT name, max(serial) FROM bound WHERE name NOT IN (SELECT key FROM members UNION ALL SELECT key FROM departures) GROUP BY name)
		SELECT coalesce(linked.app, ''), coalesce(linked.account, name) AS named FROM unowned
		LEFT JOIN person_accounts own ON own.account = name LEFT JOIN person_accounts linked ON linked.person = own.person
		GROUP BY named ORDER BY max(iif(named = name, serial, -1)) DESC`)
	if err != nil {
		return found, err
	}
	err = q.QueryRowContext(ctx, `SELECT EXISTS (
		SELECT 1 FROM features WHERE member = '' UNION ALL SELECT 1 FROM done_columns WHERE member = '')`).Scan(&found.Exists)
	found.Exists = found.Exists || len(found.Accounts) > 0
	return found, err
}

// AccountRenaming is the name of an account in one-person mode, and that of the same account in a team.
type AccountRenaming struct{ From, To string }

// GiveUnowned gives a new member all that belongs to no member, and what is bound to some accounts that were theirs.
func GiveUnowned(ctx context.Context, tx *sql.Tx, member string, accounts []AccountRenaming) error {
	for _, former := range append(accounts, AccountRenaming{}) {
		// Of two accounts that watched one feature, the first keeps what it saw.
		if err := renamePerson(ctx, tx, former.From, member); err != nil {
			return err
		}
	}
	for _, former := range accounts {
		if err := NewMembers(tx).RebindReviews(ctx, member, former.From, former.To); err != nil {
			return err
		}
	}
	// One person may have connected with their password, of which this holds a hash.
	_, err := tx.ExecContext(ctx, "DELETE FROM logins WHERE state != 'refused'")
	return err
}
