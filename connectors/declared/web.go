package declared

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"graft/blueprint"
	"graft/connectors"
)

const (
	// refusedWait keeps a wrong password from locking its account.
	refusedWait = 15 * time.Minute
	// busyWait is for a server that asks for fewer requests and does not say for how long. maxWait bounds what one asks for.
	busyWait = time.Minute
	maxWait  = time.Hour
)

// web carries every request to a source's address, for an HTTP API and an MCP server alike.
// It alone adds the secrets, refuses any other address, and turns a redirect into an error.
type web struct {
	source    *Source
	base      *url.URL
	transport *http.Transport
}

func (s *Source) newWeb() web {
	base, _ := url.Parse(s.manifest.URL) // the manifest was checked
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = parallelRequests
	if s.options.Dial != nil { // a proxy would dial unchecked
		transport.DialContext, transport.Proxy = s.options.Dial, nil
	}
	return web{s, base, transport}
}

func (w web) close() { w.transport.CloseIdleConnections() }

// covers says whether an address lies under the granted one.
func (w web) covers(address *url.URL) bool {
	port := func(u *url.URL) string {
		return cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme])
	}
	return address.Scheme == w.base.Scheme && strings.EqualFold(address.Hostname(), w.base.Hostname()) && port(address) == port(w.base) &&
		address.User == nil && !hasDotSegment(address.Path) && strings.HasPrefix(address.Path+"/", strings.TrimSuffix(w.base.Path, "/")+"/")
}

func (w web) leadsElsewhere() error {
	return blueprint.Say("{source} leads on to an address that was not granted, where Graft does not follow.", "source", w.source.title()).Err()
}

// RoundTrip gives errors that hold no address and none of the server's words.
func (w web) RoundTrip(request *http.Request) (*http.Response, error) {
	if !w.covers(request.URL) {
		return nil, w.leadsElsewhere()
	}
	response, err := w.transport.RoundTrip(w.withSecrets(request))
	if err != nil {
		return nil, w.unreachable(cmp.Or(request.Context().Err(), err))
	}
	if err := w.refusal(response); err != nil {
		_ = response.Body.Close() // the refusal is the cause
		return nil, err
	}
	response.Request, response.Body = request, http.MaxBytesReader(nil, response.Body, maxBytes)
	return response, nil
}

func (w web) withSecrets(request *http.Request) *http.Request {
	request = request.Clone(request.Context())
	request.Header.Set("User-Agent", "Graft")
	for name, value := range w.source.manifest.Headers {
		request.Header.Set(name, value)
	}
	for _, secret := range w.source.manifest.Secrets {
		switch value := w.source.options.Secrets[secret.Name]; {
		case secret.Header != "":
			request.Header.Set(secret.Header, secret.Prefix+value)
		case secret.User != "":
			request.SetBasicAuth(secret.User, value)
		default:
			query := request.URL.Query()
			query.Set(secret.Query, value)
			request.URL.RawQuery = query.Encode()
		}
	}
	return request
}

func (w web) unreachable(err error) error {
	title := w.source.title()
	_, isUntrusted := errors.AsType[*tls.CertificateVerificationError](err)
	timeout, isOfNetwork := errors.AsType[net.Error](err)
	sentence := blueprint.Say("Graft cannot reach {host}.", "host", title)
	switch {
	case isUntrusted:
		sentence = blueprint.Say("The certificate of {host} is not trusted, so nothing was sent.", "host", title)
	case isOfNetwork && timeout.Timeout():
		sentence = blueprint.Say("{host} did not answer in time.", "host", title)
	case errors.Is(err, connectors.ErrOwnNetwork):
		sentence = blueprint.Say("{host} is on the server's own network, so nothing was sent. Whoever runs Graft can allow it.", "host", title)
	}
	return outage{error: sentence.Err()}
}

