package web

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"strings"

	"graft/internal/api/membership"
	"graft/internal/api/owner"
	"graft/internal/store"
	"graft/internal/team"
	"graft/internal/transport/mcp"
)

const (
	sessionCookie = "graft_session"
	// hostOnlyPrefix has a browser refuse a cookie of that name from any other host, such as the app's.
	hostOnlyPrefix = "__Host-"
	// memberHeader names the member whom a page was drawn for. No other origin can send a header without asking first.
	memberHeader = "Graft-Member"
)

// teamHTML is the pane's page, marked so that its script asks who is signed in.
var teamHTML = bytes.Replace(paneHTML, []byte("<html "), []byte("<html data-team "), 1)

// TeamPane is a team's pane and its /mcp, on an origin of their own. Only its own cookie opens the pane, and only an agent key /mcp.
type TeamPane struct {
	*confirmer
	team         *team.Team
	origin, host string
	isSecure     bool
	routes       *http.ServeMux
}

// NewTeamPane answers at the team's public address of the pane. It applies the reviews confirmed through it until life ends.
func NewTeamPane(life context.Context, t *team.Team, version string) *TeamPane {
	address, _ := url.Parse(t.Server().Links().Pane) // whoever serves has checked it
	host := withoutUsualPort(address.Scheme, address.Host)
	p := &TeamPane{
		confirmer: &confirmer{life: life}, team: t, origin: address.Scheme + "://" + host, host: host, isSecure: address.Scheme == "https",
		routes: pageRoutes(teamHTML),
	}
	p.routes.HandleFunc("POST /api", p.serveAPI)
	p.routes.HandleFunc("POST /membership", p.serveMembership)
	p.routes.Handle("/mcp", mcp.NewTeamHandler(t, version))
	return p
}

// withoutUsualPort writes a host as a browser does.
func withoutUsualPort(scheme, host string) string {
	return strings.TrimSuffix(strings.ToLower(host), map[string]string{"http": ":80", "https": ":443"}[scheme])
}

func (p *TeamPane) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	setGuardHeaders(w)
	scheme, _, _ := strings.Cut(p.origin, ":")
	origin, isForAgent := r.Header.Get("Origin"), r.URL.Path == "/mcp"
	switch {
	case !isForAgent && withoutUsualPort(scheme, r.Host) != p.host:
		refuse(w, http.StatusForbidden, "the pane answers only at "+p.origin+"/, whose Host header the team's proxy must pass on")
	case origin != "" && origin != p.origin:
		refuse(w, http.StatusForbidden, "the pane answers only its own page")
	case !isForAgent && r.Method == http.MethodPost && r.Header.Values(memberHeader) == nil:
		refuse(w, http.StatusForbidden, "the pane answers only its own page, which sends the header "+memberHeader)
	default:
		p.routes.ServeHTTP(w, r)
	}
}

func (p *TeamPane) serveAPI(w http.ResponseWriter, r *http.Request) {
	seat, err := membership.SeatOf(r.Context(), p.team, p.browserOf(r))
	if errors.Is(err, membership.ErrSignedOut) {
		refuse(w, http.StatusUnauthorized, err.Error())
		return
	}
	if err != nil {
		slog.Error("a session could not be looked up", "error", err)
		refuse(w, http.StatusServiceUnavailable, "Graft cannot check who you are just now")
		return
	}
	var uploadBytes int64
	if seat.Member.Administrator {
		uploadBytes = owner.MaxUploadBytes
	}
	p.serveOwner(w, r, owner.Handler{Owner: seat.Graft.Owner}, uploadBytes)
}

func (p *TeamPane) serveMembership(w http.ResponseWriter, r *http.Request) {
	var request membership.Request
	// The decoder's own message could quote the token.
	if json.NewDecoder(http.MaxBytesReader(w, r.Body, membership.MaxRequestBytes)).Decode(&request) != nil {
		refuse(w, http.StatusBadRequest, "the request is too large, or is not JSON")
		return
	}
	reply := membership.Handle(r.Context(), p.team, p.browserOf(r), request)
	switch {
	case reply.Session != "":
		http.SetCookie(w, p.cookie(reply.Session, int(store.SessionLifetime.Seconds())))
	case reply.SignedOut:
		http.SetCookie(w, p.cookie("", -1))
	}
	answer(w, http.StatusOK, reply)
}

func (p *TeamPane) browserOf(r *http.Request) membership.Browser {
	browser := membership.Browser{Member: r.Header.Get(memberHeader)}
	if cookie, err := r.Cookie(p.cookie("", 0).Name); err == nil {
		browser.Session = cookie.Value
	}
	return browser
}

// cookie is Lax, so that every browser sends it on a page that was opened from a chat. Only the page's own POSTs use it.
func (p *TeamPane) cookie(session string, seconds int) *http.Cookie {
	cookie := &http.Cookie{Name: sessionCookie, Value: session, Path: "/", MaxAge: seconds, HttpOnly: true, Secure: p.isSecure, SameSite: http.SameSiteLaxMode}
	if p.isSecure {
		cookie.Name = hostOnlyPrefix + sessionCookie
	}
	return cookie
}
