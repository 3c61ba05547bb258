package rpc

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"regexp"
	"strings"

	"github.com/go-resty/resty/v2"

	"graft/connectors"
	"graft/connectors/network"
)

// maxQuoted is how many characters of a server's own words an error repeats.
const maxQuoted = 200

// Cause is why a request gave no result. errors.Is matches an Error against its Cause.
type Cause string

// The causes.
const (
	ErrRefused     Cause = "refused"      // wrong credentials, or a locked or disabled account
	ErrForbidden   Cause = "forbidden"    // a record is gone or not the user's; later members of the batch did not run
	ErrUnreachable Cause = "unreachable"  // no connection, or it broke
	ErrUntrusted   Cause = "untrusted"    // the server's certificate
	ErrSlow        Cause = "slow"         // no whole reply in time
	ErrBusy        Cause = "busy"         // the server turns every request away for now
	ErrRedirected  Cause = "redirected"   // any 3xx
	ErrNotKanboard Cause = "not Kanboard" // the reply is something else's
	ErrServer      Cause = "server error" // Kanboard failed on a call
	ErrTooLarge    Cause = "too large"    // the reply
)

func (c Cause) Error() string { return string(c) }

// LogText is what a log may say of it. A cause never holds anyone's text.
func (c Cause) LogText() string { return "Kanboard: " + string(c) }

// Error is a failed request. Its text says what to do and never holds the token.
type Error struct {
	Cause   Cause
	Message string
	// Private is set where Message had to leave out Kanboard's address. It says it all, for whoever runs the server.
	Private string
}

func (e *Error) Error() string { return e.Message }

func (e *Error) Unwrap() error { return e.Cause }

// fail words an error. A team's members can use neither Kanboard's own address nor the advice that goes with it.
func (c *Client) fail(cause Cause, format string, args ...any) error {
	message := fmt.Sprintf(format, args...)
	if !c.privateAddress || !strings.Contains(message, c.base.Host) {
		return &Error{Cause: cause, Message: message}
	}
	what := cmp.Or(causesForMembers[cause], "Kanboard's API does not answer as it should")
	return &Error{Cause: cause, Message: what + "; if that lasts, ask whoever runs Graft's server to run graft doctor", Private: message}
}

var causesForMembers = map[Cause]string{
	ErrRefused:       "Kanboard refused the token",
	ErrReaderRefused: "Kanboard refused the server's reader token",
	ErrUnreachable:   "Kanboard cannot be reached",
	ErrUntrusted:     "Kanboard's certificate is not trusted",
	ErrSlow:          "Kanboard did not answer in time",
	ErrBusy:          "Kanboard is turning requests away",
	ErrServer:        "Kanboard failed on a request",
}

// InFull is the text of an error with all that is known of it, Kanboard's address included.
func InFull(err error) string {
	if failure, ok := errors.AsType[*Error](err); ok && failure.Private != "" {
		return failure.Private
	}
	return err.Error()
}

// quote bounds text that may have come from the server, and makes it safe to print.
func (c *Client) quote(text string) string {
	return fmt.Sprintf("%.*q", maxQuoted, c.secrets.Replace(text))
}

// refused lists every cause, since Kanboard gives the same answer for all.
func (c *Client) refused() error {
	lost := "a proxy may drop the Authorization header (set API_AUTHENTICATION_HEADER in Kanboard, and give its value to graft connect --auth-header)"
	if !strings.EqualFold(c.header, "Authorization") {
		lost = "Kanboard's API_AUTHENTICATION_HEADER may not be " + c.header
	}
	return c.fail(ErrRefused, "Kanboard at %s refused the token of %q. Copy it again from My profile > API; with two-factor login on, "+
		"a password does not work. If it is right, the account may be disabled or locked (for 15 minutes), or %s. "+
		"To keep the account from being locked, Graft will not try this token again until you run graft connect or graft doctor",
		c.base, c.user, lost)
}

func (c *Client) forbidden() error {
	return c.fail(ErrForbidden, "Kanboard does not allow %q this, or the record is gone", c.user)
}

