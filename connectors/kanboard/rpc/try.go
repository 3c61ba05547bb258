package rpc

import (
	"context"
	"errors"
)

// Try sends credentials that may be a stranger's guess, or a password. It makes one request, under the user's name
// as it was given, and records nothing of them. answered is false if Kanboard may have seen them with no word of it coming back.
func (c *Client) Try(ctx context.Context, call Call) (answered bool, err error) {
	pause, err := c.Pause(ctx) // beside another login, Kanboard on SQLite may fail and so waste the try
	if err != nil {
		return false, err
	}
	defer pause.End()
	timing, _, err := c.post(ctx, c.oneShot, c.credentials.encoded[0], []Call{call})
	// A gateway that gives up, or PHP that dies, may do so after the login.
	cutShort := errors.Is(err, ErrSlow) || errors.Is(err, ErrServer)
	return timing.Took > 0 && !cutShort, err
}

// Trust records that the credentials have just worked, even if they were refused before.
func (c *Client) Trust(ctx context.Context) error { return c.guard.save(ctx, login{state: proven}) }

// Refusal fails with ErrRefused if the credentials were refused when any process last sent them. It does not call Kanboard.
func (c *Client) Refusal(ctx context.Context) error {
	login, err := c.guard.load(ctx)
	if err == nil && login.state == refused {
		return c.refused()
	}
	return err
}
