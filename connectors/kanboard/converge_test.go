package kanboard_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"graft/connectors"
	"graft/connectors/kanboard"
	"graft/fixtures/standin"
	"graft/fixtures/standin/site"
)

var convergeSeeds = flag.Uint64("seeds", 4, "how many runs of random edits to try")

const smallProjects, smallTasks = 3, 9

func smallSite(time.Time) *site.Site {
	s := site.New()
	dana := s.AddUser(site.User{Username: standin.User, Token: standin.Token})
	other := s.AddUser(site.User{Username: "bo"})
	for i := range smallProjects {
		p := s.AddProject(fmt.Sprint("Project ", i+1))
		p.Members[1], p.Members[dana.ID], p.Members[other.ID] = site.Manager, site.Member, site.Member
		lane := s.AddSwimlane(p, "Second")
		for range smallTasks/smallProjects - 1 {
			s.AddTask(p, site.Task{Created: 1})
		}
		s.AddTask(p, site.Task{Created: 1, SwimlaneID: lane.ID})
	}
	return s
}

// randomEdit makes one change of any kind. Many are refused, as when their task is gone, and that is as good.
func (w world) randomEdit(random *rand.Rand) {
	project, task, small := random.IntN(smallProjects)+1, random.IntN(smallTasks+2)+1, random.IntN(3)+1
	word := fmt.Sprint("word", random.IntN(5))
	edits := []struct {
		method string
		params params
	}{
		{"createTask", params{"project_id": project, "title": word, "tags": []string{word}}},
		{"updateTask", params{"id": task, "title": word, "owner_id": small, "category_id": small - 1}},
		{"removeTask", params{"task_id": task}},
		{"closeTask", params{"task_id": task}},
		{"openTask", params{"task_id": task}},
		{"moveTaskToProject", params{"task_id": task, "project_id": project}},
		{"moveTaskPosition", params{"project_id": project, "task_id": task, "column_id": 4*project - small + 1, "position": 1, "swimlane_id": 0}},
		{"setTaskTags", params{"project_id": project, "task_id": task, "tags": []string{word}}},
		{"updateTag", params{"tag_id": small, "tag": word + "!"}},
		{"createComment", params{"task_id": task, "user_id": 1, "content": word}},
		{"updateComment", params{"id": small, "content": word}},
		{"removeComment", params{"comment_id": small}},
		{"createSubtask", params{"task_id": task, "title": word, "user_id": small}},
		{"updateSubtask", params{"id": small, "task_id": task, "title": word, "status": small - 1}},
		{"removeSubtask", params{"subtask_id": small}},
		{"createTaskLink", params{"task_id": task, "opposite_task_id": random.IntN(smallTasks) + 1, "link_id": small}},
		{"removeTaskLink", params{"task_link_id": small}},
		{"createTaskFile", params{"project_id": project, "task_id": task, "filename": word, "blob": "aGk="}},
		{"saveTaskMetadata", params{"task_id": task, "values": params{word: small}}},
		{"createCategory", params{"project_id": project, "name": word}},
		{"removeCategory", params{"category_id": small}},
		{"addColumn", params{"project_id": project, "title": word}},
		{"updateColumn", params{"column_id": 4 * project, "title": word, "task_limit": small}},
		{[]string{"disableSwimlane", "enableSwimlane"}[small%2], params{"project_id": project, "swimlane_id": 2 * project}},
		{[]string{"disableProject", "enableProject"}[small%2], params{"project_id": project}},
		{"updateProject", params{"project_id": project, "name": word, "description": word}},
		{"updateUser", params{"id": small, "name": word}},
		{[]string{"removeProjectUser", "addProjectUser"}[small%2], params{"project_id": project, "user_id": 2}},
	}
	edit := edits[random.IntN(len(edits))]
	editor := w.Admin()
	if w.options.Account.ReaderToken != "" && small == 1 {
		editor = w.Application() // whose writes make no event
	}
	_, _ = editor.Try(edit.method, edit.params)
}

// A username once seen on a task is remembered, where a full read may no longer meet it.
var exceptUsernames = cmpopts.IgnoreMapEntries(func(field string, _ any) bool { return field == "username" })

func TestRandomEditsConvergeOnAFullRead(t *testing.T) {
	needs := []connectors.Need{withoutGroups(needAll()), needOf(releaseRoomFields...), inProject(needOf(listFields...), 2), inProject(needOf("tasks", "tasks.blockers"), 1)}
	for seed := range *convergeSeeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random, w, patience := rand.New(rand.NewPCG(seed, 0)), newWorld(t, smallSite), time.Hour
			if seed%2 == 1 { // the full read that it is compared with still has none
				w, patience = newReaderWorld(t, smallSite), 6*time.Minute
			}
			var tabs []*tab
			for _, need := range needs {
				tabs = append(tabs, w.open(need))
			}
			watch := func(tab *tab) {
				if tab.read(tab.need).Snapshot.Loading != nil { // a page then polls again at once
					tab.sync(tab.need, connectors.Poll)
				}
				tab.need = tab.demanding(tab.need)
				tab.sync(tab.need, connectors.Poll)
				requireWellFormed(t, tab.read(tab.need).Snapshot, tab.need)
			}
			for range 200 {
				w.randomEdit(random)
				w.clock.Advance(time.Duration(random.IntN(3)*random.IntN(3000)) * time.Millisecond)
				watch(tabs[random.IntN(len(tabs))])
			}
			deadline := w.clock.Now().Add(patience)
			for i, tab := range tabs {
				full := everythingIn(newReader(t, w.Target, func(o *kanboard.Options) { o.Now = w.clock.Now }).load(needs[i], connectors.Recent).Snapshot)
				diff := func() string { return cmp.Diff(full, everythingIn(tab.read(tab.need).Snapshot), exceptUsernames) }
				for diff() != "" { // the views stay open, so rotation alone must find the rest
					if w.clock.Now().After(deadline) {
						t.Fatalf("view %d (-full read +kept):\n%s", i, diff())
					}
					for range 5 {
						w.clock.Advance(63 * time.Second)
						for _, tab := range tabs {
							watch(tab)
						}
					}
				}
			}
		})
	}
}
