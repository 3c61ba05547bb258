package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"graft/connectors"
	"graft/internal/export"
	"graft/internal/setup"
	"graft/internal/team"
	"graft/internal/transport/web"
)

func doctorCommand() *cobra.Command {
	var flags teamAddressFlags
	var report bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Diagnose the set-up and say what to do",
		Long:  "Diagnoses the set-up and says what to do. In a home that has served a team, it checks the team's set-up, at the addresses last served.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			given, err := options(cmd)
			if err != nil {
				return err
			}
			if flags.isGiven() || given.Sample == nil && setup.HasServedTeam(cmd.Context(), given) {
				return diagnoseTeam(cmd, given, flags, report)
			}
			return withGraft(func(cmd *cobra.Command, g *setup.Graft, _ []string) error {
				if !report {
					return printFindings(g.Diagnose(cmd.Context()))
				}
				text, err := g.ProblemReport(cmd.Context(), given, "")
				fmt.Print(text)
				return err
			})(cmd, args)
		},
	}
	flags.register(cmd, "check a team's set-up that has not been served yet")
	cmd.Flags().BoolVar(&report, "report", false, "print what may be published in a report of a problem, with no name or address")
	return cmd
}

func diagnoseTeam(cmd *cobra.Command, given setup.Options, flags teamAddressFlags, report bool) error {
	show := printFindings
	if report {
		show = printReport
	}
	given, err := setup.WithTeamLinks(cmd.Context(), given, flags.addresses())
	if err != nil {
		return show([]connectors.Finding{{Level: connectors.Failure, Subject: "Addresses", Message: err.Error()}})
	}
	members, err := team.Open(cmd.Context(), given)
	if err != nil {
		return err
	}
	defer members.Close()
	return show(web.DiagnoseTeam(cmd.Context(), members))
}

// printFindings fails if one of them is a failure.
func printFindings(findings []connectors.Finding) (err error) {
	for _, finding := range findings {
		fmt.Printf("%-8s %s: %s\n", finding.Level, finding.Subject, export.Inert(finding.Message))
		if finding.Advice != "" {
			fmt.Printf("%-8s %s\n", "", export.Inert(finding.Advice))
		}
		if finding.Level == connectors.Failure {
			err = errReported
		}
	}
	return err
}

func printReport(findings []connectors.Finding) error {
	_, err := fmt.Print(setup.Report(setup.FindingsInPublic(findings)))
	return err
}
