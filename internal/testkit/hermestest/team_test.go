package hermestest_test

import (
	"testing"

	"graft/fixtures/kanboardtest"
	"graft/internal/api/owner"
	"graft/internal/testkit/hermestest"
	"graft/internal/testkit/teamtest"
)

func TestARealHermesUsesATeamsGraftWithAnAgentKey(t *testing.T) {
	hermes, k := hermestest.Real(t), kanboardtest.New(t)
	server := teamtest.Start(t, k, teamtest.Options{})
	addOverdueTask(k, "Late in the team")
	dana := server.Join("dana")
	hermes.Configure(object{"mcp_servers": object{"team": object{
		"url": server.PaneURL + "mcp", "headers": object{"Authorization": "Bearer " + dana.AgentKey},
	}}})
	propose := hermestest.Call("tool_call", object{"name": "mcp__team__graft_propose", "arguments": object{
		"changes": []object{{"task": 1, "action": "set_title", "title": "Renamed by Hermes"}},
	}})
	hermes.Model.Script(publishAndRevise(t, "mcp__team__", "Late in the team")...)
	hermes.Run("-z", "Show overdue work by owner")
	hermes.Model.Script(propose, after(t, server.PaneURL+"#review=", hermestest.Say("It waits for you.")))
	hermes.Run("-z", "Rename the first task")

	overview := dana.Own(owner.Request{Op: owner.OpOverview}).Overview
	if len(overview.Features) != 1 || overview.Features[0].Revision != 2 || len(overview.Open) != 1 {
		t.Errorf("dana has %+v", overview)
	}
}
