package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"

	"graft/internal/store/sqlite"
)

// TeamAddresses are where a team's apps are, and where its people last reached Graft.
type TeamAddresses struct {
	// Apps begin with the main one.
	Apps []TeamApp
	Pane string
}

// TeamApp is one of a team's apps. Address is the one that the members' tokens were given for.
type TeamApp struct{ App, Address, Public string }

// Of gives the zero value for an app that the team does not have.
func (t TeamAddresses) Of(app string) TeamApp {
	at := slices.IndexFunc(t.Apps, func(kept TeamApp) bool { return kept.App == app })
	if at < 0 {
		return TeamApp{}
	}
	return t.Apps[at]
}

// ReadTeamAddresses gives the zero value for a home that has never been a team's.
func ReadTeamAddresses(ctx context.Context, q sqlite.Querier) (addresses TeamAddresses, err error) {
	addresses.Apps, err = sqlite.Collect(ctx, q, func(a *TeamApp) []any { return []any{&a.App, &a.Address, &a.Public, &addresses.Pane} },
		"SELECT app, address, public, pane FROM team_apps, team ORDER BY team_apps.rowid")
	return addresses, err
}

// SaveTeamAddresses replaces the pane's, and those of the apps given. A new app comes after those that the team has.
func SaveTeamAddresses(ctx context.Context, q sqlite.Querier, addresses TeamAddresses) error {
	for _, app := range addresses.Apps {
		_, err := q.ExecContext(ctx, "INSERT INTO team_apps VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET address = ?2, public = ?3", app.App, app.Address, app.Public)
		if err != nil {
			return err
		}
	}
	_, err := q.ExecContext(ctx, "REPLACE INTO team (id, pane) VALUES (1, ?)", addresses.Pane)
	return err
}

// DropTeamApp forgets an app's addresses, unless a member has an account there.
func DropTeamApp(ctx context.Context, q sqlite.Querier, app string) error {
	_, err := q.ExecContext(ctx, "DELETE FROM team_apps WHERE app = ?1 AND NOT EXISTS (SELECT 1 FROM member_accounts WHERE app = ?1)", app)
	return err
}

// RenameSite makes all that was kept under one name of an installation belong to another name of it.
// It goes by the schema: such a name is in a text column called "site", where # and an account may follow it. What the other name already has is kept.
func RenameSite(ctx context.Context, tx *sql.Tx, from, to string) error {
	columns, err := findColumns(ctx, tx, "c.name = 'site' AND c.type = 'TEXT' OR t.name = 'history_sites' AND c.name = 'address'")
	if err != nil {
		return err
	}
	for _, c := range columns {
		const rename = "UPDATE OR IGNORE %q SET %[2]q = ?1 || substr(%[2]q, length(?2) + 1) WHERE instr(%[2]q || '#', ?2 || '#') = 1"
		if _, err := tx.ExecContext(ctx, fmt.Sprintf(rename, c.table, c.name), to, from); err != nil {
			return err
		}
	}
	return nil
}