func (c *Client) untrusted(err error) error {
	return c.fail(ErrUntrusted, "the certificate of %s is not trusted (%v); %s", c.base.Host, c.quote(err.Error()), network.CertificateCure(err, c.base.Hostname()))
}

// transportError explains a request that got no whole reply.
func (c *Client) transportError(ctx context.Context, err error) error {
	var certificate *tls.CertificateVerificationError
	var failure net.Error
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, resty.ErrResponseBodyTooLarge):
		return c.fail(ErrTooLarge, "Kanboard's reply is over %d MB, the most that Graft reads", maxReplyBytes>>20)
	case errors.As(err, &certificate):
		return c.untrusted(certificate.Err)
	case errors.Is(err, http.ErrSchemeMismatch):
		return c.fail(ErrUnreachable, "%s does not speak HTTPS; check the address and its port", c.base.Host)
	case errors.As(err, &failure) && failure.Timeout():
		return c.fail(ErrSlow, "Kanboard at %s did not answer within %v; check that it is running and not overloaded", c.base, c.timeout)
	default:
		return c.fail(ErrUnreachable, "cannot reach Kanboard at %s (%v); check the address and that it is running", c.base, c.quote(network.Innermost(err).Error()))
	}
}

// statusError explains an HTTP status other than 200. rpc says whether the body is a JSON-RPC error.
func (c *Client) statusError(response *resty.Response, rpc bool) error {
	status, wait := response.StatusCode(), min(connectors.RetryAfter(response.Header()), maxRetryAfter)
	switch {
	case status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable && wait > 0:
		return c.busy(status, wait)
	case status == http.StatusUnauthorized && rpc:
		return c.refused()
	case status == http.StatusUnauthorized:
		return c.fail(ErrRefused, "something in front of Kanboard at %s asks for a login of its own (HTTP 401); "+
			"exempt jsonrpc.php from it, then run graft doctor", c.base)
	case status == http.StatusForbidden && rpc:
		return c.forbidden()
	case status == http.StatusForbidden:
		return c.fail(ErrNotKanboard, "something other than Kanboard forbids %s (HTTP 403); check the address, and let jsonrpc.php through any firewall", c.endpoint)
	case status == http.StatusBadRequest && c.base.Scheme == "http" && !rpc:
		return c.fail(ErrNotKanboard, "%s answers plain HTTP with status 400, as an HTTPS port does; try https://%s%s", c.base.Host, c.base.Host, c.base.EscapedPath())
	case status >= 300 && status < 400:
		return c.fail(ErrRedirected, "%s redirects to %s, and Graft sends the token to no other address; connect with Kanboard's final address, "+
			"and exempt jsonrpc.php from any sign-on page", c.base, c.quote(response.Header().Get("Location")))
	case status == http.StatusInternalServerError:
		return c.fail(ErrServer, "Kanboard at %s failed with HTTP 500; its PHP error log says why", c.base)
	case status == http.StatusGatewayTimeout:
		return c.fail(ErrSlow, "the web server at %s gave up waiting for Kanboard (HTTP 504); check that it is running and not overloaded", c.base)
	case status > 500:
		return c.fail(ErrUnreachable, "Kanboard at %s is unavailable (HTTP %d); check that it is running behind its proxy", c.base, status)
	default:
		return c.notKanboard(fmt.Sprintf("HTTP %d", status))
	}
}

// phpFatal matches the last words of a script where display_errors is on, up to the name of its file.
var phpFatal = regexp.MustCompile(`(?:Fatal|Parse) error(?:</b>)?:\s+(.*?) in (?:<b>)?(?:/|\w:\\)`)

// notJSON explains a reply of HTTP 200 that holds no JSON-RPC.
func (c *Client) notJSON(body []byte) error {
	if fatal := phpFatal.FindSubmatch(body); fatal != nil {
		return c.fail(ErrServer, "Kanboard at %s stopped with the PHP error %s; its error log says more", c.base, c.quote(string(fatal[1])))
	}
	return c.notKanboard("the reply is not JSON-RPC")
}

func (c *Client) notKanboard(got string) error {
	return c.fail(ErrNotKanboard, "%s does not answer as Kanboard's API does (%s); check the address, with its sub-path", c.endpoint, got)
}
