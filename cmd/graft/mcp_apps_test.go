package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestOnlyAHostWithAppsIsOfferedTheViewsToolAndTheViewNoOther(t *testing.T) {
	u := newUser(t, nil)
	plain := u.mcpSession()
	capabilities := &mcp.ClientCapabilities{}
	capabilities.AddExtension("io.modelcontextprotocol/ui", map[string]any{"mimeTypes": []string{"text/html;profile=mcp-app"}})
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, &mcp.ClientOptions{Capabilities: capabilities})
	apps, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: u.command("mcp")}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer apps.Close()

	metas := func(session *mcp.ClientSession) map[string]string {
		byTool := map[string]string{}
		for tool, err := range session.Tools(t.Context(), nil) {
			if err != nil {
				t.Fatal(err)
			}
			encoded, _ := json.Marshal(tool.Meta["ui"])
			byTool[tool.Name] = string(encoded)
		}
		return byTool
	}
	if _, listed := metas(plain)["graft_page"]; listed || plain.InitializeResult().Capabilities.Resources != nil {
		t.Error("a host without the extension is offered the view")
	}
	offered := metas(apps)
	for tool, want := range map[string]string{
		"graft_page": `{"visibility":["app"]}`, "graft_show": `{"resourceUri":"ui://graft/chat.html","visibility":["model"]}`,
	} {
		if offered[tool] != want {
			t.Errorf("%s has %s", tool, offered[tool])
		}
		delete(offered, tool)
	}
	for tool, meta := range offered {
		if meta != `{"visibility":["model"]}` {
			t.Errorf("the view may call %s: %s", tool, meta)
		}
	}
	read, err := apps.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "ui://graft/chat.html"})
	if err != nil || read.Contents[0].MIMEType != "text/html;profile=mcp-app" || strings.Count(read.Contents[0].Text, "</script") != 1 {
		t.Errorf("the view is not one HTML document with one script: %v", err)
	}
}
