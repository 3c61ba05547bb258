package setup

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"graft/internal/store"
	"graft/internal/store/sqlite"
)

// FormerOwner is whoever used a team's home in one-person mode, and has not become a member yet.
type FormerOwner struct {
	// Exists is false if nothing is left of that time.
	Exists bool
	// Credentials has an entry for each app in which the home tells who they were. Its Token is empty unless one was given for the team's app.
	Credentials []Credentials
	// Accounts has the name of each account of theirs, at any address, with the name that it has for a member.
	Accounts []store.AccountRenaming
}

// Is says whether they had a user name in an app.
func (f FormerOwner) Is(app, login string) bool {
	return slices.ContainsFunc(f.Credentials, func(c Credentials) bool { return c.App == app && sameLogin(c.Login, login) })
}

// IsUnnamed says that the home does not tell who they were.
func (f FormerOwner) IsUnnamed() bool {
	return !slices.ContainsFunc(f.Credentials, func(c Credentials) bool { return c.Login != "" })
}

func sameLogin(a, b string) bool { return a != "" && norm.NFC.String(a) == norm.NFC.String(b) }

// FormerOwner goes by what `graft connect` saved, or else by whose reviews and notices the home holds.
func (s *Server) FormerOwner(ctx context.Context) (FormerOwner, error) {
	unowned, err := store.FindUnowned(ctx, s.Home.DB)
	if err != nil {
		return FormerOwner{}, err
	}
	former := FormerOwner{Exists: unowned.Exists}
	for _, app := range Apps() {
		saved, err := app.load(s.Home.Dir)
		if err != nil {
			return FormerOwner{}, err
		}
		former.Exists = former.Exists || saved.User != ""
		login := saved.User
		for _, account := range unowned.Accounts {
			if cmp.Or(account.App, Apps()[0].Name) != app.Name { // what was kept before there were several apps names none
				continue
			}
			login = cmp.Or(login, userOfAccount(account.Account))
			if sameLogin(login, userOfAccount(account.Account)) {
				former.Accounts = append(former.Accounts, store.AccountRenaming{From: account.Account, To: app.MemberAccount(login)})
			}
		}
		if own := s.formerCredentials(app, saved, login); own.Login != "" || own.Token != "" {
			former.Credentials = append(former.Credentials, own)
		}
	}
	return former, nil
}

func (s *Server) formerCredentials(app *App, saved Account, login string) Credentials {
	own := Credentials{App: app.Name, Login: login, Zone: saved.Zone, Language: saved.Language}
	given := s.options.Accounts[app.Name]
	switch {
	case given.Token != "" && app.TakesLogin() && (login == "" || sameLogin(login, given.User)):
		own.Login, own.Token = given.User, given.Token
	case s.isTeamAddress(app, saved.URL) && saved.Token != "":
		own.Token = saved.Token
	case !app.TakesLogin():
		own.Token = given.Token // the app will say whether it is theirs
	}
	return own
}

// userOfAccount gives the user name in an account's name from one-person mode, or nothing for any other text.
func userOfAccount(name string) string { return name[:max(strings.LastIndex(name, " at http"), 0)] }

func (s *Server) isTeamAddress(app *App, address string) bool {
	return app.sameAddress(address, s.options.Accounts[app.Name].URL) || app.sameAddress(address, s.options.Links.Apps[app.Name])
}

// ForgetFormerOwner deletes the unencrypted tokens of someone who has become a member, and the copies that their leaving would not reach.
func (s *Server) ForgetFormerOwner(ctx context.Context) (err error) {
	// What cannot be deleted now is no reason to keep them out.
	_ = errors.Join(os.RemoveAll(cacheDir(s.Home, "")), os.RemoveAll(filepath.Join(s.Home.Dir, "reports")), sqlite.Compact(ctx, s.Home.DB))
	for _, app := range Apps() {
		err = errors.Join(err, app.editSaved(s.Home.Dir, func(saved *Account) {
			if !s.isTeamAddress(app, saved.URL) {
				*saved = Account{DoneColumns: saved.DoneColumns}
			}
			saved.URL, saved.User, saved.Token = s.options.Accounts[app.Name].URL, "", ""
		}))
	}
	return err
}
