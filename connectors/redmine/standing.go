package redmine

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"graft/connectors"
	"graft/connectors/redmine/mirror"
	"graft/connectors/redmine/rest"
)

// identify asks Redmine whose key it is, and refuses another user's.
func (c *Connector) identify(ctx context.Context) (rest.User, error) {
	me, err := c.client.CurrentUser(ctx)
	if login := c.options.Account.User; err == nil && login != "" && !strings.EqualFold(login, me.Login) {
		message := fmt.Sprintf("the Redmine API key is that of %q, not of %q; run graft connect --app redmine", me.Login, login)
		return rest.User{}, &rest.Error{Cause: rest.ErrRefused, Message: message}
	}
	return me, err
}

// Check sends the key once, even if it was refused before, and says whose it is. It fails with connectors.ErrRefused if it is nobody's.
func (c *Connector) Check(ctx context.Context) (connectors.User, error) {
	me, err := c.identify(ctx)
	return userOf(me), markRefusal(err)
}

func userOf(me rest.User) connectors.User {
	return connectors.User{ID: me.ID, Login: me.Login, Name: me.Name(), Administrator: me.Admin}
}

// refusal matches connectors.ErrRefused, and keeps the words of Redmine's own error.
type refusal struct{ error }

func (r refusal) Unwrap() []error { return []error{r.error, connectors.ErrRefused} }

func markRefusal(err error) error {
	if errors.Is(err, rest.ErrRefused) {
		return refusal{err}
	}
	return err
}

// User implements connectors.Standing.
func (c *Connector) User(ctx context.Context, freshness connectors.Freshness) (connectors.User, error) {
	if freshness == connectors.Anew {
		if err := c.mirror.Sync(ctx, mirror.Wants{Identity: true}, connectors.Recent); err != nil {
			return connectors.User{}, markRefusal(err)
		}
	}
	kept := c.mirror.Copy(mirror.Wants{}, false)
	user := userOf(kept.Directory.Me)
	user.Clearance = -kept.Directory.Narrowed
	return user, markRefusal(kept.Refusal())
}

// UserID gives the id of the account's user, and asks Redmine only if it is not kept.
func (c *Connector) UserID(ctx context.Context) (int64, error) {
	if id := c.mirror.Copy(mirror.Wants{}, false).Directory.Me.ID; id != 0 {
		return id, nil
	}
	directory, err := c.Directory(ctx)
	if err != nil {
		return 0, err
	}
	return directory.Me.ID, nil
}

// Directory gives the projects, statuses, trackers and priorities, and the user's roles, as they were within the last minute.
func (c *Connector) Directory(ctx context.Context) (*mirror.Directory, error) {
	if err := c.mirror.Sync(ctx, mirror.Wants{}, connectors.Recent); err != nil {
		return nil, markRefusal(err)
	}
	return &c.mirror.Copy(mirror.Wants{}, false).Directory, nil
}
