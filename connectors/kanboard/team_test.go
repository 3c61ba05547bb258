package kanboard_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"graft/connectors"
	"graft/connectors/kanboard"
	"graft/connectors/kanboard/rpc"
	"graft/engine/table"
	"graft/fixtures/standin"
	"graft/fixtures/standin/api"
	"graft/fixtures/standin/site"
)

// crew is a stand-in, and people whose connectors share one copy of it.
type crew struct {
	world
	team    *kanboard.Team
	roster  map[string]string
	members map[string]reader
}

func newCrew(t *testing.T, data func(time.Time) *site.Site, readerToken bool, logins ...string) *crew {
	c := &crew{world: newWorld(t, data), roster: map[string]string{}, members: map[string]reader{}}
	if readerToken {
		c.options.Account.ReaderToken = standin.ApplicationToken
	}
	c.restart(logins...)
	return c
}

// restart opens the team anew on the same home.
func (c *crew) restart(logins ...string) {
	var err error
	c.team, err = kanboard.OpenTeam(c.options, func(context.Context) (map[string]string, error) { return maps.Clone(c.roster), nil })
	if err != nil {
		c.t.Fatal(err)
	}
	for _, login := range logins {
		c.roster[login] = filepath.Join(filepath.Dir(c.options.CacheDir), "members", login)
		c.members[login] = c.changed(func(o *kanboard.Options) {
			o.Team, o.Member, o.CacheDir, o.Account.User, o.Account.Token = c.team, login, c.roster[login], login, tokenOf(login)
		})
	}
}

func tokenOf(login string) string { return "token of " + login }

// alone is a connector of someone's own, in a home of its own.
func (c *crew) alone(login string) reader {
	return newReader(c.t, c.Target, func(o *kanboard.Options) {
		o.Now, o.Transport, o.Account.ReaderToken = c.clock.Now, c.Standin, c.options.Account.ReaderToken
		o.Account.User, o.Account.Token = login, tokenOf(login)
	})
}

// poll is what an open view does every two seconds. It may fail, as when the member is disabled.
func (r reader) poll(need connectors.Need) {
	_ = r.App().Sync(r.t.Context(), r.demanding(need), connectors.Poll)
}

// pass is the part of a server's pass that keeps history going.
func (r reader) pass() {
	_ = r.App().History.Refresh(r.t.Context(), connectors.Need{}, connectors.Poll)
}

// keepOpen has some members keep a view open for a time.
func (c *crew) keepOpen(need connectors.Need, length time.Duration, logins ...string) {
	for range length / (2 * time.Second) {
		c.clock.Advance(2 * time.Second)
		for _, login := range logins {
			c.members[login].poll(need)
		}
	}
}

// sees says whether a text is anywhere in what the engine would be given, even in a dictionary that no row uses.
func (r reader) sees(need connectors.Need, text string) bool {
	r.t.Helper()
	reading, err := r.App().Read(r.t.Context(), need)
	if err != nil {
		r.t.Fatal(err)
	}
	for _, records := range reading.Snapshot.Tables {
		if strings.Contains(fmt.Sprint(records.Columns), text) {
			return true
		}
	}
	return strings.Contains(fmt.Sprint(reading.Snapshot.Gaps, reading.Trouble), text)
}

// The people of office, by id. Ada is an administrator, and Mia a manager of the application.
const ada, mia, bo, cy = 2, 3, 4, 5

// The projects of office. Each has three tasks, of which the first has a comment for everyone and one for administrators.
const common, bosOwn, shelved = 1, 2, 3

