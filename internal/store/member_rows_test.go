package store

import (
	"slices"
	"testing"

	"graft/internal/store/sqlite"
)

// sharedTables hold nothing that is one member's own.
var sharedTables = []string{
	"team", "team_apps", "sources", "departures", "sqlite_sequence",
	"logins", "sign_in_tries", // short hashes, which keep accounts from being locked
	"history_projects", "history_tasks", "history_names", // the app's own past; a trigger erases that of a member's own site
}

func TestEveryTableIsErasedWithItsMemberOrKnownToBeShared(t *testing.T) {
	db, err := Open(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	uncovered, err := sqlite.Strings(t.Context(), db, `
		WITH RECURSIVE covered (name) AS (
			SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND (`+holdsMemberKey+`)
			UNION
			SELECT t.name FROM covered, sqlite_schema t, pragma_foreign_key_list(t.name) f
			WHERE t.type = 'table' AND f."table" = covered.name AND f.on_delete = 'CASCADE')
		SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT IN covered ORDER BY name`)
	if wanted := slices.Sorted(slices.Values(sharedTables)); err != nil || !slices.Equal(uncovered, wanted) {
		t.Errorf("leaving would erase nothing of %v, where only %v are shared (%v); see holdsMemberKey", uncovered, wanted, err)
	}

	// A row that refers to an erased one by anything but the member's key would make the erasure fail.
	blocking, err := sqlite.Strings(t.Context(), db, `
		SELECT t.name FROM sqlite_schema t, pragma_foreign_key_list(t.name) f
		WHERE t.type = 'table' AND f.on_delete NOT IN ('CASCADE', 'SET NULL') AND f."table" NOT IN (SELECT value FROM json_each(?))
		AND f."table" != 'history_sites' -- its trigger removes them first
		GROUP BY t.name, f.id HAVING NOT max(f."table" = 'members' OR coalesce(f."to", '') IN ('member', 'person'))`, sqlite.JSON(sharedTables))
	if err != nil || blocking != nil {
		t.Errorf("%v would keep a member from leaving (%v)", blocking, err)
	}
}
