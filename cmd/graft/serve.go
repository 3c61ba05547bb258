package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"graft/internal/setup"
	"graft/internal/transport/web"
)

type serveFlags struct {
	ports web.Ports
	open  bool
}

func (f *serveFlags) register(cmd *cobra.Command) {
	cmd.Flags().IntVar(&f.ports.App, "port", f.ports.App, "the app's `PORT` on 127.0.0.1; 0 takes a free one")
	cmd.Flags().IntVar(&f.ports.Pane, "pane-port", f.ports.Pane, "the owner pane's `PORT` on 127.0.0.1; 0 takes a free one")
	cmd.Flags().BoolVar(&f.open, "open", f.open, "open both pages in the browser")
}

func serveCommand() *cobra.Command {
	flags := serveFlags{ports: web.Ports{App: 8462, Pane: 8463}}
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve Kanboard with your features inside, and the owner pane",
		Args:  cobra.NoArgs,
		RunE: withGraft(func(cmd *cobra.Command, g *setup.Graft, _ []string) error {
			if flags.open {
				if links, running := web.Running(cmd.Context(), g, flags.ports); running {
					say("Graft is already running.")
					flags.announce(g, links)
					return nil
				}
			}
			servers, err := web.Start(cmd.Context(), g, flags.ports)
			if err != nil {
				return err
			}
			flags.announce(g, servers.Links)
			return servers.Wait()
		}),
	}
	flags.register(cmd)
	return cmd
}

func (f *serveFlags) announce(g *setup.Graft, links web.Links) {
	if links.App == "" {
		say("Serving only Graft's own board: %s", g.CheckPages())
	} else {
		fmt.Printf("%-11s %s\n", g.Main().Catalog().Title+":", links.App)
	}
	fmt.Println("Owner pane:", links.Pane)
	say("Changes are confirmed in the owner pane, so keep its link to yourself. Ctrl-C stops the server.")
	if f.open {
		if err := links.Open(g.Home); err != nil {
			say("Open the links above in your browser. Graft could not start one: %s", err)
		}
	}
}
