package rest

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"

	"graft/connectors/network"
)

// maxQuoted is how many characters of a server's own words an error repeats.
const maxQuoted = 200

// Cause is why a request gave no result. errors.Is matches an Error against its Cause.
type Cause string

// The causes.
const (
	ErrRefused     Cause = "refused"     // the key is wrong, or its user is locked
	ErrDisabled    Cause = "API off"     // the REST API is not enabled
	ErrForbidden   Cause = "forbidden"   // 403: the user lacks a permission
	ErrNotFound    Cause = "not found"   // 404: the record is gone
	ErrInvalid     Cause = "invalid"     // 422: Redmine changed nothing, for the Error's Reasons
	ErrUnreachable Cause = "unreachable" // no connection, or it broke
	ErrUntrusted   Cause = "untrusted"   // the server's certificate
	ErrSlow        Cause = "slow"        // no whole answer in time
	ErrBusy        Cause = "busy"        // the server turns requests away for now
	ErrRedirected  Cause = "redirected"  // any 3xx
	ErrNotRedmine  Cause = "not Redmine" // the answer is something else's
	ErrServer      Cause = "server error"
	ErrTooLarge    Cause = "too large" // the answer
)

func (c Cause) Error() string { return string(c) }

// LogText is what a log may say of it. A cause never holds anyone's text.
func (c Cause) LogText() string { return "Redmine: " + string(c) }

// Error is a failed request. Its text says what to do, and never holds the key.
type Error struct {
	Cause   Cause
	Message string
	// Status is the HTTP status of an answer that was not a success, and otherwise 0.
	Status int
	// Reasons are Redmine's own sentences for ErrInvalid, in the user's language. A wrong lock_version gives none.
	Reasons []string
}

func (e *Error) Error() string { return e.Message }

func (e *Error) Unwrap() error { return e.Cause }

func isStatus(err error, status int) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Status == status
}

func (c *Client) fail(cause Cause, format string, args ...any) *Error {
	return &Error{Cause: cause, Message: fmt.Sprintf(format, args...)}
}

// Server names the installation, as far as the reader may know it.
func (c *Client) Server() string {
	if c.config.PrivateAddress {
		return "Redmine"
	}
	return "Redmine at " + c.config.Base.String()
}

// clip bounds text that may have come from the server, and takes the key out of it.
func (c *Client) clip(text string) string {
	return fmt.Sprintf("%.*s", maxQuoted, strings.ReplaceAll(text, c.config.Key, "[key]"))
}

// detail quotes what the network said, which may name the address.
func (c *Client) detail(text string) string {
	if c.config.PrivateAddress {
		return ""
	}
	return fmt.Sprintf(" (%q)", c.clip(text))
}

// Unexpected is the error for an answer that no Redmine would give.
func (c *Client) Unexpected(got string) error {
	return c.fail(ErrNotRedmine, "%s does not answer as its API should (%s); check the address, with its sub-path", c.Server(), got)
}

// transportError explains a request that got no whole answer.
func (c *Client) transportError(ctx context.Context, err error) error {
	var certificate *tls.CertificateVerificationError
	var failure net.Error
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.As(err, &certificate) && c.config.PrivateAddress:
		return c.fail(ErrUntrusted, "the certificate of Redmine is not trusted; ask whoever runs Graft's server to run graft doctor")
	case errors.As(err, &certificate):
		return c.fail(ErrUntrusted, "the certificate of %s is not trusted%s; %s",
			c.Server(), c.detail(certificate.Err.Error()), network.CertificateCure(certificate.Err, c.config.Base.Hostname()))
	case errors.Is(err, http.ErrSchemeMismatch):
		return c.fail(ErrUnreachable, "%s does not speak HTTPS; check the address and its port", c.Server())
	case errors.As(err, &failure) && failure.Timeout():
		return c.fail(ErrSlow, "%s did not answer within %v; check that it is running and not overloaded", c.Server(), c.config.Timeout)
	default:
		return c.fail(ErrUnreachable, "cannot reach %s%s; check the address and that it is running", c.Server(), c.detail(network.Innermost(err).Error()))
	}
}

// statusError explains an answer that is not a success.
func (c *Client) statusError(response *http.Response, body []byte) error {
	var failure *Error
	switch status := response.StatusCode; {
	case status == http.StatusUnauthorized:
		failure = c.fail(ErrRefused, "%s refused the API key. Copy it again from My account > API access key. "+
			"If it is right, the account may be locked, or something in front of Redmine may ask for a login of its own", c.Server())
	case status == http.StatusForbidden:
		failure = c.fail(ErrForbidden, "Redmine does not allow you this")
	case status == http.StatusNotFound:
		failure = c.fail(ErrNotFound, "Redmine has no such record")
	case status == http.StatusUnprocessableEntity:
		failure = c.invalid(body)
	case status == http.StatusTooManyRequests:
		failure = c.fail(ErrBusy, "%s is turning requests away (HTTP 429); try again later", c.Server())
	case status/100 == 3:
		failure = c.fail(ErrRedirected, "%s redirects to another page%s, and Graft sends the key to no other address; "+
			"connect with Redmine's final address, and exempt its API from any sign-on page", c.Server(), c.detail(response.Header.Get("Location")))
	case status == http.StatusInternalServerError:
		failure = c.fail(ErrServer, "%s failed with HTTP 500; its production.log says why", c.Server())
	case status == http.StatusGatewayTimeout:
		failure = c.fail(ErrSlow, "the web server gave up waiting for %s (HTTP 504); check that it is running and not overloaded", c.Server())
	case status > 500:
		failure = c.fail(ErrUnreachable, "%s is unavailable (HTTP %d); check that it is running behind its proxy", c.Server(), status)
	default:
		failure = c.fail(ErrNotRedmine, "%s answered with HTTP %d, as its API never does; check the address, with its sub-path", c.Server(), status)
	}
	failure.Status = response.StatusCode
	return failure
}

// maxReasons bounds how many of Redmine's sentences an error repeats.
const maxReasons = 10

func (c *Client) invalid(body []byte) *Error {
	var answer struct{ Errors []string }
	_ = json.Unmarshal(body, &answer) // there may be no reason
	failure := c.fail(ErrInvalid, "Redmine did not accept this")
	for _, reason := range answer.Errors[:min(len(answer.Errors), maxReasons)] {
		failure.Reasons = append(failure.Reasons, c.clip(reason))
	}
	if len(failure.Reasons) > 0 {
		failure.Message += fmt.Sprintf(": %q", strings.Join(failure.Reasons, "; "))
	}
	return failure
}
