package owner

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-resty/resty/v2"
	"github.com/natefinch/atomic"
)

// secretFile holds the pane's secret within a home. Deleting it ends every link at the next start.
const secretFile = "owner-secret"

// keptSecret gives the home's secret, making one the first time. With no home, it lasts as long as the process.
func keptSecret(home string) (string, error) {
	if home == "" {
		return rand.Text(), nil
	}
	secret, err := readSecret(home)
	if errors.Is(err, fs.ErrNotExist) {
		secret = rand.Text()
		err = atomic.WriteFile(filepath.Join(home, secretFile), strings.NewReader(secret+"\n"))
	}
	return secret, err
}

func readSecret(home string) (string, error) {
	path := filepath.Join(home, secretFile)
	content, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	secret := strings.TrimSpace(string(content))
	if len(secret) < minSecretLength {
		return "", fmt.Errorf("%s is damaged; delete it and Graft will make a new one", path)
	}
	return secret, nil
}

// Running reports whether address is served by this home's pane, and gives the link to it.
// Whatever listens there must prove that it knows the secret, and is told nothing.
func Running(ctx context.Context, home, address string) (link string, ok bool) {
	secret, err := readSecret(home)
	if err != nil {
		return "", false
	}
	challenge := rand.Text()
	client := resty.New().SetTimeout(proofTimeout).SetRedirectPolicy(resty.NoRedirectPolicy()).SetResponseBodyLimit(maxProofBytes)
	reply, err := client.R().SetContext(ctx).SetQueryParam("challenge", challenge).Get("http://" + address + "/proof")
	if err != nil || !hmac.Equal(reply.Body(), proof(secret, address, challenge)) {
		return "", false
	}
	return secretLink(address, secret), true
}

// proof covers the address, so that a stranger on one port cannot pass on the answer of a pane on another.
func proof(secret, address, challenge string) []byte {
	mac := hmac.New(sha256.New, []byte(secret))
	fmt.Fprintf(mac, "%s\n%s", address, challenge)
	return hex.AppendEncode(nil, mac.Sum(nil))
}

// secretLink puts the secret in the fragment, which a browser sends to no server.
func secretLink(address, secret string) string {
	return "http://" + address + "/#key=" + secret
}
