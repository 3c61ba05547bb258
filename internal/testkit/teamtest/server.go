// Package teamtest serves a team in front of a test's Kanboard, Redmine or both, as `graft serve --team` does, and acts as its people.
package teamtest

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"graft/fixtures/kanboardtest"
	"graft/internal/setup"
	"graft/internal/team"
	"graft/internal/testkit/pagetest"
	"graft/internal/transport/logs"
	"graft/internal/transport/web"
)

// Options set a server up. The zero value makes no pass unless RunPass is called.
type Options struct {
	// Home defaults to a new folder.
	Home string
	// ReaderToken gives the server the application token.
	ReaderToken bool
	// Passes runs history, watches and channels in the background.
	Passes bool
	// Settings are GRAFT_ variables, by their names in lower case without that prefix.
	Settings map[string]string
	// Redmine is the address of one that the team uses too.
	Redmine string
}

// Server is a running team. Its Site is the team's address, on 127.0.0.1. The pane is on localhost.
type Server struct {
	*team.Team
	pagetest.Site
	App *kanboardtest.Target
	// These end in a slash. RedmineURL is where the team opens Redmine.
	PaneURL, MonitorURL, RedmineURL string
	Home                            string
	// Stop shuts the server down as a signal does, and waits for that.
	Stop func()

	t       testing.TB
	options Options
	ports   [4]int
	ahead   atomic.Int64
	log     logs.Log
	logged  lockedText
}

// Start serves until the test ends. Nobody has joined yet. With no app, the team has only the options' Redmine.
func Start(t testing.TB, app *kanboardtest.Target, options Options) *Server {
	t.Helper()
	s := &Server{t: t, App: app, Home: cmp.Or(options.Home, t.TempDir()), options: options}
	s.log = logs.New(&s.logged)
	s.Start()
	return s
}

// Start serves again after Stop, at the same addresses and with no memory of the earlier run.
func (s *Server) Start() {
	s.t.Helper()
	listeners := web.TeamListeners{Listeners: web.Listeners{Apps: map[string]net.Listener{}, Pane: s.listen(1)}, Monitor: s.listen(2)}
	if s.App != nil {
		listeners.Apps["kanboard"] = s.listen(0)
	}
	if s.options.Redmine != "" {
		listeners.Apps["redmine"] = s.listen(3)
	}
	ctx, cancel := context.WithCancel(context.Background())
	members := s.Reopen()
	links := members.Server().Links()
	s.Team, s.URL, s.PaneURL, s.MonitorURL = members, links.Apps["kanboard"], links.Pane, fmt.Sprintf("http://127.0.0.1:%d/", s.ports[2])
	s.RedmineURL = links.Apps["redmine"]
	s.check(members.Adopt(ctx))
	server, err := web.NewTeamServer(members, web.TeamOptions{Listeners: listeners, Log: s.log, Version: "test", NoPasses: !s.options.Passes})
	s.check(err)
	ended := make(chan error)
	go func() { ended <- server.Run(ctx) }()
	s.Stop = sync.OnceFunc(func() {
		cancel()
		if err := cmp.Or(<-ended, members.Close()); err != nil {
			s.t.Errorf("stopping the team's server: %v", err)
		}
	})
	s.t.Cleanup(s.Stop)
}

// Reopen opens the team's home once more, as another process would.
func (s *Server) Reopen() *team.Team {
	s.t.Helper()
	given := setup.Options{Home: s.Home, Settings: s.options.Settings, Now: s.now, Accounts: setup.Accounts{}}
	public := setup.PublicAddresses{Pane: fmt.Sprint("http://localhost:", s.ports[1]), Of: map[string]string{}}
	if s.App != nil {
		account := setup.Account{URL: s.App.URL, CAFile: s.App.CAFile, AuthHeader: s.App.AuthHeader}
		if s.options.ReaderToken {
			account.ReaderToken = s.App.Application().Token
		}
		given.Accounts["kanboard"], public.App = account, fmt.Sprint("http://127.0.0.1:", s.ports[0])
	}
	if s.options.Redmine != "" {
		given.Accounts["redmine"], public.Of["redmine"] = setup.Account{URL: s.options.Redmine}, fmt.Sprint("http://127.0.0.1:", s.ports[3])
	}
	given, err := setup.WithTeamLinks(s.t.Context(), given, public)
	s.check(err)
	members, err := team.Open(s.t.Context(), given)
	s.check(err)
	s.t.Cleanup(func() { _ = members.Close() }) // Stop may have closed it
	members.Now = s.now
	return members
}

func (s *Server) listen(which int) net.Listener {
	listener, err := web.Listen(s.ports[which], "")
	s.check(err)
	s.ports[which] = listener.Addr().(*net.TCPAddr).Port
	return listener
}

// Advance moves on the clock by which kept data, proofs of access and sessions age.
func (s *Server) Advance(d time.Duration) { s.ahead.Add(int64(d)) }

func (s *Server) now() time.Time { return time.Now().Add(time.Duration(s.ahead.Load())) }

// Log is the server's own. Other packages write to slog's default, which a test may set to it.
func (s *Server) Log() logs.Log { return s.log }

// Logged gives the log so far.
func (s *Server) Logged() string {
	s.log.Flush()
	return s.logged.String()
}

func (s *Server) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

type lockedText struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *lockedText) Write(text []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(text)
}

func (l *lockedText) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}
