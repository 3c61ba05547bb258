package owner_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"graft/engine/view"
	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/fixtures/standin/sample"
	"graft/internal/api/membership"
	"graft/internal/api/owner"
	"graft/internal/api/page"
	"graft/internal/service"
	"graft/internal/testkit/teamtest"
)

// teammate is a member whose requests must succeed.
type teammate struct {
	*teamtest.Person
	t *testing.T
}

func startTeam(t *testing.T) (*teamtest.Server, func(login string) teammate) {
	s := teamtest.Start(t, kanboardtest.Standin(t, standin.Options{}), teamtest.Options{})
	return s, func(login string) teammate { return teammate{s.Join(login), t} }
}

func (m teammate) own(request owner.Request) owner.Reply {
	m.t.Helper()
	reply := m.Own(request)
	if reply.Error != "" {
		m.t.Fatalf("%s of %s: %s", request.Op, m.Login, reply.Error)
	}
	return reply
}

func (m teammate) share(id string, sharing service.Sharing) {
	m.t.Helper()
	preview := m.own(owner.Request{Op: owner.OpPreviewShare, ID: id}).Share
	m.own(owner.Request{Op: owner.OpShare, ID: id, Revision: preview.Revision, Sharing: sharing})
}

func (m teammate) tool(name, arguments string, values ...any) string {
	return m.Tool("graft_"+name, json.RawMessage(fmt.Sprintf(arguments, values...)))
}

func (m teammate) placed(place string, where view.Page) string {
	return jsonOf(m.Ask(page.Request{Locations: []page.Location{{App: "kanboard", Place: place, Page: where}}}))
}

func (m teammate) pass() {
	m.t.Helper()
	if err := m.Seat().Graft.RunPass(m.t.Context()); err != nil {
		m.t.Fatal(err)
	}
}

func only(people ...teammate) (sharing service.Sharing) {
	for _, person := range people {
		sharing.People = append(sharing.People, person.Member.Key)
	}
	return sharing
}

var room = fmt.Sprintf(`{"version": 1, "title": "Room", "app": "kanboard", "places": ["dashboard", "project_tab"],
	"refs": {"desk": {"entity": "projects", "id": %d, "name": "Support Desk"}},
	"queries": [{"id": "desk", "from": "open_tasks", "where": "project == refs.desk && title != 'a literal'"}],
	"widgets": [{"id": "projects", "type": "table", "query": "projects", "columns": [{"field": "name"}]}, {"id": "desk", "type": "table", "title": "Desk", "query": "desk"}]}`, sample.Hidden)

