package bridge

import (
	"context"
	"encoding/json"
	"slices"

	"graft/blueprint"
	"graft/internal/api/agent"
)

// reportTool is the plugin's alone. Elsewhere an agent runs `graft doctor --report`, which cannot see the plugin's settings.
const reportTool = "graft_problem_report"

type reportArguments struct {
	Description string `json:"description" jsonschema_description:"What the user did, expected and saw, in Markdown. Graft takes private data out of it."`
}

// Tools lists the tools that the plugin registers.
func Tools() []agent.Tool {
	parameters := blueprint.SchemaOf(new(reportArguments))
	parameters.Version = ""
	return append(slices.Clone(agent.Definitions()), agent.Tool{
		Name: reportTool, Parameters: parameters,
		Description: "Draft a report of a problem with Graft itself. It runs Graft's doctor, removes private data, and sends nothing. " +
			"First load the skill graft:graft-problem-report.",
	})
}

func (s session) problemReport(ctx context.Context, given json.RawMessage) json.RawMessage {
	result := map[string]any{"ok": false, "error": "give description, as a text"}
	var arguments reportArguments
	if json.Unmarshal(given, &arguments) == nil {
		report, err := s.graft.ProblemReport(ctx, s.options, arguments.Description)
		result = map[string]any{"ok": true, "report": report, "next": "Show the user this report as it is, and add nothing to it. They read it and send it themselves."}
		if err != nil {
			result = map[string]any{"ok": false, "error": err.Error()}
		}
	}
	encoded, _ := json.Marshal(result) // text cannot fail
	return encoded
}
