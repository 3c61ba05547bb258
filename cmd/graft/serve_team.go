package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"graft/internal/setup"
	"graft/internal/team"
	"graft/internal/transport/logs"
	"graft/internal/transport/web"
	"graft/internal/xslices"
)

// teamAddressFlags are shared by serve and doctor.
type teamAddressFlags struct {
	on           bool
	url, paneURL string
	appURLs      func() map[string]string
}

func (f *teamAddressFlags) register(cmd *cobra.Command, purpose string) {
	cmd.Flags().BoolVar(&f.on, "team", false, purpose)
	cmd.Flags().StringVar(&f.url, "url", "", "with --team, the `ADDRESS` at which the team opens its main app")
	f.appURLs = flagForEachApp(cmd, cmd.Flags().String, "url", "with --team, the `ADDRESS` at which the team opens %s, where there are several apps")
	cmd.Flags().StringVar(&f.paneURL, "pane-url", "", "with --team, the pane's `ADDRESS`, on a host name of its own")
}

func (f *teamAddressFlags) addresses() setup.PublicAddresses {
	return setup.PublicAddresses{App: f.url, Pane: f.paneURL, Of: f.appURLs()}
}

// isGiven says that any of the flags is.
func (f *teamAddressFlags) isGiven() bool {
	return f.on || f.url != "" || f.paneURL != "" || len(f.appURLs()) > 0
}

type teamFlags struct {
	teamAddressFlags
	metricsPort int
}

const defaultMetricsPort = 8464

func (f *teamFlags) register(cmd *cobra.Command) {
	f.teamAddressFlags.register(cmd, "serve a whole team, behind its HTTPS proxy")
	cmd.Flags().IntVar(&f.metricsPort, "metrics-port", defaultMetricsPort, "with --team, the `PORT` on 127.0.0.1 of /metrics and /health; 0 takes a free one")
}

func (f *teamFlags) check(cmd *cobra.Command) error {
	given := cmd.Flags().Changed
	switch {
	case !f.on && (given("url") || given("pane-url") || given("metrics-port") || len(f.appURLs()) > 0):
		return errors.New("--url, --pane-url and --metrics-port go with --team, as does the address of each app")
	case f.on && (f.url == "" && len(f.appURLs()) == 0 || f.paneURL == ""):
		return errors.New("--team needs both public addresses, as in --url https://tasks.example.org --pane-url https://graft.example.org")
	case f.on && (given("open") || given("sample")):
		return errors.New("--open and --sample are for one person, and do not go with --team")
	}
	return nil
}

func serveTeam(cmd *cobra.Command, ports web.Ports, flags teamFlags) error {
	ctx := cmd.Context()
	given, err := options(cmd)
	if err != nil {
		return err
	}
	if given, err = setup.WithTeamLinks(ctx, given, flags.addresses()); err != nil {
		return err
	}
	signal.Ignore(syscall.SIGPIPE) // a reader of the log that has gone must not end the server
	log := logs.New(os.Stderr)
	defer log.Flush()
	slog.SetDefault(log.Logger)

	// The ports open last: until then the team's proxy is refused at once, and goes straight to the app.
	members, err := team.Open(ctx, given)
	if err != nil {
		return err
	}
	defer members.Close()
	if err := members.Adopt(ctx); err != nil {
		log.Warn("what the home held of one person waits until they join", "error", err)
	}
	listeners, err := listenForTeam(members.Server().Apps(), ports, flags.metricsPort, cmd.Flags().Changed("metrics-port"))
	if err != nil {
		return err
	}
	server, err := web.NewTeamServer(members, web.TeamOptions{Listeners: listeners, Log: log, Version: version})
	if err != nil {
		return err
	}
	announceTeam(server, members.Server().Apps())
	notifying, stop := context.WithCancel(ctx)
	defer stop()
	go server.NotifySystemd(notifying)
	if err := server.Run(ctx); err != nil {
		return err
	}
	log.Info("stopped")
	return nil
}

// listenForTeam does without metrics if their usual port is taken, unless that port was asked for.
func listenForTeam(apps []*setup.App, ports web.Ports, metricsPort int, isAskedFor bool) (listeners web.TeamListeners, err error) {
	ports.Fixed = true // the team's HTTPS proxy must find them
	if listeners.Listeners, err = ports.Listen(xslices.Map(apps, func(app *setup.App) string { return app.Name })); err != nil {
		return listeners, err
	}
	if listeners.Monitor, err = web.Listen(metricsPort, "--metrics-port"); err != nil && !isAskedFor {
		slog.Warn("serving no metrics; choose a free port with --metrics-port", "port", metricsPort, "error", err)
		return listeners, nil
	}
	return listeners, err
}

func announceTeam(server *web.TeamServer, apps []*setup.App) {
	ports, links := server.Listeners, server.Links()
	for _, app := range apps {
		fmt.Printf("%-9s %s (port %d)\n", app.Title+":", links.Apps[app.Name], portOf(ports.Apps[app.Name]))
	}
	fmt.Printf("Pane:     %s (port %d)\n", links.Pane, portOf(ports.Pane))
	if ports.Monitor != nil {
		fmt.Printf("Metrics:  http://%s/metrics\n", ports.Monitor.Addr())
	}
	main := apps[0].Name
	server.Log.Info("serving", "version", version, "url", links.Apps[main], "pane_url", links.Pane, "port", portOf(ports.Apps[main]), "pane_port", portOf(ports.Pane))
}

func portOf(listener net.Listener) int { return listener.Addr().(*net.TCPAddr).Port }
