package service_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"graft/blueprint"
	"graft/fixtures/standin/sample"
	"graft/fixtures/standin/site"
	"graft/internal/service"
	"graft/internal/store"
	"graft/internal/xslices"
)

const day = 24 * time.Hour

func TestAWatchTellsOfARowOnceAndAgainOnlyIfItCameBack(t *testing.T) {
	r := newWatchRig(t)
	r.web.AddTask("Old", urgent)
	if preview := r.publish(watched(urgentTasks, tellOfRows)).Watches[0]; *preview.Matching != 1 || !strings.Contains(preview.Rows[0], "Old") {
		t.Errorf("the preview is %+v", preview)
	}
	task := r.after(30*day).web.AddTask("New", urgent)
	notice := r.tick(fmt.Sprintf("row: #%d New · %s", task, r.web.Name))[0]
	if !strings.Contains(notice.URL, fmt.Sprint("task_id=", task)) || notice.Feature != "launch" || notice.Title != "News" || notice.Page["project"] != r.web.ID {
		t.Errorf("the notice is %+v", notice)
	}
	r.update(task, params{"title": "Renamed"})
	r.Call("moveTaskToProject", params{"task_id": task, "project_id": r.app.ID})
	r.SetZone(r.User, "Asia/Tokyo")
	r.tick()
	r.update(task, params{"priority": 1})
	r.tick()
	r.update(task, urgent)
	r.tick("Renamed")

	r.Admin().Call("removeTask", params{"task_id": task})
	if reused := r.web.AddTask("Another", urgent); reused != task {
		t.Fatalf("the id %d was not used again", task)
	}
	r.tick("Another")
}

func TestWhatMakesARowTheSame(t *testing.T) {
	r := newWatchRig(t)
	task := r.web.AddTask("Fix", params{"priority": 3, "owner_id": sample.Zoe, "tags": []string{"a"}})
	r.Call("createComment", params{"task_id": task, "user_id": sample.Dana, "content": "first"})
	r.publish(watched(urgentTasks+`,
		{"id": "group", "from": "q", "group": ["owner"], "aggregate": [{"as": "tasks", "op": "count"}]},
		{"id": "total", "from": "q", "aggregate": [{"as": "tasks", "op": "count"}], "having": "tasks > 1"},
		{"id": "lookup", "from": "q", "join": [{"from": "group", "as": "load", "on": {"owner": "owner"}}]},
		{"id": "pairs", "from": "q", "join": [{"from": "comments", "as": "comment", "on": {"self": "task"}, "required": true}]},
		{"id": "tagged", "from": "q", "expand": {"list": "tags", "as": "tag"}},
		{"id": "mine", "from": "q", "compute": [{"as": "why", "expr": "'Yours'"}], "where": "owner == me"},
		{"id": "any", "from": "q", "compute": [{"as": "why", "expr": "'Urgent'"}]},
		{"id": "both", "from": "any", "union": ["mine"]}`,
		strings.Join(xslices.Map([]string{"group", "total", "lookup", "pairs", "tagged", "both", "comments"}, func(id string) string {
			return fmt.Sprintf(`{"id": %q, "title": "News", "query": %[1]q}`, id)
		}), ",")+`, {"id": "keyed", "title": "News", "query": "q", "key": ["self", "score"]}`))

	r.update(task, params{"owner_id": sample.Dana})
	r.tick("row: Dana Whitfield · tasks: 1", "Fix · Yours")
	r.Call("createComment", params{"task_id": task, "user_id": sample.Dana, "content": "second\nline"})
	r.tick("Fix · second line", "row: second line · #")
	r.update(task, params{"tags": []string{"a", "b"}, "score": 5})
	r.tick("Fix · b", "Fix · Points: 5")
	r.app.AddTask("More", params{"priority": 3, "owner_id": sample.Dana})
	r.tick("row: tasks: 2", "More", "More · Urgent", "More · Yours", "More · Points: 0")
	r.update(task, params{"owner_id": 0})
	r.tick("row: Owner: None · tasks: 1")
}

