package kanboard

import (
	"cmp"
	"context"
	"errors"
	"regexp"

	"graft/connectors"
	"graft/connectors/kanboard/mirror"
	"graft/connectors/kanboard/rpc"
	"graft/connectors/network"
)

func userOf(me mirror.User) connectors.User {
	return connectors.User{
		ID: int64(me.ID), Login: string(me.Username), Name: string(cmp.Or(me.Name, me.Username)),
		Administrator: me.Role == "app-admin", Clearance: len(audiencesOf(string(me.Role))),
	}
}

// User implements connectors.Standing.
func (c *Connector) User(ctx context.Context, freshness connectors.Freshness) (connectors.User, error) {
	if freshness != connectors.Anew {
		return userOf(c.mirror.Copy(mirror.Wants{}).Profile.Me), markRefusal(c.client.Refusal(ctx))
	}
	var me mirror.User
	err := c.client.Unpaced().Read(ctx, rpc.Call{Method: "getMe", Result: &me})
	return userOf(me), markRefusal(err)
}

func markRefusal(err error) error {
	if errors.Is(err, rpc.ErrRefused) {
		return errors.Join(connectors.ErrRefused, err)
	}
	return err
}

// Identify sends credentials that someone has offered, exactly once, and says whose they are. The caller limits how often.
// Kanboard takes a password wherever it takes a token, but its answer holds the user's token, which tells the two apart.
// Given a password, Identify fails with connectors.ErrPassword, gives the user and that token, if any, and has recorded nothing.
func (c *Connector) Identify(ctx context.Context) (_ connectors.User, token string, _ error) {
	var me struct {
		mirror.User
		Token rpc.Text `json:"api_access_token"`
	}
	answered, err := c.client.Try(ctx, rpc.Call{Method: "getMe", Result: &me})
	switch {
	case err != nil && !answered && !errors.Is(err, network.ErrNotSent):
		return connectors.User{}, "", errors.Join(connectors.ErrUnanswered, err)
	case err != nil:
		return connectors.User{}, "", markRefusal(err)
	case me.ID == 0:
		return connectors.User{}, "", errors.New("the server did not say who the user is, as Kanboard would; check the address")
	case string(me.Token) != c.account.Token:
		return userOf(me.User), string(me.Token), connectors.ErrPassword
	}
	return userOf(me.User), c.account.Token, c.client.Trust(ctx)
}

// TokenPage is the address, below the base, at which a user finds or makes their own token.
const TokenPage = "?controller=UserApiAccessController&action=show"

var tokenForm = regexp.MustCompile(`^[0-9a-f]{60,64}$`)

// HasTokenForm says whether a text looks like the tokens that Kanboard makes. One that was put in its database may not.
func HasTokenForm(text string) bool { return tokenForm.MatchString(text) }
