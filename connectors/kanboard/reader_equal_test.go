package kanboard_test

import (
	"crypto/rand"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"graft/connectors"
	"graft/connectors/kanboard"
	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin/sample"
	"graft/fixtures/standin/site"
)

// guarded is a Kanboard with things in it that not everyone may see.
type guarded struct {
	*kanboardtest.Target
	t                     *testing.T
	open, closed, archive *kanboardtest.Project
	task, hiddenTask      int64
	person                int64
	username, readerToken string
}

// The texts that only some may read.
const (
	forManagers = "Only for managers"
	forAdmins   = "Only for administrators"
	inHidden    = "Said in a hidden project"
)

func newGuarded(t *testing.T, k *kanboardtest.Target) *guarded {
	g := &guarded{Target: k, t: t, open: k.NewProject(), closed: k.NewProject(), archive: k.NewProject(), readerToken: k.Application().Token}
	admin := k.Admin()
	g.username = "u" + strings.ToLower(rand.Text()[:8])
	g.person = admin.Call("createUser", kanboardtest.Params{"username": g.username, "password": sample.Password}).Int()
	t.Cleanup(func() { admin.Call("removeUser", kanboardtest.Params{"user_id": g.person}) })
	g.open.Manage("addProjectUser", kanboardtest.Params{"user_id": g.person})
	g.archive.Manage("addProjectUser", kanboardtest.Params{"user_id": g.person})
	category := g.open.Manage("createCategory", kanboardtest.Params{"name": "Bug"}).Int()
	g.task = g.open.AddTask("Shared", kanboardtest.Params{"owner_id": sample.Zoe, "category_id": category, "tags": []string{"urgent"}, "date_due": "2027-03-01 17:00"})
	g.hiddenTask = g.closed.AddTask("Out of reach", kanboardtest.Params{"owner_id": sample.AlexKim})
	finished := g.open.AddTask("Finished", kanboardtest.Params{"owner_id": sample.Sean})
	g.archive.AddTask("Shelved", nil)
	k.Call("closeTask", kanboardtest.Params{"task_id": finished})
	k.Call("createSubtask", kanboardtest.Params{"task_id": g.task, "title": "Step", "user_id": sample.Dana})
	k.Call("saveTaskMetadata", kanboardtest.Params{"task_id": g.task, "values": kanboardtest.Params{"country": "Kenya"}})
	k.Call("createTaskFile", kanboardtest.Params{"project_id": g.open.ID, "task_id": g.task, "filename": "plan.txt", "blob": "cGxhbg=="})
	k.Call("createTaskLink", kanboardtest.Params{"task_id": g.task, "opposite_task_id": g.hiddenTask, "link_id": 3})
	k.Call("createTaskLink", kanboardtest.Params{"task_id": g.task, "opposite_task_id": finished, "link_id": 1})
	g.comment(g.task, "For everyone", site.Everyone)
	g.comment(g.task, forManagers, site.OnlyManagers)
	g.comment(g.task, forAdmins, site.OnlyAdmins)
	g.comment(g.hiddenTask, inHidden, site.Everyone)
	g.archive.Manage("disableProject", nil)
	return g
}

func (g *guarded) comment(task int64, text, visibility string) {
	g.Admin().Call("createComment", kanboardtest.Params{"task_id": task, "user_id": sample.Admin, "content": text, "visibility": visibility})
}

func (g *guarded) setRoles(project, application string) {
	g.open.Manage("changeProjectUserRole", kanboardtest.Params{"user_id": g.person, "role": project})
	g.Admin().Call("updateUser", kanboardtest.Params{"id": g.person, "role": application})
}

func (g *guarded) asPerson(o *kanboard.Options) {
	o.Account.User, o.Account.Token = g.username, sample.Password
}

func (g *guarded) withReaderToken(o *kanboard.Options) { o.Account.ReaderToken = g.readerToken }

// withoutGroups is need less the one entity that the person's own token cannot read.
func withoutGroups(need connectors.Need) (rest connectors.Need) {
	for _, name := range need.Fields {
		if name.Entity != kanboard.Groups {
			rest.Fields = append(rest.Fields, name)
		}
	}
	return rest
}

func TestBothTokensShowAPersonTheSame(t *testing.T) {
	g := newGuarded(t, kanboardtest.New(t))
	g.SetZone(g.username, "Asia/Tokyo")
	comments := map[string]int{site.Everyone: 1, site.OnlyManagers: 2, site.OnlyAdmins: 3}
	for _, project := range []string{site.Viewer, site.Member, site.Manager} {
		for application, visible := range comments {
			t.Run(project+" "+application, func(t *testing.T) {
				g.setRoles(project, application)
				own, fast := newReader(t, g.Target, g.asPerson), newReader(t, g.Target, g.asPerson, g.withReaderToken)
				// The release room goes first, as it is read in another way.
				for _, need := range []connectors.Need{needOf(append(releaseRoomFields, "users.username")...), withoutGroups(needAll())} {
					want, got := own.load(need, connectors.Recent).Snapshot, fast.load(need, connectors.Recent).Snapshot
					if diff := cmp.Diff(everythingIn(want), everythingIn(got)); diff != "" {
						t.Errorf("(-own token +reader token):\n%s", diff)
					}
					if len(got.Gaps) > 0 || got.Zone.String() != want.Zone.String() {
						t.Errorf("gaps %v, in %v", got.Gaps, got.Zone)
					}
				}
				all := everythingIn(fast.read(fast.demanding(withoutGroups(needAll()))).Snapshot)
				if len(all["comments"]) != visible || len(all["links"]) != 3 || all["tasks"][g.hiddenTask] != nil || len(all["projects"]) != 2 {
					t.Errorf("%d comments, %d links and %d projects", len(all["comments"]), len(all["links"]), len(all["projects"]))
				}
				fast.requireNotKept(append([]string{inHidden, g.readerToken}, []string{forManagers, forAdmins}[visible-1:]...)...)
			})
		}
	}
}

