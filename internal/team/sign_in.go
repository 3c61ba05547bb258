package team

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"time"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"graft/blueprint"
	"graft/connectors"
	"graft/internal/setup"
)

// An app that takes a user name locks an account at the seventh failure in a row, however far apart they are. So time gives a name no tries back:
// only a login that works does. A kept token that is revoked can fail twice before every process knows, which leaves four.
const (
	// oddTries is for what does not look like a token, so that passwords and slips cannot use up all the tries.
	oddTries = 2
	// usualTries is for anyone.
	usualTries = 3
	// memberTries is for someone who has the member's old token or session, so that a stranger cannot use up theirs.
	memberTries = 4
)

const (
	// guessesPerMinute bounds the calls that wrong tokens cause for one member, and namesPerMinute the names that may fail.
	guessesPerMinute = 6
	namesPerMinute   = 30
	// maxCredentialBytes is more than any user name or token takes.
	maxCredentialBytes = 1000
)

// SignIn gives the seat of whoever has these credentials, who joins if they had not. A token that has changed replaces the kept one.
// earlierSession is the one that their browser has, if any.
func (t *Team) SignIn(ctx context.Context, given Credentials, earlierSession string) (Seat, error) {
	browser, _, _ := t.members.BySession(ctx, earlierSession, t.Now()) // without one, they are a stranger
	return t.signIn(ctx, entrant{Credentials: given}, browser.Key)
}

// Add is SignIn for the server's terminal. The first to be added also gets what the home holds of an owner whom it does not name.
func (t *Team) Add(ctx context.Context, given Credentials) (Seat, error) {
	return t.signIn(ctx, entrant{Credentials: given, isClaimant: true}, "")
}

// AddAccount gives a member an account in another app, or a new token for one that they have. A new token ends all of their sessions and agent keys.
func (t *Team) AddAccount(ctx context.Context, member Member, given Credentials) (Seat, error) {
	return t.signIn(ctx, entrant{Credentials: given, joins: member.Key}, member.Key)
}

// signIn takes the key of the member who is known to be asking, if any.
func (t *Team) signIn(ctx context.Context, e entrant, asker string) (_ Seat, err error) {
	if e.app, err = t.server.App(e.App); err != nil {
		return Seat{}, err
	}
	e.Credentials = e.app.Tidy(e.Credentials)
	if err := checkForm(e.app, e.Credentials); err != nil {
		return Seat{}, err
	}
	candidates, err := t.candidatesFor(ctx, e.app, e.Credentials)
	if err != nil {
		return Seat{}, err
	}
	limit := oddTries
	switch {
	case asker != "" && !e.app.TakesLogin():
		limit = memberTries
	case e.app.HasTokenForm(e.Token):
		limit = usualTries
	}
	for _, member := range candidates {
		settled, err := t.settleByKeptToken(ctx, member, e.app, e.Token)
		switch {
		case err != nil:
			return Seat{}, err
		case settled && e.joins != "" && e.joins != member.Key:
			return Seat{}, errTaken(e.app)
		case settled:
			return t.ByKey(ctx, member.Key)
		case member.Key == asker || t.server.HasToken(member, e.app, e.Token):
			limit = memberTries
		}
	}
	if e.user, _, err = t.identify(ctx, e.app, e.Credentials, limit); err != nil {
		return Seat{}, err
	}
	if !e.isClaimant { // whoever runs the server says who is who
		if err := t.checkSameUser(ctx, e, asker); err != nil {
			return Seat{}, err
		}
	}
	return t.admit(ctx, e)
}

func checkForm(app *setup.App, given Credentials) error {
	switch {
	case app.TakesLogin() && (given.Login == "" || given.Token == ""):
		return blueprint.Say("Give your user name and your token.").Err()
	case given.Token == "":
		return blueprint.Say("Give your token.").Err()
	// A colon would end the name where the app reads it, so that one account could be tried under any number of names.
	case len(given.Login)+len(given.Token) > maxCredentialBytes || strings.Contains(given.Login, ":"):
		return refusal(app)
	}
	return nil
}

