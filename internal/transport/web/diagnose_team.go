package web

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/go-resty/resty/v2"

	"graft/connectors"
	"graft/internal/service"
	"graft/internal/setup"
	"graft/internal/team"
	"graft/internal/transport/web/proxy"
)

const (
	probeTimeout  = 10 * time.Second
	maxProbeBytes = 1 << 20
)

// DiagnoseTeam checks the home, the members and each address, as a visitor with no login reaches it.
func DiagnoseTeam(ctx context.Context, t *team.Team) []connectors.Finding {
	findings := []connectors.Finding{t.Server().DiagnoseHome(ctx)}
	var reached []*setup.App
	var visits []probe
	for _, app := range t.Server().Apps() {
		pages, err := t.Server().Pages(app)
		if err != nil {
			findings = append(findings, failure(app.Title+" itself", err.Error(), ""))
			continue
		}
		visit := newProbe(ctx, t.Server(), app, pages)
		own := visit.checkApp()
		findings, visits = append(findings, own, visit.checkAddress()), append(visits, visit)
		if own.Level != connectors.Failure { // no token goes to an address that is not the app's
			reached = append(reached, app)
		}
	}
	if len(visits) > 0 {
		findings = append(append(findings, visits[0].checkPane()), visits[0].checkPrivacy()...)
	}
	if len(reached) == 0 {
		return findings
	}
	return append(findings, t.Diagnose(ctx, reached)...)
}

// probe visits a team's addresses for one app. It sends no credential.
type probe struct {
	request func() *resty.Request
	app     *setup.App
	pages   connectors.Pages
	links   service.Links
}

// subject names the app where the team has several.
func (p probe) subject(what string) string {
	if len(p.links.Apps) > 1 {
		return p.app.Title + ", " + what
	}
	return what
}

func newProbe(ctx context.Context, server *setup.Server, app *setup.App, pages connectors.Pages) probe {
	transport := pages.Transport // it trusts the team's own authority, if one is set
	if network, ok := transport.(*http.Transport); ok {
		network = network.Clone()
		network.DialContext = dialAsBrowser
		transport = network
	}
	noRedirect := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	client := resty.NewWithClient(&http.Client{Transport: transport, Timeout: probeTimeout, CheckRedirect: noRedirect}).SetResponseBodyLimit(maxProbeBytes)
	return probe{request: func() *resty.Request { return client.R().SetContext(ctx) }, app: app, pages: pages, links: server.Links()}
}

// dialAsBrowser takes a name under localhost for this machine, without looking it up.
func dialAsBrowser(ctx context.Context, network, address string) (net.Conn, error) {
	if host, port, _ := net.SplitHostPort(address); strings.HasSuffix(host, ".localhost") {
		address = net.JoinHostPort("127.0.0.1", port)
	}
	return new(net.Dialer).DialContext(ctx, network, address)
}

// sessionAt asks for the app's status or its login form, and gives the session cookie by which the app is recognised.
func (p probe) sessionAt(address string) (*http.Cookie, error) {
	session := p.pages.Slots.Session
	request, page := p.request().SetHeaders(session.StatusHeaders), session.Status
	if len(session.Logins) > 0 {
		request, page = p.request(), session.Logins[0]
	}
	reply, err := request.Get(address + page)
	if err != nil {
		return nil, err
	}
	cookies := reply.Cookies()
	if at := slices.IndexFunc(cookies, func(c *http.Cookie) bool { return session.IsCookie(c.Name + "=" + c.Value) }); at >= 0 {
		return cookies[at], nil
	}
	return nil, fmt.Errorf("%s answers %s, without the app's cookie %s", address, reply.Status(), cmp.Or(session.Cookie, "for a session"))
}

// healthAt gives the status of Graft's health check below an address, or 0 if something else answers there.
func (p probe) healthAt(address string) (int, error) {
	reply, err := p.request().Get(address + proxy.HealthPath)
	if err != nil || reply.Header().Get(proxy.HealthHeader) == "" {
		return 0, err
	}
	return reply.StatusCode(), nil
}

