package rpc

import (
	"context"
	"encoding/base64"
	"errors"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/go-resty/resty/v2"
	"golang.org/x/text/unicode/norm"
)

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
