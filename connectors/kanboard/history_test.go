package kanboard_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/connectors/history"
	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/fixtures/standin/sample"
	"graft/fixtures/standin/site"
	"graft/internal/store"
)

// recordedWorld has a project with one task, which has been read once. Each step of a test takes ten seconds.
type recordedWorld struct {
	world
	project *kanboardtest.Project
	task    int64
	start   int64
}

func newRecordedWorld(t *testing.T) *recordedWorld {
	t.Parallel()
	w := &recordedWorld{world: newWorld(t, func(now time.Time) *site.Site {
		s := sample.Cast(now)
		for _, p := range slices.Collect(s.Projects.All()) {
			s.RemoveProject(p)
		}
		return s
	})}
	w.start, w.project = w.clock.Now().Unix(), w.NewProject()
	w.task = w.project.AddTask("Fix login", nil)
	w.look()
	return w
}

func (w *recordedWorld) step() { w.clock.Advance(10 * time.Second) }

func (w *recordedWorld) look() {
	w.step()
	w.record(connectors.Anew)
}

func (w *recordedWorld) do(client *kanboardtest.Client, method string, given params) kanboardtest.Value {
	w.step()
	return client.Call(method, given)
}

func (w *recordedWorld) score(client *kanboardtest.Client, score int) {
	w.do(client, "updateTask", params{"id": w.task, "score": score})
}

