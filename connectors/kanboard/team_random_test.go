package kanboard_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"graft/connectors"
	"graft/fixtures/standin/site"
)

// changeAccess gives someone another role in a project, or none, or another role in the application.
func (c *crew) changeAccess(random *rand.Rand) {
	person := ada + random.Int64N(int64(len(officeLogins)))
	c.Standin.Edit(func(s *site.Site) {
		user, p := s.Users.Get(person), s.Projects.Get(1+random.Int64N(smallProjects))
		switch role := []string{"", "", site.Viewer, site.Member, site.Manager, "Reviewer"}[random.IntN(6)]; {
		case random.IntN(4) == 0:
			user.Admin, user.Manager = random.IntN(3) == 0, random.IntN(2) == 0
		case role == "":
			delete(p.Members, person)
		default:
			p.Members[person] = role
		}
	})
}

func (c *crew) restrictedComment(random *rand.Rand) {
	visibility := []string{site.OnlyManagers, site.OnlyAdmins}[random.IntN(2)]
	_, _ = c.Admin().Try("createComment", params{"task_id": random.IntN(smallTasks) + 1, "user_id": 1, "content": visibility, "visibility": visibility})
}

// shownTo is all of a reading that a view can show. Kanboard tells anyone the name and login of any user,
// so a member may be given one that a connector of their own has not met.
func shownTo(reading *connectors.Reading, other *connectors.Reading) []any {
	snapshot, all := reading.Snapshot, everythingIn(reading.Snapshot)
	theirs := recordsOf(other.Snapshot, "users")
	for id, user := range all["users"] {
		delete(user, "username")
		if unnamed := fmt.Sprint("#", id); user["name"] == unnamed || theirs[id]["name"] == unnamed {
			delete(user, "name")
		}
	}
	return []any{all, snapshot.Gaps, snapshot.Me, snapshot.Zone.String(), snapshot.Locale, len(snapshot.Loading), reading.Refused}
}

func TestEachMemberIsShownWhatAConnectorOfTheirOwnReads(t *testing.T) {
	needs := []connectors.Need{needAll(), needOf(releaseRoomFields...), inProject(needOf(listFields...), 2), inProject(needOf("tasks", "tasks.blockers"), 1)}
	for seed := range *convergeSeeds / 2 {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random, c := rand.New(rand.NewPCG(seed, 1)), newCrew(t, office, seed%2 == 1, officeLogins...)
			hadUntil := map[[2]int64]time.Time{} // by person and project
			for step := range 120 {
				switch random.IntN(6) {
				case 0:
					c.changeAccess(random)
				case 1:
					c.restrictedComment(random)
				default:
					c.randomEdit(random)
				}
				c.clock.Advance(time.Duration(random.IntN(3)*random.IntN(3000)) * time.Millisecond)
				c.noteMemberships(hadUntil)
				who, need := random.IntN(len(officeLogins)), needs[random.IntN(len(needs))]
				member := c.members[officeLogins[who]]
				member.poll(need)
				member.pass()
				snapshot := member.read(need).Snapshot
				requireWellFormed(t, snapshot, need)
				for project := range recordsOf(snapshot, "projects") {
					if since := c.clock.Now().Sub(hadUntil[[2]int64{ada + int64(who), project}]); since >= time.Minute {
						t.Fatalf("at step %d, %s is shown project %d, which they have not had for %v", step, officeLogins[who], project, since)
					}
				}
			}
			c.Standin.Edit(withoutCustomRolesInArchives)
			for i, login := range officeLogins {
				c.requireConverges(login, needs[(i+int(seed/2))%len(needs)])
			}
			for _, login := range officeLogins {
				own, shared := c.alone(login).load(needs[0], connectors.Recent), c.members[login].load(needs[0], connectors.Anew)
				if diff := cmp.Diff(shownTo(own, shared), shownTo(shared, own)); diff != "" {
					t.Errorf("%s, read anew (-own +shared):\n%s", login, diff)
				}
			}
		})
	}
}

// withoutCustomRolesInArchives removes the one case in which a member is shown more than their own connector can read:
// Kanboard's pages show them such a project's description, which the API gives only to another member.
func withoutCustomRolesInArchives(s *site.Site) {
	for p := range s.Projects.All() {
		for person, role := range p.Members {
			if p.Archived && role == "Reviewer" {
				p.Members[person] = site.Viewer
			}
		}
	}
}

func (c *crew) noteMemberships(hadUntil map[[2]int64]time.Time) {
	c.Standin.Edit(func(s *site.Site) {
		for p := range s.Projects.All() {
			for person := range p.Members {
				hadUntil[[2]int64{person, p.ID}] = c.clock.Now()
			}
		}
	})
}

