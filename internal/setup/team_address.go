package setup

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"graft/internal/service"
	"graft/internal/store"
	"graft/internal/store/sqlite"
	"graft/internal/xslices"
)

// teamAddress gives the base of the team's installation. The members' tokens go only to the one that they were given for.
func (a *App) teamAddress(ctx context.Context, home *service.Home, known, given string) (string, error) {
	if given == "" {
		return known, nil
	}
	base, err := a.baseURL(given)
	if err != nil || known == "" || known == base.String() {
		return fmt.Sprint(base), err
	}
	members, err := store.NewMembers(home.DB).List(ctx)
	if slices.ContainsFunc(members, a.hasAccount) {
		return "", fmt.Errorf("the team gave its tokens for the %s at %s, and Graft sends them to no other address; "+
			"if that same %[1]s is now at %[3]s, run `graft team move%[4]s %[3]s`", a.Title, known, base, a.flag())
	}
	return base.String(), err
}

func (a *App) hasAccount(member store.Member) bool {
	_, exists := member.Account(a.Name)
	return exists
}

// Links are the team's public addresses. They are empty until it has been served.
func (s *Server) Links() service.Links { return s.options.Links }

// KeepAddresses records the team's addresses for other processes. What one person kept under a public address becomes
// the team's, since they will have connected to the app where everyone opens it.
func (s *Server) KeepAddresses(ctx context.Context, tx *sql.Tx) error {
	if len(s.apps) == 0 {
		return errNoTeamAddress
	}
	addresses := store.TeamAddresses{Pane: s.options.Links.Pane}
	for _, app := range s.apps {
		kept := store.TeamApp{App: app.Name, Address: s.options.Accounts[app.Name].URL, Public: s.options.Links.Apps[app.Name]}
		if public, err := app.baseURL(kept.Public); err == nil {
			if err := renameSite(ctx, tx, public.String(), kept.Address); err != nil {
				return err
			}
		}
		addresses.Apps = append(addresses.Apps, kept)
	}
	return store.SaveTeamAddresses(ctx, tx, addresses)
}

var errNoTeamAddress = fmt.Errorf("set %s to the address at which this server reaches that app",
	strings.Join(xslices.Map(Apps(), func(app *App) string { return app.Variable(urlSetting) }), " or "))

// renameSite covers both forms in which an address is stored.
func renameSite(ctx context.Context, tx *sql.Tx, from, to string) error {
	if from == to {
		return nil
	}
	return errors.Join(store.RenameSite(ctx, tx, from, to), store.RenameSite(ctx, tx, service.SiteOf(from), service.SiteOf(to)))
}

// MoveTeam records that one of a team's apps is at another address, and gives that address. The name may be empty if the team has only one.
func MoveTeam(ctx context.Context, options Options, name, address string) (*App, string, error) {
	if options.Sample != nil {
		return nil, "", errSampleTeam
	}
	db, err := store.Open(ctx, options.Home)
	if err != nil {
		return nil, "", err
	}
	defer db.Close()
	var app *App
	err = sqlite.Transact(ctx, db, nil, func(tx *sql.Tx) error {
		known, err := store.ReadTeamAddresses(ctx, tx)
		if err != nil {
			return err
		}
		if app, err = appToMove(known, name, options.Home); err != nil {
			return err
		}
		base, err := app.baseURL(address)
		if err != nil {
			return err
		}
		moved := known.Of(app.Name)
		address = base.String()
		if err := renameSite(ctx, tx, moved.Address, address); err != nil {
			return err
		}
		moved.Address = address
		return store.SaveTeamAddresses(ctx, tx, store.TeamAddresses{Apps: []store.TeamApp{moved}, Pane: known.Pane})
	})
	if err != nil {
		return nil, "", err
	}
	return app, address, app.editSaved(options.Home, func(saved *Account) { saved.URL = address })
}

// appToMove never guesses among several, which would send one app's tokens to another.
func appToMove(known store.TeamAddresses, name, home string) (*App, error) {
	switch {
	case len(known.Apps) == 0:
		return nil, fmt.Errorf("%s is not a team's home", home)
	case name == "" && len(known.Apps) > 1:
		return nil, errors.New("the team has several apps; say with --app which one has moved")
	case name == "":
		return FindApp(known.Apps[0].App)
	}
	app, err := FindApp(name)
	if err == nil && known.Of(app.Name).Address == "" {
		return nil, fmt.Errorf("the team does not use %s", app.Title)
	}
	return app, err
}

// Drop forgets one of the team's apps, in which no member may have an account any more.
func (s *Server) Drop(ctx context.Context, app *App) error {
	if err := os.RemoveAll(app.savedIn(s.Home.Dir)); err != nil {
		return err
	}
	return store.DropTeamApp(ctx, s.Home.DB, app.Name)
}
