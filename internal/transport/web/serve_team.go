package web

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"runtime/debug"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"graft/connectors"
	"graft/internal/api/page"
	"graft/internal/service"
	"graft/internal/team"
	"graft/internal/transport/logs"
	"graft/internal/transport/web/proxy"
	"graft/internal/xslices"
)

const (
	// drainTime lets the requests arrive that the team's HTTPS proxy has already decided to send.
	drainTime = 500 * time.Millisecond
	// teamGrace lets an upload or a write finish. The systemd unit waits longer than this.
	teamGrace = time.Minute
)

// TeamListeners are a team server's ports, all on loopback. Monitor may be nil.
type TeamListeners struct {
	Listeners
	Monitor net.Listener
}

// TeamOptions is what a team's server needs beside the team.
type TeamOptions struct {
	Listeners TeamListeners
	Log       logs.Log
	Version   string
	// NoPasses leaves the work that happens while nobody looks to the caller.
	NoPasses bool
}

// TeamServer is a team's proxies, its pane, its monitoring and its passes.
type TeamServer struct {
	TeamOptions
	team    *team.Team
	proxies map[string]*proxy.Team // by app
	metrics *metrics
}

// NewTeamServer starts nothing yet.
func NewTeamServer(t *team.Team, options TeamOptions) (*TeamServer, error) {
	s := &TeamServer{TeamOptions: options, team: t, proxies: map[string]*proxy.Team{}}
	var served []connectors.Pages
	for _, app := range t.Server().Apps() {
		pages, err := t.Server().Pages(app)
		if err != nil {
			return nil, err
		}
		served = append(served, pages)
	}
	sessions := xslices.Map(served, func(pages connectors.Pages) connectors.Session { return pages.Slots.Session })
	for i, app := range t.Server().Apps() {
		s.proxies[app.Name] = proxy.NewTeam(proxy.TeamOptions{
			Pages: served[i], OtherSessions: sessions, App: app.Name, Address: s.Links().Apps[app.Name], Pane: s.Links().Pane, Log: s.Log.Logger, Now: t.Now,
			Member: func(ctx context.Context, user proxy.User) (*proxy.Member, error) {
				return s.memberFor(ctx, app.Name, user)
			},
			LoggedIn: func(ctx context.Context, user proxy.User) { s.noteLogin(ctx, app.Name, user) },
		})
	}
	s.metrics = newMetrics(s)
	return s, nil
}

// Links are the team's public addresses.
func (s *TeamServer) Links() service.Links { return s.team.Server().Links() }

func (s *TeamServer) memberFor(ctx context.Context, app string, user proxy.User) (*proxy.Member, error) {
	seat, err := s.team.ByUser(ctx, app, user.ID)
	account, _ := seat.Member.Account(app)
	// The app may have given the id of a deleted user to a new one.
	if errors.Is(err, team.ErrNoMember) || err == nil && !strings.EqualFold(account.Login, user.Name) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	access := seat.Graft.Workspace.Page(app)
	answer := func(ctx context.Context, body []byte) page.Reply { return page.Handle(ctx, access, body) }
	return &proxy.Member{Key: seat.Member.Key, Answer: answer}, nil
}

func (s *TeamServer) noteLogin(ctx context.Context, app string, user proxy.User) {
	if err := s.team.NoteLogin(ctx, app, user.Name); err != nil {
		s.Log.Warn("cannot note a login", "error", err)
	}
}

// Run serves until ctx ends or a part fails. It returns once every request has ended and no write is in flight.
func (s *TeamServer) Run(ctx context.Context) error {
	running, ctx := errgroup.WithContext(ctx)
	pane := NewTeamPane(ctx, s.team, s.Version)
	defer pane.Wait()
	drained, closeApp := context.WithCancel(context.WithoutCancel(ctx))
	defer closeApp()
	running.Go(func() error {
		<-ctx.Done()
		s.Log.Info("stopping")
		for _, app := range s.proxies {
			app.Drain()
		}
		time.AfterFunc(drainTime, closeApp)
		return nil
	})
	// A request for the app is never cancelled, since it may be a write. One that waits in the pane ends at once.
	for name, app := range s.proxies {
		running.Go(func() error {
			return serveUntil(drained, s.Listeners.Apps[name], s.server(context.WithoutCancel(ctx), app, appRoute(app)), teamGrace)
		})
	}
	running.Go(func() error { return serveUntil(ctx, s.Listeners.Pane, s.server(ctx, pane, paneRoute), teamGrace) })
	if s.Listeners.Monitor != nil {
		running.Go(func() error {
			return serveUntil(drained, s.Listeners.Monitor, s.server(drained, s.monitor(), monitorRoute), shutdownGrace)
		})
	}
	if !s.NoPasses {
		running.Go(func() error { s.team.Run(ctx, s.logPassFailure); return nil })
	}
	return running.Wait()
}

func (s *TeamServer) logPassFailure(err error) {
	if fault, isPanic := errors.AsType[*team.PanicError](err); isPanic {
		s.logPanic("passes", fault.Value, fault.Stack)
		return
	}
	s.metrics.passFailures.Inc()
	s.Log.Warn("a pass failed", "error", err)
}

func (s *TeamServer) server(life context.Context, handler http.Handler, routeOf func(*http.Request) string) *http.Server {
	return &http.Server{
		Handler:     s.metrics.count(s.recovering(handler, routeOf), routeOf),
		BaseContext: func(net.Listener) context.Context { return life },
		ErrorLog:    slog.NewLogLogger(slog.DiscardHandler, slog.LevelError), // its lines quote what visitors sent
	}
}

// recovering logs a request's panic without the value, which net/http would write out.
func (s *TeamServer) recovering(handler http.Handler, routeOf func(*http.Request) string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer func() {
			fault := recover()
			if fault == nil {
				return
			}
			if fault != http.ErrAbortHandler { //nolint:errorlint // net/http compares it so
				s.logPanic(routeOf(r), fault, debug.Stack())
			}
			panic(http.ErrAbortHandler) // half a reply must not pass for a whole one
		}()
		handler.ServeHTTP(w, r)
	})
}

func (s *TeamServer) logPanic(part string, fault any, stack []byte) {
	s.metrics.panics.Inc()
	s.Log.Error("panic", "part", part, "panic", fault, "stack", string(stack))
}

// The routes name a request in metrics and logs. An address would give away searches and tokens.
func appRoute(app *proxy.Team) func(*http.Request) string {
	return func(r *http.Request) string {
		if app.IsOwn(r) {
			return "page"
		}
		return "app"
	}
}

func paneRoute(r *http.Request) string {
	if r.URL.Path == "/mcp" {
		return "mcp"
	}
	return "pane"
}

func monitorRoute(*http.Request) string { return "monitor" }
