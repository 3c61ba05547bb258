package proxy

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httputil"
	"strings"
	"sync/atomic"
	"time"

	"graft/connectors"
	"graft/internal/api/page"
)

// TeamOptions describes the app at a team's address.
type TeamOptions struct {
	// Pages is the app itself. It needs no User.
	Pages connectors.Pages
	// OtherSessions is as in Options.
	OtherSessions []connectors.Session
	// App is the app's name in blueprints. Address is the team's, and Pane that of its pane.
	App, Address, Pane string
	// Member finds the member who is a user of the app. It gives nil for someone who has not joined.
	Member func(context.Context, User) (*Member, error)
	// LoggedIn, if set, hears of a user who has logged in to the app a moment ago.
	LoggedIn func(context.Context, User)
	Log      *slog.Logger
	// Now is the clock by which the app's answers age. The default is time.Now.
	Now func() time.Time
}

// User is someone whom the app has named as the owner of a session.
type User struct {
	ID   int64
	Name string
}

// Member is what one member's pages are given.
type Member struct {
	// Key tells this member from every other, and is no secret.
	Key string
	// Answer answers a request of the page protocol, with no more authority than a page of this app has.
	Answer func(ctx context.Context, body []byte) page.Reply
}

// Graft's own paths at a team's address, below the app's.
const (
	// ownPaths starts every path that is Graft's and not the app's.
	ownPaths = "__graft/"
	// HealthPath tells the team's HTTPS proxy whether to send requests here. It answers below the root too, so that one configuration fits any sub-path.
	HealthPath  = ownPaths + "health"
	loaderPath  = ownPaths + "team.js"
	welcomePath = ownPaths + "welcome"
)

// Team is the proxy at a team's address. A request for one of the app's own pages uses nothing of Graft's but memory,
// so that no trouble of Graft's can delay it. The script that a page is given asks afterwards whose page it is.
type Team struct {
	site
	options  TeamOptions
	app      *httputil.ReverseProxy
	own      http.Handler
	loader   script
	users    *users
	failed   atomic.Bool // the last request did not reach the app
	draining atomic.Bool
}

// NewTeam makes the handler. It is for a listener on loopback, behind the team's HTTPS proxy.
func NewTeam(options TeamOptions) *Team {
	if options.Now == nil {
		options.Now = time.Now
	}
	p := &Team{
		site:    newSite(options.Pages.Base, forwardingTransport(options.Pages.Transport), options.Pages.Slots, options.OtherSessions, options.Now),
		options: options, loader: newScript(loaderPath, page.TeamBundle()), users: newUsers(options.Now),
	}
	p.app = &httputil.ReverseProxy{
		Transport: p.transport, Rewrite: p.rewriteRequest, ModifyResponse: p.rewriteResponse, ErrorHandler: p.serveUnreachable,
		BufferPool: new(copyBuffers),
		ErrorLog:   slog.NewLogLogger(slog.DiscardHandler, slog.LevelError), // it tells only of visitors who have gone
	}
	// The app's own forms are not guarded: a provider of logins posts to them from another site.
	p.own = http.NewCrossOriginProtection().Handler(http.HandlerFunc(p.serveOwn))
	return p
}

// IsOwn says whether a request is for Graft, and not for the app.
func (p *Team) IsOwn(r *http.Request) bool {
	return strings.HasPrefix(r.URL.Path, p.base+ownPaths) || r.URL.Path == "/"+HealthPath
}

func (p *Team) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if p.IsOwn(r) {
		p.own.ServeHTTP(w, r)
	} else {
		p.forward(w, r)
	}
}

func (p *Team) serveOwn(w http.ResponseWriter, r *http.Request) {
	switch strings.TrimPrefix(r.URL.Path, p.base) {
	case loaderPath:
		p.loader.ServeHTTP(w, r)
	case scriptPath:
		p.script.ServeHTTP(w, r)
	case visitorPath:
		p.visitor.ServeHTTP(w, r)
	case HealthPath, "/" + HealthPath:
		p.serveHealth(w, r)
	case welcomePath:
		p.serveWelcome(w, r)
	case endpointPath:
		p.serveCall(w, r)
	default:
		http.NotFound(w, r)
	}
}

// serveWelcome tells a page what to show its visitor: their features, or an invitation.
func (p *Team) serveWelcome(w http.ResponseWriter, r *http.Request) {
	user, member, err := p.memberOf(r)
	switch {
	case err != nil:
		p.refuse(w, r, err)
	case member == nil:
		writeJSON(w, page.Welcome{Invitation: page.Invite(user.ID, p.options.Pane, r.URL.Query().Get("language"))})
	default:
		writeJSON(w, page.Welcome{Script: p.sourceOf(p.script), Boot: &page.Boot{
			App: p.options.App, Address: p.options.Address, User: user.ID, Account: member.Key, Slots: p.options.Pages.Slots,
			Pane: p.options.Pane, Endpoint: p.ownPath(endpointPath), Credential: member.Key, Team: true,
		}})
	}
}

// serveCall answers as the session's member. A page that was made for someone else, who has since logged out, is refused.
func (p *Team) serveCall(w http.ResponseWriter, r *http.Request) {
	_, member, err := p.memberOf(r)
	if err == nil && (member == nil || member.Key != r.Header.Get("Graft-Credential")) {
		err = errLoggedOut
	}
	if err != nil {
		p.refuse(w, r, err)
		return
	}
	answerCall(w, r, member.Answer)
}

var errNotPosted = errors.New("requests are posted")

func (p *Team) memberOf(r *http.Request) (User, *Member, error) {
	if r.Method != http.MethodPost { // another site may have a browser get any address
		return User{}, nil, errNotPosted
	}
	user, err := p.userOf(r)
	if err != nil {
		return User{}, nil, err
	}
	member, err := p.options.Member(r.Context(), user)
	return user, member, err
}

func (p *Team) refuse(w http.ResponseWriter, r *http.Request, err error) {
	w.Header().Set("Cache-Control", "no-store")
	switch {
	case errors.Is(err, errNotPosted):
		w.Header().Set("Allow", http.MethodPost)
		http.Error(w, "Requests are posted.", http.StatusMethodNotAllowed)
	case errors.Is(err, errLoggedOut):
		w.Header().Set("Graft-Ended", "true") // while Graft is down, a 401 may be anyone's
		http.Error(w, "Log in and load the page again.", http.StatusUnauthorized)
	default:
		if r.Context().Err() == nil {
			p.options.Log.Warn("cannot tell whose page asks", "error", err, "app_gave_no_answer", errors.Is(err, errNoAnswer))
		}
		http.Error(w, "Graft cannot answer now.", http.StatusServiceUnavailable)
	}
}
