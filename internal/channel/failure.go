package channel

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/internal/xslices"
)

// Failure is why a message was not sent. It holds no secret.
type Failure struct {
	Sentence blueprint.Message
	// Detail is in the service's or the system's own words.
	Detail string
	// RetryAfter is how long the service asked Graft to wait.
	RetryAfter time.Duration
}

const (
	// maxRetryAfter keeps one wrong reply from silencing a channel for good.
	maxRetryAfter = 6 * time.Hour
	maxDetail     = 300
)

func connectionFailure(host string, err error) *Failure {
	if errors.Is(err, connectors.ErrOwnNetwork) {
		return &Failure{Sentence: blueprint.Say("{host} is on the server's own network, so nothing was sent. Whoever runs Graft can allow it.", "host", host)}
	}
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return &Failure{Sentence: blueprint.Say("The certificate of {host} is not trusted, so nothing was sent.", "host", host), Detail: err.Error()}
	}
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, os.ErrDeadlineExceeded) {
		return &Failure{Sentence: blueprint.Say("{host} did not answer in time.", "host", host)}
	}
	return &Failure{Sentence: blueprint.Say("Graft cannot reach {host}.", "host", host), Detail: err.Error()}
}

func refusedSecret(host string) blueprint.Message {
	return blueprint.Say("{host} refused the password or token, or does not let it post there.", "host", host)
}

func refusedMessage(host string) blueprint.Message {
	return blueprint.Say("{host} did not take the message.", "host", host)
}

// minSecretPart is the length from which a piece of a secret counts as one. A shorter one is a word such as "hooks".
const minSecretPart = 6

var secretPart = regexp.MustCompile(`[\w-]+`)

// hideSecrets takes a channel's secrets out of a server's words, which may repeat the request in whole or in part.
func hideSecrets(text string, kind Kind, settings Settings) string {
	var secrets []string
	for _, field := range kind.Fields {
		if field.Secret {
			secrets = append(secrets, secretsIn(field.Name, settings)...)
		}
	}
	for _, secret := range slices.Clone(secrets) {
		secrets = append(secrets, url.QueryEscape(secret), url.PathEscape(secret), base64.RawStdEncoding.EncodeToString([]byte(secret)))
		secrets = append(secrets, xslices.Filter(secretPart.FindAllString(secret, -1), func(part string) bool { return len(part) >= minSecretPart })...)
	}
	secrets = xslices.Filter(secrets, func(secret string) bool { return strings.Trim(secret, "/.") != "" })
	if len(secrets) == 0 {
		return text
	}
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	patterns := xslices.Map(secrets, func(secret string) string { return regexp.QuoteMeta(strings.ToValidUTF8(secret, "\ufffd")) })
	return regexp.MustCompile("(?i)"+strings.Join(patterns, "|")).ReplaceAllLiteralString(text, "[hidden]")
}

// secretsIn lists what a secret field's value gives away, in the forms in which it is sent.
func secretsIn(name string, settings Settings) []string {
	value := settings[name]
	switch {
	case value == "":
		return nil
	case name == "password":
		return []string{value, "\x00" + settings["user"] + "\x00" + value}
	case name != "url":
		return []string{value}
	}
	address := parsed(value)
	secrets := []string{address.Path, address.RawQuery}
	if address.Path != "" && address.Path != "/" {
		secrets = append(secrets, path.Base(address.Path))
	}
	if password, given := address.User.Password(); given {
		secrets = append(secrets, password, address.User.Username()+":"+password)
	}
	return secrets
}