// candidatesFor lists the members whom some credentials may be meant for: those with the name, or else the one with the token.
func (t *Team) candidatesFor(ctx context.Context, app *setup.App, given Credentials) ([]Member, error) {
	if app.TakesLogin() {
		return t.members.ByLogin(ctx, app.Name, given.Login)
	}
	holder, err := t.server.Holder(ctx, app, given)
	if errors.Is(err, ErrNoMember) {
		return nil, nil
	}
	return []Member{holder}, err
}

// settleByKeptToken signs a member in, or refuses a token, with no risk of a failed login: a user has only one token,
// so while the kept one works, any other is wrong. That is why no stranger's guesses can keep a member out.
func (t *Team) settleByKeptToken(ctx context.Context, member Member, app *setup.App, token string) (signedIn bool, err error) {
	account, _ := member.Account(app.Name)
	if account.Suspended {
		return false, nil
	}
	w, matches := t.workspaceOf(ctx, member), t.server.HasToken(member, app, token)
	if !matches && !w.guesses.AllowN(t.Now(), 1) {
		return false, tooMany()
	}
	account, err = t.check(ctx, member.Key, account, w, connectors.Anew)
	switch {
	case err != nil && !app.TakesLogin(): // its user may have been renamed, and asking again risks nothing
		return false, nil
	case err != nil:
		return false, unreachable(app, err)
	case account.Suspended && !matches:
		return false, nil
	case account.Suspended || !matches:
		return false, refusal(app)
	}
	return true, t.forgetTries(ctx, app.Name, account.Login, t.Now())
}

// identify tries credentials at an app, unless their name has had as many tries as the limit.
// It gives the user's token too, even where it fails with connectors.ErrPassword.
func (t *Team) identify(ctx context.Context, app *setup.App, given Credentials, limit int) (user connectors.User, token string, err error) {
	if !app.TakesLogin() {
		return t.identifyToken(ctx, app, given, limit)
	}
	if err := t.signingIn.Acquire(ctx, 1); err != nil {
		return user, "", err
	}
	defer t.signingIn.Release(1)
	name := triesName(given.Login)
	if err := t.takeTry(ctx, app, name, limit); err != nil {
		return user, "", err
	}
	ctx = context.WithoutCancel(ctx) // a page that is closed must not waste a try
	user, token, err = t.server.Identify(ctx, app, given)
	switch {
	case err == nil:
		return user, token, t.tries.Forget(ctx, name, t.Now())
	case errors.Is(err, connectors.ErrPassword):
		sentence := blueprint.Say("That is your password, which Graft never keeps. Give the token from My profile > API in {app}.", "app", app.Title)
		return user, token, cmp.Or(t.tries.Forget(ctx, name, t.Now()), blueprint.Explain(fmt.Errorf("%w. %s", err, sentence.Text), sentence))
	case errors.Is(err, connectors.ErrRefused):
		return user, "", refusal(app)
	case errors.Is(err, connectors.ErrUnanswered):
		return user, "", unreachable(app, err)
	}
	return user, "", cmp.Or(t.tries.GiveBack(ctx, name), unreachable(app, err))
}

// identifyToken is identify for an app that takes a token alone. A wrong one locks nobody out there, so only strangers' pace is bounded.
func (t *Team) identifyToken(ctx context.Context, app *setup.App, given Credentials, limit int) (user connectors.User, token string, err error) {
	if limit < memberTries && !t.unknownTokens.AllowN(t.Now(), 1) {
		return user, "", tooMany()
	}
	user, token, err = t.server.Identify(ctx, app, given)
	switch {
	case errors.Is(err, connectors.ErrRefused):
		return user, "", refusal(app)
	case err != nil:
		return user, "", unreachable(app, err)
	}
	return user, token, nil
}

