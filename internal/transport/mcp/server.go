// Package mcp offers the tools over the Model Context Protocol.
package mcp

import (
	"context"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"graft/internal/api/agent"
	"graft/internal/service"
	"graft/internal/setup"
	"graft/internal/xslices"
)

const instructions = "Graft adds features to the user's apps for tasks and issues. Read graft_capabilities, then save a blueprint with graft_publish. " +
	"graft_show displays a feature, a question or a review in the chat. Task changes are only ever proposed; the user confirms them."

// Opener gives the workspace for one call.
type Opener func(ctx context.Context) (service.Workspace, error)

// Call runs one tool. A failure to open the workspace reaches the agent as a result.
func (open Opener) Call(ctx context.Context, name string, arguments []byte) agent.Result {
	workspace, err := open(ctx)
	if err != nil {
		return agent.Failure(err)
	}
	return agent.Call(ctx, workspace.Agent(), name, arguments)
}

// New makes a server, to run on any transport. Its descriptions name some apps, by which a client that searches its tools finds them.
func New(version string, apps []*setup.App, open Opener) *sdk.Server {
	forApps := ""
	if len(apps) > 0 {
		forApps = " For " + strings.Join(xslices.Map(apps, func(app *setup.App) string { return app.Title }), " and ") + "."
	}
	capabilities := &sdk.ServerCapabilities{}
	capabilities.AddExtension(appsExtension, nil)
	options := &sdk.ServerOptions{Instructions: instructions + forApps, Capabilities: capabilities}
	server := sdk.NewServer(&sdk.Implementation{Name: "graft", Title: "Graft", Version: version}, options)
	for _, tool := range agent.Definitions() {
		server.AddTool(&sdk.Tool{
			Name: tool.Name, Description: tool.Description + forApps, InputSchema: tool.Parameters, Meta: toolMeta(tool.Name),
			Annotations: &sdk.ToolAnnotations{ReadOnlyHint: tool.ReadOnly, DestructiveHint: &tool.Destructive},
		}, func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			result := open.Call(ctx, tool.Name, request.Params.Arguments)
			// A refusal is routine, and is no error: Hermes cuts an error's text short, and pauses a server after three in a row.
			// There is no StructuredContent, since Hermes would hand the model both copies.
			return &sdk.CallToolResult{Content: textContent(result.JSON), IsError: !result.OK && !result.Refused, Meta: resultMeta(tool.Name)}, nil
		})
	}
	addApp(server, open)
	return server
}

func textContent(text string) []sdk.Content { return []sdk.Content{&sdk.TextContent{Text: text}} }
