package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"graft/connectors"
	"graft/internal/export"
	"graft/internal/setup"
)

func connectCommand() *cobra.Command {
	connection := setup.Connection{Ask: ask, AskSecret: askSecret, Printf: say}
	cmd := &cobra.Command{
		Use:   "connect",
		Short: "Ask for the app's address, your user name and your token; check and save them",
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

func doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Diagnose the set-up and say what to do",
		Args:  cobra.NoArgs,
		RunE: withGraft(func(cmd *cobra.Command, g *setup.Graft, _ []string) (err error) {
			for _, finding := range g.Diagnose(cmd.Context()) {
				fmt.Printf("%-8s %s: %s\n", finding.Level, finding.Subject, export.Inert(finding.Message))
				if finding.Advice != "" {
					fmt.Printf("%-8s %s\n", "", export.Inert(finding.Advice))
				}
				if finding.Level == connectors.Failure {
					err = errReported
				}
			}
			return err
		}),
	}
}
