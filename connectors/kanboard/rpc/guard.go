package rpc

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/go-resty/resty/v2"
)

// maxUnanswered is how many tries of unproven credentials may end with no reply.
// Kanboard locks the account at the seventh failure, whether or not its answer arrives.
const maxUnanswered = 3

// The states of a set of credentials.
const (
	unproven = "unproven"
	proven   = "proven"
	refused  = "refused"
)

// guard remembers, for every process, how the server took one set of credentials.
// It is read and written while a permit is held, so a revoked token fails at most once per permit.
type guard struct {
	db     *sql.DB
	digest string
}

type login struct {
	state      string
	unanswered int
}

func (g guard) load(ctx context.Context) (login, error) {
	found := login{state: unproven}
	err := g.db.QueryRowContext(ctx, `SELECT state, unanswered FROM logins WHERE digest = ?`, g.digest).Scan(&found.state, &found.unanswered)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return found, fmt.Errorf("reading the record of logins: %w", err)
	}
	return found, nil
}

func (g guard) save(ctx context.Context, l login) error {
	_, err := g.db.ExecContext(context.WithoutCancel(ctx),
		`INSERT OR REPLACE INTO logins (digest, state, unanswered) VALUES (?, ?, ?)`, g.digest, l.state, l.unanswered)
	if err != nil {
		return fmt.Errorf("recording a login: %w", err)
	}
	return nil
}

// guarded sends calls unless that could bring the account closer to being locked, or the server has asked for a wait.
func (c *Client) guarded(ctx context.Context, via *resty.Client, calls []Call) (Timing, error) {
	if err := c.awaitServer(ctx); err != nil {
		return Timing{}, unsent{err}
	}
	login, err := c.guard.load(ctx)
	switch {
	case err != nil:
		return Timing{}, unsent{err}
	case login.state == refused:
		return Timing{}, unsent{c.refused()}
	case login.unanswered >= maxUnanswered:
		return Timing{}, unsent{fail(ErrSlow, "Kanboard at %s did not answer the first %d tries of this token, and more could lock the account; "+
			"run graft doctor once it answers again", c.base, login.unanswered)}
	default:
		return c.recorded(ctx, via, calls)
	}
}

// recorded sends calls and notes what the reply says of the credentials.
func (c *Client) recorded(ctx context.Context, via *resty.Client, calls []Call) (Timing, error) {
	before, err := c.guard.load(ctx)
	during := before
	if err == nil && before.state == unproven {
		during.unanswered++ // counted first, in case this process dies waiting
		err = c.guard.save(ctx, during)
	}
	if err != nil {
		return Timing{}, unsent{err}
	}
	timing, hasResult, err := c.send(ctx, via, calls)
	after := during
	switch {
	case hasResult:
		after = login{state: proven}
	case errors.Is(err, ErrRefused):
		after = login{state: refused}
	case timing.Took > 0 || errors.Is(err, ErrNotSent):
		after = before
	}
	if after != during {
		err = errors.Join(err, c.guard.save(ctx, after))
	}
	return timing, err
}
