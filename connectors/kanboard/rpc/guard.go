package rpc

import (
	"context"
	"database/sql"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/go-resty/resty/v2"
	"golang.org/x/text/unicode/norm"

	"graft/connectors/network"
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
		return Timing{}, network.Unsent(err)
	}
	login, err := c.guard.load(ctx)
	switch {
	case err != nil:
		return Timing{}, network.Unsent(err)
	case login.state == refused:
		return Timing{}, network.Unsent(c.refused())
	case login.unanswered >= maxUnanswered:
		return Timing{}, network.Unsent(c.fail(ErrSlow, "Kanboard at %s did not answer the first %d tries of this token, and more could lock the account; "+
			"run graft doctor once it answers again", c.base, login.unanswered))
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
		return Timing{}, network.Unsent(err)
	}
	timing, hasResult, err := c.send(ctx, via, calls)
	after := during
	switch {
	case hasResult:
		after = login{state: proven}
	case errors.Is(err, ErrRefused):
		after = login{state: refused}
	case timing.Took > 0 || errors.Is(err, network.ErrNotSent):
		after = before
	}
	if after != during {
		err = errors.Join(err, c.guard.save(ctx, after))
	}
	return timing, err
}

// credentials has the user and token, encoded, once for each way to write the user's name. The ë of Zoë is
// one character or two, depending on where it was typed, and Kanboard knows only the one that it stored.
type credentials struct {
	encoded []string
	inUse   atomic.Int32
}

func newCredentials(user, token string) *credentials {
	c := new(credentials)
	for _, name := range []string{user, norm.NFC.String(user), norm.NFD.String(user)} {
		if encoded := base64.StdEncoding.EncodeToString([]byte(name + ":" + token)); !slices.Contains(c.encoded, encoded) {
			c.encoded = append(c.encoded, encoded)
		}
	}
	return c
}

// hider replaces the token, and all that holds it, in a text.
func (c *credentials) hider(token string) *strings.Replacer {
	var pairs []string
	for _, secret := range append(slices.Clone(c.encoded), token) {
		pairs = append(pairs, secret, "[token]")
	}
	return strings.NewReplacer(pairs...)
}

// send makes a request, and again under the name's other forms if the login is refused. Nothing
// has run by then, and a name that Kanboard does not know brings no account closer to being locked.
func (c *Client) send(ctx context.Context, via *resty.Client, calls []Call) (timing Timing, proven bool, err error) {
	first, forms := int(c.credentials.inUse.Load()), len(c.credentials.encoded)
	for i := range forms {
		form := (first + i) % forms
		timing, proven, err = c.post(ctx, via, c.credentials.encoded[form], calls)
		if !errors.Is(err, ErrRefused) {
			c.credentials.inUse.Store(int32(form))
			break
		}
	}
	return timing, proven, err
}