func TestAWatchOnEventsTellsOfEachChangeAfterItWasSaved(t *testing.T) {
	r := newWatchRig(t)
	task := r.web.AddTask("Fix", nil)
	r.tick()
	r.update(task, params{"priority": 1})
	r.after(time.Minute).publish(watched(`{"id": "q", "from": "events", "where": "field == 'priority'"}`, tellOfRows))
	r.tick()
	r.update(task, params{"priority": 2})
	if notice := r.tick("Before: 1 · After: 2")[0]; !strings.HasPrefix(notice.Text, "Fix · ") || notice.URL == "" || notice.Page["project"] != r.web.ID {
		t.Errorf("the notice is %+v", notice)
	}
	r.tick()
}

func TestPartialOrStaleDataNeitherRaisesNorClears(t *testing.T) {
	r := newWatchRig(t)
	r.app.AddTask("Old", urgent)
	r.publish(watched(urgentTasks, tellOfRows))
	for _, broken := range []string{"one project", "everything"} {
		r.web.AddTask("New during "+broken, urgent)
		mend := r.fail(r.app)
		if broken == "everything" {
			mend = r.fail(nil)
		}
		r.tick("failure: This watch is waiting")
		r.tick()
		mend()
		r.tick("New during " + broken)
	}
}

func TestAWatchGoesOnWithoutAProjectThatKeepsRefusing(t *testing.T) {
	r := newWatchRig(t)
	r.app.AddTask("Old", urgent)
	r.publish(watched(urgentTasks, tellOfRows))
	r.setRole(r.app, "custom")
	r.web.AddTask("New", urgent)
	r.tick("failure")
	r.after(day).tick("New")
	r.setRole(r.app, site.Member)
	r.tick()
}

func TestRowsThatCouldNotBeReadAtPublishAreNotNews(t *testing.T) {
	r := newWatchRig(t)
	r.app.AddTask("Overdue already", params{"date_due": "2099-03-01 10:00"})
	r.app.AddTask("Overdue later", params{"date_due": "2099-03-05 10:00"})
	mend := r.fail(r.app)
	result := r.publish(watched(`{"id": "q", "from": "open_tasks", "where": "overdue"}`, tellOfRows))
	if result.Watches[0].Matching != nil || !strings.Contains(fmt.Sprint(result.BlueprintWarnings[0]), "could not be read whole") {
		t.Errorf("the preview is %+v, with %v", result.Watches, result.BlueprintWarnings)
	}
	mend()
	r.after(10*day).app.AddTask("Created since", params{"date_due": "2099-03-01 10:00"})
	r.tick("Overdue later", "Created since")
}

func TestRevisingRestoringAndArchiving(t *testing.T) {
	r := newWatchRig(t)
	r.web.AddTask("Minor", params{"priority": 1})
	r.publish(watched(urgentTasks, tellOfRows))
	r.web.AddTask("Before a revision", urgent)
	r.publish(watched(urgentTasks, tellOfRows, `, "description": "The same rows"`))
	r.tick("Before a revision")

	r.publish(watched(`{"id": "q", "from": "open_tasks", "where": "priority == 1"}`, tellOfRows))
	r.web.AddTask("Minor too", params{"priority": 1})
	r.web.AddTask("Unwatched", urgent)
	r.tick("Minor too")
	r.manage(service.Command{Action: service.Restore, Revision: 1})
	r.web.AddTask("After restoring", urgent)
	r.tick("After restoring")

	r.manage(service.Command{Action: service.Archive})
	r.web.AddTask("While archived", urgent)
	r.tick()
	r.manage(service.Command{Action: service.Unarchive})
	r.manage(service.Command{Action: service.Import, Document: watched(urgentTasks, tellOfRows)})
	r.web.AddTask("Afterwards", urgent)
	r.tick("Afterwards", "Afterwards")

	r.publish(watched(urgentTasks, ""))
	history, err := r.History(r.Context(), "launch")
	if r.must(err); !slices.Contains(history[0].Changes, "Removed watch w") {
		t.Errorf("the summary is %q", history[0].Changes)
	}
}

func TestAFeatureOfProjectPagesIsWatchedInEachWhereItAppears(t *testing.T) {
	r := newWatchRig(t)
	third := r.NewProject()
	r.publish(watched(`{"id": "q", "from": "open_tasks", "aggregate": [{"as": "open", "op": "count"}], "having": "open >= 2"}`,
		tellOfRows+`, {"id": "daily", "title": "Daily", "schedule": "@daily"}`,
		fmt.Sprintf(`, "places": ["project_tab"], "when": "page.project.id != %d"`, third.ID)))
	for _, project := range []int64{r.web.ID, r.app.ID, third.ID, third.ID} {
		r.Call("createTask", params{"project_id": project, "title": "Task"})
	}
	r.tick()
	r.app.AddTask("Second", nil)
	if notice := r.tick("open: 2 · " + r.app.Name)[0]; notice.Page["project"] != r.app.ID {
		t.Errorf("the notice is %+v", notice)
	}
	r.after(day).tick(r.web.Name, r.app.Name)
}

