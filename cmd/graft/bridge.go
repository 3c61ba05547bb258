package main

import (
	"github.com/spf13/cobra"

	"graft/internal/transport/bridge"
)

func bridgeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "bridge",
		Short: "Answer one JSON request from the Hermes plugin",
		Long: "Reads one JSON request on stdin and writes one JSON reply; a refusal is the reply's error. The request names its own\n" +
			"profile and account, so no flag, variable or saved credential applies. docs/hermes.md has the format.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return bridge.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout())
		},
	}
}