func TestASharedFeatureRunsAsEachViewerAndChangesOnlyOnRelease(t *testing.T) {
	_, join := startTeam(t)
	sean, dana, zoe := join("sean"), join("dana"), join("zoe")
	id := sean.Publish(room)
	dana.Publish(`{"version": 1, "title": "Room", "app": "kanboard", "places": ["dashboard"], "widgets": [{"id": "own", "type": "text", "text": "Her own"}]}`)
	reveals := sean.own(owner.Request{Op: owner.OpPreviewShare, ID: id}).Share.Reveals
	wantIn(t, "the preview", jsonOf(reveals), `"names":["Support Desk"]`, "a literal", `"Desk"`, "!open_tasks")
	sean.share(id, only(dana))

	wantIn(t, "Dana's menu", dana.placed("dashboard", nil), `"feature":"room"`, `"feature":"room-2"`, `"room~7"`)
	wantIn(t, "Zoe's menu", zoe.placed("dashboard", nil), "!room")
	wantIn(t, "Dana's own", dana.tool("data", `{"feature_id": "room"}`), `"id":"own"`)
	wantIn(t, "her rows", dana.tool("data", `{"feature_id": "room-2", "widget": "projects"}`), "Mobile App", "!Support Desk")
	wantIn(t, "her view", dana.tool("data", `{"feature_id": "room-2"}`), `"shared_by":"Seán O'Brien"`, "which you cannot see", "another person")

	sean.tool("publish", `{"feature_id": %q, "base_revision": 1, "note": "NOTE", "edits": [{"in": "widgets", "put": {"id": "new", "type": "text", "text": "UNRELEASED"}}]}`, id)
	everything := func() string {
		return dana.tool("list", `{"feature_id": "room-2"}`) + dana.tool("manage", `{"action": "history", "feature_id": "room-2"}`) +
			dana.tool("manage", `{"action": "export", "feature_id": "room-2"}`) + jsonOf(dana.Ask(page.Request{Views: []page.ViewRequest{{Feature: "room-2"}}}))
	}
	wantIn(t, "before the release", everything(), "!UNRELEASED", "!NOTE")
	for _, attempt := range []string{
		dana.tool("publish", `{"feature_id": "room-2", "base_revision": 1, "spec": %s}`, room),
		dana.tool("manage", `{"action": "rename", "feature_id": "room-2", "title": "Mine"}`),
		dana.tool("manage", `{"action": "restore", "feature_id": "room-2", "revision": 2}`),
		dana.tool("manage", `{"action": "import", "update": true, "feature_id": "room-2", "spec": %s}`, room),
		dana.Own(owner.Request{Op: owner.OpShare, ID: "room-2", Revision: 1, Sharing: only(zoe)}).Error,
		dana.Own(owner.Request{Op: owner.OpRelease, ID: "room-2", Revision: 2}).Error,
	} {
		wantIn(t, "a viewer's change", attempt, "only they can change it")
	}
	sean.share(id, only(dana, zoe))
	wantIn(t, "a new viewer", zoe.tool("list", `{"feature_id": "room"}`), `"revision":1`, "!UNRELEASED")

	release := sean.own(owner.Request{Op: owner.OpPreviewShare, ID: id}).Share.Unreleased
	wantIn(t, "what is new", jsonOf(release.Reveals), `"names":[]`, `"texts":["UNRELEASED"]`)
	sean.tool("manage", `{"action": "rename", "feature_id": %q, "title": "Unseen"}`, id)
	wantIn(t, "an overtaken release", sean.Own(owner.Request{Op: owner.OpRelease, ID: id, Revision: release.Revision}).Error, "revised meanwhile")
	sean.own(owner.Request{Op: owner.OpRelease, ID: id, Revision: 3})
	wantIn(t, "after the release", everything(), "UNRELEASED", "!NOTE")

	dana.own(owner.Request{Op: owner.OpHide, ID: "room-2", On: true})
	wantIn(t, "hidden", dana.placed("dashboard", nil), "!room-2")
	wantIn(t, "hidden by another", zoe.placed("dashboard", nil), "Unseen")
	copied := zoe.own(owner.Request{Op: owner.OpCopy, ID: "room"}).Feature.ID
	wantIn(t, "an agent's archiving", sean.tool("manage", `{"action": "archive", "feature_id": %q}`, id), "ask the user")
	sean.own(owner.Request{Op: owner.OpArchive, ID: id, On: true})
	wantIn(t, "archived", zoe.tool("list", `{}`), "!shared_by")
	sean.own(owner.Request{Op: owner.OpArchive, ID: id})
	wantIn(t, "brought back", zoe.tool("list", `{}`), "shared_by")
	sean.share(id, only(dana))
	wantIn(t, "unshared", zoe.tool("data", `{"feature_id": "room"}`), "not found")
	sean.Membership(membership.Request{Op: membership.OpLeave})
	wantIn(t, "after he left", dana.tool("list", `{}`), "!room-2", `"feature_id":"room"`)
	wantIn(t, "a copy", zoe.tool("manage", `{"action": "rename", "feature_id": %q, "title": "Mine"}`, copied), `"revision":2`)
}

func TestAShareWithAProjectOrEveryoneLastsAsLongAsTheRight(t *testing.T) {
	s, join := startTeam(t)
	sean, dana, zoe := join("sean"), join("dana"), join("zoe")
	admin := s.App.Admin()
	id, hers := sean.Publish(room), zoe.Publish(strings.Replace(room, `"Room"`, `"Hers"`, 1))
	desk := service.Sharing{Projects: []int64{sample.Hidden}}
	wantIn(t, "a member", zoe.Own(owner.Request{Op: owner.OpShare, ID: hers, Revision: 1, Sharing: desk}).Error, "Only a manager")
	wantIn(t, "a manager", sean.Own(owner.Request{Op: owner.OpShare, ID: id, Revision: 1, Sharing: service.Sharing{Everyone: true}}).Error, "Only an administrator")
	sean.share(id, desk)
	wantIn(t, "an outsider", dana.tool("list", `{}`), "!Room")
	wantIn(t, "its project", zoe.placed("project_tab", view.Page{"project": sample.Hidden}), "Room")
	wantIn(t, "another project", zoe.placed("project_tab", view.Page{"project": sample.Website}), "!Room")

	inDesk := func(method string, user int64, role string) {
		params := kanboardtest.Params{"project_id": sample.Hidden, "user_id": user}
		if role != "" {
			params["role"] = role
		}
		s.App.Application().Call(method, params)
		s.Advance(time.Minute)
	}
	inDesk("removeProjectUser", sample.Zoe, "")
	inDesk("addProjectUser", sample.Dana, "project-viewer")
	wantIn(t, "one who was removed", zoe.tool("list", `{}`), "!Room")
	wantIn(t, "one who was added", dana.tool("list", `{}`), "Room")
	inDesk("changeProjectUserRole", sample.Sean, "project-member")
	sean.pass()
	inDesk("changeProjectUserRole", sample.Sean, "project-manager")
	sean.pass()
	wantIn(t, "after the right was lost", dana.tool("list", `{}`), "!Room")

	setRole := func(role string) {
		admin.Call("updateUser", kanboardtest.Params{"id": sample.Zoe, "role": role})
		s.Advance(time.Minute)
		zoe.pass()
	}
	setRole("app-admin")
	plain := zoe.Publish(`{"version": 1, "title": "For all", "app": "kanboard", "widgets": [{"id": "w", "type": "text", "text": "Hello"}]}`)
	zoe.share(plain, service.Sharing{Everyone: true})
	wantIn(t, "one who joins later", join("li").tool("list", `{}`), "For all")
	setRole("app-user")
	wantIn(t, "after the role was lost", dana.tool("list", `{}`), "!For all")
}

