// Package rpc calls Kanboard's JSON-RPC API without locking the user out or crowding the server.
package rpc

import (
	"cmp"
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-resty/resty/v2"

	"graft/connectors/cache"
	"graft/connectors/network"
	"graft/connectors/permit"
)

const (
	// Parallel is how many requests may be in flight to one server, across all processes.
	Parallel = 2
	// MaxSearchIDs keeps a search by id within the 1,000 terms that SQLite allows a condition.
	MaxSearchIDs = 900
	// defaultTimeout bounds a request from its start to the end of its reply.
	defaultTimeout = 30 * time.Second
	// maxReplyBytes holds about 120,000 tasks of one project.
	maxReplyBytes = 128 << 20
)

// Config says whom a Client calls and where it meets the other processes.
type Config struct {
	Base        *url.URL
	User, Token string
	AuthHeader  string // carries the credentials instead of Authorization
	Transport   http.RoundTripper
	Timeout     time.Duration // zero means the default
	DB          *sql.DB
	LockDir     string
	// PaceClock is the clock by which the rate of calls is capped. Without one, it is not.
	PaceClock func() time.Time
	// PrivateAddress keeps Base out of the text of errors.
	PrivateAddress bool
}

// Client is safe for concurrent use.
type Client struct {
	base             *url.URL
	privateAddress   bool
	endpoint         string
	user, header     string
	timeout          time.Duration
	credentials      *credentials
	secrets          *strings.Replacer
	reader, oneShot  *resty.Client
	guard            guard
	retryAfter       retryAfter
	requestsInFlight permit.Pool
	holds            holds
	pace             *pace // nil if the rate is not capped
}

// New makes no request.
func New(config Config) *Client {
	credentials := newCredentials(config.User, config.Token)
	c := &Client{
		base:             config.Base,
		privateAddress:   config.PrivateAddress,
		endpoint:         config.Base.JoinPath("jsonrpc.php").String(),
		user:             config.User,
		header:           cmp.Or(config.AuthHeader, "Authorization"),
		timeout:          cmp.Or(config.Timeout, defaultTimeout),
		secrets:          credentials.hider(config.Token),
		credentials:      credentials,
		retryAfter:       retryAfter{dir: cache.Dir(config.LockDir), file: "retry-after-" + digest(config.Base.String())},
		requestsInFlight: permit.Pool{Path: filepath.Join(config.LockDir, "requests-"+digest(config.Base.String())), Size: Parallel},
		holds:            holds{dir: cache.Dir(config.LockDir).Sub("holds-" + digest(config.Base.String()))},
		pace:             newPace(config),
	}
	c.guard = guard{db: config.DB, digest: digest(c.endpoint, c.header, credentials.encoded[0])}
	c.reader = c.newResty(config.Transport)
	c.oneShot = c.newResty(network.SingleUse(config.Transport)).SetPreRequestHook(forbidReplay)
	return c
}

func (c *Client) newResty(transport http.RoundTripper) *resty.Client {
	return resty.NewWithClient(&http.Client{
		Transport:     transport,
		Timeout:       c.timeout,
		CheckRedirect: network.NoRedirects,
	}).SetResponseBodyLimit(maxReplyBytes).SetHeaders(map[string]string{"Content-Type": "application/json", "User-Agent": "Graft"})
}

// Within gives a client whose requests time out after limit, if that is sooner. The wait for a permit does not count.
func (c *Client) Within(limit time.Duration) *Client {
	brief := *c
	brief.timeout = min(c.timeout, limit)
	return &brief
}

// Read sends calls that change nothing, as one request. It waits while any process or browser writes, and for the pace.
func (c *Client) Read(ctx context.Context, calls ...Call) error {
	_, err := c.Measure(ctx, calls...)
	return err
}

