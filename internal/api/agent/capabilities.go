package agent

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"

	"graft/blueprint"
	"graft/internal/api/agent/guide"
	"graft/internal/service"
	"graft/internal/xslices"
)

type capabilitiesArguments struct {
	Topic string `json:"topic,omitempty" jsonschema_description:"Leave out for the guide, which names the topics."`
	App   string `json:"app,omitempty" jsonschema_description:"The app, if not the main one."`
}

func capabilitiesTool(others []Tool) Tool {
	return define(Tool{
		Name: "graft_capabilities",
		Description: "Learn how to build a feature, view or report for an app. Read it before writing a blueprint: the format, " +
			"entities and fields, functions, widgets, places in the page, actions, limits, and what cannot be done.",
		ReadOnly: true,
	}, func(_ context.Context, s service.Agent, a capabilitiesArguments) (reply, error) {
		return capabilities(s, a, others)
	})
}

func capabilities(s service.Agent, a capabilitiesArguments, tools []Tool) (reply, error) {
	usable, err := s.Usable()
	if err != nil {
		return nil, err
	}
	catalog, err := s.Catalog(a.App)
	if at := slices.IndexFunc(usable, func(c *blueprint.Catalog) bool { return c.App == a.App }); err != nil && at >= 0 { // it is a source
		page, _ := guide.Page(joinsTopic, usable[at])
		return withUsable(page, usable[at:at+1]), nil
	}
	if err != nil {
		return nil, err
	}
	page, known := guide.Page(a.Topic, catalog)
	if !known {
		return nil, unknown("/topic", "topic", a.Topic, guide.Topics())
	}
	others := xslices.Filter(usable, func(c *blueprint.Catalog) bool { return c.App != catalog.App })
	if a.Topic == joinsTopic {
		return withUsable(page, others), nil
	}
	if a.Topic == "" {
		page += toolArguments(tools)
	}
	answer := reply{"text": page}
	if setUp := s.Catalogs(); len(setUp) > 1 {
		answer["apps"] = xslices.Map(setUp, func(c *blueprint.Catalog) string { return c.App })
	}
	if len(others) > 0 {
		answer["can_use"] = clip(strings.Join(xslices.Map(others, func(c *blueprint.Catalog) string { return c.App }), ", "), maxUsableNames)
	}
	return answer, nil
}

// toolArguments lists what each tool takes, since some clients show a model only the tools' names until it asks for more.
func toolArguments(tools []Tool) string {
	var out strings.Builder
	out.WriteString("\n## Tools\nGive only the arguments that you need. project and task are the ids of a page to see a feature on; controls is {id: value}.\n")
	fmt.Fprintf(&out, "- graft_capabilities %s\n", outline(blueprint.SchemaOf(new(capabilitiesArguments))))
	for _, tool := range tools {
		fmt.Fprintf(&out, "- %s %s\n", tool.Name, outline(tool.Parameters))
	}
	out.WriteString(`A change is such as {"task": 7, "action": "reassign", "owner": 3}; graft_data's changes and graft_propose's feature_id show their effect first. To revise a feature, give feature_id and base_revision.` + "\n")
	return out.String()
}

// outline writes a schema in few characters: {a, b: x|y, c: [{d}]}. It is empty for a plain value.
func outline(schema *jsonschema.Schema) string {
	switch {
	case schema.Enum != nil:
		return strings.Join(xslices.Map(schema.Enum, func(option any) string { return fmt.Sprint(option) }), "|")
	case schema.Items != nil:
		return "[" + outline(schema.Items) + "]"
	case schema.Properties.Len() == 0:
		return ""
	}
	var keys []string
	for name, property := range schema.Properties.FromOldest() {
		keys = append(keys, strings.TrimSuffix(name+": "+outline(property), ": "))
	}
	return "{" + strings.Join(keys, ", ") + "}"
}
