package setup

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/text/unicode/norm"

	"graft/connectors/kanboard"
	"graft/internal/store"
	"graft/internal/store/sqlite"
	"graft/internal/xslices"
)

// FormerOwner is whoever used a team's home in one-person mode, and has not become a member yet.
type FormerOwner struct {
	// Exists is false if nothing is left of that time.
	Exists bool
	// Login is empty if the home does not tell, and Token unless one was given for the team's app.
	Credentials
	// Accounts are theirs, at any address.
	Accounts []string
}

// Is says whether they had a user name.
func (f FormerOwner) Is(login string) bool {
	return f.Login != "" && norm.NFC.String(f.Login) == norm.NFC.String(login)
}

// FormerOwner goes by what `graft connect` saved, or else by whose reviews and notices the home holds.
func (s *Server) FormerOwner(ctx context.Context) (FormerOwner, error) {
	saved, err := kanboardApp.load(s.Home.Dir)
	if err != nil {
		return FormerOwner{}, err
	}
	unowned, err := store.FindUnowned(ctx, s.Home.DB)
	if err != nil {
		return FormerOwner{}, err
	}
	former := FormerOwner{Exists: unowned.Exists || saved.User != ""}
	former.Login = cmp.Or(append([]string{saved.User}, xslices.Map(unowned.Accounts, kanboard.UserOfName)...)...)
	former.Accounts = xslices.Filter(unowned.Accounts, func(account string) bool { return former.Is(kanboard.UserOfName(account)) })
	given := s.options.Accounts[kanboardName]
	switch {
	case given.Token != "" && (former.Login == "" || former.Is(given.User)):
		former.Credentials = Credentials{given.User, given.Token}
	case s.isTeamAddress(saved.URL):
		former.Token = saved.Token
	}
	return former, nil
}

func (s *Server) isTeamAddress(address string) bool {
	return kanboardApp.sameAddress(address, s.options.Accounts[kanboardName].URL) || kanboardApp.sameAddress(address, s.options.Links.Apps[kanboardName])
}

// ForgetFormerOwner deletes the unencrypted token of someone who has become a member, and the copies that their leaving would not reach.
func (s *Server) ForgetFormerOwner(ctx context.Context) error {
	// What cannot be deleted now is no reason to keep them out.
	_ = errors.Join(os.RemoveAll(cacheDir(s.Home, "")), os.RemoveAll(filepath.Join(s.Home.Dir, "reports")), sqlite.Compact(ctx, s.Home.DB))
	return kanboardApp.editSaved(s.Home.Dir, func(saved *Account) {
		if !s.isTeamAddress(saved.URL) {
			*saved = Account{DoneColumns: saved.DoneColumns}
		}
		saved.URL, saved.User, saved.Token = s.options.Accounts[kanboardName].URL, "", ""
	})
}
