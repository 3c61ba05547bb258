package edit_test

import (
	"errors"
	"testing"

	"graft/blueprint"
	"graft/fixtures/standin/sample"
	"graft/review"
)

// replaceable is a kind of record that a change names, whose id SQLite gives to the next one once it is deleted.
type replaceable struct {
	add    func(r *rig, task int64, name string) int64
	remove func(r *rig, id int64)
	// use is a change that names the record, and leave one that takes a task off it again.
	use   func(r *rig, task, id int64) blueprint.Change
	leave func(r *rig, task int64) blueprint.Change
}

func inProject(add, nameParam, remove, field, action string, other func(*rig) any) replaceable {
	return replaceable{
		add: func(r *rig, _ int64, name string) int64 { return r.p.Manage(add, params{nameParam: name}).Int() },
		remove: func(r *rig, id int64) {
			which := params{field + "_id": id}
			if field == "swimlane" {
				which["project_id"] = r.p.ID
			}
			r.k.Admin().Call(remove, which)
		},
		use:   func(_ *rig, task, id int64) blueprint.Change { return change(action, task, field, id) },
		leave: func(r *rig, task int64) blueprint.Change { return change(action, task, field, other(r)) },
	}
}

var users = replaceable{
	add: func(r *rig, _ int64, name string) int64 {
		id, _ := r.addMember(name)
		return id
	},
	remove: func(r *rig, id int64) { r.k.Admin().Call("removeUser", params{"user_id": id}) },
	use:    func(_ *rig, task, id int64) blueprint.Change { return change("reassign", task, "owner", id) },
	leave:  func(_ *rig, task int64) blueprint.Change { return change("reassign", task, "owner", sample.Zoe) },
}

var replaceables = map[string]replaceable{
	"user": users,
	"owner of a new task": {add: users.add, remove: users.remove,
		use: func(r *rig, _, id int64) blueprint.Change {
			return change("create_task", r.p.ID, "title", "New", "owner", id)
		}},
	"category": inProject("createCategory", "name", "removeCategory", "category", "set_category", func(*rig) any { return nil }),
	"column":   inProject("addColumn", "title", "removeColumn", "column", "move_column", func(r *rig) any { return r.p.Columns[0] }),
	"swimlane": inProject("addSwimlane", "name", "removeSwimlane", "swimlane", "move_swimlane", func(r *rig) any { return r.p.Swimlane }),
	"subtask": {
		add: func(r *rig, task int64, name string) int64 {
			return r.k.Call("createSubtask", params{"task_id": task, "title": name}).Int()
		},
		remove: func(r *rig, id int64) { r.k.Call("removeSubtask", params{"subtask_id": id}) },
		use:    func(_ *rig, _, id int64) blueprint.Change { return change("set_subtask_status", id, "status", "done") },
	},
	"project": {
		add:    func(r *rig, _ int64, _ string) int64 { return r.k.NewProject().ID },
		remove: func(r *rig, id int64) { r.k.Admin().Call("removeProject", params{"project_id": id}) },
		use:    func(_ *rig, _, id int64) blueprint.Change { return change("create_task", id, "title", "New") },
	},
}

func (r *rig) replace(kind replaceable, task, id int64, name string) {
	kind.remove(r, id)
	if kind.add(r, task, name) != id {
		r.Skip("this database does not use an id twice")
	}
}

func (r *rig) wantReplaced(_ *review.Review, err error) {
	r.Helper()
	problems, _ := errors.AsType[blueprint.Problems](err)
	if len(problems) != 1 {
		r.Fatalf("got %v, want a refusal", err)
	}
	r.wantText(problems[0].Message, "its id may now be another's")
}

func TestARecordThatOnlySharesAnIDIsNeverWritten(t *testing.T) {
	for name, kind := range replaceables {
		t.Run(name, func(t *testing.T) {
			r := onEither(t)
			task := r.p.AddTask("Task", nil)
			id := kind.add(r, task, "First")
			shown := r.propose(kind.use(r, task, id))
			r.replace(kind, task, id, "Second")
			before := r.everything(task)
			r.wantStates(r.confirm(shown), review.Stale)
			r.wantEverything(task, before, "after the refusal")
			r.wantReplaced(r.ledger.Renew(t.Context(), shown.ID, review.Proposer{Kind: review.Owner}))
			if kind.leave == nil {
				return
			}
			r.apply(kind.use(r, task, id))
			left := r.apply(kind.leave(r, task))
			r.replace(kind, task, id, "Third")
			r.wantReplaced(r.ledger.Undo(t.Context(), left.ID, nil))
		})
	}
}

func TestATaskIsNotTakenFromSomeoneWhoOnlySharesTheReviewedOwnersID(t *testing.T) {
	r := onEither(t)
	task := r.p.AddTask("Task", nil)
	id := users.add(r, task, "First")
	given := r.apply(users.use(r, task, id))
	shown := r.propose(users.leave(r, task))
	r.replace(users, task, id, "Second")
	r.k.Call("updateTask", params{"id": task, "owner_id": id})
	r.wantStates(r.confirm(shown), review.Stale)
	r.wantReplaced(r.ledger.Undo(t.Context(), given.ID, nil))
}

func TestAnAdministratorTellsAReplacementOfTheSameNameApart(t *testing.T) {
	r := onEither(t)
	r.connect(r.k.Admin())
	task := r.p.AddTask("Task", nil)
	id := users.add(r, task, "Namesake")
	shown := r.propose(users.use(r, task, id))
	r.replace(users, task, id, "Namesake")
	r.wantStates(r.confirm(shown), review.Stale)
}
