package main

import (
	"github.com/spf13/cobra"

	"graft/internal/setup"
)

func tickCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "tick",
		Short: "Run the watches once, and print what is new",
		Long: "Does once what `graft serve` does all the time, so that cron can run it. It prints each new notice once, and nothing when there is none.\n" +
			"It refreshes the data that is older than a minute, or all of it with --refresh.",
		Args: cobra.NoArgs,
		RunE: withGraft(func(cmd *cobra.Command, g *setup.Graft, _ []string) error {
			return g.RunPass(cmd.Context())
		}),
	}
}