func (p probe) checkApp() connectors.Finding {
	subject, advice := p.subject("The app itself"), "Its address must be the one to which your HTTPS proxy goes when Graft is down."
	address := p.pages.Base.String()
	if status, _ := p.healthAt(address); status != 0 { // the next request names a failure
		return failure(subject, address+" leads to Graft, which would pass each request to itself", advice)
	}
	if _, err := p.sessionAt(address); err != nil {
		return failure(subject, err.Error(), advice)
	}
	return connectors.Finding{Level: connectors.Fine, Subject: subject, Message: address}
}

const reachAdvice = "Check that the HTTPS proxy runs, that the name leads to it, and that this machine trusts its certificate."

func (p probe) checkAddress() connectors.Finding {
	subject, address := p.subject("The team's address"), p.links.Apps[p.app.Name]
	status, err := p.healthAt(address)
	if err != nil {
		return failure(subject, err.Error(), reachAdvice)
	}
	session, err := p.sessionAt(address)
	const startAdvice = "Start `graft serve --team`, and have the HTTPS proxy send this address to the app's port, as in docs/team.md."
	switch {
	case status == 0 && err == nil:
		return failure(subject, address+" goes straight to the app, so people can work but see no features", startAdvice)
	case status == 0:
		return failure(subject, address+" leads neither to Graft nor straight to the app", startAdvice)
	case status != http.StatusOK:
		return failure(subject, "Graft is stopping, or cannot reach the app", "Its log has the cause.")
	case err != nil: // a gateway may ask for a login of its own first
		return connectors.Finding{Level: connectors.Warning, Subject: subject, Message: err.Error()}
	case strings.HasPrefix(address, "https:") && !session.Secure:
		return connectors.Finding{
			Level: connectors.Warning, Subject: subject, Message: "the app does not know that " + address + " is HTTPS, so its cookies are not marked Secure",
			Advice: "Have the HTTPS proxy send the header X-Forwarded-Proto.",
		}
	}
	return connectors.Finding{Level: connectors.Fine, Subject: subject, Message: address + " reaches the app through Graft"}
}

func (p probe) checkPane() connectors.Finding {
	const subject = "The pane"
	address := p.links.Pane
	front, err := p.request().Get(address)
	if err != nil {
		return failure(subject, err.Error(), reachAdvice)
	}
	if front.StatusCode() != http.StatusOK || !strings.Contains(front.String(), `src="/owner.js`) {
		return failure(subject, fmt.Sprintf("%s answers %s, and not with the pane", address, front.Status()),
			"Start `graft serve --team`, and have the HTTPS proxy send this address to its --pane-port, with the Host header unchanged.")
	}
	tools, err := p.request().SetHeader("Content-Type", "application/json").SetBody("{}").Post(address + "mcp")
	if err != nil || tools.StatusCode() != http.StatusUnauthorized {
		return failure(subject, address+"mcp does not ask for an agent key", "Have the HTTPS proxy pass on every path and method of this address.")
	}
	return connectors.Finding{Level: connectors.Fine, Subject: subject, Message: address + " opens, and /mcp asks for an agent key"}
}

// checkPrivacy finds metrics that an HTTPS proxy has made public.
func (p probe) checkPrivacy() (findings []connectors.Finding) {
	for _, public := range append(slices.Sorted(maps.Values(p.links.Apps)), p.links.Pane) {
		address := public + "metrics"
		reply, err := p.request().Get(address)
		if err == nil && strings.Contains(reply.String(), "graft_build_info") {
			findings = append(findings, connectors.Finding{
				Level: connectors.Warning, Subject: "Metrics", Message: "anyone can read " + address, Advice: "Do not have the HTTPS proxy pass on --metrics-port.",
			})
		}
	}
	return findings
}

func failure(subject, message, advice string) connectors.Finding {
	return connectors.Finding{Level: connectors.Failure, Subject: subject, Message: message, Advice: advice}
}
