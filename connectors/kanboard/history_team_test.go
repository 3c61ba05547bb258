package kanboard_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"graft/connectors/history"
	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin/sample"
	"graft/internal/xslices"
)

// team edits some projects at random, and notes what is true after each edit.
type team struct {
	t        *testing.T
	random   *rand.Rand
	now      func() time.Time
	projects []*teamProject
	people   map[int64]*kanboardtest.Client
	// application writes with no event, and reads the truth.
	application *kanboardtest.Client

	live, all []*trueTask
	edits     int
}

type teamProject struct {
	*kanboardtest.Project
	swimlanes, categories []int64
}

// trueTask is all that happened to one task.
type trueTask struct {
	id, created int64
	subtasks    []int64
	states      []trueState
	comments    []trueState // those that anyone may see
}

// trueState is a task after an edit that was made from one second to another. A deleted task has no values.
type trueState struct {
	from, to int64
	by       int64
	values   map[string]history.Value
}

func (t *trueTask) last() map[string]history.Value { return t.states[len(t.states)-1].values }

// at gives a task's values at the end of a second, unless an edit was under way then.
func (t *trueTask) at(second int64) (values map[string]history.Value, sure bool) {
	for _, state := range t.states {
		if state.from <= second && second < state.to {
			return nil, false
		}
		if state.to <= second {
			values = state.values
		}
	}
	return values, true
}

var teamMembers = []int64{sample.Dana, sample.Sean, sample.Zoe}

