package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"graft/internal/store/sqlite"
)

// TeamAddresses are where a team's app is, and where its people last reached Graft.
type TeamAddresses struct {
	// App is the address that the members' tokens were given for.
	App             string
	PublicApp, Pane string
}

// ReadTeamAddresses gives the zero value for a home that has never been a team's.
func ReadTeamAddresses(ctx context.Context, q sqlite.Querier) (addresses TeamAddresses, err error) {
	err = q.QueryRowContext(ctx, "SELECT app, public_app, pane FROM team").Scan(&addresses.App, &addresses.PublicApp, &addresses.Pane)
	if errors.Is(err, sql.ErrNoRows) {
		return addresses, nil
	}
	return addresses, err
}

// SaveTeamAddresses replaces them.
func SaveTeamAddresses(ctx context.Context, q sqlite.Querier, addresses TeamAddresses) error {
	_, err := q.ExecContext(ctx, "REPLACE INTO team (id, app, public_app, pane) VALUES (1, ?, ?, ?)", addresses.App, addresses.PublicApp, addresses.Pane)
	return err
}

// RenameSite makes all that was kept under one name of an installation belong to another name of it.
// It goes by the schema: such a name is in a text column called "site". What the other name already has is kept.
func RenameSite(ctx context.Context, tx *sql.Tx, from, to string) error {
	columns, err := findColumns(ctx, tx, "c.name = 'site' AND c.type = 'TEXT' OR t.name = 'history_sites' AND c.name = 'address'")
	if err != nil {
		return err
	}
	for _, c := range columns {
		if _, err := tx.ExecContext(ctx, fmt.Sprintf("UPDATE OR IGNORE %q SET %[2]q = ? WHERE %[2]q = ?", c.table, c.name), to, from); err != nil {
			return err
		}
	}
	return nil
}
