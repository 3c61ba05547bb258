package rpc

import (
	"context"
	"html"
	"io"
	"net/http"
	"regexp"
)

// maxPageBytes is how much of the login page is read.
const maxPageBytes = 1 << 20

var zoneAttribute = regexp.MustCompile(`\sdata-timezone="([^"]+)"`)

// ApplicationZone names the time zone in which Kanboard reads the dates of a lone call. No procedure tells it to a user
// who has a zone of their own, but the login page does. It is empty if that page cannot be read, as behind a sign-on gateway.
func (c *Client) ApplicationZone(ctx context.Context) string {
	release, err := c.requestsInFlight.Acquire(ctx)
	if err != nil {
		return ""
	}
	defer release()
	return c.zoneOfLoginPage(ctx)
}

// ApplicationZone is Client.ApplicationZone during a pause.
func (p *Pause) ApplicationZone(ctx context.Context) string { return p.client.zoneOfLoginPage(ctx) }

// zoneOfLoginPage sends no credentials and follows no redirect.
func (c *Client) zoneOfLoginPage(ctx context.Context) string {
	address := c.base.JoinPath("/").String() + "?controller=AuthController&action=login"
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return ""
	}
	request.Header.Set("User-Agent", "Graft")
	response, err := c.reader.GetClient().Do(request)
	if err != nil {
		return ""
	}
	defer response.Body.Close()
	page, err := io.ReadAll(io.LimitReader(response.Body, maxPageBytes))
	found := zoneAttribute.FindSubmatch(page)
	if err != nil || response.StatusCode != http.StatusOK || found == nil {
		return ""
	}
	return html.UnescapeString(string(found[1]))
}
