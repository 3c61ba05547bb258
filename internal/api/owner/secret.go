package owner

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"github.com/go-resty/resty/v2"

	"graft/internal/store"
)

// secretFile holds the pane's secret within a home. Deleting it ends every link at the next start.
const secretFile = "owner-secret"

// Running reports whether address is served by this home's pane, and gives the link to it.
// Whatever listens there must prove that it knows the secret, and is told nothing.
func Running(ctx context.Context, home, address string) (link string, ok bool) {
	key, err := store.ReadSecret(home, secretFile)
	if err != nil {
		return "", false
	}
	challenge := rand.Text()
	client := resty.New().SetTimeout(proofTimeout).SetRedirectPolicy(resty.NoRedirectPolicy()).SetResponseBodyLimit(maxProofBytes)
	reply, err := client.R().SetContext(ctx).SetQueryParam("challenge", challenge).Get("http://" + address + "/proof")
	if err != nil || !hmac.Equal(reply.Body(), proof(key, address, challenge)) {
		return "", false
	}
	return secretLink(address, key), true
}

// proof covers the address, so that a stranger on one port cannot pass on the answer of a pane on another.
func proof(key, address, challenge string) []byte {
	mac := hmac.New(sha256.New, []byte(key))
	fmt.Fprintf(mac, "%s\n%s", address, challenge)
	return hex.AppendEncode(nil, mac.Sum(nil))
}

// secretLink puts the secret in the fragment, which a browser sends to no server.
func secretLink(address, key string) string {
	return "http://" + address + "/#key=" + key
}
