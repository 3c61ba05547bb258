package team

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"graft/connectors"
	"graft/internal/store"
	"graft/internal/store/sqlite"
)

// Enrol makes a member of a user whose token is known to be theirs, without trying it.
func (t *Team) Enrol(ctx context.Context, member Member, token string) (Seat, error) {
	return t.admit(ctx, connectors.User{ID: member.UserID, Login: member.Login, Name: member.Name, Administrator: member.Administrator}, token, false)
}

// admit stores a user with their token, as a new member or as the one that they were.
// The home's former owner also gets all that was theirs, and so does a claimant if the home does not say who that was.
func (t *Team) admit(ctx context.Context, user connectors.User, token string, isClaimant bool) (Seat, error) {
	former, err := t.server.FormerOwner(ctx)
	if err != nil {
		return Seat{}, err
	}
	var member Member
	inherits := former.Exists && (former.Is(user.Login) || former.Login == "" && isClaimant)
	err = sqlite.Transact(ctx, t.server.Home.DB, nil, func(tx *sql.Tx) error {
		var isNew bool
		member, isNew, err = t.saveMember(ctx, tx, user, token)
		if err != nil {
			return err
		}
		inherits = inherits && isNew
		if inherits {
			err = store.GiveUnowned(ctx, tx, member, former.Accounts)
		}
		return errors.Join(err, t.server.KeepAddresses(ctx, tx))
	})
	if err == nil && inherits {
		err = t.server.ForgetFormerOwner(ctx)
	}
	if err != nil {
		return Seat{}, err
	}
	if member.Suspended {
		return Seat{}, ErrSuspended
	}
	return Seat{Member: member, Graft: t.workspaceOf(ctx, member).graft}, nil
}

// saveMember takes a user for the member who has their id only if the name or the token is the same too,
// since the app may give a deleted user's id to the next.
func (t *Team) saveMember(ctx context.Context, tx *sql.Tx, user connectors.User, token string) (_ Member, isNew bool, _ error) {
	members := store.NewMembers(tx)
	member, err := members.ByUser(ctx, user.ID)
	switch {
	case errors.Is(err, ErrNoMember):
		isNew, err = true, nil
	case err != nil:
	case t.server.HasToken(member, token):
		err = members.RebindReviews(ctx, member.Key, member.Login, user.Login)
	case member.Login == user.Login:
		err = members.EndSessions(ctx, member.Key) // the old token may have been replaced because someone else had it
	default:
		isNew, err = true, members.ReleaseUser(ctx, member.Key)
	}
	if err != nil {
		return member, false, err
	}
	if isNew {
		member = Member{Key: randomID(), UserID: user.ID, Joined: t.Now()}
	}
	member.Login, member.Name, member.Administrator, member.Suspended = user.Login, user.Name, user.Administrator, token == ""
	member.SealedToken, err = store.Seal(t.server.Home.Dir, token)
	if err != nil {
		return member, false, err
	}
	return member, isNew, members.Save(ctx, member)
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
	if err != nil || !former.Exists || former.Token == "" {
		return err
	}
	if err := t.adopt(ctx, former.Trimmed()); err != nil {
		return fmt.Errorf("what this home holds of %q waits until they join: %w", former.Login, err)
	}
	return nil
}

// adopt replaces a password that was saved by its user's token. If they have none, they are suspended until they give one.
// It takes only one try, so that a server which restarts again and again leaves them the others.
func (t *Team) adopt(ctx context.Context, saved Credentials) error {
	user, token, err := t.identify(ctx, saved, 1)
	if err != nil && !errors.Is(err, connectors.ErrPassword) {
		return err
	}
	if _, err := t.admit(ctx, user, token, true); err != nil && !errors.Is(err, ErrSuspended) {
		return err
	}
	return nil
}
