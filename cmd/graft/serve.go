package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"sync"

	"github.com/spf13/cobra"

	"graft/internal/api/page"
	"graft/internal/setup"
	"graft/internal/setup/preview"
	"graft/internal/transport/web"
)

type serveFlags struct {
	ports web.Ports
	open  bool
	// justConnected says that the servers are starting again with an account. Open pages go on by themselves.
	justConnected bool
	// held are the ports of the last start, which the next one keeps.
	held web.Ports
}

func (f *serveFlags) register(cmd *cobra.Command) {
	cmd.Flags().IntVar(&f.ports.App, "port", f.ports.App, "the main app's `PORT` on 127.0.0.1; 0 takes a free one")
	cmd.Flags().IntVar(&f.ports.Pane, "pane-port", f.ports.Pane, "the owner pane's `PORT` on 127.0.0.1; 0 takes a free one")
	cmd.Flags().BoolVar(&f.open, "open", f.open, "open the pages in the browser")
}

func serveCommand() *cobra.Command {
	flags := serveFlags{ports: web.Ports{App: 8462, Pane: 8463}}
	var team teamFlags
	var appPorts func() map[string]int
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve your apps with your features inside, and the owner pane",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := team.check(cmd); err != nil {
				return err
			}
			flags.ports.Of = appPorts()
			if team.on {
				return serveTeam(cmd, flags.ports, team)
			}
			if err := refuseTeamHome(cmd); err != nil {
				return err
			}
			return flags.serveAcrossConnecting(cmd, args)
		},
	}
	flags.register(cmd)
	team.register(cmd)
	appPorts = flagForEachApp(cmd, cmd.Flags().Int, "port", "the `PORT` on 127.0.0.1 of %s, where there are several apps")
	return cmd
}

// flagForEachApp declares flags such as --redmine-port. The function returned gives, by app, the values of those that were set.
func flagForEachApp[T any](cmd *cobra.Command, declare func(string, T, string) *T, name, usage string) func() map[string]T {
	values := map[string]*T{}
	for _, app := range setup.Apps() {
		values[app.Name] = declare(app.Name+"-"+name, *new(T), fmt.Sprintf(usage, app.Title))
	}
	return func() map[string]T {
		given := map[string]T{}
		for app, value := range values {
			if cmd.Flags().Changed(app + "-" + name) {
				given[app] = *value
			}
		}
		return given
	}
}

// serveAcrossConnecting opens the home again whenever an account is saved, so that nobody has to start Graft a second time.
func (f *serveFlags) serveAcrossConnecting(cmd *cobra.Command, args []string) error {
	for {
		err := withGraft(f.serveOnePerson)(cmd, args)
		if !errors.Is(err, web.ErrAccountSaved) {
			return err
		}
		say("The account is saved.")
		f.open, f.justConnected, f.ports.Pane = false, true, f.held.Pane
		maps.Copy(f.ports.Of, f.held.Of)
	}
}

func (f *serveFlags) serveOnePerson(cmd *cobra.Command, g *setup.Graft, _ []string) error {
	if f.open {
		if links, running := web.Running(cmd.Context(), g, f.ports); running {
			say("Graft is already running.")
			f.announce(g, links)
			return nil
		}
	}
	servers, err := f.start(cmd, g)
	if err != nil {
		return err
	}
	f.held = servers.Ports
	if len(servers.Apps) == 0 && !f.justConnected && !cmd.Flag("open").Changed {
		f.open = isTerminal(os.Stdout) && web.IsEmpty(cmd.Context(), g)
	}
	f.announce(g, servers.Links)
	return runPassesBeside(cmd.Context(), g, servers)
}

func (f *serveFlags) start(cmd *cobra.Command, g *setup.Graft) (*web.Servers, error) {
	settings := func() (setup.Options, error) { return options(cmd) }
	servers, err := web.StartOrConnect(cmd.Context(), g, f.ports, settings)
	if err != nil && f.justConnected { // the new app's port was not needed until now, and the page must not be left without a server
		say("Warning: %s", err)
		return web.StartOrConnect(cmd.Context(), g, f.held, settings)
	}
	return servers, err
}

