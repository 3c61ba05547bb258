// Package tools is what an agent can ask of Graft, whatever carries the call. No tool confirms a review.
package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/invopop/jsonschema"

	"graft/blueprint"
	"graft/engine/table"
	"graft/internal/service"
)

// Tool describes one tool to an agent.
type Tool struct {
	Name string `json:"name"`
	// Description starts with a sentence of at most 60 characters, which is all that some clients show.
	Description string             `json:"description"`
	Parameters  *jsonschema.Schema `json:"parameters"`
	ReadOnly    bool               `json:"-"`

	run func(ctx context.Context, s *service.Service, arguments []byte) (reply, error)
}

// Definitions lists every tool.
func Definitions() []Tool { return definitions() }

var definitions = sync.OnceValue(func() []Tool {
	return []Tool{capabilitiesTool(), dataTool(), publishTool(), listTool(), proposeTool(), reviewsTool(), manageTool()}
})

// define makes a tool whose parameters are the fields of A.
func define[A any](tool Tool, run func(context.Context, *service.Service, A) (reply, error)) Tool {
	tool.Parameters = blueprint.SchemaOf(new(A))
	tool.Parameters.Version = ""
	tool.run = func(ctx context.Context, s *service.Service, document []byte) (reply, error) {
		var arguments A
		if err := json.Unmarshal(document, &arguments); err != nil {
			return nil, err
		}
		return run(ctx, s, arguments)
	}
	return tool
}

// Call runs one tool. A failure is an ordinary result, even a panic, which would end an MCP server for every later call.
func Call(ctx context.Context, s *service.Service, name string, arguments []byte) (result Result) {
	defer func() {
		if fault := recover(); fault != nil {
			result = Failure(fmt.Errorf("a fault in Graft: %v", fault))
		}
	}()
	answer, err := call(ctx, s, name, arguments)
	if err != nil {
		return Failure(err)
	}
	return answer.result(true)
}

func call(ctx context.Context, s *service.Service, name string, arguments []byte) (reply, error) {
	all := Definitions()
	i := slices.IndexFunc(all, func(tool Tool) bool { return tool.Name == name })
	if i < 0 {
		return nil, unknown("", "tool", name, table.Map(all, func(tool Tool) string { return tool.Name }))
	}
	checked, err := checkArguments(all[i], arguments)
	if err != nil {
		return nil, err
	}
	return all[i].run(ctx, s, checked)
}
