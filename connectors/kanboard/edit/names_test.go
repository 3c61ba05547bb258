package edit_test

import (
	"crypto/rand"
	"errors"
	"strings"
	"testing"

	"graft/blueprint"
	"graft/fixtures/standin/sample"
)

// addMember lasts until the test ends. On SQLite it takes the id of the user who was last removed.
func (r *rig) addMember(name string) (id int64, username string) {
	username = "u" + strings.ToLower(rand.Text()[:8])
	id = r.k.Admin().Call("createUser", params{"username": username, "name": name, "password": sample.Password}).Int()
	r.Cleanup(func() { _, _ = r.k.Admin().Try("removeUser", params{"user_id": id}) }) // the test may have removed them
	r.p.Manage("addProjectUser", params{"user_id": id})
	return id, username
}

func TestARecordMayBeGivenByAnyNameThatIsItsAlone(t *testing.T) {
	r := onEither(t)
	task := r.p.AddTask("Named", nil)
	near, here := r.addMember("Works Here")
	away, elsewhere := r.addMember("Works Elsewhere")
	r.p.AddTask("Theirs", params{"owner_id": near})
	other := r.k.NewProject()
	other.Manage("addProjectUser", params{"user_id": away})
	other.AddTask("Theirs", params{"owner_id": away})
	r.p.Manage("addColumn", params{"title": "Révision"})
	r.p.Manage("addSwimlane", params{"name": "E\u0301te\u0301"})
	r.p.Manage("addColumn", params{"title": "ready"})
	r.p.Manage("createCategory", params{"name": "Größe"})
	const zoe = "→ Zoë Müller-Ødegård"
	for _, c := range []struct{ action, param, name, want string }{
		{"reassign", "owner", "zoe", zoe},
		{"reassign", "owner", " ZOË ", zoe},
		{"reassign", "owner", "Zoe\u0308 Mu\u0308ller-Ødega\u030ard", zoe},
		{"reassign", "owner", "Zoe Muller", zoe},
		{"reassign", "owner", "dana", "→ Dana Whitfield"},
		{"reassign", "owner", here, "→ Works Here"},
		{"reassign", "owner", elsewhere, "→ Works Elsewhere"},
		{"move_column", "column", "re\u0301vision", "→ Révision"},
		{"move_stage", "stage", "revision", "→ Révision"},
		{"move_swimlane", "swimlane", "Été", "→ E\u0301te\u0301"},
		{"move_column", "column", "ready", "→ ready"},
		{"set_category", "category", "grosse", "→ Größe"},
	} {
		r.wantText(written(r.propose(change(c.action, task, c.param, c.name)).Items[0].Edits), c.want)
	}
	_, err := r.try(change("reassign", task, "owner", "works"))
	r.wantProblem(err, "/changes/0/owner", "More than one is called “works”. Choose by id: Works Elsewhere (")
	_, err = r.try(change("move_column", task, "column", "READY"))
	r.wantProblem(err, "/changes/0/column", "More than one")
	_, err = r.try(change("reassign", task, "owner", "zo"))
	r.wantProblem(err, "/changes/0/owner", "cannot be given tasks")
}

func TestAnAdministratorMayGiveTheUserNameOfSomeoneWithNoTask(t *testing.T) {
	r := onEither(t)
	_, username := r.addMember("New Starter")
	r.connect(r.k.Admin())
	r.wantText(written(r.apply(change("reassign", r.p.AddTask("First", nil), "owner", username)).Items[0].Edits), "→ New Starter")
}

func TestABadValueHasASentenceForAPersonAndAPathForAnAgent(t *testing.T) {
	r := onStandin(t)
	task := r.p.AddTask("Typed", nil)
	for want, c := range map[string]blueprint.Change{
		"“soon” is not a real date. Write a date like 2027-03-10.":               change("set_due", task, "date", "soon"),
		"The year 27 cannot be right. A date must be in the years 1971 to 9999.": change("create_task", r.p.ID, "title", "x", "due", "0027-03-10T09:00:00Z"),
		"The number must be from 0 to 1000000, and -0.5 is not.":                 change("set_spent", task, "hours", -0.5),
		"“0,5” is not a number.":                                                 change("set_spent", task, "hours", "0,5"),
		"1.5 is not a whole number.":                                             change("shift_due", task, "days", 1.5),
		"This value cannot be empty.":                                            change("comment", task, "text", " "),
		"Fill in at least one value.":                                            change("set_dates", task),
	} {
		_, err := r.try(c)
		problems, _ := errors.AsType[blueprint.Problems](err)
		if len(problems) != 1 || problems[0].Sentence == nil || problems[0].Sentence.Text != want || !strings.HasPrefix(problems[0].Path, "/changes/0") {
			t.Errorf("%v gave %+v, want %q", c, problems, want)
		}
	}
}