// runPassesBeside repeats the pass for as long as the servers run.
func runPassesBeside(ctx context.Context, g *setup.Graft, servers *web.Servers) error {
	ctx, stop := context.WithCancel(ctx)
	var passes sync.WaitGroup
	passes.Go(func() { g.RepeatPasses(ctx, printError) })
	defer passes.Wait()
	defer stop()
	return servers.Wait()
}

func (f *serveFlags) announce(g *setup.Graft, links web.Links) {
	if len(g.WithPages()) == 0 {
		say("To connect an account in the browser, open %s", links.ConnectLink())
		say("Until then, this serves only Graft's own board: %s", g.CheckPages())
	} else {
		for _, err := range g.Unusable() {
			say("Warning: %s", err)
		}
	}
	for _, app := range links.Apps {
		fmt.Printf("%-11s %s\n", app.Title+":", app.Address)
	}
	fmt.Println("Owner pane:", links.Pane)
	say("Changes are confirmed in the owner pane, so keep its link to yourself. Ctrl-C stops the server.")
	if f.open {
		if err := links.Open(g.Home); err != nil {
			say("Open the links above in your browser. Graft could not start one: %s", err)
		}
	}
}

func previewCommand() *cobra.Command {
	flags := serveFlags{ports: web.Ports{App: 8461}, open: isTerminal(os.Stdout)}
	cmd := &cobra.Command{
		Use:   "preview [FILE]",
		Short: "Try Graft on sample data, with no account and no model",
		Long: "Serves a sample app with example features, or with the blueprint in FILE, which is reloaded when saved.\n" +
			"A confirmed change touches only the sample in memory.",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return runPreview(cmd, &flags, args) },
	}
	flags.register(cmd)
	cmd.Flags().String("app", "", "the `APP` to show, such as redmine; by default FILE's, or else kanboard")
	return cmd
}

func runPreview(cmd *cobra.Command, flags *serveFlags, args []string) error {
	ctx := cmd.Context()
	given, err := sharedFlags(cmd, setup.Options{})
	if err != nil {
		return err
	}
	given.Sample = cmp.Or(given.Sample, &setup.Sample{})
	given.Sample.Forget = true
	if given.Sample.App, err = previewedApp(cmd, args); err != nil {
		return err
	}
	if given.Home, err = os.MkdirTemp("", "graft-preview-"); err != nil {
		return err
	}
	defer os.RemoveAll(given.Home)
	given.Sources = &setup.OwnSources{}
	defer given.Sources.Close()
	g, err := setup.Open(ctx, given)
	if err != nil {
		return err
	}
	defer g.Close()

	var first string
	if len(args) == 0 {
		if err := preview.FillInbox(ctx, g.Workspace); err != nil {
			return err
		}
		first, err = preview.AddExamples(ctx, g.Workspace.Agent())
	} else {
		first, err = preview.Follow(ctx, g.Owner, func() ([]byte, error) { return readDocument(args[0]) }, sayReloaded(args[0]))
	}
	if err != nil {
		return err
	}
	servers, err := web.Start(ctx, g, flags.ports)
	if err != nil {
		return err
	}
	say("This is sample data. Nothing is kept when you stop.")
	servers.Apps[0].Address = page.Link(servers.Apps[0].Address, first)
	flags.announce(g, servers.Links)
	return runPassesBeside(ctx, g, servers)
}

// previewedApp gives the app of the flag or of the file, and nothing for the default.
func previewedApp(cmd *cobra.Command, files []string) (string, error) {
	if flag := cmd.Flag("app"); flag.Changed {
		app, err := setup.FindApp(flag.Value.String())
		if err != nil {
			return "", err
		}
		return app.Name, nil
	}
	if len(files) == 0 || !isRegularFile(files[0]) {
		return "", nil // a pipe can be read only once, and reading it says what else is wrong
	}
	document, err := readDocument(files[0])
	return preview.AppOf(document), err
}

func isRegularFile(path string) bool {
	file, err := os.Stat(path)
	return err == nil && file.Mode().IsRegular()
}

func sayReloaded(file string) preview.Listener {
	return func(warnings []string, err error) {
		if err != nil {
			say("%s has problems; the page keeps its last good version.", file)
			printError(err)
			return
		}
		say("Loaded %s.", file)
		for _, warning := range warnings {
			say("warning: %s", warning)
		}
	}
}
