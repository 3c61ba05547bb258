package edit_test

import (
	"math/rand/v2"
	"net/url"
	"regexp"
	"slices"
	"testing"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/fixtures/standin/api"
	"graft/fixtures/standin/site"
	"graft/review"
)

// addGlobalTag lasts until the test ends. Only Kanboard's pages can make or remove one.
func (r *rig) addGlobalTag(name string) {
	if r.k.Standin != nil {
		r.k.Standin.Edit(func(s *site.Site) { s.AddTag(nil, name) })
		return
	}
	const page = "controller=TagController&action="
	admin := r.k.Admin().LogIn()
	admin.Submit(page+"create", page+"save", url.Values{"name": {name}, "color_id": {""}, "project_id": {"0"}})
	r.Cleanup(func() {
		for _, tag := range r.k.Call("getAllTags", nil).List() {
			if tag.Get("project_id").Int() == 0 && tag.Get("name").String() == name {
				id := "&tag_id=" + tag.Get("id").String()
				admin.Page(page + "remove" + id + "&" + regexp.MustCompile(`csrf_token=\w+`).FindString(admin.Page(page+"confirm"+id)))
			}
		}
	})
}

func (r *rig) addTags(names ...string) {
	for _, name := range names {
		r.k.Call("createTag", params{"project_id": r.p.ID, "tag": name})
	}
}

func (r *rig) tags(task int64) []string {
	var names []string
	for _, name := range r.k.Call("getTaskTags", params{"task_id": task}).Map() {
		names = append(names, name)
	}
	return slices.Sorted(slices.Values(names))
}

func (r *rig) wantTags(task int64, want ...string) {
	r.Helper()
	if got := r.tags(task); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		r.Errorf("the tags are %q, want %q", got, want)
	}
}

func TestATagChangeIsExactlyAsReviewedOrRefused(t *testing.T) {
	type tags = []string
	for _, c := range []struct {
		name                string
		on, project, global tags
		action, tag         string
		shown, refusal      string
		after               tags
	}{
		{name: "a kept wildcard", on: tags{"v1_2"}, project: tags{"v1.2"}, action: "add_tag", tag: "urgent", refusal: "“v1_2” for “v1.2”"},
		{name: "a kept wildcard and a global tag", on: tags{"v1_2", "x"}, global: tags{"v1.2"}, action: "remove_tag", tag: "x", refusal: "“v1_2” for “v1.2”"},
		{name: "an added wildcard", global: tags{"500"}, action: "add_tag", tag: "5%", refusal: "“5%” for “500”"},
		{name: "a global namesake", on: tags{"bug"}, global: tags{"bug"}, action: "add_tag", tag: "x", refusal: "a second tag called “bug”"},
		{name: "equal numerals", on: tags{"1.1", "1.10"}, action: "remove_tag", tag: "1.1", refusal: "the same number"},
		{name: "an exponent", on: tags{"1e1", "010"}, action: "remove_tag", tag: "010", refusal: "the same number"},
		{name: "another case", project: tags{"Été"}, action: "add_tag", tag: "été", shown: "Tag: none → Été", after: tags{"Été"}},
		{name: "another Unicode form", project: tags{"été"}, action: "add_tag", tag: "e\u0301te\u0301", shown: "Tag: none → été", after: tags{"été"}},
		{name: "another accent", project: tags{"été"}, action: "add_tag", tag: "ete", shown: "Tag: none → ete", after: tags{"ete"}},
		{name: "a global tag's case", global: tags{"Shared"}, action: "add_tag", tag: "shared", shown: "Tag: none → Shared", after: tags{"Shared"}},
		{name: "one of two cases", on: tags{"Été", "été"}, action: "remove_tag", tag: "été", shown: "Tag: été → none", after: tags{"Été"}},
		{name: "a harmless wildcard", on: tags{"a_b"}, action: "add_tag", tag: "50%", shown: "Tag: none → 50%", after: tags{"a_b", "50%"}},
		{name: "the wildcard itself", on: tags{"v1_2"}, project: tags{"v1.2"}, action: "remove_tag", tag: "v1_2", shown: "Tag: v1_2 → none"},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := onEither(t)
			task := r.p.AddTask("Tagged", params{"tags": append(tags{}, c.on...)})
			r.addTags(c.project...)
			for _, name := range c.global {
				r.addGlobalTag(name)
			}
			shown, err := r.try(change(c.action, task, "tag", c.tag))
			if c.refusal != "" {
				r.wantProblem(err, "/changes/0/tag", c.refusal)
				return
			}
			done := r.confirm(r.ok(shown, err))
			r.wantStates(done, review.Applied)
			r.wantText(written(done.Items[0].Edits), c.shown)
			r.wantTags(task, c.after...)
			if done.Items[0].Undoable == (c.name == "the wildcard itself") {
				t.Fatalf("undoable is %v: %v", done.Items[0].Undoable, done.Items[0].UndoNote)
			}
			if done.Items[0].Undoable {
				r.undo(done)
				r.wantTags(task, c.on...)
			}
		})
	}
}

