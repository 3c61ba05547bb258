package main

import (
	"github.com/spf13/cobra"

	"graft/internal/setup"
)

func connectCommand() *cobra.Command {
	connection := setup.Connection{Ask: ask, AskSecret: askSecret, Printf: say}
	cmd := &cobra.Command{
		Use:   "connect",
		Short: "Ask for an app's address and your token; check and save them",
		Long:  setup.ConnectHelp,
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			options, err := options(cmd)
			if err != nil {
				return err
			}
			return connection.Connect(cmd.Context(), options)
		},
	}
	connection.AddFlags(cmd.Flags())
	return cmd
}
