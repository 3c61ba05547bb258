package kanboard_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"graft/connectors"
	"graft/connectors/kanboard"
	"graft/engine/table"
	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/fixtures/standin/sample"
	"graft/fixtures/standin/site"
)

func mustZone(t *testing.T, name string) *time.Location {
	t.Helper()
	zone, err := time.LoadLocation(name)
	if err != nil {
		t.Fatal(err)
	}
	return zone
}

// boards is a site in which dana is a member of one project for each list of column names.
func boards(names ...[]string) standin.Options {
	return standin.Options{Data: func(time.Time) *site.Site {
		s := site.New()
		dana := s.AddUser(site.User{Username: standin.User, Token: standin.Token})
		for i, columns := range names {
			p := s.AddProject(fmt.Sprint("Project ", i+1))
			p.Members[dana.ID] = site.Member
			for _, column := range slices.Clone(p.Columns) {
				s.RemoveColumn(column)
			}
			for _, name := range columns {
				s.AddColumn(p, name)
			}
		}
		return s
	}}
}

func TestStagesMergeAcrossBoardsInBoardOrder(t *testing.T) {
	short := []string{"To do", "Doing", "Done"}
	for want, names := range map[string][][]string{
		"To do, Doing, Review, Test, Sign-off, Release, Done": {short, short, {"TO DO ", "doing", "Review", "Test", "Sign-off", "Release", "DONE"}},
		"Ideas, To do, Doing, Done":                           {short, {"Ideas", "to do", "Done"}},
		"To do, Doing, Done":                                  {short, {"Doing", "To do", "Done"}, short},
		"Größe, Erledigt":                                     {{"Größe", "Erledigt", "erledigt"}, {"GRÖSSE"}},
	} {
		k := kanboardtest.Standin(t, boards(names...))
		stage := newReader(t, k).load(needOf("open_tasks", "open_tasks.stage"), connectors.Recent).Snapshot.Tables["tasks"].Columns["stage"].(table.Texts)
		if got := strings.Join(stage.Words, ", "); got != want || !stage.Ranked {
			t.Errorf("stages = %s; want %s", got, want)
		}
	}
}

func TestDoneAndFinishedFollowTheAccountsDoneColumns(t *testing.T) {
	k := kanboardtest.Standin(t, boards([]string{"Done", " shipped"}))
	cases := []struct {
		column        int
		moved, closed int64
		want          record
	}{
		{0, 100, 0, record{"done": false, "finished": nil, "closed": nil}},
		{0, 100, 200, record{"done": true, "finished": 200.0, "closed": 200.0}},
		{1, 100, 0, record{"done": true, "finished": 100.0, "closed": nil}},
		{1, 100, 200, record{"done": true, "finished": 100.0}},
		{1, 300, 200, record{"done": true, "finished": 200.0}},
	}
	k.Standin.Edit(func(s *site.Site) {
		p := s.Projects.Get(1)
		for _, c := range cases {
			s.AddTask(p, site.Task{ColumnID: p.Columns[c.column].ID, Moved: c.moved, Completed: c.closed, Closed: c.closed != 0})
		}
	})
	r := newReader(t, k, func(o *kanboard.Options) { o.Account.DoneColumns = []string{"Shipped"} })
	got := recordsOf(r.load(needOf("tasks", "tasks.done", "tasks.finished", "tasks.closed"), connectors.Recent).Snapshot, "tasks")
	for i, c := range cases {
		requireFields(t, fmt.Sprint(c), got[int64(i+1)], c.want)
	}
}