func office(time.Time) *site.Site {
	s := site.New()
	tokyo, _ := time.LoadLocation("Asia/Tokyo")
	for _, user := range []site.User{{Username: "ada", Admin: true}, {Username: "mia", Manager: true, Language: "fr_FR"}, {Username: "bo", Zone: tokyo}, {Username: "cy"}} {
		user.Token = tokenOf(user.Username)
		s.AddUser(user)
	}
	for i, members := range []map[int64]string{
		{ada: site.Manager, mia: site.Member, bo: site.Member, cy: site.Viewer}, {bo: site.Manager}, {ada: site.Member, cy: site.Member},
	} {
		p := s.AddProject(fmt.Sprint("Project ", i+1))
		p.Members, p.Archived, members[1] = members, i+1 == shelved, site.Manager
		lane := s.AddSwimlane(p, "Second")
		first := s.AddTask(p, site.Task{Created: 1, Fields: site.Fields{Title: fmt.Sprint("First of ", i+1)}})
		s.AddComment(first, site.Comment{UserID: 1, Text: fmt.Sprint("Said in ", i+1), Visibility: site.Everyone})
		s.AddComment(first, site.Comment{UserID: 1, Text: fmt.Sprint("Whispered in ", i+1), Visibility: site.OnlyAdmins})
		s.AddTask(p, site.Task{Created: 1})
		s.AddTask(p, site.Task{Created: 1, SwimlaneID: lane.ID})
	}
	return s
}

var officeLogins = []string{"ada", "mia", "bo", "cy"}

var commentFields = needOf("tasks", "tasks.title", "tasks.comments", "comments.text", "projects.writable")

func withAndWithoutReaderToken(t *testing.T, test func(t *testing.T, c *crew)) {
	for _, readerToken := range []bool{false, true} {
		t.Run(fmt.Sprint("reader token: ", readerToken), func(t *testing.T) {
			c := newCrew(t, office, readerToken, officeLogins...)
			for _, login := range officeLogins {
				c.members[login].load(commentFields, connectors.Recent)
			}
			test(t, c)
		})
	}
}

func TestAMemberLosesWhatTheyMayNoLongerReadWithinAMinute(t *testing.T) {
	for name, loss := range map[string]struct {
		who, secret string
		cause       func(*site.Site)
		kept        bool // someone else may still read it
	}{
		"removed from a project":           {"cy", "Said in 1", func(s *site.Site) { delete(s.Projects.Get(common).Members, cy) }, true},
		"removed from an archived project": {"cy", "Said in 3", func(s *site.Site) { delete(s.Projects.Get(shelved).Members, cy) }, true},
		"removed as its last member":       {"bo", "Said in 2", func(s *site.Site) { delete(s.Projects.Get(bosOwn).Members, bo) }, false},
		"token revoked":                    {"bo", "Said in 2", func(s *site.Site) { s.User("bo").Token = "" }, false},
		"disabled":                         {"cy", "Said in 1", func(s *site.Site) { s.User("cy").Disabled = true }, true},
		"no longer an administrator":       {"ada", "Whispered in 1", func(s *site.Site) { s.User("ada").Admin = false }, false},
	} {
		t.Run(name, func(t *testing.T) {
			withAndWithoutReaderToken(t, func(t *testing.T, c *crew) {
				loser := c.members[loss.who]
				if !loser.sees(commentFields, loss.secret) || c.members["mia"].sees(commentFields, "Whispered") {
					t.Fatal("it began wrongly")
				}
				c.Standin.Edit(loss.cause)
				c.clock.Advance(time.Minute)
				if loser.sees(commentFields, loss.secret) || loser.sees(needOf("projects.name"), "Project") {
					t.Error("it is shown on an old proof")
				}
				c.keepOpen(commentFields, 4*time.Second, officeLogins...)
				if loser.sees(commentFields, loss.secret) || !c.members["mia"].sees(commentFields, "Said in 1") {
					t.Error("the loss is not theirs alone")
				}
				if !loss.kept {
					c.requireNotKept(loss.secret)
				}
				if refusals := c.Standin.Counts().Unauthorized; refusals > 1 {
					t.Errorf("%d failed logins", refusals)
				}
			})
		})
	}
}

