package agent_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin/sample"
	"graft/internal/store"
)

type params = kanboardtest.Params

// publishWithRef saves a list of the open tasks whose field is the record that the ref names.
func (a *client) publishWithRef(field, entity string, id int64, name string) string {
	a.Helper()
	return a.ok("publish", `{"spec": {"version": 1, "title": "Theirs", "app": "kanboard",
		"refs": {"it": {"entity": %q, "id": %d, "name": %q}},
		"queries": [{"id": "q", "from": "open_tasks", "where": "%s == refs.it"}],
		"widgets": [{"id": "w", "type": "table", "query": "q", "columns": [{"field": "title"}]}]}}`, entity, id, name, field).Get("feature_id").String()
}

func (a *client) shows(feature, want, never string) {
	a.Helper()
	if _, shown := a.try("data", `{"feature_id": %q}`, feature); !strings.Contains(shown, want) || strings.Contains(shown, never) {
		a.Errorf("want %q and no %q in %s", want, never, shown)
	}
}

const gone = "deleted"

func TestARefNeverStandsForTheRecordThatTookItsID(t *testing.T) {
	t.Parallel()
	t.Run("project, and its column of the same name", func(t *testing.T) {
		a := newAgent(t)
		old, other := a.NewProject(), a.Call("getAllTasks", params{"project_id": sample.Website, "status_id": 1}).List()[0].Get("id").Int()
		old.AddTask("Old work", nil)
		ofProject, ofColumn := a.publishWithRef("project", "projects", old.ID, old.Name), a.publishWithRef("column", "columns", old.Columns[0], "Backlog")
		old.Manage("removeProject", nil)
		next := a.NewProject()
		next.AddTask("New work", nil)
		a.Call("moveTaskToProject", params{"task_id": other, "project_id": next.ID}) // an old task in the new project must prove nothing
		if next.ID != old.ID || next.Columns[0] != old.Columns[0] {
			t.Fatal("the ids were not used again")
		}
		a.shows(ofProject, gone, "New work")
		a.shows(ofColumn, gone, "New work")

		if exported := asJSON(a.ok("manage", `{"action": "export", "feature_id": %q}`, ofProject)); !strings.Contains(exported, old.Name) || strings.Contains(exported, next.Name) {
			t.Errorf("the export names the new project: %s", exported)
		}
		a.ok("manage", `{"action": "rename", "feature_id": %q, "title": "Renamed"}`, ofProject)
		a.shows(ofProject, gone, "New work")
		a.shows(a.publishWithRef("column", "columns", next.Columns[0], "Backlog"), "New work", gone)
	})
	t.Run("user, whose tasks go to the next", func(t *testing.T) {
		a := newAgent(t)
		project := a.NewProject()
		task := project.AddTask("Handed over", nil)
		hire := func(name string) int64 {
			id := a.Admin().Call("createUser", params{"username": strings.ToLower(name), "name": name, "password": "a long password"}).Int()
			project.Manage("addProjectUser", params{"user_id": id})
			a.Call("updateTask", params{"id": task, "owner_id": id})
			return id
		}
		first := hire("Ann")
		feature := a.publishWithRef("owner", "users", first, "Ann")
		a.Admin().Call("removeUser", params{"user_id": first})
		if hire("Bob") != first {
			t.Fatal("the id was not used again")
		}
		a.shows(feature, gone, "Handed over")
	})
	t.Run("category", func(t *testing.T) {
		a := newAgent(t)
		project := a.NewProject()
		first := project.Manage("createCategory", params{"name": "Bug"}).Int()
		project.AddTask("Old work", params{"category_id": first})
		feature := a.publishWithRef("category", "categories", first, "Bug")
		a.Admin().Call("removeCategory", params{"category_id": first})
		project.AddTask("New work", params{"category_id": project.Manage("createCategory", params{"name": "Idea"}).Int()})
		a.shows(feature, gone, "New work")
	})
}

func TestARefFollowsARecordThatIsRenamed(t *testing.T) {
	a := newAgent(t)
	project := a.NewProject()
	project.AddTask("Same work", params{"owner_id": sample.Zoe})
	features := []string{
		a.publishWithRef("project", "projects", project.ID, project.Name),
		a.publishWithRef("column", "columns", project.Columns[0], "Backlog"),
		a.publishWithRef("owner", "users", sample.Zoe, "Zoë Müller-Ødegård"),
	}
	empty := a.publishWithRef("column", "columns", project.Columns[3], "Done")
	for _, name := range []string{"Second name", "Third name"} {
		project.Manage("updateProject", params{"name": name})
		a.Admin().Call("updateColumn", params{"column_id": project.Columns[0], "title": name})
		a.Admin().Call("updateUser", params{"id": sample.Zoe, "name": name})
		for _, feature := range features {
			a.shows(feature, "Same work", gone)
		}
		a.shows(empty, `"ready"`, gone)
	}
	a.holds(a.ok("manage", `{"action": "export", "feature_id": %q}`, features[0]), "Third name")
}

// A feature saved by the first release has no record of what its refs stood for.
func TestARefThatWasNeverSeenIsJudgedByTheAgeOfItsTasks(t *testing.T) {
	a := newAgent(t)
	project := a.NewProject()
	renamed, replaced := a.publishWithRef("project", "projects", sample.Website, "Website Relaunch"), a.publishWithRef("project", "projects", project.ID, project.Name)
	a.exec(fmt.Sprintf("DELETE FROM ref_records; UPDATE revisions SET saved_at = %d", time.Now().Unix()-1))
	a.As("sean").Call("updateProject", params{"project_id": sample.Website, "name": "New site"})
	project.Manage("removeProject", nil)
	a.NewProject().AddTask("New work", nil)
	a.shows(renamed, "Ship it", gone)
	a.shows(replaced, gone, "New work")
}

func (a *client) exec(statements string) {
	a.Helper()
	db, err := store.Open(a.Context(), a.graft.Home)
	if err == nil {
		defer db.Close()
		_, err = db.ExecContext(a.Context(), statements)
	}
	if err != nil {
		a.Fatal(err)
	}
}
