package kanboard_test

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"graft/connectors"
	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/fixtures/standin/api"
	"graft/fixtures/standin/sample"
)

type params = kanboardtest.Params

// onEveryKanboard runs a test on the real Kanboard, if there is one, or else on the stand-in in each dialect.
func onEveryKanboard(t *testing.T, test func(*testing.T, *kanboardtest.Target)) {
	if os.Getenv(kanboardtest.URLVariable) != "" {
		test(t, kanboardtest.Real(t))
		return
	}
	for name, options := range map[string]standin.Options{
		"numbers": {}, "strings": {Dialect: api.Strings}, "booleans under a sub-path": {Dialect: api.Booleans, BasePath: "/kanboard"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, kanboardtest.Standin(t, options))
		})
	}
}

func unlessZero(v kanboardtest.Value) any {
	if v.Float() == 0 {
		return nil
	}
	return v.Float()
}

func idsOf(rows []kanboardtest.Value) []any {
	ids := []any{}
	for _, row := range rows {
		ids = append(ids, row.Get("id").Float())
	}
	return ids
}

// requireFields compares the fields that want has.
func requireFields(t *testing.T, what string, got, want record) {
	t.Helper()
	got = maps.Clone(got)
	maps.DeleteFunc(got, func(name string, _ any) bool { _, wanted := want[name]; return !wanted })
	if diff := gocmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// The expected values come from getAllTasks and the per-task readers, which the connector does not use for tasks.
func TestContractEveryTaskEqualsTheAPI(t *testing.T) {
	onEveryKanboard(t, func(t *testing.T, k *kanboardtest.Target) {
		need := needAll()
		reading := newReader(t, k).load(need, connectors.Recent)
		requireWellFormed(t, reading.Snapshot, need)
		got := everythingIn(reading.Snapshot)
		for _, project := range []int64{sample.Website, sample.MobileApp, sample.Billing, sample.ViewOnly} {
			columns := map[int64]string{}
			for _, column := range k.Call("getColumns", params{"project_id": project}).List() {
				columns[column.Get("id").Int()] = column.Get("title").String()
			}
			tasks := append(k.Call("getAllTasks", params{"project_id": project, "status_id": 1}).List(),
				k.Call("getAllTasks", params{"project_id": project, "status_id": 0}).List()...)
			for _, task := range tasks {
				id := task.Get("id").Int()
				requireFields(t, fmt.Sprint("task ", id), got["tasks"][id], taskFromAPI(k, task, columns[task.Get("column_id").Int()]))
				requireDetails(t, k, got, id)
				delete(got["tasks"], id)
			}
			if len(tasks) == 0 {
				t.Fatalf("project %d has no tasks to compare", project)
			}
		}
		for id, task := range got["tasks"] {
			if task["project"].(float64) <= float64(sample.Hidden) {
				t.Errorf("task %d is not one that the API lists", id)
			}
		}
	})
}

func taskFromAPI(k *kanboardtest.Target, task kanboardtest.Value, column string) record {
	open := task.Get("is_active").Bool()
	tags := []any{}
	for _, tag := range slices.Sorted(maps.Values(k.Call("getTaskTags", params{"task_id": task.Get("id").Int()}).Map())) {
		tags = append(tags, tag)
	}
	want := record{
		"url":  k.URL + "/?controller=TaskViewController&action=show&task_id=" + task.Get("id").String(),
		"open": open, "current": open, "done": !open || column == "Done", "stage": column, "tags": tags,
		"custom": k.Call("getTaskMetadata", params{"task_id": task.Get("id").Int()}).Map(),
	}
	for field, key := range map[string]string{"title": "title", "description": "description", "reference": "reference", "color": "color_id"} {
		want[field] = task.Get(key).String()
	}
	for field, key := range map[string]string{"priority": "priority", "score": "score", "estimated": "time_estimated", "spent": "time_spent", "position": "position"} {
		want[field] = task.Get(key).Float()
	}
	for field, key := range map[string]string{
		"due": "date_due", "started": "date_started", "created": "date_creation", "modified": "date_modification", "moved": "date_moved",
		"closed": "date_completed", "project": "project_id", "column": "column_id", "swimlane": "swimlane_id", "category": "category_id",
		"owner": "owner_id", "creator": "creator_id",
	} {
		want[field] = unlessZero(task.Get(key))
	}
	return want
}

func requireDetails(t *testing.T, k *kanboardtest.Target, got map[string]map[int64]record, task int64) {
	t.Helper()
	list := func(method string) []kanboardtest.Value { return k.Call(method, params{"task_id": task}).List() }
	subtasks, comments, links, files := list("getAllSubtasks"), list("getAllComments"), list("getAllTaskLinks"), list("getAllTaskFiles")
	slices.SortFunc(links, func(a, b kanboardtest.Value) int { return cmp.Compare(a.Get("id").Int(), b.Get("id").Int()) })
	requireFields(t, fmt.Sprint("lists of task ", task), got["tasks"][task], record{
		"subtasks": idsOf(subtasks), "comments": idsOf(comments), "links": idsOf(links), "files": idsOf(files),
		"subtask_count": float64(len(subtasks)), "link_count": float64(len(links)), "file_count": float64(len(files)),
	})
	for _, v := range subtasks {
		requireFields(t, "subtask", got["subtasks"][v.Get("id").Int()], record{
			"task": float64(task), "title": v.Get("title").String(), "owner": unlessZero(v.Get("user_id")), "done": v.Get("status").Int() == 2,
			"status": []string{"todo", "in_progress", "done"}[v.Get("status").Int()], "estimated": v.Get("time_estimated").Float(),
		})
	}
	for _, v := range comments {
		requireFields(t, "comment", got["comments"][v.Get("id").Int()], record{
			"task": float64(task), "text": v.Get("comment").String(), "author": unlessZero(v.Get("user_id")), "created": v.Get("date_creation").Float(),
		})
	}
	for _, v := range links {
		want := record{
			"label": v.Get("label").String(), "other": v.Get("task_id").Float(), "other_id": v.Get("task_id").Float(), "title": v.Get("title").String(),
			"open": v.Get("is_active").Bool(), "project_name": v.Get("project_name").String(), "column_name": v.Get("column_title").String(),
			"estimated": v.Get("task_time_estimated").Float(), "owner_name": nil,
		}
		if owner := cmp.Or(v.Get("task_assignee_name").String(), v.Get("task_assignee_username").String()); owner != "" {
			want["owner_name"] = owner
		}
		if v.Get("project_id").Int() == sample.Hidden {
			want["other"] = nil
		}
		requireFields(t, "link", got["links"][v.Get("id").Int()], want)
	}
}

func TestContractProjectsAndPeopleEqualTheAPI(t *testing.T) {
	onEveryKanboard(t, func(t *testing.T, k *kanboardtest.Target) {
		need := needOf("projects", "projects.role", "projects.editable", "users", "users.assignable", "columns", "columns.limit", "columns.position",
			"swimlanes", "categories")
		snapshot := newReader(t, k).load(need, connectors.Recent).Snapshot
		got := everythingIn(snapshot)
		requireFields(t, "member's project", got["projects"][sample.Website], record{"name": "Website Relaunch", "role": "member", "editable": true})
		requireFields(t, "viewer's project", got["projects"][sample.ViewOnly], record{"role": "viewer", "editable": false})
		if got["projects"][sample.Hidden] != nil || len(snapshot.Gaps) > 0 {
			t.Errorf("a project of which the user is no member shows: %v, gaps %v", got["projects"], snapshot.Gaps)
		}
		for id, name := range k.Call("getAssignableUsers", params{"project_id": sample.Website}).Map() {
			user, _ := strconv.ParseInt(id, 10, 64)
			requireFields(t, "user "+id, got["users"][user], record{"name": name, "assignable": true})
		}
		requireFields(t, "disabled owner", got["users"][sample.Former], record{"name": "Pat Former", "assignable": false})
		if me := cellOf(snapshot, snapshot.Tables["users"].Columns["id"], int(snapshot.Me)); me != float64(sample.Dana) {
			t.Errorf("me = %v", me)
		}
		for _, v := range k.Call("getColumns", params{"project_id": sample.Billing}).List() {
			requireFields(t, "column", got["columns"][v.Get("id").Int()], record{
				"name": v.Get("title").String(), "position": v.Get("position").Float(), "limit": unlessZero(v.Get("task_limit")),
			})
		}
		for entity, method := range map[string]string{"swimlanes": "getAllSwimlanes", "categories": "getAllCategories"} {
			for _, v := range k.Call(method, params{"project_id": sample.Billing}).List() {
				requireFields(t, entity, got[entity][v.Get("id").Int()], record{"name": v.Get("name").String(), "project": float64(sample.Billing)})
			}
		}
	})
}

func TestContractWhatTheSeedLacks(t *testing.T) {
	onEveryKanboard(t, func(t *testing.T, k *kanboardtest.Target) {
		p, other := k.NewProject(), k.NewProject()
		p.Manage("updateProject", params{"name": p.Name, "start_date": "2027-01-04", "end_date": "2027-03-31", "description": "Q1"})
		lane := p.Manage("addSwimlane", params{"name": "Parked"}).Int()
		parked := p.AddTask("Parked", params{"swimlane_id": lane, "tags": []string{"b", "a"}})
		p.Manage("disableSwimlane", params{"swimlane_id": lane})
		task := p.AddTask("Monthly", params{"recurrence_status": 1, "recurrence_trigger": 2, "recurrence_factor": 3, "recurrence_timeframe": 1, "reference": "X-1"})
		blocker, finished := other.AddTask("Blocker", nil), other.AddTask("Finished", params{"column_id": other.Columns[3]})
		link := k.Call("createTaskLink", params{"task_id": task, "opposite_task_id": blocker, "link_id": 3}).Float()
		k.Call("createTaskLink", params{"task_id": task, "opposite_task_id": finished, "link_id": 3})
		k.Call("createTaskLink", params{"task_id": task, "opposite_task_id": parked, "link_id": linkType(k, "is a milestone of")})
		k.Call("saveTaskMetadata", params{"task_id": task, "values": params{"country": "FR"}})
		file := k.Call("createTaskFile", params{"project_id": p.ID, "task_id": task, "filename": "notes.txt", "blob": "aGVsbG8="}).Int()
		k.Admin().Call("createComment", params{"task_id": task, "user_id": sample.Admin, "content": "secret", "visibility": "app-admin"})
		visible := idsOf(k.Call("getAllComments", params{"task_id": task}).List()) // none, unless the release predates private comments
		other.Manage("disableProject", nil)

		got := everythingIn(newReader(t, k).load(inProject(needAll(), p.ID), connectors.Recent).Snapshot)
		requireFields(t, "project", got["projects"][p.ID], record{"start": "2027-01-04", "end": "2027-03-31", "description": "Q1", "active": true})
		requireFields(t, "archived project", got["projects"][other.ID], record{"name": other.Name, "active": false, "start": nil, "owner": float64(sample.Admin)})
		requireFields(t, "task off the board", got["tasks"][parked], record{"tags": []any{"a", "b"}, "recurring": false, "repeat_unit": nil, "milestone": false})
		requireFields(t, "its swimlane", got["swimlanes"][lane], record{"name": "Parked", "active": false})
		requireFields(t, "task", got["tasks"][task], record{
			"recurring": true, "repeat_every": 3.0, "repeat_unit": "month", "repeat_trigger": "close", "repeat_from": "due", "reference": "X-1",
			"blockers": []any{link}, "depends_on": []any{float64(blocker), float64(finished)}, "milestone": true,
			"custom": map[string]string{"country": "FR"}, "comments": visible, "comment_count": 1.0, "creator": float64(sample.Dana), "finished": nil,
		})
		requireFields(t, "task in a done column", got["tasks"][finished], record{
			"open": true, "done": true, "current": false, "finished": k.Task(finished).Get("date_moved").Float(),
		})
		requireFields(t, "file", got["files"][file], record{"name": "notes.txt", "size": 5.0, "task": float64(task)})
		if got["projects"][sample.Website] != nil {
			t.Error("a project's page read a project that none of its links leads to")
		}
	})
}

// linkType finds a link's id, which on MySQL is not always the one that it has elsewhere.
func linkType(k *kanboardtest.Target, label string) int64 {
	links := k.Admin().Call("getAllLinks", nil).List()
	return links[slices.IndexFunc(links, func(link kanboardtest.Value) bool { return link.Get("label").String() == label })].Get("id").Int()
}