func newTeam(t *testing.T, k *kanboardtest.Target, seed uint64, now func() time.Time) *team {
	m := &team{t: t, random: rand.New(rand.NewPCG(seed, 15)), now: now, application: k.Application(), people: map[int64]*kanboardtest.Client{}}
	for _, id := range teamMembers {
		m.people[id] = k.As(m.application.Call("getUser", params{"user_id": id}).Get("username").String())
	}
	for range 3 {
		p := &teamProject{Project: k.NewProject()}
		p.swimlanes = []int64{p.Swimlane, p.Manage("addSwimlane", params{"name": "Urgent"}).Int()}
		p.categories = []int64{0, p.Manage("createCategory", params{"name": "Bug"}).Int(), p.Manage("createCategory", params{"name": "Idea"}).Int()}
		m.projects = append(m.projects, p)
	}
	// Two automatic actions that make no event, and one that makes its event before that of its cause.
	action := func(p *teamProject, event, name string, with params) {
		p.Manage("createAction", params{"event_name": event, "action_name": `\Kanboard\Action\` + name, "params": with})
	}
	first := m.projects[0]
	if k.Standin == nil {
		action(first, "task.assignee_change", "TaskMoveColumnAssigned", params{"src_column_id": first.Columns[0], "dest_column_id": first.Columns[1]})
	}
	action(first, "task.move.column", "TaskAssignColorColumn", params{"column_id": first.Columns[2], "color_id": "purple"})
	action(m.projects[1], "task.create_update", "TaskAssignSpecificUser", params{"column_id": m.projects[1].Columns[3], "user_id": sample.Zoe})
	return m
}

func oneOf[T any](m *team, choices ...T) T { return choices[m.random.IntN(len(choices))] }

func (m *team) projectOf(t *trueTask) *teamProject {
	return m.projects[slices.IndexFunc(m.projects, func(p *teamProject) bool { return p.ID == t.last()["project"].ID().Number() })]
}

// edit makes one change, one time in ten with the application token.
func (m *team) edit() {
	m.edits++
	by, client := int64(0), m.application
	if m.random.IntN(10) != 0 {
		by = oneOf(m, teamMembers...)
		client = m.people[by]
	}
	state := trueState{from: m.now().Unix(), by: by}
	var t *trueTask
	commented := false
	switch roll := m.random.IntN(100); {
	case roll < 8 || len(m.live) < 12:
		id := client.Call("createTask", params{
			"project_id": oneOf(m, m.projects...).ID, "title": fmt.Sprint("Task ", m.edits), "score": m.random.IntN(3), "color_id": oneOf(m, "yellow", "red"),
		}).Int()
		t = &trueTask{id: id}
		m.live, m.all = append(m.live, t), append(m.all, t)
	case roll < 11:
		t = oneOf(m, oneOf(m, m.live...), m.live[len(m.live)-1]) // the newest one's id is used again
		if state.from-t.created < 2 {
			return // two tasks with one id and one second of creation cannot be told apart
		}
		m.application.Call("removeTask", params{"task_id": t.id})
		m.live = slices.DeleteFunc(m.live, func(other *trueTask) bool { return other == t })
		state.to = m.now().Unix()
		t.states = append(t.states, state)
		return
	default:
		t = oneOf(m, oneOf(m, m.live...), m.live[m.random.IntN(5)]) // some are edited back and forth all the time
		commented = m.change(t, client, by)
	}
	state.to = m.now().Unix()
	state.values = m.read(t)
	t.states = append(t.states, state)
	if commented {
		t.comments = append(t.comments, state)
	}
}

// change may be refused, as a move to where the task is. It says whether it added a comment that anyone may see.
func (m *team) change(t *trueTask, client *kanboardtest.Client, by int64) (commented bool) {
	p := m.projectOf(t)
	call := func(method string, with params) kanboardtest.Value {
		given := params{"task_id": t.id}
		switch method {
		case "updateTask":
			given = params{"id": t.id}
		case "moveTaskPosition", "setTaskTags":
			given["project_id"] = p.ID
		}
		maps.Copy(given, with)
		result, err := client.Try(method, given)
		for err != nil && strings.Contains(err.Error(), "database is locked") { // by a login of Graft's; a person would try again too
			result, err = client.Try(method, given)
		}
		if err != nil {
			m.t.Fatalf("%s %v: %v", method, given, err)
		}
		return result
	}
	switch roll := m.random.IntN(100); {
	case roll < 28:
		call("moveTaskPosition", params{"column_id": oneOf(m, p.Columns...), "swimlane_id": oneOf(m, 0, 0, oneOf(m, p.swimlanes...)), "position": 1})
	case roll < 68:
		call("updateTask", m.someFields(p))
	case roll < 76 && t.last()["open"] == history.BoolValue(true):
		call("closeTask", nil)
	case roll < 76:
		call("openTask", nil)
	case roll < 79:
		others := xslices.Filter(m.projects, func(other *teamProject) bool { return other != p })
		call("moveTaskToProject", params{"project_id": oneOf(m, others...).ID})
	case roll < 84:
		call("setTaskTags", params{"tags": []string{oneOf(m, "a", "b"), fmt.Sprint("tag ", m.edits)}})
	case roll < 92:
		visibility := oneOf(m, "app-user", "app-user", "app-admin")
		author := max(by, sample.Dana)
		added := call("createComment", params{"user_id": author, "content": "Words of a comment", "visibility": visibility})
		return added.Bool() && visibility == "app-user"
	case len(t.subtasks) < 2:
		t.subtasks = append(t.subtasks, call("createSubtask", params{"title": "Step", "time_spent": m.edits}).Int())
	default:
		call("updateSubtask", params{"id": oneOf(m, t.subtasks...), "time_spent": float64(m.edits) + 0.25})
	}
	return false
}

// someFields takes its values from short lists, so that changes are often undone.
func (m *team) someFields(p *teamProject) params {
	all := params{
		"title": oneOf(m, "Fix login", "Ship it", "Ünïcode"), "description": oneOf(m, "", "Words of a description", "More words of a description"),
		"owner_id": oneOf(m, 0, sample.Dana, sample.Zoe), "category_id": oneOf(m, p.categories...), "color_id": oneOf(m, "yellow", "red", "blue"),
		"date_due": oneOf(m, "", "2027-04-01 10:00", "2027-04-22 10:00"), "score": oneOf(m, 0, 3, 5), "priority": oneOf(m, 0, 1, 2),
		"reference": oneOf(m, "", "GH-1"), "tags": oneOf(m, []string{"a"}, []string{"a", "b"}),
	}
	if p == m.projects[1] {
		delete(all, "owner_id") // its automatic action would undo that before the truth is read
	}
	names, chosen := slices.Sorted(maps.Keys(all)), params{}
	for range oneOf(m, 1, 1, 1, 3) {
		name := oneOf(m, names...)
		chosen[name] = all[name]
	}
	return chosen
}

func (m *team) read(t *trueTask) map[string]history.Value {
	task := m.application.Task(t.id)
	t.created = task.Get("date_creation").Int()
	values := map[string]history.Value{
		"open": history.BoolValue(task.Get("is_active").Bool()),
		"tags": history.ListValue(slices.Collect(maps.Values(m.application.Call("getTaskTags", params{"task_id": t.id}).Map()))),
	}
	for field, key := range map[string]string{"title": "title", "description": "description", "reference": "reference", "color": "color_id"} {
		values[field] = history.TextValue(task.Get(key).String())
	}
	for field, key := range map[string]string{"priority": "priority", "score": "score", "estimated": "time_estimated", "spent": "time_spent"} {
		values[field] = history.NumberValue(task.Get(key).Float())
	}
	for field, key := range map[string]string{
		"due": "date_due", "started": "date_started",
		"project": "project_id", "column": "column_id", "swimlane": "swimlane_id", "category": "category_id", "owner": "owner_id",
	} {
		values[field] = history.TimeValue(task.Get(key).Int()) // for an id too, 0 is none
	}
	return values
}
