package setup

import (
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"path/filepath"

	"graft/connectors"
	"graft/connectors/kanboard"
	"graft/connectors/kanboard/rpc"
	"graft/internal/service"
	"graft/internal/store"
)

// Credentials are a user name and a token of the main app.
type Credentials struct{ Login, Token string }

// Trimmed drops what comes with pasting.
func (c Credentials) Trimmed() Credentials {
	account := Account{User: c.Login, Token: c.Token}.trimmed()
	return Credentials{account.User, account.Token}
}

// HasTokenForm says whether the token looks like one that the app made.
func (c Credentials) HasTokenForm() bool { return kanboard.HasTokenForm(c.Token) }

// AppTitle is what the team's app is called.
func (s *Server) AppTitle() string { return kanboard.Catalog().Title }

// TokenPage is the public address of the page on which someone who is logged in to the app finds their token.
func (s *Server) TokenPage() string { return s.options.Links.Apps[kanboardName] + kanboard.TokenPage }

// Identify sends credentials to the app once, and says whose they are. The caller limits how often.
// If they hold a password, it fails with connectors.ErrPassword, and still gives the user and their token, if they have one.
func (s *Server) Identify(ctx context.Context, given Credentials) (user connectors.User, token string, err error) {
	if s.options.Accounts[kanboardName].URL == "" {
		return user, "", errNoTeamAddress
	}
	if given.Login == rpc.ApplicationUser { // it is nobody's, and its token must not be open to guessing here
		return user, "", connectors.ErrRefused
	}
	connector, err := kanboard.Open(kanboard.Options{
		Account: kanboardAccount(s.account(Member{Login: given.Login, Token: given.Token})),
		DB:      s.Home.DB, CacheDir: filepath.Join(s.Home.Dir, "cache"), LockDir: s.Home.LockDir(),
	})
	if err != nil {
		return user, "", err
	}
	return connector.Identify(ctx)
}

// TokenOf gives a member's token. It is empty if they have none, or the home lacks the key that it was encrypted with.
func (s *Server) TokenOf(member store.Member) (token string) {
	_ = store.Unseal(s.Home.Dir, member.SealedToken, &token) // they are then asked for it again
	return token
}

// HasToken says whether a token is the one that is kept for a member.
func (s *Server) HasToken(member store.Member, token string) bool {
	return token != "" && subtle.ConstantTimeCompare([]byte(s.TokenOf(member)), []byte(token)) == 1
}

// ErrTeamHome is wrapped by the refusal of a command that does not say which of a team's members it is for.
var ErrTeamHome = errors.New("is a team's home")

// openAsMember gives the server's terminal the workspace of the member whose user name and token it has.
func openAsMember(ctx context.Context, home *service.Home, options Options) (*Graft, error) {
	server, err := newServer(ctx, home, options)
	if err != nil {
		return nil, err
	}
	given := options.Accounts[kanboardName].trimmed()
	namesakes, err := store.NewMembers(home.DB).ByLogin(ctx, given.User)
	if err != nil {
		return nil, err
	}
	for _, member := range namesakes {
		if !server.HasToken(member, given.Token) {
			continue
		}
		if member.Suspended {
			return nil, fmt.Errorf("the token of %q has been refused; give one that works to `graft team add`", member.Login)
		}
		return server.Open(ctx, Member{Key: member.Key, Login: member.Login, Token: given.Token}), nil
	}
	return nil, fmt.Errorf("%s %w; to act as a member, set GRAFT_KANBOARD_USER and GRAFT_KANBOARD_TOKEN to the user name and token that they joined with", home.Dir, ErrTeamHome)
}

// hasChangedHands says that the home has become a team's since it was opened, or that the member can no longer use it.
func (g *Graft) hasChangedHands(ctx context.Context) bool {
	members := store.NewMembers(g.home.DB)
	if g.Member == "" {
		count, _ := members.Count(ctx) // what cannot be read fails the call that follows
		return count > 0
	}
	member, err := members.ByKey(ctx, g.Member)
	return err != nil || member.Suspended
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
