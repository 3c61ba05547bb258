package kanboard_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"graft/connectors"
	"graft/fixtures/standin"
	"graft/fixtures/standin/api"
	"graft/fixtures/standin/site"
)

// manyBoards has an owner in its last project who is a member of none.
func manyBoards(time.Time) *site.Site {
	s := site.New()
	dana, gone := s.AddUser(site.User{Username: standin.User, Token: standin.Token}), s.AddUser(site.User{Username: "gone"})
	var last *site.Task
	for i := range 45 {
		p := s.AddProject(fmt.Sprint("Project ", i+1))
		p.Members[dana.ID] = site.Member
		s.AddTask(p, site.Task{Closed: true})
		last = s.AddTask(p, site.Task{ColumnID: p.Columns[i%4].ID, Fields: site.Fields{Title: p.Name, OwnerID: dana.ID}})
		s.AddSubtask(last, site.Subtask{})
	}
	last.OwnerID = gone.ID
	return s
}

func TestWhereSearchIsSlowAPlainViewIsReadWithoutIt(t *testing.T) {
	t.Parallel()
	plain, counting := needOf(append(releaseRoomFields, "open_tasks.column")...), needOf("open_tasks", "open_tasks.subtask_count", "open_tasks.swimlane")
	quick, slow := newWorld(t, manyBoards), newWorld(t, manyBoards)
	slow.options.Account = quick.options.Account
	slow.reader = slow.another()
	slow.Standin.SetFaults(func(r api.Request) standin.Fault {
		if r.Has("searchTasks") {
			slow.clock.Advance(2 * time.Second)
		}
		return standin.Fault{}
	})
	for i, need := range []connectors.Need{plain, counting} {
		want, got := everythingIn(quick.load(need, connectors.Recent).Snapshot), everythingIn(slow.load(need, connectors.Recent).Snapshot)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
		if calls := slow.Standin.Counts().ByMethod; i == 0 && (calls["getAllTasks"] < 35 || calls["searchTasks"] > 10) {
			t.Errorf("the slow server was asked %v", calls)
		}
	}
	if calls := quick.Standin.Counts().ByMethod; calls["getAllTasks"] > 0 {
		t.Errorf("the quick server was asked %v", calls)
	}
}
