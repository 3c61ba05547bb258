package store

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"graft/internal/store/sqlite"
)

// lastWithOneApp is the newest format in which a team had only Kanboard.
const lastWithOneApp = 18

func TestATeamFromBeforeSeveralAppsOpensWhole(t *testing.T) {
	ctx, home := t.Context(), t.TempDir()
	old, err := sql.Open("sqlite", filepath.Join(home, FileName))
	if err != nil {
		t.Fatal(err)
	}
	all, err := pendingMigrations(ctx, old)
	if err == nil {
		err = sqlite.Transact(ctx, old, nil, func(tx *sql.Tx) error {
			for _, step := range all[:lastWithOneApp] {
				if err := step.apply(ctx, tx); err != nil {
					return err
				}
			}
			_, err := tx.ExecContext(ctx, `
				INSERT INTO team VALUES (1, 'http://own/', 'https://public/', 'https://pane/');
				INSERT INTO members VALUES ('a', 7, 'dana', 'Dana', 1, x'01', 0, 0), ('b', NULL, 'gone', '', 0, x'', 1, 0);
				INSERT INTO sessions VALUES (?, 'a', ?)`, hashOf("secret"), time.Now().Unix())
			return err
		})
	}
	if closeErr := old.Close(); err != nil || closeErr != nil {
		t.Fatal(err, closeErr)
	}

	db, err := Open(ctx, home)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	addresses, _ := ReadTeamAddresses(ctx, db)
	dana, app, _ := NewMembers(db).BySession(ctx, "secret", time.Now())
	gone, _ := NewMembers(db).ByKey(ctx, "b")
	const wanted = "{[{kanboard http://own/ https://public/}] https://pane/} kanboard true [{kanboard 7 dana Dana true false [1] 1970-01-01 00:00:00 +0000 UTC  }] gone true"
	if got := fmt.Sprintln(addresses, app, dana.Administrator, dana.Accounts, gone.Login, gone.Suspended); got != wanted+"\n" {
		t.Errorf("got %s", got)
	}
}