func TestAnOpenViewIsNeverTakenAwayWhileAccessLasts(t *testing.T) {
	withAndWithoutReaderToken(t, func(t *testing.T, c *crew) {
		for range 65 {
			c.keepOpen(commentFields, 2*time.Second, "ada", "cy")
			if !c.members["ada"].sees(commentFields, "Whispered in 3") || !c.members["cy"].sees(commentFields, "Said in 3") {
				t.Fatalf("at %v", c.clock.Now())
			}
		}
	})
}

func TestAMemberIsShownNothingOnceTheirAccessCannotBeProved(t *testing.T) {
	withAndWithoutReaderToken(t, func(t *testing.T, c *crew) {
		c.Standin.SetFaults(func(api.Request) standin.Fault { return standin.Fault{Kind: standin.StatusBeforeCommit} })
		c.keepOpen(commentFields, time.Minute, "bo")
		reading := c.members["bo"].read(commentFields)
		if _, err := c.members["bo"].Access().Projects(t.Context()); !errors.Is(err, rpc.ErrUnreachable) {
			t.Errorf("their projects gave %v", err)
		}
		if reading.Trouble == "" || len(reading.Snapshot.Loading) == 0 || c.members["bo"].sees(commentFields, "First of") {
			t.Errorf("the reading is %+v", reading)
		}
		c.Standin.SetFaults(nil)
		c.keepOpen(commentFields, 10*time.Second, "bo")
		if reading := c.members["bo"].read(commentFields); reading.Trouble != "" || !c.members["bo"].sees(commentFields, "Said in 2") {
			t.Errorf("once Kanboard is back, the reading is %+v", reading)
		}
	})
}

func TestAnotherTokenTakesOverAndALeaversProjectsLeaveTheCache(t *testing.T) {
	for name, cause := range map[string]func(c *crew){
		"revoked": func(c *crew) { c.Standin.Edit(func(s *site.Site) { s.User("ada").Token = "" }) },
		"removed": func(c *crew) {
			c.Standin.Edit(func(s *site.Site) {
				clear(s.Projects.Get(shelved).Members)
				delete(s.Projects.Get(common).Members, ada)
			})
		},
		"left": func(c *crew) { delete(c.roster, "ada") },
	} {
		t.Run(name, func(t *testing.T) {
			withAndWithoutReaderToken(t, func(t *testing.T, c *crew) {
				cause(c) // hers is the token that reads comments, and she is not looking
				c.Admin().Call("createComment", params{"task_id": 2, "user_id": 1, "content": "Afterwards"})
				for range 30 {
					c.keepOpen(commentFields, 2*time.Second, "mia")
					c.members["mia"].pass()
					if reading := c.members["mia"].read(commentFields); reading.Trouble != "" || len(reading.Snapshot.Gaps) > 0 {
						t.Fatalf("another member is told %q and %v", reading.Trouble, reading.Snapshot.Gaps)
					}
				}
				if !c.members["mia"].sees(commentFields, "Afterwards") {
					t.Error("the project is no longer read")
				}
				if name == "left" || c.options.Account.ReaderToken == "" { // otherwise nothing has called with her token
					c.requireNotKept("Whispered in 1")
				}
			})
		})
	}
}

func TestTidyDropsALeaversProjectsInAProcessThatHasOpenedNobody(t *testing.T) {
	withAndWithoutReaderToken(t, func(t *testing.T, c *crew) {
		c.App().History.Wait()
		delete(c.roster, "bo")
		c.restart()
		if err := c.team.Tidy(t.Context()); err != nil {
			t.Fatal(err)
		}
		c.requireNotKept("Said in 2", "First of 2")
		c.restart("cy")
		calls := c.callsDuring(func() { c.members["cy"].load(needOf("tasks", "tasks.title"), connectors.Recent) })
		if calls["searchTasks"]+calls["getAllTasks"] > 0 {
			t.Errorf("the others' projects were read again: %v", calls)
		}
	})
}