func TestADeadlineAtMidnightInTheUsersZoneLastsItsDay(t *testing.T) {
	for name, deadlines := range map[string]map[string]string{
		"America/New_York": {"2027-03-14 00:00:00": "2027-03-14 23:59:59", "2027-03-10 19:00:00": "2027-03-10 19:00:00"},
		"Asia/Kathmandu":   {"2027-03-10 00:00:40": "2027-03-10 23:59:59", "2027-03-10 00:01:00": "2027-03-10 00:01:00"},
		"America/Santiago": {"2027-04-03 00:00:00": "2027-04-03 23:59:59"},
		"America/Havana":   {"2027-03-14 01:00:00": "2027-03-14 23:59:59", "2027-03-15 01:00:00": "2027-03-15 01:00:00"},
		"America/Nuuk":     {"2027-03-27 00:00:00": "2027-03-27 22:59:59"},
		"Europe/London":    {"1969-07-01 00:00:00": "1969-07-01 23:59:59"},
	} {
		k, zone := kanboardtest.Standin(t, boards([]string{"To do"})), mustZone(t, name)
		k.Standin.Edit(func(s *site.Site) {
			s.User(k.User).Zone = zone
			for text := range deadlines {
				due, _ := time.ParseInLocation(time.DateTime, text, zone)
				s.AddTask(s.Projects.Get(1), site.Task{Fields: site.Fields{Title: text, Due: due.Unix()}})
			}
		})
		tasks := recordsOf(newReader(t, k).load(needOf("tasks", "tasks.deadline"), connectors.Recent).Snapshot, "tasks")
		for text, want := range deadlines {
			for _, task := range tasks {
				if got := time.Unix(int64(task["deadline"].(float64)), 0).In(zone).Format(time.DateTime); task["title"] == text && got != want {
					t.Errorf("%s in %s lasts until %s", text, name, got)
				}
			}
		}
		if len(tasks) != len(deadlines) {
			t.Errorf("%d tasks", len(tasks))
		}
	}
}

func TestOneReplyMayMixTypesAndLackAddresses(t *testing.T) {
	k := kanboardtest.Standin(t, standin.Options{BasePath: "/kanboard", Data: boards([]string{"To do"}).Data})
	mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(strings.NewReader(string(body)))
		if !strings.Contains(string(body), "searchTasks") {
			k.Standin.ServeHTTP(w, r)
			return
		}
		fmt.Fprint(w, `{"jsonrpc":"2.0","id":1,"result":[{"id":10,"priority":2,"is_active":true},{"id":"9","priority":"10","is_active":"1"}]}`)
	}))
	defer mock.Close()
	r := newReader(t, k, func(o *kanboard.Options) { o.Account.URL = mock.URL + "/kanboard" })
	got := recordsOf(r.load(needOf("open_tasks", "open_tasks.priority", "open_tasks.current", "open_tasks.column"), connectors.Recent).Snapshot, "tasks")
	requireFields(t, "strings", got[9], record{"priority": 10.0, "current": true, "column": nil,
		"url": mock.URL + "/kanboard/?controller=TaskViewController&action=show&task_id=9"})
	requireFields(t, "numbers", got[10], record{"priority": 2.0, "current": true})
}

func TestALinkShowsNoMoreOfAHiddenTaskThanKanboardsPage(t *testing.T) {
	k := kanboardtest.Standin(t, standin.Options{})
	const due = 1_987_654_321
	var link int64
	k.Standin.Edit(func(s *site.Site) {
		hidden := s.AddTask(s.Projects.Get(sample.Hidden), site.Task{Fields: site.Fields{Title: "Merger", Description: "With Initech", Due: due}})
		link = s.AddLink(s.Tasks.Get(1), site.IsBlockedBy, hidden).ID
	})
	r := newReader(t, k)
	got := everythingIn(r.load(needAll(), connectors.Recent).Snapshot)
	requireFields(t, "link", got["links"][link], record{"title": "Merger", "other": nil, "project_name": "Support Desk", "done": false})
	if !slices.Contains(got["tasks"][1]["blockers"].([]any), any(float64(link))) {
		t.Errorf("blockers = %v", got["tasks"][1]["blockers"])
	}
	r.requireNotKept("Initech", fmt.Sprint(due), k.Token)
}
