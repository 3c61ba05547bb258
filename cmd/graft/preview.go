package main

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"

	"graft/internal/api/page"
	"graft/internal/setup"
	"graft/internal/setup/preview"
	"graft/internal/transport/web"
)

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
	if given.Home, err = os.MkdirTemp("", "graft-preview-"); err != nil {
		return err
	}
	defer os.RemoveAll(given.Home)
	g, err := setup.Open(ctx, given)
	if err != nil {
		return err
	}
	defer g.Close()

	var first string
	if len(args) == 0 {
		first, err = preview.AddExamples(ctx, g.Workspace.Agent())
	} else {
		first, err = preview.Follow(ctx, g.Workspace.Agent(), func() ([]byte, error) { return readDocument(args[0]) }, sayReloaded(args[0]))
	}
	if err != nil {
		return err
	}
	servers, err := web.Start(ctx, g, flags.ports)
	if err != nil {
		return err
	}
	say("This is sample data. Nothing is kept when you stop.")
	flags.announce(g, web.Links{App: page.Link(servers.App, first), Pane: servers.Pane})
	return servers.Wait()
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
