package agent_test

import "testing"

func TestAChangeToAQuerysRowsMayGiveRecordsByName(t *testing.T) {
	a := newAgent(t)
	project := a.NewProject()
	project.AddTask("Named", nil)
	const onTasks = `{"queries": [{"from": "tasks", "where": "project.id == %d"}], "change": %s}`
	a.holds(a.ok("propose", onTasks, project.ID, `{"action": "reassign", "owner": "zoe"}`), "Zoë")
	a.holds(a.ok("propose", onTasks, project.ID, `{"action": "move_column", "column": "ready"}`), "→ Ready")
	a.holds(a.ok("propose", `{"queries": [{"from": "projects", "where": "id == %d"}],
		"change": {"action": "create_task", "title": "New", "owner": "zoe"}}`, project.ID), "Zoë")
}
