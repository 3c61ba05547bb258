package agent

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"

	"graft/blueprint"
	"graft/engine/view"
	"graft/internal/service"
)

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