func TestAFloodIsBounded(t *testing.T) {
	r := newWatchRig(t)
	r.publish(watched(urgentTasks, tellOfRows))
	for range 130 {
		r.web.AddTask("Bulk", urgent)
	}
	r.tick(append(xslices.Repeat("row: ", 100), "more: More new rows: 30.")...)
	r.tick()
}

func TestAHundredWatchesCostNoMoreCallsThanOne(t *testing.T) {
	r := newWatchRig(t)
	task := r.web.AddTask("Fix", urgent)
	r.Call("createComment", params{"task_id": task, "user_id": sample.Dana, "content": "hello"})
	callsOfAPass := func() int {
		r.tick()
		r.Standin.ResetLog()
		r.tick()
		return r.Standin.Counts().Calls
	}
	const query = `{"id": "q", "from": "open_tasks", "where": "priority == 3 && size(comments) > 0 && stage != ''"}`
	r.publish(watched(query, tellOfRows))
	one := callsOfAPass()

	var eleven []string
	for i := range 11 {
		eleven = append(eleven, fmt.Sprintf(`{"id": "w%d", "title": "News", "query": "q"}`, i))
	}
	for range 9 {
		r.manage(service.Command{Action: service.Import, Document: watched(query, strings.Join(eleven, ","))})
	}
	if hundred := callsOfAPass(); one == 0 || hundred > one {
		t.Errorf("a pass made %d calls for one watch, and %d for a hundred", one, hundred)
	}
	r.fail(nil)
	r.tick("(100 in all)")
}

func TestADigestIsSentAtItsTimeAndOnceAfterDowntime(t *testing.T) {
	r := newWatchRig(t)
	r.SetZone(r.User, "Europe/Berlin")
	r.Standin.Edit(func(s *site.Site) { s.Users.Get(sample.Dana).Language = "de_DE" })
	preview := r.publish(watched(urgentTasks, `{"id": "monday", "title": "Status", "schedule": "0 9 * * 1"},
		{"id": "if_any", "title": "Urgent", "schedule": "0 9 * * 1", "query": "q"}`)).Watches[0]
	if preview.Schedule != "jeden Montag um 09:00" || preview.Next[0].Format(time.RFC3339) != "2099-03-09T09:00:00+01:00" {
		t.Errorf("the preview is %+v", preview)
	}
	r.after(6*day + 19*time.Hour + 58*time.Minute).tick()
	r.tick("digest: Übersicht zu „Launch“")
	r.tick()

	task := r.web.AddTask("Pressing", urgent)
	mend := r.after(30 * day).fail(r.web)
	r.tick("failure", "failure")
	mend()
	notice := r.tick("digest", "digest")[0]
	r.update(task, params{"title": "Changed since"})
	r.tick()
	digest, err := r.ReadDigest(r.Context(), notice.ID)
	if r.must(err); notice.Due.Format(time.RFC3339) != "2099-04-06T09:00:00+02:00" || !strings.Contains(digest.HTML, "Pressing") || !strings.Contains(digest.Markdown, "Pressing") {
		t.Errorf("the digest due at %s is %+v", notice.Due, digest)
	}
}