func TestTagsThatAppearBeforeTheWriteAreForeseenToo(t *testing.T) {
	r := onEither(t)
	first, second := r.p.AddTask("First", params{"tags": []string{"v1_2"}}), r.p.AddTask("Second", nil)
	shown := r.propose(change("add_tag", second, "tag", "Été"), change("add_tag", first, "tag", "été"),
		change("add_tag", second, "tag", "a.b"), change("add_tag", first, "tag", "a_b"))
	r.wantText(written(shown.Items[1].Edits), "none → Été")
	r.wantText(shown.Omitted[0].Reason.Text, "“a_b” for “a.b”")
	r.addTags("v1.2")
	r.wantStates(r.confirm(shown), review.Applied, review.Stale, review.Applied)
	r.wantTags(first, "v1_2")
}

func TestOnPostgreSQLEveryLetterHasACaseAndABackslashEscapes(t *testing.T) {
	r := newRig(t, kanboardtest.Standin(t, standin.Options{Dialect: api.Booleans}))
	task := r.p.AddTask("Tagged", params{"tags": []string{"été"}})
	r.addTags("ete")
	r.propose(change("add_tag", task, "tag", "x"))
	_, err := r.try(change("add_tag", task, "tag", `a\b`))
	r.wantProblem(err, "/changes/0/tag", "cannot keep")
	r.addTags("Été")
	_, err = r.try(change("add_tag", task, "tag", "x"))
	r.wantProblem(err, "/changes/0/tag", "“été” for “Été”")
}

func TestRandomTagChangesDoOnlyWhatTheyShow(t *testing.T) {
	r := onEither(t)
	names := []string{"v1_2", "v1.2", "V1.2", "v%", "1.1", "1.10", "01.1", "Été", "été", "ete", "_t_", "x", "X", "0", "00", `a\b`, "g_", "G1"}
	r.addGlobalTag("g1")
	random, applied := rand.New(rand.NewPCG(3, 12)), 0
	tasks := []int64{r.p.AddTask("One", nil), r.p.AddTask("Two", nil), r.p.AddTask("Three", nil)}
	for range 80 {
		task := tasks[random.IntN(len(tasks))]
		want := r.tags(task)
		asked := change("add_tag", task, "tag", names[random.IntN(len(names))])
		if len(want) > 0 && random.IntN(3) == 0 {
			asked = change("remove_tag", task, "tag", want[random.IntN(len(want))])
		}
		shown, err := r.try(asked)
		if err != nil {
			continue
		}
		edit := shown.Items[0].Edits[0]
		if asked.Action == "add_tag" {
			want = append(want, edit.After.Text)
		} else {
			want = slices.DeleteFunc(want, func(name string) bool { return name == edit.Before.Text })
		}
		r.wantStates(r.confirm(shown), review.Applied)
		r.wantTags(task, want...)
		applied++
	}
	if applied < 20 {
		t.Errorf("only %d changes were made", applied)
	}
}
