// Package agent is what an agent can ask of Graft, whatever carries the call. No tool confirms a review.
package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/invopop/jsonschema"

	"graft/blueprint"
	"graft/internal/service"
	"graft/internal/xslices"
)

// Tool describes one tool to an agent.
type Tool struct {
	Name string `json:"name"`
	// Description starts with a sentence of at most 60 characters, which is all that some clients show.
	Description string             `json:"description"`
	Parameters  *jsonschema.Schema `json:"parameters"`
	ReadOnly    bool               `json:"-"`
	// Destructive says that the tool can replace or take away what the user sees, and not only add to it.
	Destructive bool `json:"-"`

	run func(ctx context.Context, s service.Agent, arguments []byte) (reply, error)
}

// Definitions lists every tool.
func Definitions() []Tool { return definitions() }

var definitions = sync.OnceValue(func() []Tool {
	return []Tool{capabilitiesTool(), dataTool(), publishTool(), listTool(), proposeTool(), reviewsTool(), manageTool()}
})

// define makes a tool whose parameters are the fields of A.
func define[A any](tool Tool, run func(context.Context, service.Agent, A) (reply, error)) Tool {
	tool.Parameters = blueprint.SchemaOf(new(A))
	tool.Parameters.Version = ""
	markOpenObjects(tool.Parameters)
	tool.run = func(ctx context.Context, s service.Agent, document []byte) (reply, error) {
		var arguments A
		if err := json.Unmarshal(document, &arguments); err != nil {
			return nil, err
		}
		return run(ctx, s, arguments)
	}
	return tool
}

// markOpenObjects says outright that an object with no listed keys takes any. Hermes gives it an empty list of keys,
// and a model that is held to the schema could then send nothing but {}.
func markOpenObjects(schema *jsonschema.Schema) {
	switch {
	case schema.Items != nil:
		markOpenObjects(schema.Items)
	case schema.Properties.Len() > 0:
		for property := range schema.Properties.ValuesFromOldest() {
			markOpenObjects(property)
		}
	case schema.Type == "object" && schema.AdditionalProperties == nil:
		schema.AdditionalProperties = jsonschema.TrueSchema
	}
}

// Call runs one tool. Any failure is a result, even a panic, which would end an MCP server for every later call.
func Call(ctx context.Context, s service.Agent, name string, arguments []byte) (result Result) {
	defer func() {
		if fault := recover(); fault != nil {
			result = Failure(fmt.Errorf("a fault in Graft: %v", fault))
		}
	}()
	tool, checked, err := prepare(name, arguments)
	if err != nil {
		return Failure(err)
	}
	answer, err := tool.run(ctx, s, checked)
	if err == nil {
		return answer.result(true)
	}
	result = Failure(s.Explain(err))
	_, result.Refused = errors.AsType[blueprint.Problems](err)
	return result
}

// prepare finds a tool, and checks the arguments against its schema.
func prepare(name string, arguments []byte) (Tool, []byte, error) {
	all := Definitions()
	i := slices.IndexFunc(all, func(tool Tool) bool { return tool.Name == name })
	if i < 0 {
		return Tool{}, nil, unknown("", "tool", name, xslices.Map(all, func(tool Tool) string { return tool.Name }))
	}
	checked, err := checkArguments(all[i], arguments)
	return all[i], checked, err
}
