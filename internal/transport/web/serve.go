// Package web runs the loopback servers of one person or of a team: the app with its features inside, and the pane.
package web

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"graft/internal/api/owner"
	"graft/internal/api/page"
	"graft/internal/service"
	"graft/internal/setup"
	"graft/internal/store"
	"graft/internal/transport/web/proxy"
)

const (
	headerTimeout = 10 * time.Second
	// shutdownGrace lets requests under way finish.
	shutdownGrace = 3 * time.Second
	// cookieSecretFile holds, within a home, the secret that encrypts the app's cookies. Deleting it ends every login at the next start.
	cookieSecretFile = "cookie-secret"
)

// Ports are where to listen. Zero takes any free port.
type Ports struct{ App, Pane int }

// Links are the pages to open. Pane holds the owner's secret. App is empty while no account is connected.
type Links struct{ App, Pane string }

// Servers are the running servers.
type Servers struct {
	Links
	pane    *Pane
	running *errgroup.Group
}

// Start listens on both ports, and serves until ctx ends.
func Start(ctx context.Context, g *setup.Graft, ports Ports) (*Servers, error) {
	s := &Servers{}
	s.running, ctx = errgroup.WithContext(ctx)
	paneListener, err := Listen(ports.Pane, "--pane-port")
	if err != nil {
		return nil, err
	}
	var appListener net.Listener
	if g.Main().Pages != nil {
		if appListener, err = Listen(ports.App, "--port"); err != nil {
			return nil, errors.Join(err, paneListener.Close())
		}
		s.App = appLink(g, appListener.Addr().String())
	}
	handler := owner.Handler{Owner: g.Owner, AppLink: s.App}
	if s.pane, err = NewPane(ctx, handler, g.Home, paneListener.Addr().String()); err != nil {
		return nil, err
	}
	s.Pane = s.pane.Link()
	var appProxy http.Handler
	if appListener != nil {
		if appProxy, err = AppProxy(ctx, g, s.pane.PublicLink()); err != nil {
			return nil, errors.Join(err, paneListener.Close(), appListener.Close())
		}
	}
	s.running.Go(func() error { g.Introduce(ctx); return nil })
	s.announce(ctx, g)
	s.serve(ctx, paneListener, s.pane)
	if appListener != nil {
		s.serve(ctx, appListener, appProxy)
	}
	return s, nil
}

// announce lets tools and messages link to these pages for as long as they are served.
func (s *Servers) announce(ctx context.Context, g *setup.Graft) {
	withdraw, err := g.Announce(service.Links{App: s.App, Pane: s.pane.PublicLink()})
	s.running.Go(func() error {
		if err != nil {
			return err
		}
		<-ctx.Done()
		return withdraw()
	})
}

// Wait returns once both servers have stopped and no write is in flight.
func (s *Servers) Wait() error {
	defer s.pane.Wait()
	return s.running.Wait()
}

// Running finds the servers that another process runs for the same home.
func Running(ctx context.Context, g *setup.Graft, ports Ports) (links Links, ok bool) {
	links.Pane, ok = FindPane(ctx, g.Home, loopback(ports.Pane))
	if ok && g.Main().Pages != nil {
		links.App = appLink(g, loopback(ports.App))
	}
	return links, ok
}

func (s *Servers) serve(ctx context.Context, listener net.Listener, handler http.Handler) {
	s.running.Go(func() error { return serveUntil(ctx, listener, &http.Server{Handler: handler}, shutdownGrace) })
}

// serveUntil serves until ctx ends, and then gives the requests under way some time to finish.
func serveUntil(ctx context.Context, listener net.Listener, server *http.Server, grace time.Duration) error {
	server.ReadHeaderTimeout = headerTimeout
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	limited, cancel := context.WithTimeout(context.WithoutCancel(ctx), grace)
	defer cancel()
	_ = server.Shutdown(limited) // what outlasts the grace is closed next
	err := server.Close()
	<-failed // the port is free only now, if Serve had not yet begun
	return err
}

// AppProxy is the handler of the app's port.
func AppProxy(ctx context.Context, g *setup.Graft, paneLink string) (http.Handler, error) {
	key, err := store.KeepSecret(g.Home, cookieSecretFile)
	if err != nil {
		return nil, err
	}
	app := g.Main()
	access := g.Workspace.Page(app.Catalog().App)
	return proxy.New(proxy.Options{
		Upstream: app.Pages.Base, Transport: app.Pages.Transport, Slots: app.Pages.Slots, User: app.Pages.User, Forwarding: app.Pages.Forwarding,
		App: app.Catalog().App, Account: app.Account, Pane: paneLink,
		Secret: key, Sample: g.Status(ctx).Sample,
		Answer: func(ctx context.Context, body []byte) page.Reply { return page.Handle(ctx, access, body) },
	}), nil
}

func appLink(g *setup.Graft, address string) string {
	return "http://" + address + g.Main().Pages.Base.EscapedPath()
}

// Listen opens a port on loopback. If it is taken, the error names the flag that chooses another.
func Listen(port int, flag string) (net.Listener, error) {
	listener, err := net.Listen("tcp", loopback(port))
	if err != nil {
		return nil, fmt.Errorf("cannot use port %d: %w; stop the program that has it, or choose another with %s", port, err, flag)
	}
	return listener, nil
}

func loopback(port int) string { return net.JoinHostPort("127.0.0.1", strconv.Itoa(port)) }
