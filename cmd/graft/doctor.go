package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"graft/connectors/kanboard"
	"graft/internal/export"
	"graft/internal/setup"
)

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
				if finding.Level == kanboard.Failure {
					err = errReported
				}
			}
			return err
		}),
	}
}
