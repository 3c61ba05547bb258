// Package web runs the loopback servers of one person or of a team: each app with its features inside, and the pane.
package web

import (
	"context"
	"net"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"

	"graft/connectors"
	"graft/internal/api/owner"
	"graft/internal/api/page"
	"graft/internal/service"
	"graft/internal/setup"
	"graft/internal/store"
	"graft/internal/transport/web/proxy"
	"graft/internal/xslices"
)

const (
	headerTimeout = 10 * time.Second
	// shutdownGrace lets requests under way finish.
	shutdownGrace = 3 * time.Second
	// cookieSecretFile holds, within a home, the secret that encrypts the app's cookies. Deleting it ends every login at the next start.
	cookieSecretFile = "cookie-secret"
)

// Links are the pages to open. Pane holds the owner's secret. Apps is empty while no account is connected.
type Links struct {
	Apps []AppLink
	Pane string
}

// AppLink is where one app is served with its features.
type AppLink struct{ Name, Title, Address string }

func (l Links) byName() map[string]string {
	addresses := map[string]string{}
	for _, app := range l.Apps {
		addresses[app.Name] = app.Address
	}
	return addresses
}

// Servers are the running servers.
type Servers struct {
	Links
	// Ports are those in use, with every app in Of.
	Ports   Ports
	pane    *Pane
	running *errgroup.Group
}

// Start listens on the pane's port and on one for each app, and serves until ctx ends.
func Start(ctx context.Context, g *setup.Graft, ports Ports) (*Servers, error) {
	return StartOrConnect(ctx, g, ports, nil)
}

// StartOrConnect is Start, but the pane offers to connect the apps that are not served. Saving any account ends the servers with ErrAccountSaved.
func StartOrConnect(ctx context.Context, g *setup.Graft, ports Ports, settings Settings) (_ *Servers, err error) {
	s, apps := &Servers{}, g.WithPages()
	s.running, ctx = errgroup.WithContext(ctx)
	listeners, err := ports.Listen(xslices.Map(apps, func(app connectors.App) string { return app.Catalog().App }))
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			listeners.Close()
		}
	}()
	for _, app := range apps {
		name := app.Catalog().App
		s.Apps = append(s.Apps, AppLink{name, app.Catalog().Title, "http://" + listeners.Apps[name].Addr().String() + app.Pages.Base.EscapedPath()})
	}
	if s.pane, err = NewPane(ctx, owner.Handler{Owner: g.Owner, AppLinks: s.byName()}, g.Home, listeners.Pane.Addr().String()); err != nil {
		return nil, err
	}
	s.Pane = s.pane.Link()
	handlers := map[net.Listener]http.Handler{listeners.Pane: s.pane}
	for _, app := range apps {
		if handlers[listeners.Apps[app.Catalog().App]], err = AppProxy(ctx, g, app, s.pane.PublicLink()); err != nil {
			return nil, err
		}
	}
	s.Ports = listeners.ports()
	if err := s.offerConnecting(ctx, g, settings); err != nil {
		return nil, err
	}
	s.running.Go(func() error { g.Introduce(ctx); return nil })
	s.announce(ctx, g)
	for listener, handler := range handlers {
		s.serve(ctx, listener, handler)
	}
	return s, nil
}

// announce lets tools and messages link to these pages for as long as they are served.
func (s *Servers) announce(ctx context.Context, g *setup.Graft) {
	withdraw, err := g.Announce(service.Links{Apps: s.byName(), Pane: s.pane.PublicLink()})
	s.running.Go(func() error {
		if err != nil {
			return err
		}
		<-ctx.Done()
		return withdraw()
	})
}

// Wait returns once all servers have stopped and no write is in flight.
func (s *Servers) Wait() error {
	defer s.pane.Wait()
	return s.running.Wait()
}

// Running finds the servers that another process runs for the same home.
func Running(ctx context.Context, g *setup.Graft, ports Ports) (links Links, ok bool) {
	links.Pane, ok = FindPane(ctx, g.Home, loopback(ports.Pane))
	served := g.Links().Apps
	for _, app := range g.WithPages() {
		if catalog := app.Catalog(); ok && served[catalog.App] != "" {
			links.Apps = append(links.Apps, AppLink{catalog.App, catalog.Title, served[catalog.App]})
		}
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

// AppProxy is the handler of one app's port.
func AppProxy(ctx context.Context, g *setup.Graft, app connectors.App, paneLink string) (http.Handler, error) {
	key, err := store.KeepSecret(g.Home, cookieSecretFile)
	if err != nil {
		return nil, err
	}
	access := g.Workspace.Page(app.Catalog().App)
	sessions := xslices.Map(g.WithPages(), func(served connectors.App) connectors.Session { return served.Pages.Slots.Session })
	return proxy.New(proxy.Options{
		Upstream: app.Pages.Base, Transport: app.Pages.Transport, Slots: app.Pages.Slots, User: app.Pages.User, Forwarding: app.Pages.Forwarding,
		App: app.Catalog().App, Account: app.Account, Pane: paneLink,
		Secret: key, OtherSessions: sessions, Sample: g.Status(ctx).Sample,
		Answer: func(ctx context.Context, body []byte) page.Reply { return page.Handle(ctx, access, body) },
	}), nil
}