func TestAProjectThatTakesAnIdIsNotShownToThoseWhoHadTheOldOne(t *testing.T) {
	const secret = "Never theirs"
	withAndWithoutReaderToken(t, func(t *testing.T, c *crew) {
		c.clock.Advance(5 * time.Second)
		c.Standin.Edit(func(s *site.Site) {
			s.RemoveProject(s.Projects.Get(shelved))
			p := s.AddProject("Project 3")
			p.Members[ada], p.Members[mia] = site.Manager, site.Member
			s.AddTask(p, site.Task{Fields: site.Fields{Title: secret}, Created: 2})
		})
		if c.members["mia"].load(commentFields, connectors.Anew); c.members["mia"].sees(commentFields, "First of 3") {
			t.Error("the old project is shown to a member of the new one")
		}
		if c.members["cy"].sees(commentFields, secret) || !c.members["mia"].sees(commentFields, secret) {
			t.Error("the new project is not shown to its own members alone")
		}
	})
}

func TestTheDetailsOfATaskThatHasMovedAreNotKeptWithItsOldProject(t *testing.T) {
	const secret = "Never theirs"
	withAndWithoutReaderToken(t, func(t *testing.T, c *crew) {
		custom := needOf("tasks", "tasks.custom")
		custom = c.members["bo"].demanding(custom)
		c.Admin().Call("moveTaskToProject", params{"task_id": 1, "project_id": bosOwn})
		c.Admin().Call("saveTaskMetadata", params{"task_id": 1, "values": params{"plan": secret}})
		c.Admin().Call("saveTaskMetadata", params{"task_id": 2, "values": params{"plan": "For all"}})
		c.members["bo"].sync(inProject(custom, common), connectors.Recent)
		if c.members["cy"].sees(custom, secret) || !c.members["cy"].sees(custom, "For all") {
			t.Error("a member of the old project is not shown its tasks' fields alone")
		}
		c.requireNotKept(secret)
	})
}

func TestAWriteShowsAtOnceToItsAuthorAndSoonToAll(t *testing.T) {
	withAndWithoutReaderToken(t, func(t *testing.T, c *crew) {
		c.keepOpen(commentFields, 12*time.Second, "bo", "cy")
		c.Admin().Call("updateComment", params{"id": 1, "content": "Through Graft"})
		if err := c.members["bo"].Written(1, common); err != nil {
			t.Fatal(err)
		}
		if c.members["bo"].poll(commentFields); !c.members["bo"].sees(commentFields, "Through Graft") || !c.members["cy"].sees(commentFields, "Through Graft") {
			t.Error("a write through Graft does not show")
		}
		done := c.team.Pages().Forwarding("POST", mustURL(t, c.URL+"/?controller=ProjectPermissionController&action=changeUserRole&project_id=1"))
		c.Standin.Edit(func(s *site.Site) { s.Projects.Get(common).Members[bo] = site.Viewer })
		done()
		c.keepOpen(commentFields, 2*time.Second, "bo")
		if project := recordsOf(c.members["bo"].read(commentFields).Snapshot, "projects")[common]; project["writable"] != false {
			t.Errorf("after a browser's write, the project is %v", project)
		}
	})
}

func TestALoweredProjectRoleShowsWithinAMinute(t *testing.T) {
	withAndWithoutReaderToken(t, func(t *testing.T, c *crew) {
		roles := needOf("projects", "projects.role")
		c.keepOpen(commentFields, 20*time.Second, "mia")
		c.members["ada"].load(roles, connectors.Recent)
		c.Standin.Edit(func(s *site.Site) {
			s.Projects.Get(common).Members[mia], s.Projects.Get(common).Members[ada] = site.Viewer, site.Member
		})
		for range 30 {
			c.keepOpen(commentFields, 2*time.Second, "mia")
			c.members["ada"].poll(roles)
		}
		if project := recordsOf(c.members["mia"].read(commentFields).Snapshot, "projects")[common]; project["writable"] != false {
			t.Errorf("a viewer's project is %v", project)
		}
		role, err := c.members["ada"].Access().Role(t.Context(), common)
		if project := recordsOf(c.members["ada"].read(roles).Snapshot, "projects")[common]; project["role"] != "member" || role != connectors.Editor {
			t.Errorf("a member's project is %v, and her role %v, %v", project, role, err)
		}
	})
}

