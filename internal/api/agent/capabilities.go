package agent

import (
	"context"

	"graft/blueprint"
	"graft/internal/api/agent/guide"
	"graft/internal/service"
	"graft/internal/xslices"
)

type capabilitiesArguments struct {
	Topic string `json:"topic,omitempty" jsonschema_description:"Leave out for the guide, which names the topics."`
	App   string `json:"app,omitempty" jsonschema_description:"The app, if not the main one."`
}

func capabilitiesTool() Tool {
	return define(Tool{
		Name: "graft_capabilities",
		Description: "Learn how to build a Kanboard feature, view or report. Read it before writing a blueprint: the format, " +
			"entities and fields, functions, widgets, places in the page, actions, limits, and what cannot be done.",
		ReadOnly: true,
	}, capabilities)
}

func capabilities(_ context.Context, s service.Agent, a capabilitiesArguments) (reply, error) {
	catalog, err := s.Catalog(a.App)
	if err != nil {
		return nil, err
	}
	page, known := guide.Page(a.Topic, catalog)
	if !known {
		return nil, unknown("/topic", "topic", a.Topic, guide.Topics())
	}
	answer := reply{"text": page}
	if setUp := s.Catalogs(); len(setUp) > 1 {
		answer["apps"] = xslices.Map(setUp, func(c *blueprint.Catalog) string { return c.App })
	}
	return answer, nil
}