// takeTry counts a try before it is sent, in case this process dies waiting.
func (t *Team) takeTry(ctx context.Context, app *setup.App, name string, limit int) error {
	names, err := t.tries.NamesSince(ctx, t.Now().Add(-time.Minute))
	if err != nil {
		return err
	}
	if names >= namesPerMinute && limit < memberTries {
		return tooMany()
	}
	taken, err := t.tries.Take(ctx, name, limit, t.Now())
	if err != nil || taken {
		return err
	}
	sentence := blueprint.Say("Too many sign-ins have failed for this name, and more could lock the account. Log out of {app} and in again, then try again here.", "app", app.Title)
	return blueprint.Explain(fmt.Errorf("%s On the server, `graft team retry NAME` also allows new tries", sentence.Text), sentence)
}

// triesName is the same for all the spellings that a database may take for one user's name.
// It is too short to tell what was typed, which may be a password.
func triesName(login string) string {
	key := collate.New(language.Und, collate.Loose).KeyFromString(new(collate.Buffer), strings.TrimSpace(login))
	return fmt.Sprintf("%.4x", sha256.Sum256(key))
}

// NoteLogin gives a name its tries back. Call it only when its user has just logged in to an app, which cleared their failures there.
func (t *Team) NoteLogin(ctx context.Context, app, login string) error {
	return t.forgetTries(ctx, app, login, t.Now())
}

// forgetTries leaves the count alone for an app that has none, where the same name may be another person's.
func (t *Team) forgetTries(ctx context.Context, name, login string, upTo time.Time) error {
	app, err := t.server.App(name)
	if err != nil || !app.TakesLogin() {
		return err
	}
	return t.tries.Forget(ctx, triesName(login), upTo)
}

// Retry is for whoever runs the server: it gives a name its tries back, and tries once more each suspended token that is kept under it.
func (t *Team) Retry(ctx context.Context, login string) (resumed bool, failures error) {
	for _, app := range t.server.Apps() {
		if err := t.NoteLogin(ctx, app.Name, login); err != nil {
			return resumed, err
		}
		namesakes, err := t.members.ByLogin(ctx, app.Name, login)
		if err != nil || len(namesakes) == 0 {
			failures = errors.Join(failures, err)
			continue
		}
		if account, _ := namesakes[0].Account(app.Name); account.Suspended && t.server.TokenOf(account) != "" {
			_, err = t.SignIn(ctx, Credentials{App: app.Name, Login: account.Login, Token: t.server.TokenOf(account)}, "")
			resumed, failures = resumed || err == nil, errors.Join(failures, err)
		}
	}
	return resumed, failures
}

// refusal lists every cause, since an app gives the same answer for all.
func refusal(app *setup.App) error {
	if !app.TakesLogin() {
		return blueprint.Say("{app} did not accept that key. Copy it again from My account > API access key; your password does not work here. If it is right, the account may be locked.", "app", app.Title).Err()
	}
	return blueprint.Say("{app} did not accept that user name and token. Copy the token again from My profile > API; your password does not work here. If both are right, the account may be disabled or locked.", "app", app.Title).Err()
}

func tooMany() error {
	return blueprint.Say("Too many sign-ins have failed. Wait a minute and try again.").Err()
}

func unreachable(app *setup.App, err error) error {
	return blueprint.Explain(err, blueprint.Say("Graft cannot ask {app} who you are just now. Try again later.", "app", app.Title))
}

// StartSession signs a browser in as a member whose token for an app it gave, and gives the secret that it is to keep.
func (t *Team) StartSession(ctx context.Context, member Member, name string) (string, error) {
	app, err := t.server.App(name)
	if err != nil {
		return "", err
	}
	session := rand.Text()
	return session, t.members.AddSession(ctx, member.Key, app.Name, session, t.Now())
}

// EndSession signs one browser out.
func (t *Team) EndSession(ctx context.Context, session string) error {
	return t.members.EndSession(ctx, session)
}

// EndSessions signs all of a member's browsers out.
func (t *Team) EndSessions(ctx context.Context, member Member) error {
	return t.members.EndSessions(ctx, member.Key)
}
