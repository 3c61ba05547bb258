package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"graft/internal/api/agent"
	"graft/internal/service"
	"graft/internal/setup"
	"graft/internal/transport/bridge"
	"graft/internal/transport/mcp"
)

func toolCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "tool NAME",
		Short:   "Make one tool call: JSON arguments on stdin, the JSON result on stdout",
		Example: `  echo '{"feature_id": "release-room"}' | graft tool graft_list`,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			var arguments []byte
			if !isTerminal(os.Stdin) {
				if arguments, err = readDocument("-"); err != nil {
					return err
				}
			}
			var session setup.Session
			defer session.Close()
			result := opener(cmd, &session).Call(cmd.Context(), args[0], arguments)
			if _, err := fmt.Println(result.JSON); err != nil || result.OK {
				return err
			}
			return errReported
		},
		ValidArgsFunction: completeToolName,
	}
}

// completeToolName runs only when a shell asks, since listing the tools builds their schemas.
func completeToolName(_ *cobra.Command, args []string, typed string) (names []string, _ cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveDefault
	}
	for _, tool := range agent.Definitions() {
		if strings.HasPrefix(tool.Name, typed) {
			names = append(names, tool.Name)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Offer the tools to an MCP client, on stdio",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var session setup.Session
			defer session.Close()
			given, _ := options(cmd) // each call reports a failure
			return mcp.New(version, given.LikelyApps(), opener(cmd, &session)).Run(cmd.Context(), &sdk.StdioTransport{})
		},
	}
}

// opener reads the settings for each call, so that a running server follows `graft connect`.
func opener(cmd *cobra.Command, session *setup.Session) mcp.Opener {
	return func(ctx context.Context) (service.Workspace, error) {
		options, err := options(cmd)
		if err != nil {
			return service.Workspace{}, err
		}
		g, err := session.Open(ctx, options)
		if err != nil {
			return service.Workspace{}, err
		}
		return g.Workspace, nil
	}
}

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
