package setup

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"graft/blueprint"
	"graft/connectors"
	"graft/internal/service"
	"graft/internal/store"
	"graft/internal/store/sqlite"
	"graft/internal/xslices"
)

// Open gives a member's workspace with all of their accounts, the suspended ones too. It calls no app. Do not close it: its home is the server's.
// A member gets nothing of the server's own, such as Hermes' data or the settings of other apps.
func (s *Server) Open(ctx context.Context, member store.Member) *Graft {
	return s.open(ctx, member, true)
}

// open gives someone who is not remote a cache of their own, since what members share is kept by a process that has every member's token.
func (s *Server) open(ctx context.Context, member store.Member, remote bool) *Graft {
	options := Options{
		Home: s.options.Home, ViewTime: s.options.ViewTime, Anew: s.options.Anew, Links: s.options.Links, Now: s.options.Now,
		Accounts: Accounts{}, unusable: map[string]error{}, installations: map[string]installation{},
		member: member.Key, remote: remote, sender: s.options.sender,
	}
	for _, app := range s.apps {
		own, exists := member.Account(app.Name)
		if !exists {
			options.unusable[app.Name] = blueprint.Say("You have not given Graft your {app} token. Add it in the pane, under Settings > Account.", "app", app.Title).Err()
			continue
		}
		options.Accounts[app.Name] = s.account(app, Credentials{Login: own.Login, Token: s.TokenOf(own), Zone: own.Zone, Language: own.Language})
		if remote {
			options.installations[app.Name], _ = s.installations[app.Name]() // what cannot be opened makes the member's app unavailable, with the same error
		}
	}
	g := newGraft(ctx, s.Home, options)
	g.expected = xslices.Map(s.apps, func(app *App) string { return app.Name })
	g.putFirst(xslices.Map(member.Accounts, func(account store.MemberAccount) string { return account.App }))
	g.wire(options, "")
	return g
}

func (s *Server) account(app *App, own Credentials) Account {
	account := s.options.Accounts[app.Name]
	account.User, account.Token = own.Login, own.Token
	account.Zone, account.Language = cmp.Or(own.Zone, account.Zone), cmp.Or(own.Language, account.Language)
	return account
}

// MemberAccount is what a member's reviews in the app are bound to. A team has one installation, whose own address is not the members' concern.
func (a *App) MemberAccount(login string) string {
	if a == Apps()[0] {
		return login
	}
	return login + " (" + a.Title + ")"
}

// WithoutSuspended gives a member's workspace in which nothing shows of the apps that refuse their token.
// It shares the connections of the other apps.
func (g *Graft) WithoutSuspended(member store.Member) *Graft {
	suspended := xslices.Filter(member.Accounts, func(a store.MemberAccount) bool { return a.Suspended })
	if len(suspended) == 0 {
		return g
	}
	limited := &Graft{Home: g.Home, Member: g.Member, home: g.home, apps: slices.Clone(g.apps), expected: g.expected, accounts: g.accounts}
	for i, app := range g.apps {
		catalog := app.Catalog()
		if slices.ContainsFunc(suspended, func(a store.MemberAccount) bool { return a.App == catalog.App }) {
			refused := blueprint.Say("{app} no longer accepts your token. Give your current one in the pane, under Settings > Account.", "app", catalog.Title)
			limited.apps[i] = connectors.Unavailable(catalog, refused.Err())
		}
	}
	limited.wire(g.options, "")
	return limited
}

// EraseAccount deletes a member's account in one app, with all that it has read. It says whether it did, which it does not if that is their only one.
// Their whole cache goes, and the other apps' part is read again.
func (s *Server) EraseAccount(ctx context.Context, key string, app *App, login string) (erased bool, err error) {
	err = sqlite.Transact(ctx, s.Home.DB, nil, func(tx *sql.Tx) (err error) {
		erased, err = store.NewMembers(tx).RemoveAccount(ctx, key, app.Name, app.MemberAccount(login))
		if err != nil || !erased {
			return err
		}
		return store.EraseOwnHistory(ctx, tx, key, s.options.Accounts[app.Name].URL)
	})
	if err != nil || !erased {
		return false, err
	}
	return true, errors.Join(os.RemoveAll(cacheDir(s.Home, key)), s.Tidy(ctx), sqlite.Compact(ctx, s.Home.DB))
}

// ErrTeamHome is wrapped by the refusal of a command that does not say which of a team's members it is for.
var ErrTeamHome = errors.New("is a team's home")

// openAsMember gives the server's terminal the workspace of the member whose credentials it has, for any one app.
func openAsMember(ctx context.Context, home *service.Home, options Options) (*Graft, error) {
	server, err := newServer(ctx, home, options)
	if err != nil {
		return nil, err
	}
	var found store.Member
	var ways []string
	for _, app := range server.apps {
		ways = append(ways, app.credentialVariables())
		given := options.Accounts[app.Name].trimmed()
		member, err := server.Holder(ctx, app, Credentials{Login: given.User, Token: given.Token})
		switch {
		case errors.Is(err, store.ErrNoMember):
			continue
		case err != nil:
			return nil, err
		case !member.Uses(app.Name):
			return nil, fmt.Errorf("the token of %q has been refused; give one that works to `graft team add`", member.Login)
		case found.Key != "" && found.Key != member.Key:
			return nil, fmt.Errorf("the tokens that are set are those of two members, %q and %q; unset one", found.Login, member.Login)
		}
		found = member
	}
	if found.Key == "" {
		return nil, fmt.Errorf("%s %w; to act as a member, set %s that they joined with", home.Dir, ErrTeamHome, strings.Join(ways, ", or "))
	}
	g := server.open(ctx, found, false)
	g.accounts = AccountsState(found)
	return g.WithoutSuspended(found), nil
}

func (a *App) credentialVariables() string {
	if a.Asks(userSetting) {
		return fmt.Sprintf("%s and %s to the user name and token", a.Variable(userSetting), a.Variable(tokenSetting))
	}
	return a.Variable(tokenSetting) + " to the token"
}

// AccountsState is a text that differs whenever a member's workspace would.
func AccountsState(member store.Member) string {
	return fmt.Sprint(xslices.Map(member.Accounts, func(a store.MemberAccount) string { return fmt.Sprintf("%x %t", a.SealedToken, a.Suspended) }))
}

// hasChangedHands says that the home has become a team's since it was opened, or that the member's accounts are no longer the same.
func (g *Graft) hasChangedHands(ctx context.Context) bool {
	members := store.NewMembers(g.home.DB)
	if g.Member == "" {
		count, _ := members.Count(ctx) // what cannot be read fails the call that follows
		return count > 0
	}
	member, err := members.ByKey(ctx, g.Member)
	return err != nil || AccountsState(member) != g.accounts
}

// IsTeamHome says whether anyone has joined the home that the options name.
func IsTeamHome(ctx context.Context, options Options) (bool, error) {
	if options.Sample != nil {
		return false, nil
	}
	db, err := store.Open(ctx, options.Home)
	if err != nil {
		return false, err
	}
	defer db.Close()
	members, err := store.NewMembers(db).Count(ctx)
	return members > 0, err
}
