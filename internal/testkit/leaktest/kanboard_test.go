package leaktest

import (
	"encoding/base64"
	"slices"
	"strings"
	"time"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin/sample"
)

type params = kanboardtest.Params

// The roles in the application, from the least to the most. A restricted comment is for one of them and those above.
const (
	plainUser = iota
	manager
	administrator
)

var roleNames = []string{"app-user", "app-manager", "app-admin"}

// project is one of Kanboard's, and who is in it.
type project struct {
	id, column int64
	name       string
	// members has each one's role in it.
	members map[*person]string
	// tasks are open, and the last is the newest.
	tasks []int64
	// linked is a project whose tasks Kanboard names to this one's members, because of a link.
	linked *project
}

// admits is Kanboard's own rule. Its pages let an administrator into every project.
func (j *project) admits(p *person, on surface) bool {
	return on == inKanboard || on != inLog && !p.disabled && p.joined && (j.members[p] != "" || p.role == administrator)
}

// names is for what a link shows of its other end: the task's title, its project and its column.
func (j *project) names(p *person, on surface) bool {
	return j.admits(p, on) || j.linked != nil && j.linked.admits(p, on)
}

// manage calls as Kanboard's first administrator, who manages every project here and does not use Graft.
func (w *world) manage(method string, given params) kanboardtest.Value {
	w.t.Helper()
	return w.admin.Call(method, given)
}

func (w *world) addUser(name string, role int) *person {
	p := &person{Person: w.Nobody(), role: role}
	p.Login = name + "-" + w.runID
	p.id = w.manage("createUser", params{"username": p.Login, "password": sample.Password, "name": strings.ToTitle(name), "role": roleNames[role]}).Int()
	w.t.Cleanup(func() { w.manage("removeUser", params{"user_id": p.id}) })
	w.listen(p)
	return p
}

func (w *world) addProject() *project {
	j := &project{members: map[*person]string{}}
	j.name = w.plant("project", j.names)
	j.id = w.manage("createProject", params{"name": j.name + " " + w.runID, "description": w.plant("about", j.admits), "owner_id": sample.Admin}).Int()
	j.name += " " + w.runID
	w.t.Cleanup(func() { w.manage("removeProject", params{"project_id": j.id}) })
	j.column = w.manage("addColumn", params{"project_id": j.id, "title": w.plant("column", j.admits)}).Int()
	w.manage("addSwimlane", params{"project_id": j.id, "name": w.plant("swimlane", j.admits)})
	w.manage("createCategory", params{"project_id": j.id, "name": w.plant("category", j.admits)})
	w.manage("createProjectFile", params{"project_id": j.id, "filename": w.plant("projectfile", j.admits), "blob": blob})
	return j
}

var blob = base64.StdEncoding.EncodeToString([]byte("text"))

// addTask adds an overdue task with a mark in each of its parts.
func (w *world) addTask(j *project) {
	task := w.manage("createTask", params{
		"project_id": j.id, "column_id": j.column, "title": w.plant("title", j.admits), "description": w.plant("description", j.admits),
		"reference": w.plant("reference", j.admits), "tags": []string{w.plant("tag", j.admits)}, "date_due": time.Now().AddDate(0, 0, -3).Format("2006-01-02 15:04"),
	}).Int()
	j.tasks = append(j.tasks, task)
	w.manage("createSubtask", params{"task_id": task, "title": w.plant("subtask", j.admits)})
	w.manage("saveTaskMetadata", params{"task_id": task, "values": params{"note": w.plant("custom", j.admits)}})
	w.manage("createTaskFile", params{"project_id": j.id, "task_id": task, "filename": w.plant("file", j.admits), "blob": blob})
	address := w.URL + w.plant("externaladdress", j.admits)
	w.manage("createExternalTaskLink", params{"task_id": task, "url": address, "dependency": "related", "type": "weblink", "title": w.plant("externallink", j.admits)})
	for role, kind := range []string{"comment", "managerscomment", "adminscomment"} {
		text := w.plant(kind, func(p *person, on surface) bool { return j.admits(p, on) && p.role >= role })
		w.manage("createComment", params{"task_id": task, "user_id": sample.Admin, "content": text, "visibility": roleNames[role]})
	}
}

// link joins a new task of each of two projects.
func (w *world) link(a, b *project) {
	a.linked, b.linked = b, a
	var ends []int64
	for _, j := range []*project{a, b} {
		ends = append(ends, w.manage("createTask", params{"project_id": j.id, "title": w.plant("linkedtitle", j.names), "description": w.plant("beyondlink", j.admits)}).Int())
	}
	w.manage("createTaskLink", params{"task_id": ends[0], "opposite_task_id": ends[1], "link_id": blocks})
}

const blocks = 2

// pastTasks are open at first, and later live on only in history, or in another project.
type pastTasks struct{ renamed, deleted, moved int64 }

func (w *world) addPastTasks(j, destination *project) pastTasks {
	add := func(title string) int64 {
		return w.manage("createTask", params{"project_id": j.id, "column_id": j.column, "title": title}).Int()
	}
	either := func(p *person, on surface) bool { return j.admits(p, on) || destination.admits(p, on) }
	return pastTasks{deleted: add(w.plant("deletedtitle", j.admits)), renamed: add(w.plant("formertitle", j.admits)), moved: add(w.plant("movedtitle", either))}
}

func (w *world) makePast(past pastTasks, destination *project) {
	w.manage("updateTask", params{"id": past.renamed, "title": "Renamed"})
	w.manage("removeTask", params{"task_id": past.deleted})
	w.manage("moveTaskToProject", params{"task_id": past.moved, "project_id": destination.id})
}

// setMember gives a person a role in a project, or with none takes them out.
func (w *world) setMember(j *project, p *person, role string) {
	if j.members[p] != "" {
		w.manage("removeProjectUser", params{"project_id": j.id, "user_id": p.id})
	}
	if role != "" {
		w.manage("addProjectUser", params{"project_id": j.id, "user_id": p.id, "role": role})
	}
	j.members[p] = role
}

// commenters lists who wrote the comments with a text on a task.
func (w *world) commenters(task int64, text string) (users []int64) {
	for _, comment := range w.manage("getAllComments", params{"task_id": task}).List() {
		if comment.Get("comment").String() == text {
			users = append(users, comment.Get("user_id").Int())
		}
	}
	return users
}

// projectsOf lists those in which a person has one of some roles.
func (w *world) projectsOf(p *person, roles ...string) []*project {
	return slices.DeleteFunc(slices.Clone(w.projects), func(j *project) bool { return !slices.Contains(roles, j.members[p]) })
}
