package main

import (
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
)

func TestOverMCPAFailureIsAnErrorAndARefusalIsNot(t *testing.T) {
	u := newUser(t, kanboardtest.Standin(t, standin.Options{}))
	connected, refusedToken := u.mcpSession(), u.with("GRAFT_KANBOARD_TOKEN=wrong").mcpSession()
	for _, c := range []struct {
		name      string
		session   *mcp.ClientSession
		tool      string
		arguments params
		ok, isErr bool
	}{
		{"success", connected, "graft_list", params{}, true, false},
		{"refused blueprint", connected, "graft_publish", params{"spec": params{"version": 1}}, false, false},
		{"refused change", connected, "graft_propose", params{"changes": []params{{"task": 1, "action": "clos"}}}, false, false},
		{"arguments against the schema", connected, "graft_publish", params{"spec": 3}, false, true},
		{"unknown feature", connected, "graft_list", params{"feature_id": "nothing"}, false, true},
		{"refused token", refusedToken, "graft_data", params{}, false, true},
	} {
		result, err := c.session.CallTool(t.Context(), &mcp.CallToolParams{Name: c.tool, Arguments: c.arguments})
		if err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		text := result.Content[0].(*mcp.TextContent).Text
		if u.parse(text).Get("ok").Bool() != c.ok || result.IsError != c.isErr {
			t.Errorf("%s: isError is %t with %s", c.name, result.IsError, text)
		}
	}
}

func TestMCPToolsDescribeThemselvesTruly(t *testing.T) {
	listed, err := newUser(t, kanboardtest.Standin(t, standin.Options{})).mcpSession().ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	open := 0
	for _, tool := range listed.Tools {
		replaces := tool.Name == "graft_publish" || tool.Name == "graft_manage"
		writes := replaces || tool.Name == "graft_propose"
		if *tool.Annotations.DestructiveHint != replaces || tool.Annotations.ReadOnlyHint == writes {
			t.Errorf("%s: %+v", tool.Name, tool.Annotations)
		}
		eachObject(tool.InputSchema, func(schema map[string]any) {
			if schema["type"] != "object" || schema["properties"] != nil {
				return
			}
			if open++; schema["additionalProperties"] != true {
				t.Errorf("%s: an empty list of keys would close %v", tool.Name, schema)
			}
		})
	}
	if open == 0 {
		t.Error("no open object was found")
	}
}

func eachObject(document any, visit func(map[string]any)) {
	if object, ok := document.(map[string]any); ok {
		visit(object)
		for _, member := range object {
			eachObject(member, visit)
		}
	}
}
