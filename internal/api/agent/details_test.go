package agent_test

import (
	"fmt"
	"strings"
	"testing"

	"graft/engine/view"
	"graft/engine/widget"
	"graft/fixtures/kanboardtest"
	"graft/internal/service"
)

// pastOnePage is more rows than a table shows at first.
const pastOnePage = widget.DefaultPageSize + 3

// withSubtasks gives a new project some tasks with a subtask each, which are read only on demand.
func (a *client) withSubtasks(count int) (project *kanboardtest.Project, last int64) {
	project = a.NewProject()
	for i := range count {
		last = project.AddTask(fmt.Sprint("Task ", i), nil)
		a.Call("createSubtask", kanboardtest.Params{"task_id": last, "title": fmt.Sprint("Step ", i)})
	}
	return project, last
}

func TestDetailsAreReadForEveryRowAskedFor(t *testing.T) {
	a := newAgent(t)
	project, _ := a.withSubtasks(pastOnePage)
	a.holds(a.ok("data", `{"queries": [{"from": "tasks", "where": "project.id == %d"}], "fields": ["subtasks"]}`, project.ID),
		fmt.Sprint("Step ", pastOnePage-1))
}

func TestDetailsAreReadForEveryRowExported(t *testing.T) {
	a := newAgent(t)
	project, _ := a.withSubtasks(pastOnePage)
	feature, err := a.graft.Draft([]byte(`{"version": 1, "title": "Steps", "app": "kanboard",
		"widgets": [{"id": "w", "type": "table", "query": "tasks", "columns": [{"field": "subtasks"}]}]}`))
	if err != nil {
		t.Fatal(err)
	}
	var csv strings.Builder
	_, err = feature.CSV(t.Context(), &csv, service.ViewRequest{Page: view.Page{"project": project.ID}}, "w", service.Refresh{})
	if err != nil || strings.Count(csv.String(), "Step ") != pastOnePage {
		t.Errorf("%v\n%s", err, csv.String())
	}
}

func TestDetailsAreReadForEveryRowChanged(t *testing.T) {
	a := newAgent(t)
	project, _ := a.withSubtasks(pastOnePage)
	a.holds(a.ok("propose", `{"queries": [{"from": "tasks", "where": "project.id == %d"}],
		"change": {"action": "set_score", "compute": {"score": "size(subtasks.filter(s, s.title != '')) + 4"}}}`, project.ID),
		fmt.Sprintf("counts:map[pending:%d]", pastOnePage), "→ 5")
}

const onTasksWithAFirstStep = `{"version": 1, "title": "First", "app": "kanboard", "places": ["task_page"],
	"when": "page.task.subtasks.exists(s, s.title == 'Step 0')", "widgets": [{"id": "w", "type": "text", "text": "Begin here."}]}`

func TestDetailsAreReadForAFeaturesCondition(t *testing.T) {
	a := newAgent(t)
	_, second := a.withSubtasks(2)
	a.ok("publish", `{"spec": %s}`, onTasksWithAFirstStep)
	for task, want := range map[int64]int{second - 1: 1, second: 0} {
		placed, err := a.graft.Workspace.Page("kanboard").Placed(t.Context(), "kanboard", "task_page", view.Page{"task": task})
		if err != nil || len(placed) != want {
			t.Errorf("task %d has %d features, want %d: %v", task, len(placed), want, err)
		}
	}
}

func TestPublishSaysWhenTheConditionKeepsTheFeatureOffThePage(t *testing.T) {
	a := newAgent(t)
	_, second := a.withSubtasks(2)
	const call = `{"spec": %s, "task": %d, "dry_run": true}`
	a.holds(a.ok("publish", call, onTasksWithAFirstStep, second).Get("warnings"), "/when: the condition does not hold")
	a.holds(a.ok("publish", call, onTasksWithAFirstStep, second-1), "warnings:[]")
}
