// Package mcp offers the tools over the Model Context Protocol.
package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"graft/internal/api/agent"
)

const instructions = "Graft adds features to the user's Kanboard. Read graft_capabilities, then save a blueprint with graft_publish. " +
	"Task changes are only ever proposed; the user confirms them."

// Caller runs one tool.
type Caller func(ctx context.Context, name string, arguments []byte) agent.Result

// New makes a server, to run on any transport.
func New(version string, call Caller) *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "graft", Title: "Graft", Version: version}, &sdk.ServerOptions{Instructions: instructions})
	for _, tool := range agent.Definitions() {
		server.AddTool(&sdk.Tool{
			Name: tool.Name, Description: tool.Description, InputSchema: tool.Parameters,
			Annotations: &sdk.ToolAnnotations{ReadOnlyHint: tool.ReadOnly, DestructiveHint: &tool.Destructive},
		}, func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			result := call(ctx, tool.Name, request.Params.Arguments)
			// A refusal is routine, and is no error: Hermes cuts an error's text short, and pauses a server after three in a row.
			// There is no StructuredContent, since Hermes would hand the model both copies.
			return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: result.JSON}}, IsError: !result.OK && !result.Refused}, nil
		})
	}
	return server
}