func TestSeenSnoozedMutedAndQuiet(t *testing.T) {
	r := newWatchRig(t)
	ctx, watch := r.Context(), store.WatchID{Feature: "launch", Watch: "w"}
	r.publish(watched(urgentTasks, tellOfRows))
	r.must(r.Mute(ctx, watch, true))
	r.web.AddTask("Unheard", urgent)
	r.tick()
	r.must(r.Mute(ctx, watch, false))

	r.must(r.SetQuietHours(ctx, store.QuietHours{From: "11:00", To: "7:00"}))
	r.web.AddTask("One", urgent)
	r.web.AddTask("Two", urgent)
	r.tick()
	if inbox := r.inbox(store.NoticeFilter{}); inbox.Counts["launch"] != 2 || inbox.QuietUntil.Format(time.DateTime) != "2099-03-03 07:00:00" {
		t.Errorf("in the quiet hours the inbox is %+v", inbox)
	}
	news := r.after(19*time.Hour).tick("One", "Two")

	r.must(r.Snooze(ctx, []int64{news[0].ID}, r.clock.Now().Add(time.Hour)))
	r.must(r.MarkSeen(ctx, store.NoticeFilter{}, true))
	if inbox := r.inbox(store.NoticeFilter{}); len(inbox.Notices) != 1 || inbox.Unseen != 0 {
		t.Errorf("while one is snoozed the inbox is %+v", inbox)
	}
	if inbox := r.after(time.Hour).inbox(store.NoticeFilter{Unseen: true}); len(inbox.Notices) != 1 || inbox.Notices[0].ID != news[0].ID {
		t.Errorf("after the snooze the inbox is %+v", inbox)
	}
}

func TestAPageReachesOnlyTheNoticesOfItsFeatures(t *testing.T) {
	r := newWatchRig(t)
	r.publish(watched(urgentTasks, tellOfRows))
	r.manage(service.Command{Action: service.Import, Document: watched(urgentTasks, tellOfRows, `, "places": ["own_board"]`)})
	r.web.AddTask("New", urgent)
	news := r.tick("New", "New")
	page := r.Workspace.Page("kanboard")
	shown, err := page.Inbox(r.Context(), store.NoticeFilter{})
	r.must(errors.Join(err, page.MarkSeen(r.Context(), []int64{news[0].ID, news[1].ID})))
	if unseen := r.inbox(store.NoticeFilter{}).Counts; len(shown.Notices) != 1 || shown.Unseen != 1 || fmt.Sprint(unseen) != "map[launch-2:1]" {
		t.Errorf("the page was shown %+v, and left %v unseen", shown, unseen)
	}
}

func TestALostProjectLeavesTheInboxButAnArchivedOneStays(t *testing.T) {
	r := newWatchRig(t)
	r.publish(watched(urgentTasks, tellOfRows+`, {"id": "daily", "title": "Daily", "schedule": "@daily"}`))
	r.web.AddTask("Archived", urgent)
	r.app.AddTask("Secret", urgent)
	r.after(day).tick("Archived", "Secret", "digest")
	r.web.Manage("disableProject", nil)
	if r.tick(); len(r.inbox(store.NoticeFilter{}).Notices) != 3 {
		t.Error("archiving a project deleted notices")
	}
	r.app.Manage("removeProjectUser", params{"user_id": sample.Dana})
	r.tick()
	if left := r.inbox(store.NoticeFilter{}).Notices; len(left) != 1 || !strings.Contains(left[0].Text, "Archived") {
		t.Errorf("the inbox still has %+v", left)
	}
}

func TestAFaultyWatchIsRefusedWithItsPath(t *testing.T) {
	r := newWatchRig(t)
	for watch, want := range map[string]string{
		`"query": "qq"`:            "/watches/0/query",
		`"schedule": "0 0 31 2 *"`: "/watches/0/schedule",
		`"schedule": "@daily", "change": {"action": "close"}`:                           "/watches/0/query",
		`"query": "q", "key": ["nothing"]`:                                              "/watches/0/key/0",
		`"query": "q", "change": {}`:                                                    "/watches/0/change/action",
		`"query": "q", "change": {"action": "reassign"}`:                                "/watches/0/change",
		`"query": "q", "change": {"action": "close", "task": 1}`:                        "/watches/0/change/task",
		`"query": "projects", "change": {"action": "close"}`:                            "/watches/0/change",
		`"query": "q", "change": {"action": "reassign", "compute": {"owner": "title"}}`: "/watches/0/change/compute/owner",
		`"query": "q"}, {"id": "w", "title": "Twin", "query": "q"`:                      "/watches/1/id",
		`"key": []`: "/watches/0",
	} {
		_, err := r.Draft(watched(urgentTasks, `{"id": "w", "title": "News", `+watch+`}`))
		if problems, _ := errors.AsType[blueprint.Problems](err); len(problems) != 1 || problems[0].Path != want {
			t.Errorf("%s: want one problem at %s, got %v", watch, want, []blueprint.Problem(problems))
		}
	}
}
