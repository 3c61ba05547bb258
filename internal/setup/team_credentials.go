package setup

import (
	"context"
	"crypto/subtle"
	"time"

	"golang.org/x/text/language"

	"graft/connectors"
	"graft/internal/store"
)

// Credentials are what someone gives a team for one app.
type Credentials struct {
	// App is empty for the team's main app. Login is empty if the app takes a token alone.
	App, Login, Token string
	// Zone and Language are their own, for an app that does not tell them. Either may be empty.
	Zone, Language string
}

// Tidy drops what comes with pasting, and what the app has no use for.
func (a *App) Tidy(c Credentials) Credentials {
	given := map[string]string{userSetting: c.Login, tokenSetting: c.Token}
	if _, err := time.LoadLocation(c.Zone); err == nil {
		given[zoneSetting] = c.Zone
	}
	if tag, err := language.Parse(c.Language); err == nil {
		given[languageSetting] = tag.String()
	}
	account := a.AccountFrom(func(setting string) string { return given[setting] }).trimmed()
	return Credentials{App: a.Name, Login: account.User, Token: account.Token, Zone: account.Zone, Language: account.Language}
}

// TakesLogin says that a token is given with a user name, and that wrong ones can lock that user's account.
func (a *App) TakesLogin() bool { return a.Asks(userSetting) }

// HasTokenForm says whether a text looks like a token that the app made.
func (a *App) HasTokenForm(text string) bool { return a.hasTokenForm == nil || a.hasTokenForm(text) }

// TokenPage is the public address of the page on which someone who is logged in to an app finds their token.
func (s *Server) TokenPage(app *App) string { return s.options.Links.Apps[app.Name] + app.TokenPage }

// Identify sends credentials to an app once, and says whose they are. The caller limits how often.
// If they hold a password, it fails with connectors.ErrPassword, and still gives the user and their token, if they have one.
func (s *Server) Identify(ctx context.Context, app *App, given Credentials) (user connectors.User, token string, err error) {
	return app.identify(ctx, s.opening(s.account(app, given)))
}

// ExistedAt says whether the user whom Identify found for some credentials is known to have had their id at an earlier time.
func (s *Server) ExistedAt(ctx context.Context, app *App, given Credentials, user int64, at time.Time) (bool, error) {
	if app.existedAt == nil {
		return true, nil
	}
	return app.existedAt(ctx, s.opening(s.account(app, given)), user, at)
}

// TokenOf gives the token of a member's account. It is empty if there is none, or the home lacks the key that it was encrypted with.
func (s *Server) TokenOf(account store.MemberAccount) (token string) {
	_ = store.Unseal(s.Home.Dir, account.SealedToken, &token) // they are then asked for it again
	return token
}

// HasToken says whether a token is the one that is kept for a member in an app.
func (s *Server) HasToken(member store.Member, app *App, token string) bool {
	account, exists := member.Account(app.Name)
	return exists && token != "" && subtle.ConstantTimeCompare([]byte(s.TokenOf(account)), []byte(token)) == 1
}

// Holder finds the member for whom some credentials are kept, without calling the app. It fails with store.ErrNoMember.
func (s *Server) Holder(ctx context.Context, app *App, given Credentials) (store.Member, error) {
	members := store.NewMembers(s.Home.DB)
	var candidates []store.Member
	var err error
	if app.TakesLogin() {
		candidates, err = members.ByLogin(ctx, app.Name, given.Login)
	} else {
		candidates, err = members.List(ctx)
	}
	if err != nil {
		return store.Member{}, err
	}
	for _, member := range candidates {
		if s.HasToken(member, app, given.Token) {
			return member, nil
		}
	}
	return store.Member{}, store.ErrNoMember
}
