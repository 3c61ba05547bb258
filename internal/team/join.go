package team

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"graft/blueprint"
	"graft/connectors"
	"graft/internal/setup"
	"graft/internal/store"
	"graft/internal/store/sqlite"
)

// entrant is a user of one app whose token is known to be theirs.
type entrant struct {
	app  *setup.App
	user connectors.User
	Credentials
	// joins is the key of the member who is to have the account. Without it, that is whoever has it already, or a new member.
	joins string
	// isClaimant says that they may have what the home holds of an owner whom it does not name.
	isClaimant bool
}

// Enrol makes a member of a user of the main app whose token is known to be theirs, without trying it.
func (t *Team) Enrol(ctx context.Context, member Member, token string) (Seat, error) {
	app, err := t.server.App("")
	if err != nil {
		return Seat{}, err
	}
	user := connectors.User{ID: member.UserID, Login: member.Login, Name: member.Name, Administrator: member.Administrator}
	return t.admit(ctx, entrant{app: app, user: user, Credentials: Credentials{Token: token}})
}

// admit stores a user with their token, as a new member or as the one that they were. The home's former owner also gets all that was theirs.
func (t *Team) admit(ctx context.Context, e entrant) (Seat, error) {
	former, err := t.server.FormerOwner(ctx)
	if err != nil {
		return Seat{}, err
	}
	var key string
	inherits := former.Exists && (former.Is(e.app.Name, e.user.Login) || former.IsUnnamed() && e.isClaimant)
	err = sqlite.Transact(ctx, t.server.Home.DB, nil, func(tx *sql.Tx) error {
		var isNew bool
		key, isNew, err = t.saveAccount(ctx, store.NewMembers(tx), e)
		if err != nil {
			return err
		}
		inherits = inherits && isNew
		if inherits {
			err = store.GiveUnowned(ctx, tx, key, former.Accounts)
		}
		return errors.Join(err, t.server.KeepAddresses(ctx, tx))
	})
	if err == nil && inherits {
		t.addFormerAccounts(ctx, key, former, e.app)
		err = t.server.ForgetFormerOwner(ctx)
	}
	if err != nil {
		return Seat{}, err
	}
	member, err := t.members.ByKey(ctx, key)
	if err != nil || !member.Uses(e.app.Name) {
		return Seat{}, cmp.Or(err, ErrSuspended)
	}
	return t.workspaceOf(ctx, member).seat(member), nil
}

// saveAccount gives the key of the member who has the account afterwards.
func (t *Team) saveAccount(ctx context.Context, members *store.Members, e entrant) (key string, isNew bool, err error) {
	holder, err := t.holderOf(ctx, members, e)
	if err != nil {
		return "", false, err
	}
	account, _ := holder.Account(e.app.Name)
	key = cmp.Or(holder.Key, e.joins)
	switch {
	case key == "":
		key, isNew = randomID(), true
		err = members.Add(ctx, key, e.user.ID, t.Now())
	case holder.Key == "":
		err = checkVacant(ctx, members, key, e.app)
	case e.joins != "" && e.joins != key:
		err = errTaken(e.app)
	case t.server.HasToken(holder, e.app, e.Token):
		err = members.RebindReviews(ctx, key, e.app.MemberAccount(account.Login), e.app.MemberAccount(e.user.Login))
	case t.server.TokenOf(account) == "": // the home has lost its key, so the token may well be the same
		err = members.EndSessions(ctx, key)
	default: // the old token may have been replaced because someone else had it
		err = errors.Join(members.EndSessions(ctx, key), members.RevokeAgentKeys(ctx, t.server.Home.Dir, key, ""))
	}
	if err != nil {
		return "", false, err
	}
	account.App, account.UserID, account.Login, account.Name = e.app.Name, e.user.ID, e.user.Login, e.user.Name
	account.Administrator, account.Suspended, account.Worked = e.user.Administrator, e.Token == "", t.Now()
	account.Zone, account.Language = cmp.Or(e.Zone, account.Zone), cmp.Or(e.Language, account.Language)
	if account.SealedToken, err = store.Seal(t.server.Home.Dir, e.Token); err != nil {
		return "", false, err
	}
	return key, isNew, members.SaveAccount(ctx, key, account)
}

