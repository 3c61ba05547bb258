package setup

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"

	"graft/connectors/kanboard"
	"graft/internal/service"
	"graft/internal/store"
	"graft/internal/store/sqlite"
)

// teamAddress gives the base of the team's Kanboard, or nothing if none is named. The members' tokens go only to the one that they were given for.
func teamAddress(ctx context.Context, home *service.Home, known, given string) (string, error) {
	if given == "" {
		return known, nil
	}
	base, err := kanboard.BaseURL(given)
	if err != nil {
		return "", err
	}
	members, err := store.NewMembers(home.DB).Count(ctx)
	if members > 0 && known != "" && known != base.String() {
		return "", fmt.Errorf("the team gave its tokens for the Kanboard at %s, and Graft sends them to no other address; "+
			"if that same Kanboard is now at %s, run `graft team move %[2]s`", known, base)
	}
	return base.String(), err
}

// Links are the team's public addresses. They are empty until it has been served.
func (s *Server) Links() service.Links { return s.options.Links }

// KeepAddresses records the team's addresses for other processes. What one person kept under the public address becomes
// the team's, since they will have connected to Kanboard where everyone opens it.
func (s *Server) KeepAddresses(ctx context.Context, tx *sql.Tx) error {
	addresses := store.TeamAddresses{App: s.options.Accounts[kanboardName].URL, PublicApp: s.options.Links.Apps[kanboardName], Pane: s.options.Links.Pane}
	if addresses.App == "" {
		return errNoTeamAddress
	}
	if public, err := kanboard.BaseURL(addresses.PublicApp); err == nil {
		if err := renameSite(ctx, tx, public.String(), addresses.App); err != nil {
			return err
		}
	}
	return store.SaveTeamAddresses(ctx, tx, addresses)
}

var errNoTeamAddress = errors.New("set GRAFT_KANBOARD_URL to the address at which this server reaches Kanboard")

// renameSite covers both forms in which an address is stored.
func renameSite(ctx context.Context, tx *sql.Tx, from, to string) error {
	if from == to {
		return nil
	}
	return errors.Join(store.RenameSite(ctx, tx, from, to), store.RenameSite(ctx, tx, service.SiteOf(from), service.SiteOf(to)))
}

// MoveTeam records that a team's Kanboard is at another address, and gives that address.
func MoveTeam(ctx context.Context, options Options, address string) (string, error) {
	if options.Sample != nil {
		return "", errSampleTeam
	}
	home := options.Home
	base, err := kanboard.BaseURL(address)
	if err != nil {
		return "", err
	}
	db, err := store.Open(ctx, home)
	if err != nil {
		return "", err
	}
	defer db.Close()
	err = sqlite.Transact(ctx, db, nil, func(tx *sql.Tx) error {
		addresses, err := store.ReadTeamAddresses(ctx, tx)
		if err != nil || addresses.App == "" {
			return cmp.Or(err, fmt.Errorf("%s is not a team's home", home))
		}
		if err := renameSite(ctx, tx, addresses.App, base.String()); err != nil {
			return err
		}
		addresses.App = base.String()
		return store.SaveTeamAddresses(ctx, tx, addresses)
	})
	if err != nil {
		return "", err
	}
	return base.String(), kanboardApp.editSaved(home, func(saved *Account) { saved.URL = base.String() })
}
