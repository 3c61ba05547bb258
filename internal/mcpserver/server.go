// Package mcpserver offers the tools over the Model Context Protocol.
package mcpserver

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"graft/internal/tools"
)

const instructions = "Graft adds features to the user's Kanboard. Read graft_capabilities, then save a blueprint with graft_publish. " +
	"Task changes are only ever proposed; the user confirms them."

// Caller runs one tool.
type Caller func(ctx context.Context, name string, arguments []byte) tools.Result

// New makes a server, to run on any transport.
func New(version string, call Caller) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "graft", Title: "Graft", Version: version}, &mcp.ServerOptions{Instructions: instructions})
	for _, tool := range tools.Definitions() {
		server.AddTool(&mcp.Tool{
			Name: tool.Name, Description: tool.Description, InputSchema: tool.Parameters,
			Annotations: &mcp.ToolAnnotations{ReadOnlyHint: tool.ReadOnly, DestructiveHint: &tool.Destructive},
		}, func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			result := call(ctx, tool.Name, request.Params.Arguments)
			// A refusal is routine, and is no error: Hermes cuts an error's text short, and pauses a server after three in a row.
			// There is no StructuredContent, since Hermes would hand the model both copies.
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: result.JSON}}, IsError: !result.OK && !result.Refused}, nil
		})
	}
	return server
}