// holderOf takes a user for the member who has their id only if the name or the token is the same too,
// since an app may give a deleted user's id to the next. It gives the zero Member if the account is nobody's.
func (t *Team) holderOf(ctx context.Context, members *store.Members, e entrant) (Member, error) {
	holder, err := members.ByUser(ctx, e.app.Name, e.user.ID)
	account, _ := holder.Account(e.app.Name)
	switch {
	case errors.Is(err, ErrNoMember):
		return Member{}, nil
	case err != nil || account.Login == e.user.Login || t.server.HasToken(holder, e.app, e.Token):
		return holder, err
	default:
		return Member{}, members.ReleaseUser(ctx, holder.Key, e.app.Name)
	}
}

// checkSameUser refuses a user who has a member's id and name but not their token, unless they show that they are that member.
// The member's user may have been deleted, and another made in its place. asker is the member whose session came with the token.
func (t *Team) checkSameUser(ctx context.Context, e entrant, asker string) error {
	holder, err := t.members.ByUser(ctx, e.app.Name, e.user.ID)
	if errors.Is(err, ErrNoMember) {
		return nil
	}
	account, _ := holder.Account(e.app.Name)
	if err != nil || account.Login != e.user.Login || holder.Key == asker || t.server.HasToken(holder, e.app, e.Token) {
		return err
	}
	existed, err := t.server.ExistedAt(ctx, e.app, e.Credentials, e.user.ID, account.Worked)
	switch {
	case err != nil:
		return unreachable(e.app, err)
	case !existed:
		return blueprint.Say("Someone joined earlier with this user name, and Graft cannot tell whether that was you. Sign in from a browser that you used then, or ask whoever runs this server.").Err()
	}
	return nil
}

// checkVacant keeps what one user of an app has read from becoming another's.
func checkVacant(ctx context.Context, members *store.Members, key string, app *setup.App) error {
	member, err := members.ByKey(ctx, key)
	if account, exists := member.Account(app.Name); exists {
		return blueprint.Say("That token is another user's. Give the one of {login}, or remove that account first.", "login", account.Login).Err()
	}
	return err
}

func errTaken(app *setup.App) error {
	return blueprint.Say("That {app} account has joined separately. Sign in with it and leave, then add it here.", "app", app.Title).Err()
}

func randomID() string { return strings.ToLower(rand.Text()[:16]) }

// Adopt records the team's addresses, and makes a member of whoever used the home in one-person mode.
// If that fails, what was theirs waits until they join.
func (t *Team) Adopt(ctx context.Context) error {
	err := sqlite.Transact(ctx, t.server.Home.DB, nil, func(tx *sql.Tx) error { return t.server.KeepAddresses(ctx, tx) })
	if err != nil {
		return err
	}
	former, err := t.server.FormerOwner(ctx)
	if err != nil || !former.Exists {
		return err
	}
	var failures []error
	for _, saved := range former.Credentials {
		if saved.Token == "" {
			continue
		}
		if err := t.adopt(ctx, saved, ""); err != nil {
			failures = append(failures, fmt.Errorf("what this home holds of %q waits until they join: %w", saved.Login, err))
			continue
		}
		return nil
	}
	return errors.Join(failures...)
}

// addFormerAccounts gives the former owner the accounts that they had in the other apps. They can add one that fails in the pane.
func (t *Team) addFormerAccounts(ctx context.Context, key string, former setup.FormerOwner, joinedWith *setup.App) {
	for _, saved := range former.Credentials {
		if saved.App != joinedWith.Name && saved.Login != "" && saved.Token != "" {
			_ = t.adopt(ctx, saved, key)
		}
	}
}

// adopt replaces a password that was saved by its user's token. If they have none, they are suspended until they give one.
// It takes only one try, so that a server which restarts again and again leaves them the others.
func (t *Team) adopt(ctx context.Context, saved Credentials, joins string) error {
	app, err := t.server.App(saved.App)
	if err != nil {
		return err
	}
	e := entrant{app: app, Credentials: app.Tidy(saved), joins: joins, isClaimant: true}
	e.user, e.Token, err = t.identify(ctx, app, e.Credentials, 1)
	if err != nil && !errors.Is(err, connectors.ErrPassword) {
		return err
	}
	if !app.TakesLogin() && saved.Login != "" && saved.Login != e.user.Login {
		return fmt.Errorf("the %s token is that of %q", app.Title, e.user.Login)
	}
	if _, err := t.admit(ctx, e); err != nil && !errors.Is(err, ErrSuspended) {
		return err
	}
	return nil
}