// story writes the events, with their times in seconds since the start.
func (w *recordedWorld) story() string {
	written := func(v history.Value) string {
		return map[history.State]string{history.Unknown: "?", history.Missing: "-", history.Present: strings.TrimPrefix(fmt.Sprint(v.Number, v.Text), "0[")}[v.State]
	}
	var lines []string
	for _, e := range w.recorded().Events {
		line := fmt.Sprint(e.At-w.start, " ", e.Kind)
		if !e.Exact() {
			line = "by " + line
		}
		if e.Kind == history.Changed {
			line = strings.Replace(line, "changed", fmt.Sprintf("%s %s>%s", e.Field, written(e.Before), written(e.After)), 1)
		}
		if e.By.Number() != 0 {
			line += " @" + e.By.String()
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

func (w *recordedWorld) expectStory(want string) {
	w.t.Helper()
	if got := w.story(); got != want {
		w.t.Errorf("the events are\n%s, not\n%s", got, want)
	}
}

// expectWas checks a field of the first task at some seconds since the start. A dash is for unknown.
func (w *recordedWorld) expectWas(field string, want map[int64]string) {
	w.t.Helper()
	for second, value := range want {
		at := time.Unix(w.start+second, 0).UTC().Format(time.RFC3339)
		rows, _ := w.ask(w.clock.Now(), fmt.Sprintf(`"from": "tasks", "where": "id == %d", "compute": [{"as": "then", "expr": "was(%s, '%s')"}]`, w.task, field, at), "then")
		if got := strings.Replace(fmt.Sprint(rows[0]["then"]), "<nil>", "-", 1); got != value {
			w.t.Errorf("at %d the %s was %s, not %s", second, field, got, value)
		}
	}
}

func (w *recordedWorld) shownEvents() int {
	rows, _ := w.ask(w.clock.Now(), `"from": "events"`, "kind")
	return len(rows)
}

func TestAPlainViewRecordsAndTheFeedThenDatesTheSameEvent(t *testing.T) {
	w := newRecordedWorld(t)
	w.score(w.As("sean"), 3)
	w.step()
	calls := w.callsDuring(func() { w.load(needOf(releaseRoomFields...), connectors.Anew) })
	w.expectStory("0 created @2; by 20 score 0>3")
	if calls["getMyActivityStream"]+calls["getProjectActivity"] > 0 {
		t.Errorf("a view that uses no history made the calls %v", calls)
	}
	noticed := w.recorded().Events[1].ID

	if err := os.RemoveAll(w.options.CacheDir); err != nil {
		t.Fatal(err)
	}
	w.look()
	w.expectStory(fmt.Sprint("0 created @2; 20 score 0>3 @", sample.Sean))
	if dated := w.recorded().Events[1].ID; dated != noticed {
		t.Errorf("the event's id went from %d to %d", noticed, dated)
	}
}

func TestAChangeAndItsReversal(t *testing.T) {
	t.Run("in the feed", func(t *testing.T) {
		w := newRecordedWorld(t)
		w.score(w.Client, 3)
		w.score(w.Client, 0)
		w.look()
		w.expectStory("0 created @2; 20 score 0>3 @2; 30 score 3>0 @2")
		w.expectWas("score", map[int64]string{19: "0", 20: "3", 29: "3", 30: "0"})
	})
	t.Run("by the application token", func(t *testing.T) {
		w := newRecordedWorld(t)
		w.score(w.Application(), 3)
		w.score(w.Application(), 0)
		w.look()
		w.expectStory("0 created @2")
		w.expectWas("score", map[int64]string{9: "0", 20: "-", 29: "-", 30: "0"})
	})
	t.Run("that the feed has dropped", func(t *testing.T) {
		w := newRecordedWorld(t)
		w.score(w.Client, 3)
		w.score(w.Client, 0)
		w.step()
		other := w.project.AddTask("Busy", nil)
		for i := range 100 {
			w.Call("updateTask", params{"id": other, "score": i + 1})
		}
		w.score(w.Client, 5)
		w.look()
		w.expectWas("score", map[int64]string{9: "0", 25: "-", 45: "-", 50: "5"})
	})
}

func TestAProjectsOwnFeedMakesUpForTheOverflowOfTheUsers(t *testing.T) {
	w := newRecordedWorld(t)
	w.score(w.Client, 3)
	w.step()
	other := w.NewProject().AddTask("Busy", nil)
	for i := range 100 {
		w.Call("updateTask", params{"id": other, "score": i + 1})
	}
	w.look()
	if story := w.story(); !strings.HasPrefix(story, "0 created @2; 20 score 0>3 @2; 30 created") {
		t.Errorf("the events are %.80s", story)
	}
	if calls := w.callsDuring(w.look); calls["getProjectActivity"] > 0 {
		t.Errorf("with nothing to catch up on, the calls were %v", calls)
	}
}

func TestWhatBecameOfATaskThatIsGone(t *testing.T) {
	for want, leave := range map[string]func(w *recordedWorld){
		"20 closed @2":  func(w *recordedWorld) { w.do(w.Client, "closeTask", params{"task_id": w.task}) },
		"by 41 deleted": func(w *recordedWorld) { w.do(w.Client, "removeTask", params{"task_id": w.task}) },
		"by 20 deleted; 20 created @2": func(w *recordedWorld) {
			w.do(w.Client, "removeTask", params{"task_id": w.task})
			if id := w.project.AddTask("Another", nil); id != w.task {
				w.t.Fatalf("the id %d was not used again", w.task)
			}
		},
		"by 41 project 1>2; by 41 column 1>5; by 41 swimlane 1>2": func(w *recordedWorld) {
			w.do(w.Application(), "moveTaskToProject", params{"task_id": w.task, "project_id": w.NewProject().ID})
		},
		"by 41 project 1>?": func(w *recordedWorld) {
			hidden := w.NewProject()
			hidden.Manage("removeProjectUser", params{"user_id": sample.Dana})
			w.do(w.As("sean"), "moveTaskToProject", params{"task_id": w.task, "project_id": hidden.ID})
		},
	} {
		t.Run(want, func(t *testing.T) {
			w := newRecordedWorld(t)
			leave(w)
			w.step()
			// A read of this project alone cannot tell.
			w.load(inProject(needOf("open_tasks"), w.project.ID), connectors.Anew)
			w.look()
			if got := strings.Replace(w.story(), "by 31", "by 41", 1); got != "0 created @2; "+want {
				t.Errorf("the events are %s", got)
			}
		})
	}
}

func TestHoursCountOnce(t *testing.T) {
	w := newRecordedWorld(t)
	sean := w.As("sean")
	w.do(sean, "updateTask", params{"id": w.task, "time_spent": 20})
	w.do(sean, "updateTask", params{"id": w.task, "time_spent": 2}) // a slip of the finger, corrected
	subtask := w.do(w.Target.Client, "createSubtask", params{"task_id": w.task, "title": "Step", "time_spent": 0.1}).Int()
	w.look()
	w.do(sean, "updateSubtask", params{"id": subtask, "task_id": w.task, "time_spent": 0.3})
	w.look()
	w.do(w.Application(), "updateSubtask", params{"id": subtask, "task_id": w.task, "time_spent": 1.3})
	w.look()
	w.look()
	var got []string
	for _, e := range w.recorded().Time {
		got = append(got, fmt.Sprint(e.At-w.start, e.Hours, e.User, e.Exact))
	}
	if want := fmt.Sprintf("[20 2 %d true 40 0.1 2 true 60 0.2 %[1]d true 91 1 0 false]", sample.Sean); fmt.Sprint(got) != want {
		t.Errorf("the time entries are %v, not %s", got, want)
	}
}

func TestTwoAccountsShareOneHistoryAndEachSeesItsOwnPart(t *testing.T) {
	w := newRecordedWorld(t)
	admin := *w
	admin.options.Account.User, admin.options.Account.Token = "admin", "admin"
	admin.reader = admin.another()
	w.do(w.Admin(), "createComment", params{"task_id": w.task, "user_id": sample.Admin, "content": "Confidential words", "visibility": "app-admin"})
	w.do(w.Client, "updateTask", params{"id": w.task, "description": "Confidential words"})
	w.step()
	var running sync.WaitGroup
	for _, r := range []reader{w.another(), w.another(), admin.another(), admin.another()} {
		running.Go(func() {
			if err := r.App().History.Refresh(t.Context(), connectors.Need{}, connectors.Anew); err != nil {
				t.Error(err)
			}
		})
	}
	running.Wait()
	admin.look()
	w.expectStory("0 created @2; 20 commented @1; 30 description ?>? @2")
	if dana, all := w.shownEvents(), admin.shownEvents(); dana != 2 || all != 3 {
		t.Errorf("dana sees %d events, and the administrator %d", dana, all)
	}
	w.requireNotInDatabase("Confidential")

	w.project.Manage("removeProjectUser", params{"user_id": sample.Dana})
	w.look()
	status, err := w.App().History.Status(t.Context())
	if err != nil || w.shownEvents() != 0 || status.Events != 0 || status.Hidden != 1 || admin.shownEvents() != 3 {
		t.Errorf("after losing the project, dana sees %d events and the status %+v, %v", w.shownEvents(), status, err)
	}
	w.project.Manage("addProjectUser", params{"user_id": sample.Dana})
	w.look()
	if shown := w.shownEvents(); shown != 2 {
		t.Errorf("back in the project, dana sees %d events", shown)
	}
}

// requireNotInDatabase reads the files, and so ends this process's locks on them. Only a test with no other process may.
func (w *recordedWorld) requireNotInDatabase(text string) {
	w.t.Helper()
	w.App().History.Wait()
	home := filepath.Dir(w.options.CacheDir)
	paths, _ := filepath.Glob(filepath.Join(w.options.CacheDir, history.CacheFolder, "*", "*", "*"))
	for _, path := range append(paths, filepath.Join(home, store.FileName), filepath.Join(home, store.FileName+"-wal")) {
		if data, _ := os.ReadFile(path); bytes.Contains(data, []byte(text)) {
			w.t.Errorf("%s holds %q", path, text)
		}
	}
}

func TestANewProjectDoesNotInheritTheHistoryOfItsID(t *testing.T) {
	w := newRecordedWorld(t)
	w.score(w.Client, 3)
	w.look()
	w.project.Manage("updateProject", params{"name": "Renamed"})
	w.look()
	if shown := w.shownEvents(); shown != 2 {
		t.Errorf("a project that was only renamed shows %d events", shown)
	}
	w.step()
	w.project.Manage("removeProject", nil)
	next := w.NewProject()
	next.AddTask("Its own", nil)
	w.look()
	rows, _ := w.ask(w.clock.Now(), `"from": "events"`, "title", "kind")
	if next.ID != w.project.ID || len(rows) != 1 || rows[0]["title"] != "Its own" {
		t.Errorf("project %d, after %d, has the events %v", next.ID, w.project.ID, rows)
	}
}

func TestHistoryKeepsKanboardsClock(t *testing.T) {
	for _, lead := range []time.Duration{-time.Hour, time.Hour} {
		t.Run(lead.String(), func(t *testing.T) {
			w := newRecordedWorld(t)
			w.options.Now = func() time.Time { return w.clock.Now().Add(lead) }
			w.reader = w.another()
			w.score(w.Application(), 3)
			w.look()
			w.score(w.Client, 5)
			w.look()
			w.expectStory("0 created @2; by 20 score 0>3; 40 score 3>5 @2")
		})
	}
}

func TestTimeOffIsNotKnown(t *testing.T) {
	w := newRecordedWorld(t)
	set := func(on bool) {
		w.step()
		if err := w.another().App().History.SetRecording(t.Context(), on); err != nil {
			t.Fatal(err)
		}
	}
	set(false)
	w.do(w.Client, "updateTask", params{"id": w.task, "title": "Off the record"})
	if calls := w.callsDuring(w.look); len(calls) > 0 {
		t.Errorf("while recording is off, a pass made the calls %v", calls)
	}
	w.load(needOf("tasks", "tasks.title"), connectors.Anew)
	w.do(w.Client, "updateTask", params{"id": w.task, "title": "Fix login"})
	set(true)
	w.score(w.Client, 3)
	w.look()
	w.expectStory("0 created @2; 70 score 0>3 @2")
	w.expectWas("open", map[int64]string{15: "true", 25: "-", 55: "-", 65: "true"})
	w.requireNotInDatabase("Off the record")
}

func TestForgottenHistoryLeavesTheFileAndDoesNotComeBack(t *testing.T) {
	for name, test := range map[string]struct {
		what func(w *recordedWorld) connectors.Forgetting
		want string
	}{
		"all": {func(*recordedWorld) connectors.Forgetting { return connectors.Forgetting{} }, "70 score 3>5 @2"},
		"a project": {
			func(w *recordedWorld) connectors.Forgetting {
				return connectors.Forgetting{Project: blueprint.NumberID(w.project.ID)}
			},
			"20 created @2; 70 score 3>5 @2",
		},
		"before a time": {
			func(w *recordedWorld) connectors.Forgetting {
				return connectors.Forgetting{Before: time.Unix(w.start+35, 0)}
			},
			"40 score 0>3 @2; 70 score 3>5 @2",
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newRecordedWorld(t)
			w.step()
			w.NewProject().AddTask("Elsewhere", nil)
			w.do(w.Client, "updateTask", params{"id": w.task, "title": "Renamed"})
			w.score(w.Client, 3)
			w.look()
			w.shownEvents() // which fills the cache
			if _, err := w.App().History.Forget(t.Context(), test.what(w)); err != nil {
				t.Fatal(err)
			}
			w.requireNotInDatabase("Fix login")
			w.look()
			w.score(w.Client, 5)
			w.look()
			w.expectStory(test.want)
			w.expectWas("score", map[int64]string{25: "-", 32: "-", 55: "3"})
			w.requireNotInDatabase("Fix login")
		})
	}
}

func TestRecordingKeepsToTheBudgetOfOpenViews(t *testing.T) {
	t.Parallel()
	w := newWorld(t, standin.Sample(200))
	poll := func(seconds int) {
		for range seconds / 3 {
			w.clock.Advance(3 * time.Second)
			w.record(connectors.Poll)
			w.load(needOf(releaseRoomFields...), connectors.Poll)
		}
	}
	poll(30)
	w.Standin.ResetLog()
	poll(60)
	if calls := w.Standin.Counts().Calls; calls == 0 || calls > 30 {
		t.Errorf("a minute took %d calls", calls)
	}
}

func TestADeletedTaskIsNotTakenToHaveBegunInTheProjectWhereItWasSeen(t *testing.T) {
	w := newRecordedWorld(t)
	other := w.NewProject()
	w.look()
	task := w.do(w.Client, "createTask", params{"project_id": w.project.ID, "title": "Passing"}).Int()
	created := w.clock.Now().Unix()
	w.do(w.Client, "moveTaskToProject", params{"task_id": task, "project_id": other.ID})
	w.step()
	w.load(needOf(releaseRoomFields...), connectors.Anew)
	seen := w.clock.Now().Unix()
	w.step()
	w.load(needOf(releaseRoomFields...), connectors.Anew)
	w.do(w.Client, "removeTask", params{"task_id": task}) // which also deletes the move from the feed
	w.look()

	for second, want := range map[int64]int{created + 5: 0, seen + 5: 1} {
		at := time.Unix(second, 0).UTC().Format(time.RFC3339)
		rows, _ := w.ask(w.clock.Now(), fmt.Sprintf(`"from": "tasks", "at": "'%s'", "where": "column.project.id == %d"`, at, other.ID), "title")
		if len(rows) != want {
			t.Errorf("%d s after it was created, the other project's columns held %v", second-created, rows)
		}
	}
}