func TestASharedTableIsOneAndItsWatchTellsOnlySubscribers(t *testing.T) {
	s, join := startTeam(t)
	sean, dana, zoe := join("sean"), join("dana"), join("zoe")
	for title, project := range map[string]int64{"Open one": sample.Website, "Open two": sample.Website, "SECRET task": sample.Hidden} {
		s.App.Application().Call("createTask", kanboardtest.Params{"project_id": project, "title": title})
	}
	id := sean.Publish(scoring(`"dashboard"`))
	enter := func(m teammate, entry view.Entry) string {
		m.tool("data", `{"feature_id": %q}`, id)
		return m.Ask(page.Request{Enter: &page.EnterRequest{Feature: id, Entry: entry}}).Error
	}
	enter(sean, pasted("SECRET task\t9\tSECRET reason"))
	enter(sean, view.Entry{Widget: "log", Key: "text", Value: "SECRET note"})
	wantIn(t, "the preview", jsonOf(sean.own(owner.Request{Op: owner.OpPreviewShare, ID: id}).Share), "SECRET reason", "!SECRET note")
	sharing := only(dana, zoe)
	sean.share(id, sharing)
	wantIn(t, "a reader's edit", enter(dana, pasted("Open one\t7")), "Only the person who shares")
	sharing.Editable = true
	sean.share(id, sharing)
	dana.own(owner.Request{Op: owner.OpSubscribe, ID: id, Inbox: owner.InboxRequest{Watch: "high"}, On: true})
	zoe.pass()
	wantIn(t, "two edits", enter(dana, pasted("Open one\t7\tby Dana"))+enter(zoe, pasted("Open two\t8\tby Zoe")), "!e")
	wantIn(t, "a task that she cannot see", enter(dana, pasted("SECRET task\t1")), "Nothing that you can see")
	wantIn(t, "the author's rows", sean.tool("data", `{"feature_id": %q}`, id), "by Dana", "by Zoe", "SECRET reason")

	dana.pass()
	zoe.pass()
	wantIn(t, "a subscriber's inbox", dana.tool("inbox", `{}`), "Open two", "!SECRET")
	wantIn(t, "another's inbox", zoe.tool("inbox", `{}`), "!Open two")
	copied := dana.own(owner.Request{Op: owner.OpCopy, ID: id}).Feature.ID
	for _, feature := range []string{id, copied} {
		all := dana.tool("data", `{"feature_id": %q}`, feature) + dana.tool("manage", `{"action": "export", "feature_id": %q, "tables": true}`, feature)
		wantIn(t, "what she has of "+feature, all, "by Zoe", "!SECRET")
	}
}

func TestAnEditDoesNotReleaseStartingRows(t *testing.T) {
	_, join := startTeam(t)
	sean, dana := join("sean"), join("dana")
	const table = `{"id": "t", "columns": [{"id": "name", "type": "text"}], "rows": [{"name": %q}]}`
	id := sean.Publish(`{"version": 1, "title": "Names", "app": "kanboard", "tables": [` + fmt.Sprintf(table, "released") + `],
		"widgets": [{"id": "edit", "type": "table_editor", "table": "t"}]}`)
	sean.share(id, only(dana))
	sean.tool("publish", `{"feature_id": %q, "base_revision": 1, "edits": [{"in": "tables", "put": `+table+`}]}`, id, "UNRELEASED")
	edit := page.Request{Enter: &page.EnterRequest{Feature: id, Entry: pasted("typed")}}
	wantIn(t, "the author's edit", sean.Ask(edit).Error, "Release this revision")
	wantIn(t, "a viewer's rows", dana.tool("data", `{"feature_id": %q}`, id), "released", "!UNRELEASED")
	sean.own(owner.Request{Op: owner.OpRelease, ID: id, Revision: 2})
	sean.Ask(edit)
	wantIn(t, "a viewer's rows", dana.tool("data", `{"feature_id": %q}`, id), "typed", "UNRELEASED")
}
