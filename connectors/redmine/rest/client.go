// Package rest calls Redmine's REST API. The key travels in one header, to one address, and is in no error.
package rest

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"graft/connectors/cache"
	"graft/connectors/network"
	"graft/connectors/permit"
)

const (
	// Parallel is how many reads may be in flight to one server, across all processes.
	Parallel = 4
	// PageSize is the most records that Redmine gives in one answer.
	PageSize = 100
	// defaultTimeout bounds a request from its start to the end of its answer.
	defaultTimeout = 60 * time.Second
	// maxAnswerBytes holds a page of issues whose descriptions have 600 kB each.
	maxAnswerBytes = 64 << 20
)

// Config says whom a Client calls, and where it meets the other processes.
type Config struct {
	Base      *url.URL // ends in a slash
	Key       string
	Transport http.RoundTripper
	Timeout   time.Duration // zero means the default
	LockDir   string
	// PrivateAddress keeps Base out of the text of errors, for a team's members.
	PrivateAddress bool
}

// Client is safe for concurrent use.
type Client struct {
	config          Config
	reader, oneShot *http.Client
	inFlight        permit.Pool
	// visit is nil unless the client was made by In.
	visit   *Visit
	project int64
}

// New makes no request.
func New(config Config) *Client {
	config.Timeout = cmp.Or(config.Timeout, defaultTimeout)
	return &Client{
		config:   config,
		reader:   &http.Client{Transport: config.Transport, CheckRedirect: network.NoRedirects},
		oneShot:  &http.Client{Transport: network.SingleUse(config.Transport), CheckRedirect: network.NoRedirects},
		inFlight: permit.Pool{Path: filepath.Join(config.LockDir, "requests-"+cache.Digest([]byte(config.Base.String()))), Size: Parallel},
	}
}

// Spreading gives a client for costly reads, each of which takes a new connection.
// A server such as Puma serves a kept connection from one process, however busy that is while the others idle.
func (c *Client) Spreading() *Client {
	spreading := *c
	spreading.reader = c.oneShot
	return &spreading
}

// Get decodes the JSON at a path below the base, such as "issues/7.json", into result.
//
// Unless it requires a login, Redmine answers a wrong key as it does a visitor with none. Only CurrentUser tells the two apart.
func (c *Client) Get(ctx context.Context, path string, query url.Values, result any) error {
	_, err := c.GetDated(ctx, path, query, result)
	return err
}

// GetDated is Get, and also gives the server's clock as it answered. That is zero if it did not say.
func (c *Client) GetDated(ctx context.Context, path string, query url.Values, result any) (time.Time, error) {
	release, err := c.permitFor(ctx, path, query)
	if err != nil {
		return time.Time{}, network.Unsent(err)
	}
	defer release()
	return c.exchange(ctx, c.reader, http.MethodGet, c.address(path, query), nil, result)
}

// Send makes one request that changes something, with body as JSON unless it is nil, and never repeats it.
// The answer, if there is one, is decoded into result unless that is nil. Unless the error is network.ErrNotSent, Redmine may have acted.
func (c *Client) Send(ctx context.Context, method, path string, body, result any) error {
	var content []byte
	if body != nil {
		var err error
		if content, err = json.Marshal(body); err != nil {
			return network.Unsent(err)
		}
	}
	release, err := c.inFlight.AcquireAll(ctx)
	if err != nil {
		return network.Unsent(err)
	}
	defer release()
	_, err = c.exchange(ctx, c.oneShot, method, c.address(path, nil), content, result)
	return err
}

func (c *Client) address(path string, query url.Values) string {
	address := c.config.Base.JoinPath(path)
	address.RawQuery = query.Encode()
	return address.String()
}

func (c *Client) exchange(ctx context.Context, via *http.Client, method, address string, content []byte, result any) (date time.Time, _ error) {
	if err := ctx.Err(); err != nil {
		return date, network.Unsent(err)
	}
	var dialing atomic.Bool
	trace := &httptrace.ClientTrace{GetConn: func(string) { dialing.Store(true) }, GotConn: func(httptrace.GotConnInfo) { dialing.Store(false) }}
	bounded, cancel := context.WithTimeout(httptrace.WithClientTrace(ctx, trace), c.config.Timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(bounded, method, address, bytes.NewReader(content))
	if err != nil {
		return date, network.Unsent(err)
	}
	request.Header = http.Header{"X-Redmine-Api-Key": {c.config.Key}, "Accept": {"application/json"}, "User-Agent": {"Graft"}}
	if _, isPage := result.(*page); isPage {
		request.Header.Set("Accept", "text/html")
	}
	if content != nil {
		request.Header.Set("Content-Type", "application/json")
		request.GetBody = nil // so that it cannot be replayed
	}
	response, err := via.Do(request)
	if err != nil && dialing.Load() {
		return date, network.Unsent(c.transportError(ctx, err))
	} else if err != nil {
		return date, c.transportError(ctx, err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes+1))
	if err != nil {
		return date, c.transportError(ctx, err)
	}
	date, _ = http.ParseTime(response.Header.Get("Date")) // optional in HTTP
	return date, c.decode(response, body, result)
}

func (c *Client) decode(response *http.Response, body []byte, result any) error {
	whole, isPage := result.(*page)
	switch {
	case len(body) > maxAnswerBytes:
		return c.fail(ErrTooLarge, "Redmine's answer is over %d MB, the most that Graft reads", maxAnswerBytes>>20)
	case response.StatusCode/100 != 2:
		return c.statusError(response, body)
	case result == nil || response.StatusCode == http.StatusNoContent:
		return nil
	case isPage:
		*whole = body
	case json.Unmarshal(body, result) != nil:
		return c.Unexpected("the answer is not its JSON") // the body is not quoted, since it may hold a key
	}
	return nil
}

// CurrentUser says whose key it is, with their memberships. It fails with ErrRefused if it is nobody's.
// Redmine's answer holds the key in clear, which User has no field for.
func (c *Client) CurrentUser(ctx context.Context) (User, error) {
	var answer struct{ User User }
	err := c.Get(ctx, "users/current.json", url.Values{"include": {"memberships"}}, &answer)
	switch {
	case isStatus(err, http.StatusForbidden):
		return User{}, c.fail(ErrDisabled, "the REST API of %s is off; an administrator turns it on under Administration > Settings > API", c.Server())
	case isStatus(err, http.StatusNotFound):
		return User{}, c.Unexpected("HTTP 404")
	case err == nil && answer.User.ID == 0:
		return User{}, c.Unexpected("it did not say who the user is")
	}
	return answer.User, err
}

// Issue reads one issue, with any of "journals", "relations", "children", "watchers" and "allowed_statuses".
// It fails with ErrNotFound once the issue is deleted, and with ErrForbidden if the user may not see it.
func (c *Client) Issue(ctx context.Context, id int64, include ...string) (Issue, error) {
	var answer struct{ Issue Issue }
	err := c.Get(ctx, fmt.Sprintf("issues/%d.json", id), url.Values{"include": {strings.Join(include, ",")}}, &answer)
	if err == nil && answer.Issue.ID != id {
		return Issue{}, c.Unexpected("it did not give the issue that was asked for")
	}
	return answer.Issue, err
}
