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
)

// teamAddressFlags are shared by serve and doctor.
type teamAddressFlags struct {
	on           bool
	url, paneURL string
}

func (f *teamAddressFlags) register(cmd *cobra.Command, purpose string) {
	cmd.Flags().BoolVar(&f.on, "team", false, purpose)
	cmd.Flags().StringVar(&f.url, "url", "", "with --team, the `ADDRESS` at which the team opens Kanboard")
	cmd.Flags().StringVar(&f.paneURL, "pane-url", "", "with --team, the pane's `ADDRESS`, on a host name of its own")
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
	case !f.on && (given("url") || given("pane-url") || given("metrics-port")):
		return errors.New("--url, --pane-url and --metrics-port go with --team")
	case f.on && (f.url == "" || f.paneURL == ""):
		return errors.New("--team needs both public addresses, as in --url https://kanboard.example.org --pane-url https://graft.example.org")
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
	if given, err = setup.WithTeamLinks(ctx, given, flags.url, flags.paneURL); err != nil {
		return err
	}
	signal.Ignore(syscall.SIGPIPE) // a reader of the log that has gone must not end the server
	log := logs.New(os.Stderr)
	defer log.Flush()
	slog.SetDefault(log.Logger)

	// The ports open last: until then the team's proxy is refused at once, and goes straight to Kanboard.
	members, err := team.Open(ctx, given)
	if err != nil {
		return err
	}
	defer members.Close()
	if err := members.Adopt(ctx); err != nil {
		log.Warn("what the home held of one person waits until they join", "error", err)
	}
	listeners, err := listenForTeam(ports, flags.metricsPort, cmd.Flags().Changed("metrics-port"))
	if err != nil {
		return err
	}
	server, err := web.NewTeamServer(members, web.TeamOptions{Listeners: listeners, Log: log, Version: version})
	if err != nil {
		return err
	}
	announceTeam(server)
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
func listenForTeam(ports web.Ports, metricsPort int, isAskedFor bool) (listeners web.TeamListeners, err error) {
	if listeners.App, err = web.Listen(ports.App, "--port"); err != nil {
		return listeners, err
	}
	if listeners.Pane, err = web.Listen(ports.Pane, "--pane-port"); err != nil {
		return listeners, err
	}
	if listeners.Monitor, err = web.Listen(metricsPort, "--metrics-port"); err != nil && !isAskedFor {
		slog.Warn("serving no metrics; choose a free port with --metrics-port", "port", metricsPort, "error", err)
		return listeners, nil
	}
	return listeners, err
}

func announceTeam(server *web.TeamServer) {
	ports, links := server.Listeners, server.Links()
	fmt.Printf("Kanboard: %s (port %d)\nPane:     %s (port %d)\n", links.Apps["kanboard"], portOf(ports.App), links.Pane, portOf(ports.Pane))
	if ports.Monitor != nil {
		fmt.Printf("Metrics:  http://%s/metrics\n", ports.Monitor.Addr())
	}
	server.Log.Info("serving", "version", version, "url", links.Apps["kanboard"], "pane_url", links.Pane, "port", portOf(ports.App), "pane_port", portOf(ports.Pane))
}

func portOf(listener net.Listener) int { return listener.Addr().(*net.TCPAddr).Port }