func (g *guarded) giveCustomRole() {
	if g.Standin == nil {
		id := strconv.FormatInt(g.open.ID, 10)
		form := "controller=ProjectRoleController&project_id=" + id + "&action="
		g.Admin().LogIn().Submit(form+"create", form+"save", url.Values{"project_id": {id}, "role": {"Reviewer"}})
	}
	g.setRoles("Reviewer", site.Everyone)
}

func TestACustomRoleIsReadOnlyWithTheReaderTokenAndNotEditable(t *testing.T) {
	g := newGuarded(t, kanboardtest.New(t))
	g.giveCustomRole()
	need := withoutGroups(needAll())
	own := newReader(t, g.Target, g.asPerson)
	if gaps := own.load(need, connectors.Recent).Snapshot.Gaps; len(gaps) != 1 {
		t.Fatalf("with the person's own token, gaps are %v", gaps)
	}

	fast := own.changed(g.withReaderToken)
	snapshot := fast.load(need, connectors.Recent).Snapshot
	all := everythingIn(snapshot)
	project := all["projects"][g.open.ID]
	if len(snapshot.Gaps) > 0 || all["tasks"][g.task] == nil || len(all["comments"]) != 1 {
		t.Errorf("gaps %v, with %d tasks and %d comments", snapshot.Gaps, len(all["tasks"]), len(all["comments"]))
	}
	if project["role"] != "Reviewer" || project["editable"] != false || project["writable"] != false {
		t.Errorf("the project is %v", project)
	}

	if findings := fmt.Sprint(fast.Diagnose(t.Context())); !strings.Contains(findings, g.open.Name+" can be read but not changed") {
		t.Errorf("doctor says %s", findings)
	}

	if recordsOf(own.read(need).Snapshot, "tasks")[g.task] != nil {
		t.Error("the cache shows the task to a process with no reader token")
	}
	if gaps := own.load(need, connectors.Recent).Snapshot.Gaps; len(gaps) != 1 {
		t.Errorf("without the reader token again, gaps are %v", gaps)
	}
	own.requireNotKept("For everyone", "Kenya")
}

// changed is a new process with the same home and other options.
func (r reader) changed(adjust func(*kanboard.Options)) reader {
	adjust(&r.options)
	return r.another()
}

func TestGroupsAreShownOnlyToAdministratorsWithAReaderToken(t *testing.T) {
	g := newGuarded(t, kanboardtest.New(t))
	group := g.Admin().Call("createGroup", kanboardtest.Params{"name": g.open.Name + " team"}).Int()
	t.Cleanup(func() { g.Admin().Call("removeGroup", kanboardtest.Params{"group_id": group}) })
	for _, user := range []int64{sample.Zoe, sample.NoName} {
		g.Admin().Call("addGroupMember", kanboardtest.Params{"group_id": group, "user_id": user})
	}
	need := needOf("groups", "groups.name", "groups.members", "users.name")
	requireNone := func(r reader, reason string) {
		t.Helper()
		snapshot := r.load(need, connectors.Recent).Snapshot
		if snapshot.Tables["groups"].Len > 0 || len(snapshot.Gaps) != 1 || !strings.Contains(snapshot.Gaps[0].Reason, reason) {
			t.Errorf("%d groups, and gaps %v", snapshot.Tables["groups"].Len, snapshot.Gaps)
		}
		r.requireNotKept(g.open.Name + " team")
	}
	for _, role := range []string{site.Everyone, site.OnlyManagers} {
		g.setRoles(site.Manager, role)
		requireNone(newReader(t, g.Target, g.asPerson, g.withReaderToken), "only to administrators")
	}

	g.setRoles(site.Viewer, site.OnlyAdmins)
	own := newReader(t, g.Target, g.asPerson)
	all := everythingIn(own.changed(g.withReaderToken).load(need, connectors.Recent).Snapshot)
	want := record{"id": float64(group), "name": g.open.Name + " team", "members": []any{float64(sample.Zoe), float64(sample.NoName)}}
	if diff := cmp.Diff(want, all["groups"][group]); diff != "" {
		t.Error(diff)
	}
	// This member shares no project with the person.
	if member := all["users"][sample.NoName]; member["name"] != "noname" {
		t.Errorf("a member is %v", member)
	}
	if own.read(need).Snapshot.Tables["groups"].Len > 0 {
		t.Error("the cache shows groups to a process with no reader token")
	}
	requireNone(own, "only with a reader token")
}
