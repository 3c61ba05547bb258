package edit_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"graft/blueprint"
	"graft/fixtures/standin/sample"
	"graft/fixtures/standin/site"
	"graft/review"
)

func TestANewTaskWithADateRunsAutomaticActionsOnce(t *testing.T) {
	for _, application := range []string{"UTC", "America/New_York", "Asia/Tokyo"} {
		t.Run(application, func(t *testing.T) {
			r := onEither(t)
			r.k.Configure(application, "m/d/Y", "H:i")
			_, me := r.becomeUser("", "Asia/Tokyo")
			copies := r.k.NewProject()
			copies.Manage("addProjectUser", params{"user_id": me})
			r.automate("task.create", "TaskDuplicateAnotherProject", params{"column_id": r.p.Columns[0], "project_id": copies.ID})
			done := r.apply(change("create_task", r.p.ID, "title", "Once", "due", "2027-03-10 09:30"))
			made := r.k.Call("getAllTasks", params{"project_id": copies.ID}).List()
			if len(made) != 1 || effects(done.Items[0]) != "" {
				t.Fatalf("%d copies; the review says %q", len(made), effects(done.Items[0]))
			}
			for _, task := range []int64{done.Items[0].Made.ID.Number(), made[0].Get("id").Int()} {
				r.wantField(task, "date_due", unix("Asia/Tokyo", "2027-03-10 09:30"))
			}
		})
	}
}

// wantTwiceAvoided is for a date that cannot be sent alone: a new task is refused, and an update says what will happen.
func (r *rig) wantTwiceAvoided(date string) {
	r.Helper()
	_, err := r.try(change("create_task", r.p.ID, "title", "Twice", "due", date))
	r.wantProblem(err, "/changes/0/due", "Create the task first")
	task := r.p.AddTask("Dated", nil)
	r.wantText(effects(r.apply(change("set_due", task, "date", date)).Items[0]), "twice")
	r.wantField(task, "date_due", unix("Asia/Tokyo", date))
}

func TestATimeThatTheApplicationsClockCannotTell(t *testing.T) {
	r := onEither(t)
	r.k.Configure("America/New_York", "m/d/Y", "H:i")
	r.becomeUser("", "Asia/Tokyo")
	r.wantTwiceAvoided("2027-11-07 15:30") // the second 01:30 in New York
}

func TestALoginPageBehindAGateway(t *testing.T) {
	r := onStandin(t)
	user, _ := r.becomeUser("", "Asia/Tokyo")
	gateway := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		switch {
		case request.URL.Path == "/jsonrpc.php":
			r.k.Standin.ServeHTTP(w, request)
		case request.Header.Get("Authorization") != "":
			t.Error("the token was sent to a page")
		default:
			http.Error(w, "sign on first", http.StatusUnauthorized)
		}
	}))
	defer gateway.Close()
	user.URL = gateway.URL
	r.connect(user)
	r.wantTwiceAvoided("2027-03-10 09:30")
}

func TestFinishingASubtaskStopsItsTimer(t *testing.T) {
	r := onEither(t)
	task := r.p.AddTask("Timed", nil)
	timed := func(user int64, as string) params {
		id := r.k.Call("createSubtask", params{"task_id": task, "title": "Step", "user_id": user, "status": 1}).Int()
		timer := params{"subtask_id": id, "user_id": user}
		r.k.As(as).Call("setSubtaskStartTime", timer)
		return timer
	}
	finish := func(timer params) blueprint.Change {
		return change("set_subtask_status", timer["subtask_id"].(int64), "status", "done")
	}
	wantRunning := func(timer params, want bool) {
		t.Helper()
		if got, _ := r.k.Try("hasSubtaskTimer", timer); (got.Int() == 1) != want {
			t.Errorf("the timer %v is running: %s", timer, got)
		}
	}
	mine, another, hers := timed(sample.Dana, "dana"), timed(sample.Dana, "dana"), timed(sample.Zoe, "zoe")
	done := r.apply(finish(mine))
	r.wantText(effects(done.Items[0]), "Your timer on this subtask will be stopped")
	wantRunning(mine, false)
	wantRunning(another, true)
	r.undo(done)

	shown := r.propose(finish(mine))
	r.k.Call("setSubtaskStartTime", mine)
	r.wantStates(r.confirm(shown), review.Stale)

	_, err := r.try(finish(hers))
	r.wantProblem(err, "/changes/0/status", "Zoë Müller-Ødegård has a timer running")

	r.apply(change("close", task))
	wantRunning(mine, false)
	wantRunning(another, false)
}

