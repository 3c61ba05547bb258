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
)

// The app locks an account at the seventh failure in a row, however far apart they are. So time gives a name no tries back:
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
	return t.signIn(ctx, given, earlierSession, false)
}

// Add is SignIn for the server's terminal. The first to be added also gets what the home holds of an owner whom it does not name.
func (t *Team) Add(ctx context.Context, given Credentials) (Seat, error) {
	return t.signIn(ctx, given, "", true)
}

func (t *Team) signIn(ctx context.Context, given Credentials, earlierSession string, atTerminal bool) (Seat, error) {
	given = given.Trimmed()
	if given.Login == "" || given.Token == "" {
		return Seat{}, blueprint.Say("Give your user name and your token.").Err()
	}
	// A colon would end the name where the app reads it, so that one account could be tried under any number of names.
	if len(given.Login)+len(given.Token) > maxCredentialBytes || strings.Contains(given.Login, ":") {
		return Seat{}, t.refusal()
	}
	namesakes, err := t.members.ByLogin(ctx, given.Login)
	if err != nil {
		return Seat{}, err
	}
	browser, _ := t.members.BySession(ctx, earlierSession, t.Now()) // without one, they are a stranger
	limit := oddTries
	if given.HasTokenForm() {
		limit = usualTries
	}
	for _, member := range namesakes {
		settled, err := t.settleByKeptToken(ctx, member, given.Token)
		if err != nil {
			return Seat{}, err
		}
		if settled {
			return t.ByKey(ctx, member.Key)
		}
		if member.Key == browser.Key || t.server.HasToken(member, given.Token) {
			limit = memberTries
		}
	}
	user, _, err := t.identify(ctx, given, limit)
	if err != nil {
		return Seat{}, err
	}
	return t.admit(ctx, user, given.Token, atTerminal)
}

// settleByKeptToken signs a member in, or refuses a token, with no risk of a failed login: a user has only one token,
// so while the kept one works, any other is wrong. That is why no stranger's guesses can keep a member out.
func (t *Team) settleByKeptToken(ctx context.Context, member Member, token string) (signedIn bool, err error) {
	if member.Suspended {
		return false, nil
	}
	w, matches := t.workspaceOf(ctx, member), t.server.HasToken(member, token)
	if !matches && !w.guesses.AllowN(t.Now(), 1) {
		return false, tooMany()
	}
	member, err = t.check(ctx, member, w, connectors.Anew)
	switch {
	case err != nil:
		return false, t.unreachable(err)
	case member.Suspended && !matches:
		return false, nil
	case member.Suspended || !matches:
		return false, t.refusal()
	}
	return true, t.tries.Forget(ctx, triesName(member.Login), t.Now())
}

// identify tries credentials at the app, unless their name has had as many tries as the limit.
// It gives the user's token too, even where it fails with connectors.ErrPassword.
func (t *Team) identify(ctx context.Context, given Credentials, limit int) (user connectors.User, token string, err error) {
	if err := t.signingIn.Acquire(ctx, 1); err != nil {
		return user, "", err
	}
	defer t.signingIn.Release(1)
	name := triesName(given.Login)
	if err := t.takeTry(ctx, name, limit); err != nil {
		return user, "", err
	}
	ctx = context.WithoutCancel(ctx) // a page that is closed must not waste a try
	user, token, err = t.server.Identify(ctx, given)
	switch {
	case err == nil:
		return user, token, t.tries.Forget(ctx, name, t.Now())
	case errors.Is(err, connectors.ErrPassword):
		sentence := blueprint.Say("That is your password, which Graft never keeps. Give the token from My profile > API in {app}.", "app", t.server.AppTitle())
		return user, token, cmp.Or(t.tries.Forget(ctx, name, t.Now()), blueprint.Explain(fmt.Errorf("%w. %s", err, sentence.Text), sentence))
	case errors.Is(err, connectors.ErrRefused):
		return user, "", t.refusal()
	case errors.Is(err, connectors.ErrUnanswered):
		return user, "", t.unreachable(err)
	}
	return user, "", cmp.Or(t.tries.GiveBack(ctx, name), t.unreachable(err))
}

// takeTry counts a try before it is sent, in case this process dies waiting.
func (t *Team) takeTry(ctx context.Context, name string, limit int) error {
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
	sentence := blueprint.Say("Too many sign-ins have failed for this name, and more could lock the account. Log out of {app} and in again, then try again here.", "app", t.server.AppTitle())
	return blueprint.Explain(fmt.Errorf("%s On the server, `graft team retry NAME` also allows new tries", sentence.Text), sentence)
}

// triesName is the same for all the spellings that a database may take for one user's name.
// It is too short to tell what was typed, which may be a password.
func triesName(login string) string {
	key := collate.New(language.Und, collate.Loose).KeyFromString(new(collate.Buffer), strings.TrimSpace(login))
	return fmt.Sprintf("%.4x", sha256.Sum256(key))
}

// NoteLogin gives a name its tries back. Call it only when its user has just logged in to the app, which cleared their failures there.
func (t *Team) NoteLogin(ctx context.Context, login string) error {
	return t.tries.Forget(ctx, triesName(login), t.Now())
}

// Retry is for whoever runs the server: it gives a name its tries back, and tries a suspended member's kept token once more.
func (t *Team) Retry(ctx context.Context, login string) (resumed bool, err error) {
	if err := t.NoteLogin(ctx, login); err != nil {
		return false, err
	}
	namesakes, err := t.members.ByLogin(ctx, login)
	if err != nil || len(namesakes) == 0 || !namesakes[0].Suspended || t.server.TokenOf(namesakes[0]) == "" {
		return false, err
	}
	_, err = t.SignIn(ctx, Credentials{Login: namesakes[0].Login, Token: t.server.TokenOf(namesakes[0])}, "")
	return err == nil, err
}

// refusal lists every cause, since the app gives the same answer for all.
func (t *Team) refusal() error {
	return blueprint.Say("{app} did not accept that user name and token. Copy the token again from My profile > API; your password does not work here. If both are right, the account may be disabled or locked.", "app", t.server.AppTitle()).Err()
}

func tooMany() error {
	return blueprint.Say("Too many sign-ins have failed. Wait a minute and try again.").Err()
}

func (t *Team) unreachable(err error) error {
	return blueprint.Explain(err, blueprint.Say("Graft cannot ask {app} who you are just now. Try again later.", "app", t.server.AppTitle()))
}

// StartSession signs a browser in as a member, and gives the secret that it is to keep.
func (t *Team) StartSession(ctx context.Context, member Member) (string, error) {
	session := rand.Text()
	return session, t.members.AddSession(ctx, member.Key, session, t.Now())
}

// EndSession signs one browser out.
func (t *Team) EndSession(ctx context.Context, session string) error {
	return t.members.EndSession(ctx, session)
}

// EndSessions signs all of a member's browsers out.
func (t *Team) EndSessions(ctx context.Context, member Member) error {
	return t.members.EndSessions(ctx, member.Key)
}
