package channel

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/internal/export"
)

// Timeout bounds the sending of one message.
const Timeout = 15 * time.Second

// Sender sends messages. The zero value reaches any address, through the environment's HTTPS proxy if it has one.
type Sender struct {
	// Dial, if set, makes every connection of every kind of channel, and no proxy is used. So it can forbid addresses.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
	// TLS replaces the system's trusted certificates.
	TLS *tls.Config
}

// Send makes one try, with settings that passed Check. It gives nil once the service has taken the message.
func (s Sender) Send(ctx context.Context, kind Kind, settings Settings, message Message) *Failure {
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	var failure *Failure
	if kind.request == nil {
		failure = s.mail(ctx, settings, message)
	} else {
		failure = s.post(ctx, kind.request(settings, message))
	}
	if failure != nil {
		failure.Detail = shorten(hideSecrets(failure.Detail, kind, settings), maxDetail)
	}
	return failure
}

func (s Sender) dial(ctx context.Context, network, address string) (net.Conn, error) {
	if s.Dial != nil {
		return s.Dial(ctx, network, address)
	}
	return new(net.Dialer).DialContext(ctx, network, address)
}

// maxReplyBytes holds any service's error.
const maxReplyBytes = 64 << 10

// post uses a transport with no client around it, so that no redirect is followed and no error repeats the address.
func (s Sender) post(ctx context.Context, r request) *Failure {
	host := r.address.Host
	call, err := r.build(ctx)
	if err != nil {
		return connectionFailure(host, err)
	}
	transport := &http.Transport{DialContext: s.dial, TLSClientConfig: s.TLS, DisableKeepAlives: true}
	if s.Dial == nil && r.address.Scheme == "https" {
		transport.Proxy = http.ProxyFromEnvironment
	}
	response, err := transport.RoundTrip(call)
	if err != nil {
		return connectionFailure(host, cmp.Or(ctx.Err(), err))
	}
	defer response.Body.Close()
	isPage := strings.HasPrefix(response.Header.Get("Content-Type"), "text/html")
	// Slack calls its "ok" HTML, so only a body that looks like a page is taken for one.
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	isPage = isPage && bytes.HasPrefix(bytes.TrimSpace(body), []byte("<"))
	if response.StatusCode/100 == 2 {
		if isPage && !r.anyReply {
			return &Failure{Sentence: blueprint.Say("{host} answered with a web page, not as this kind of service does. Check the address.", "host", host)}
		}
		return nil
	}
	if isPage || r.anyReply {
		body = nil
	}
	return refusal(host, response, body)
}

func (r request) build(ctx context.Context) (*http.Request, error) {
	body, err := export.JSON(r.body, "")
	if err != nil {
		return nil, err
	}
	call, err := http.NewRequestWithContext(ctx, cmp.Or(r.method, http.MethodPost), r.address.String(), strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	call.Header.Set("Content-Type", "application/json")
	call.Header.Set("User-Agent", "Graft")
	if r.bearer != "" {
		call.Header.Set("Authorization", "Bearer "+r.bearer)
	} else if user := r.address.User; user != nil {
		password, _ := user.Password()
		call.SetBasicAuth(user.Username(), password)
	}
	return call, nil
}

// errorReply has the keys under which the services explain a refusal, and say how long to wait.
type errorReply struct {
	Error, Message, Description string
	RetryAfter                  float64 `json:"retry_after"`
	RetryAfterMS                float64 `json:"retry_after_ms"`
	Parameters                  struct {
		RetryAfter float64 `json:"retry_after"`
	}
}

func refusal(host string, response *http.Response, body []byte) *Failure {
	var reply errorReply
	if !json.Valid(body) {
		reply.Error = string(body) // Slack answers with one word
	}
	_ = json.Unmarshal(body, &reply) // a key of another type is no reason to lose the rest
	wait := max(connectors.RetryAfter(response.Header).Seconds(), reply.RetryAfter, reply.RetryAfterMS/1000, reply.Parameters.RetryAfter)
	failure := &Failure{
		Detail:     strings.TrimSpace("HTTP " + strconv.Itoa(response.StatusCode) + " " + cmp.Or(reply.Error, reply.Message, reply.Description)),
		RetryAfter: time.Duration(min(wait, maxRetryAfter.Seconds()) * float64(time.Second)),
	}
	switch code := response.StatusCode; {
	case code/100 == 3:
		failure.Sentence = blueprint.Say("{host} redirects to another address, where Graft does not take a secret. Add the channel again with the final address.", "host", host)
	case code == http.StatusUnauthorized || code == http.StatusForbidden:
		failure.Sentence = refusedSecret(host)
	case code == http.StatusNotFound || code == http.StatusGone:
		failure.Sentence = blueprint.Say("{host} does not know this address. It may be mistyped, or have been deleted.", "host", host)
	case code == http.StatusTooManyRequests:
		failure.Sentence = blueprint.Say("{host} asks Graft to send less often.", "host", host)
	default:
		failure.Sentence = refusedMessage(host)
	}
	return failure
}