// setLimits sets what no procedure can.
func (r *rig) setLimits(perSwimlane bool, project, lane, laneLimit int64) {
	if r.k.Standin != nil {
		r.k.Standin.Edit(func(s *site.Site) {
			p := s.Projects.Get(r.p.ID)
			p.LimitsPerSwimlane, p.TaskLimit, s.Swimlanes.Get(lane).TaskLimit = perSwimlane, project, laneLimit
		})
		return
	}
	admin, id := r.k.Admin().LogIn(), fmt.Sprint(r.p.ID)
	values := url.Values{"id": {id}, "name": {r.p.Name}, "task_limit": {fmt.Sprint(project)}}
	if perSwimlane {
		values.Set("per_swimlane_task_limits", "1")
	}
	form := "controller=ProjectEditController&project_id=" + id + "&action="
	admin.Submit(form+"show", form+"update", values)
	form = fmt.Sprint("controller=SwimlaneController&project_id=", id, "&swimlane_id=", lane, "&action=")
	admin.Submit(form+"edit", form+"update", url.Values{"id": {fmt.Sprint(lane)}, "name": {"Urgent"}, "task_limit": {fmt.Sprint(laneLimit)}})
}

func TestLimitsAreCountedAsKanboardCountsThem(t *testing.T) {
	r := onEither(t)
	lane, full := r.setScene().lane, r.p.Columns[2]
	r.k.Admin().Call("updateColumn", params{"column_id": full, "title": "Work in progress", "task_limit": 2})
	busy, urgent := r.p.AddTask("Busy", params{"column_id": full}), r.p.AddTask("Urgent", params{"column_id": full, "swimlane_id": lane})
	waiting, closed := r.p.AddTask("Waiting", nil), r.p.AddTask("Closed", params{"column_id": full})
	r.k.Call("closeTask", params{"task_id": closed})
	// wantOver lists the limits that the last of the changes is said to pass.
	wantOver := func(want string, changes ...blueprint.Change) {
		t.Helper()
		var over []string
		for _, effect := range r.propose(changes...).Items[len(changes)-1].Effects {
			over = append(over, strings.Fields(effect.Text)[1])
		}
		if got := strings.Join(over, " "); got != want {
			t.Errorf("%v passes the limits of %q, want %q", changes, got, want)
		}
	}
	enter := change("move_column", waiting, "column", full)
	wantOver("column", enter)
	wantOver("column", change("reopen", closed))
	wantOver("column", change("create_task", r.p.ID, "title", "New", "column", full))
	wantOver("", change("close", busy), enter)
	wantOver("", change("move_swimlane", busy, "swimlane", lane))

	r.setLimits(true, 3, lane, 1)
	wantOver("", enter)
	wantOver("column", enter, change("move_swimlane", urgent, "swimlane", r.p.Swimlane))
	wantOver("swimlane", change("move_swimlane", busy, "swimlane", lane))
	wantOver("project", change("create_task", r.p.ID, "title", "New"))
}

func TestANewTaskNeedsAnActiveSwimlane(t *testing.T) {
	r := onEither(t)
	create := change("create_task", r.p.ID, "title", "Homeless")
	shown := r.propose(create)
	r.p.Manage("disableSwimlane", params{"swimlane_id": r.p.Swimlane})
	_, err := r.try(create)
	r.wantProblem(err, "/changes/0/project", "no active swimlane")
	done := r.confirm(shown)
	r.wantStates(done, review.Stale)
	r.wantText(outcomes(done), "no active swimlane")
}