// crowd has 20 projects, of which one is archived. The first person is in them all, and each other in two thirds of them.
func crowd(people int) func(time.Time) *site.Site {
	return func(now time.Time) *site.Site {
		s := twentyProjects(now)
		s.Projects.Get(20).Archived = true
		for i := range people {
			user := s.AddUser(site.User{Username: fmt.Sprint("p", i), Token: tokenOf(fmt.Sprint("p", i))})
			for p := range s.Projects.All() {
				if i == 0 || (int(p.ID)+i)%3 != 0 {
					p.Members[user.ID] = site.Member
				}
			}
		}
		return s
	}
}

func TestManyPeopleCostOneCallAMinuteEachAndStillSeeEveryChange(t *testing.T) {
	const people = 12
	var logins []string
	for i := range people {
		logins = append(logins, fmt.Sprint("p", i))
	}
	c, need := newCrew(t, crowd(people), false, logins...), needOf(append(releaseRoomFields, "projects", "projects.writable")...)
	c.keepOpen(need, 2*time.Second, logins...)
	if searches := c.Standin.Counts().ByMethod["searchTasks"]; searches > 20 {
		t.Errorf("19 projects took %d searches", searches)
	}
	c.keepOpen(need, 10*time.Second, logins...)
	c.Call("removeTask", params{"task_id": 9})
	c.Call("updateTask", params{"id": 12, "title": "Edited"})
	calls := c.callsDuring(func() { c.keepOpen(need, time.Minute, logins...) })
	if all := c.Standin.Counts().Calls; all > people+30+people/2 {
		t.Errorf("a minute took %d calls: %v", all, calls)
	}
	if tasks := recordsOf(c.members["p1"].read(need).Snapshot, "tasks"); tasks[9] != nil || tasks[12]["title"] != "Edited" {
		t.Errorf("the tasks are %v and %v", tasks[9], tasks[12])
	}
}

func TestAPageOfANewTaskOrOfAnotherProjectIsLookedUpOnce(t *testing.T) {
	withAndWithoutReaderToken(t, func(t *testing.T, c *crew) {
		task := c.Admin().Call("createTask", params{"project_id": common, "title": "Brand new"}).Int()
		onTask, elsewhere := inProject(commentFields, common), inProject(commentFields, bosOwn)
		onTask.Page["task"] = task
		if c.members["cy"].poll(onTask); !c.members["cy"].sees(onTask, "Brand new") {
			t.Error("a new task's page lacks it")
		}
		c.members["cy"].poll(elsewhere)
		snapshot := c.members["cy"].read(elsewhere).Snapshot
		if len(snapshot.Loading) > 0 || len(snapshot.Gaps) != 1 || snapshot.Gaps[0] == (table.Gap{}) || c.members["cy"].sees(elsewhere, "Project 2") {
			t.Errorf("another's project gives %+v", snapshot)
		}
		if calls := c.callsDuring(func() { c.members["cy"].poll(elsewhere) }); len(calls) > 0 {
			t.Errorf("it is looked up again: %v", calls)
		}
	})
}

func mustURL(t *testing.T, text string) *url.URL {
	address, err := url.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return address
}

func TestATeamsCacheMayBeDeletedAtAnyTime(t *testing.T) {
	withAndWithoutReaderToken(t, func(t *testing.T, c *crew) {
		c.members["cy"].App().History.Wait()
		if err := os.RemoveAll(c.options.CacheDir); err != nil {
			t.Fatal(err)
		}
		c.keepOpen(commentFields, 4*time.Second, "cy")
		if !c.members["cy"].sees(commentFields, "Said in 3") || c.members["cy"].sees(commentFields, "Whispered") {
			t.Errorf("the reading is %+v", c.members["cy"].read(commentFields))
		}
	})
}
