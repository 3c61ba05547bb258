// Package agent is what an agent can ask of Graft, whatever carries the call. No tool confirms a review.
package agent

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/invopop/jsonschema"

	"graft/blueprint"
	"graft/engine/view"
	"graft/internal/service"
	"graft/internal/xslices"
)

// inTime keeps a call within the time limits of MCP clients. What has been read by then is kept for the next call.
var inTime = service.Refresh{Within: 40 * time.Second}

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
	tools := []Tool{dataTool(), publishTool(), showTool(), listTool(), proposeTool(), reviewsTool(), inboxTool(), manageTool()}
	return append([]Tool{capabilitiesTool(tools)}, tools...)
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
		addLinks(ctx, s, answer, checked)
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

func checkArguments(tool Tool, arguments []byte) ([]byte, error) {
	if given := string(bytes.TrimSpace(arguments)); given == "" || given == "null" {
		arguments = []byte("{}")
	}
	if len(arguments) > blueprint.MaxFileBytes {
		return nil, refusal("", fmt.Sprintf("the arguments are over %d MB", blueprint.MaxFileBytes>>20), "send less in one call")
	}
	document, problems := blueprint.ParseJSON(arguments)
	if problems != nil {
		return nil, problems
	}
	// Models often send null for an argument that they mean to leave out.
	if object, ok := document.(map[string]any); ok {
		maps.DeleteFunc(object, func(_ string, value any) bool { return value == nil })
	}
	if problems := blueprint.NewShape(tool.Parameters).Check(document); problems != nil {
		return nil, problems
	}
	return json.Marshal(document)
}

// object is a part of a blueprint. The schema leaves it open, so that no client's own check hides Graft's hints.
type object = map[string]any

// onPage is the arguments that say which page a feature is seen on.
type onPage struct {
	Project  int64  `json:"project,omitempty" jsonschema:"minimum=1" jsonschema_description:"See it as this project's page would."`
	Task     int64  `json:"task,omitempty" jsonschema:"minimum=1" jsonschema_description:"See it as this task's page would."`
	Controls object `json:"controls,omitempty" jsonschema_description:"Values of controls, by id. A record is given by id or name."`
}

func (p onPage) viewRequest() service.ViewRequest {
	page := view.Page{"project": p.Project, "task": p.Task}
	maps.DeleteFunc(page, func(_ string, id int64) bool { return id == 0 })
	return service.ViewRequest{Page: page, Viewer: view.Viewer{Controls: p.Controls}, Strict: true}
}

func unknown(path, what, name string, known []string) error {
	return refusal(path, fmt.Sprintf("unknown %s %q", what, name), blueprint.Suggest(name, known))
}

func refusal(path, message, hint string) error {
	return blueprint.Problems{{Path: path, Message: message, Hint: hint}}
}
