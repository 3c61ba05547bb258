package rpc

import (
	"context"
	"net/http"

	"github.com/go-resty/resty/v2"
)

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
		return nil, unsent{err}
	}
	return &Pause{client: c, End: release}, nil
}

// Read sends calls that change nothing, as one request.
func (p *Pause) Read(ctx context.Context, calls ...Call) error {
	_, err := p.client.read(ctx, calls)
	return err
}

// Write sends calls at most once, as one request. Unless the error is ErrNotSent, they may have run.
func (p *Pause) Write(ctx context.Context, calls ...Call) error {
	_, err := p.client.guarded(ctx, p.client.oneShot, calls)
	return err
}

// singleUse gives each request a new HTTP/1.1 connection: Go resends a POST over HTTP/2 or a reused one.
func singleUse(transport http.RoundTripper) http.RoundTripper {
	network, ok := transport.(*http.Transport)
	if !ok {
		return transport
	}
	network = network.Clone()
	network.DisableKeepAlives = true
	network.Protocols = new(http.Protocols)
	network.Protocols.SetHTTP1(true)
	if network.TLSClientConfig != nil {
		network.TLSClientConfig.NextProtos = nil // the clone inherits an offer of HTTP/2
	}
	return network
}

func forbidReplay(_ *resty.Client, request *http.Request) error {
	request.GetBody = nil
	return nil
}