// Measure is Read, and also tells how the request went.
func (c *Client) Measure(ctx context.Context, calls ...Call) (Timing, error) {
	login, err := c.guard.load(ctx)
	if err != nil {
		return Timing{}, err
	}
	if err := c.pace.wait(ctx); err != nil {
		return Timing{}, err
	}
	acquire := c.requestsInFlight.AcquireAll
	if login.state == proven {
		acquire = c.requestsInFlight.Acquire
	}
	release, err := acquire(ctx)
	if err != nil {
		return Timing{}, err
	}
	defer release()
	return c.pace.timed(ctx, len(calls), func() (Timing, error) { return c.read(ctx, calls) })
}

// Retry is Read at the owner's wish: it sends credentials once even if they were refused, or the server asked for a wait.
func (c *Client) Retry(ctx context.Context, calls ...Call) error {
	pause, err := c.Pause(ctx)
	if err != nil {
		return err
	}
	defer pause.End()
	c.retryAfter.clear()
	_, err = c.recorded(ctx, c.reader, calls)
	return err
}

// Timing is what a reply says of the server.
type Timing struct {
	Took time.Duration // without the wait for a permit
	Date time.Time     // the server's clock as it replied; zero when it did not say
	// Stray quotes what came beside the JSON, if anything did.
	Stray string
	// connect is how long a new connection took to open, if one was needed.
	connect time.Duration
	size    int // of the reply, in bytes
}

// post makes one request. The caller holds a permit.
func (c *Client) post(ctx context.Context, via *resty.Client, credentials string, calls []Call) (timing Timing, proven bool, err error) {
	// Kanboard expects no scheme in a header of its own choosing.
	if strings.EqualFold(c.header, "Authorization") {
		credentials = "Basic " + credentials
	}
	body, err := encode(calls)
	if err != nil {
		return timing, false, network.Unsent(err)
	}
	var dialing atomic.Bool
	var dialed, connect atomic.Int64
	start := time.Now()
	trace := &httptrace.ClientTrace{
		ConnectStart: func(string, string) { dialed.Store(int64(time.Since(start))) },
		ConnectDone:  func(string, string, error) { connect.Store(int64(time.Since(start)) - dialed.Load()) },
		GetConn:      func(string) { dialing.Store(true) },
		GotConn:      func(httptrace.GotConnInfo) { dialing.Store(false) },
	}
	bounded, cancel := context.WithTimeout(httptrace.WithClientTrace(ctx, trace), c.timeout)
	defer cancel()
	response, err := via.R().SetContext(bounded).SetHeader(c.header, credentials).SetBody(body).Post(c.endpoint)
	if err != nil {
		err = c.transportError(ctx, err)
		if dialing.Load() {
			err = network.Unsent(err)
		}
		return timing, false, err
	}
	timing.Took, timing.connect, timing.size = response.Time(), time.Duration(connect.Load()), len(response.Body())
	timing.Date, _ = http.ParseTime(response.Header().Get("Date")) // optional in HTTP
	replies, stray := parse(response.Body())
	if len(stray) > 0 {
		timing.Stray = c.quote(strings.TrimSpace(string(stray)))
	}
	proven, err = c.decode(response, replies, calls)
	return timing, proven && !errors.Is(err, ErrRefused), err
}

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:8])
}

// Pause is a time in which no other request is in flight, from any process.
// Beside busy readers, Kanboard on SQLite reports failures for writes that landed.
type Pause struct {
	client *Client
	// End lets the others go on. Until then, Client.Read waits.
	End func()
}

// Pause waits for the requests in flight to finish.
func (c *Client) Pause(ctx context.Context) (*Pause, error) {
	release, err := c.requestsInFlight.AcquireAll(ctx)
	if err != nil {
		return nil, network.Unsent(err)
	}
	return &Pause{client: c, End: release}, nil
}

// Read sends calls that change nothing, as one request.
func (p *Pause) Read(ctx context.Context, calls ...Call) error {
	_, err := p.client.read(ctx, calls)
	return err
}

// Write sends calls at most once, as one request. Unless the error is network.ErrNotSent, they may have run.
func (p *Pause) Write(ctx context.Context, calls ...Call) error {
	_, err := p.client.guarded(ctx, p.client.oneShot, calls)
	return err
}

func forbidReplay(_ *resty.Client, request *http.Request) error {
	request.GetBody = nil
	return nil
}