// requireConverges keeps a view open, so that rotation alone must find whatever is left.
func (c *crew) requireConverges(login string, need connectors.Need) {
	member, deadline := c.members[login], c.clock.Now().Add(2*time.Hour)
	own := c.alone(login).load(need, connectors.Recent)
	for {
		c.clock.Advance(50 * time.Second)
		member.poll(need)
		member.poll(need)
		shared := member.read(member.demanding(need))
		diff := cmp.Diff(shownTo(own, shared), shownTo(shared, own))
		if diff == "" {
			return
		}
		if c.clock.Now().After(deadline) {
			c.t.Fatalf("%s, with a view open (-own +shared):\n%s", login, diff)
		}
	}
}

var eventFields = needOf("events", "events.task_id", "events.project", "events.kind", "events.field", "events.before", "events.after", "events.by", "events.at", "events.exact")

// eventsIn lists a member's events that pass a test, without their ids.
func (r reader) eventsIn(keep func(record) bool) (events []string) {
	r.t.Helper()
	if err := r.App().Sync(r.t.Context(), eventFields, connectors.Recent); err != nil {
		r.t.Fatal(err)
	}
	reading, err := r.App().Read(r.t.Context(), eventFields)
	if err != nil || len(reading.Snapshot.Loading) > 0 {
		r.t.Fatalf("%v, %+v", err, reading)
	}
	for _, event := range recordsOf(reading.Snapshot, "events") {
		if delete(event, "id"); keep(event) {
			events = append(events, fmt.Sprint(event))
		}
	}
	slices.Sort(events)
	return events
}

// A member who joins a project is given its earlier past too, and one whose task goes to a project that they cannot read
// is not told that it was deleted. So the histories are compared where the member had the project, and the task stayed, all along.
func TestEachMembersHistoryIsWhatAConnectorOfTheirOwnRecords(t *testing.T) {
	for seed := range *convergeSeeds / 2 {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random, c := rand.New(rand.NewPCG(seed, 2)), newCrew(t, office, seed%2 == 1, officeLogins...)
			c.Admin().Call("enableProject", params{"project_id": shelved})
			compared := []string{officeLogins[seed/2%2], officeLogins[2+seed%2]}
			own := map[string]reader{compared[0]: c.alone(compared[0]), compared[1]: c.alone(compared[1])}
			moved, joined := map[float64]bool{}, map[[2]any]bool{}
			for step := range 30 {
				c.clock.Advance(10 * time.Second)
				for _, login := range officeLogins {
					c.members[login].record(connectors.Anew)
				}
				for _, r := range own {
					r.record(connectors.Anew)
				}
				c.clock.Advance(10 * time.Second)
				c.historyEdit(random, step, moved, joined)
			}
			c.clock.Advance(2 * time.Minute)
			for _, login := range officeLogins {
				c.members[login].record(connectors.Anew)
			}
			events := 0
			for login, r := range own {
				r.record(connectors.Anew)
				isComparable := func(e record) bool { return !moved[e["task_id"].(float64)] && !joined[[2]any{login, e["project"]}] }
				want := r.eventsIn(isComparable)
				events += len(want)
				if diff := cmp.Diff(want, c.members[login].eventsIn(isComparable)); diff != "" {
					t.Errorf("%s (-own +shared):\n%s", login, diff)
				}
				if login != "bo" && c.members[login].sees(eventFields, "Bo's own") {
					t.Errorf("%s is given a text of a project that was never theirs", login)
				}
			}
			if events == 0 && seed < 2 { // with some other seed, both may have joined or left every project
				t.Error("no event was compared")
			}
		})
	}
}

// historyEdit makes one change. A text that is set in Bo's own project says so, and is replaced before its task leaves that.
func (c *crew) historyEdit(random *rand.Rand, step int, moved map[float64]bool, joined map[[2]any]bool) {
	task, home := random.Int64N(smallTasks)+1, int64(0)
	c.Standin.Edit(func(s *site.Site) {
		if found := s.Tasks.Get(task); found != nil {
			home = found.ProjectID
		}
	})
	title := fmt.Sprint(map[bool]string{true: "Bo's own ", false: "Title "}[home == bosOwn], step)
	try := func(method string, given params) { _, _ = c.Admin().Try(method, given) }
	switch random.IntN(10) {
	case 0:
		c.restrictedComment(random)
	case 1:
		try("updateTask", params{"id": task, "title": "On its way"})
		c.clock.Advance(time.Second)
		try("moveTaskToProject", params{"task_id": task, "project_id": random.IntN(smallProjects) + 1})
		moved[float64(task)] = true
	case 2:
		who, project := random.IntN(len(officeLogins)), []int{common, shelved}[random.IntN(2)]
		try([]string{"removeProjectUser", "addProjectUser"}[step%2], params{"project_id": project, "user_id": ada + who})
		joined[[2]any{officeLogins[who], float64(project)}] = true
	case 3:
		try([]string{"closeTask", "openTask", "removeTask"}[random.IntN(3)], params{"task_id": task})
	case 4:
		try("moveTaskPosition", params{"project_id": home, "task_id": task, "column_id": 4*home - random.Int64N(4), "position": 1, "swimlane_id": 0})
	case 5:
		try("createComment", params{"task_id": task, "user_id": 1, "content": title})
	default:
		try("updateTask", params{"id": task, "title": title, "score": step})
	}
}
