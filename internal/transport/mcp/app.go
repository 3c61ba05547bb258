package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"graft/internal/api/agent"
	"graft/internal/api/page"
)

// The MCP Apps extension lets a host draw a tool's result with an HTML document of the server's, called a view.
const (
	appsExtension = "io.modelcontextprotocol/ui"
	viewType      = "text/html;profile=mcp-app"
	viewURI       = "ui://graft/chat.html"
	// viewTool carries the page protocol for the view. Only the host keeps a model from calling it, so it has a page's authority.
	viewTool = "graft_page"
)

// toolMeta keeps an agent's tool from the view, which has less authority.
func toolMeta(name string) sdk.Meta {
	ui := map[string]any{"visibility": []string{"model"}}
	if name == agent.ShowTool {
		ui["resourceUri"] = viewURI
	}
	return sdk.Meta{"ui": ui}
}

func resultMeta(name string) sdk.Meta {
	if name != agent.ShowTool {
		return nil
	}
	return sdk.Meta{"ui": map[string]any{"resourceUri": viewURI}}
}

// addApp adds the view, and the tool through which it reads and proposes.
func addApp(server *sdk.Server, open Opener) {
	// The view names no domain, so the host lets it load and send nothing.
	meta := sdk.Meta{"ui": map[string]any{
		"csp": map[string]any{}, "permissions": map[string]any{"clipboardWrite": map[string]any{}}, "prefersBorder": true,
	}}
	resource := &sdk.Resource{URI: viewURI, Name: "graft_chat", Title: "Graft", Description: "Draws what graft_show shows.", MIMEType: viewType, Meta: meta}
	server.AddResource(resource, func(context.Context, *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
		return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{{URI: viewURI, MIMEType: viewType, Text: page.ChatDocument(), Meta: meta}}}, nil
	})
	server.AddTool(&sdk.Tool{
		Name: viewTool, Description: "Only for the view that graft_show draws. It reads what was shown and proposes its actions, and cannot confirm.",
		InputSchema: map[string]any{"type": "object", "additionalProperties": true},
		Annotations: &sdk.ToolAnnotations{DestructiveHint: new(false)},
		Meta:        sdk.Meta{"ui": map[string]any{"visibility": []string{"app"}}},
	}, func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		reply, err := json.Marshal(answerView(ctx, open, request.Params.Arguments))
		return &sdk.CallToolResult{Content: textContent(string(reply))}, err
	})
	server.AddReceivingMiddleware(hideApp)
}

// answerView makes any failure a reply, even a panic, which would end the server for every later call.
func answerView(ctx context.Context, open Opener, request []byte) (reply page.Reply) {
	defer func() {
		if fault := recover(); fault != nil {
			reply = page.Reply{Error: fmt.Sprint("a fault in Graft: ", fault)}
		}
	}()
	workspace, err := open(ctx)
	if err != nil {
		return page.Reply{Error: err.Error()}
	}
	return page.Handle(ctx, workspace.Chat(), request)
}

// hideApp spares a host without the extension the view's tool, and the tools that it would make for reading resources.
func hideApp(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		result, err := next(ctx, method, request)
		if err != nil || !lacksApps(request) {
			return result, err
		}
		switch result := result.(type) {
		case *sdk.InitializeResult:
			result.Capabilities.Resources = nil
		case *sdk.DiscoverResult:
			result.Capabilities.Resources = nil
		case *sdk.ListToolsResult:
			result.Tools = slices.DeleteFunc(slices.Clone(result.Tools), func(tool *sdk.Tool) bool { return tool.Name == viewTool })
		}
		return result, nil
	}
}

// lacksApps is false where the client's capabilities are not known, as on a server that keeps no sessions.
func lacksApps(request sdk.Request) bool {
	client, isFromClient := request.(interface {
		ClientCapabilities() *sdk.ClientCapabilities
	})
	if !isFromClient || client.ClientCapabilities() == nil {
		return false
	}
	_, has := client.ClientCapabilities().Extensions[appsExtension]
	return !has
}