// refusal is nil unless a status means the same for any request.
func (w web) refusal(response *http.Response) error {
	title, code := w.source.title(), response.StatusCode
	wait := min(connectors.RetryAfter(response.Header), maxWait)
	switch {
	case code/100 == 3:
		return blueprint.Say("{source} redirects to another address, where Graft does not follow. Add the source with the final address.", "source", title).Err()
	case code == http.StatusUnauthorized:
		return outage{blueprint.Say("{source} refused the secret, or wants one. Add the source again with the right one.", "source", title).Err(), refusedWait}
	case code == http.StatusTooManyRequests || code >= 400 && wait > 0:
		return outage{blueprint.Say("{host} asks Graft to send less often.", "host", title).Err(), cmp.Or(wait, busyWait)}
	}
	return nil
}

// ask implements connection for an HTTP API.
func (w web) ask(ctx context.Context, e *Entity, r request) (reply, error) {
	call, err := http.NewRequestWithContext(ctx, http.MethodGet, cmp.Or(r.Address, w.addressOf(e, r)), nil)
	if err != nil {
		return reply{}, w.leadsElsewhere()
	}
	call.Header.Set("Accept", "application/json")
	response, err := w.RoundTrip(call)
	if err != nil {
		return reply{}, err
	}
	defer response.Body.Close()
	title := w.source.title()
	if response.StatusCode/100 != 2 {
		return reply{}, blueprint.Say("{source} answered with the error {status}.", "source", title,
			"status", strings.TrimSpace(strconv.Itoa(response.StatusCode)+" "+http.StatusText(response.StatusCode))).Err()
	}
	body, err := io.ReadAll(response.Body)
	if _, isLarge := errors.AsType[*http.MaxBytesError](err); isLarge {
		return reply{}, tooLarge(title)
	}
	if err != nil {
		return reply{}, w.unreachable(err)
	}
	answer := reply{link: nextLink(response.Header), resolve: func(address string) (string, error) { return w.resolve(call.URL, address) }}
	answer.total, _ = strconv.Atoi(cmp.Or(response.Header.Get("X-Total-Count"), response.Header.Get("X-Total"))) // most give none
	if response.StatusCode != http.StatusNoContent {
		answer.document, err = parseJSON([]byte(strings.TrimPrefix(string(body), "\uFEFF")), title)
	}
	return answer, err
}

func (w web) addressOf(e *Entity, r request) string {
	address := *w.base
	if path := strings.TrimPrefix(r.fill(e.Path, url.PathEscape), "/"); path != "" {
		address.RawPath = strings.TrimSuffix(w.base.EscapedPath(), "/") + "/" + path
		address.Path, _ = url.PathUnescape(address.RawPath) // the manifest was checked
	}
	query := address.Query()
	for name, value := range e.Query {
		query.Set(name, r.fill(value, unescaped))
	}
	if position, isGiven := textOf(r.Position); isGiven {
		query.Set(e.Paging.Param, position)
	}
	address.RawQuery = query.Encode()
	return address.String()
}

// resolve leaves out a secret that the address repeats, since the address may be kept on disk.
func (w web) resolve(from *url.URL, written string) (string, error) {
	address, err := from.Parse(written)
	if err != nil || !w.covers(address) {
		return "", w.leadsElsewhere()
	}
	for _, secret := range w.source.manifest.Secrets {
		if query := address.Query(); query.Has(secret.Query) {
			query.Del(secret.Query)
			address.RawQuery = query.Encode()
		}
	}
	return address.String(), nil
}

// nextLink reads the Link header of RFC 8288.
func nextLink(header http.Header) string {
	for _, link := range strings.Split(strings.Join(header.Values("Link"), ","), "<")[1:] {
		address, parameters, _ := strings.Cut(link, ">")
		if nextRelation.MatchString(parameters) {
			return strings.TrimSpace(address)
		}
	}
	return ""
}

var nextRelation = regexp.MustCompile(`(?i);\s*rel\s*=\s*(next\s*($|[,;])|"([^"]* )?next[ "])`)
