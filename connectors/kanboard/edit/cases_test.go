package edit_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"graft/fixtures/standin"
	"graft/fixtures/standin/api"
	"graft/fixtures/standin/sample"
	"graft/fixtures/standin/site"
	"graft/review"
)

func TestB01DueDateUnderEitherDateFormat(t *testing.T) {
	r := onEither(t)
	for _, format := range []string{"m/d/Y", "d/m/Y"} {
		r.k.Configure("UTC", format, "g:i a")
		task := r.p.AddTask(format, nil)
		r.apply(change("set_due", task, "date", "2027-06-04 15:30"))
		r.wantField(task, "date_due", unix("UTC", "2027-06-04 15:30"))
	}
}

func TestB01AnotherStoredValueIsNoSuccess(t *testing.T) {
	r := onStandin(t)
	task := r.p.AddTask("Misread", nil)
	shown := r.propose(change("set_due", task, "date", "2027-06-04 15:30"))
	r.k.Standin.FailNextWrite(standin.Fault{AfterCommit: func() {
		r.k.Call("updateTask", params{"id": task, "date_due": "2027-04-06 15:30"})
	}})
	done := r.confirm(shown)
	r.wantStates(done, review.NeedsCheck)
	r.wantText(written(done.Items[0].Others), "Due: none → Tue 2027-04-06 15:30")
}

func TestB02ReassignSendsOnlyTheOwner(t *testing.T) {
	r := onEither(t)
	task := r.p.AddTask("Dated", params{"date_started": "2027-03-01 09:30", "date_due": "2027-03-20 11:15", "time_estimated": 3.5})
	before := r.everything(task)
	r.apply(change("reassign", task, "owner", sample.AlexKim))
	r.wantEverything(task, with(before, map[string]any{"owner_id": sample.AlexKim}), "after the reassign")
	if r.k.Standin != nil {
		writes := r.k.Standin.WritesSent()
		last := writes[len(writes)-1]
		if keys := slices.Sorted(maps.Keys(last.Params)); !slices.Equal(keys, []string{"id", "owner_id"}) || last.Position != 1 {
			t.Errorf("sent %+v", last)
		}
	}
}

func TestB03TheUsersZoneNotTheApplications(t *testing.T) {
	for _, c := range []struct{ application, user, date, want, shown string }{
		{"Europe/Berlin", "America/Los_Angeles", "2027-03-10 09:00", "2027-03-10 09:00", "2027-03-10T09:00:00-08:00"},
		{"America/New_York", "Asia/Tokyo", "2027-03-10", "2027-03-10 17:00", "2027-03-10T17:00:00+09:00"},
		{"America/New_York", "", "2027-03-10", "2027-03-10 17:00", "2027-03-10T17:00:00-05:00"},
	} {
		t.Run(c.application+" "+c.user, func(t *testing.T) {
			r := onEither(t)
			r.k.Configure(c.application, "m/d/Y", "H:i")
			user, _ := r.becomeUser("", c.user)
			task := r.p.AddTask("Zoned", nil)
			done := r.apply(change("set_due", task, "date", c.date), change("create_task", r.p.ID, "title", "New", "due", c.date))
			if got := done.Items[0].Edits[0].After.Raw; got != c.shown {
				t.Errorf("the review shows %v, want %s", got, c.shown)
			}
			r.wantField(task, "date_due", unix(done.Zone, c.want))
			r.wantField(done.Items[1].Made.ID.Number(), "date_due", unix(done.Zone, c.want))
			if r.k.Standin == nil {
				r.wantText(user.LogIn().Page(fmt.Sprint("controller=TaskViewController&action=show&task_id=", task)), "03/10/2027 "+c.want[11:])
			}
		})
	}
}

func TestClockChangesAreShownAsKanboardStoresThem(t *testing.T) {
	for zone, cases := range map[string][][2]string{
		"America/New_York": {
			{"2027-03-14 02:30", "2027-03-14T03:30:00-04:00"},
			{"2027-11-07 01:30", "2027-11-07T01:30:00-04:00"},
			{"2027-11-07T01:45:00-05:00", "2027-11-07T01:45:00-04:00"},
		},
		"Europe/Berlin":    {{"2027-03-28 02:30", "2027-03-28T03:30:00+02:00"}, {"2027-10-31 02:30", "2027-10-31T02:30:00+01:00"}},
		"America/Santiago": {{"2027-09-05 00:00", "2027-09-05T01:00:00-03:00"}},
	} {
		t.Run(zone, func(t *testing.T) {
			r := onEither(t)
			r.becomeUser("", zone)
			task := r.p.AddTask("Clocks", nil)
			for _, c := range cases {
				if got := r.apply(change("set_due", task, "date", c[0])).Items[0].Edits[0].After.Raw; got != c[1] {
					t.Errorf("%s is shown as %v, want %s", c[0], got, c[1])
				}
			}
			r.apply(change("set_due", task, "date", "2027-01-15 09:00"), change("shift_due", task, "days", 181))
			r.wantField(task, "date_due", unix(zone, "2027-07-15 09:00"))
		})
	}
}

func TestB11ADeletedSwimlaneStopsTheMove(t *testing.T) {
	r := onEither(t)
	task := r.p.AddTask("Stays", nil)
	lane := r.p.Manage("addSwimlane", params{"name": "Doomed"}).Int()
	first, second := r.propose(change("move_swimlane", task, "swimlane", lane)), r.propose(change("move_swimlane", task, "swimlane", lane))
	r.p.Manage("removeSwimlane", params{"swimlane_id": lane})
	done := r.confirm(first)
	r.wantStates(done, review.Stale)
	r.wantText(outcomes(done), "“Doomed” does not exist")
	// On SQLite this one is given the same id.
	r.p.Manage("addSwimlane", params{"name": "Another"})
	r.wantStates(r.confirm(second), review.Stale)
	r.wantField(task, "swimlane_id", r.p.Swimlane)
}

func TestB12AClosedTaskCountsOnlyIfItReallyMoved(t *testing.T) {
	r := onEither(t)
	open, closed := r.p.AddTask("Open", nil), r.p.AddTask("Closed", nil)
	r.k.Call("closeTask", params{"task_id": closed})
	done := r.apply(change("move_column", open, "column", r.p.Columns[2]), change("move_column", closed, "column", r.p.Columns[2]))
	r.wantField(open, "column_id", r.p.Columns[2])
	r.wantField(closed, "column_id", r.p.Columns[2])
	r.wantText(effects(done.Items[1]), "stays closed")
	if r.k.Standin == nil {
		return
	}
	// Older releases answer true and leave a closed task where it is.
	shown := r.propose(change("move_column", closed, "column", r.p.Columns[1]))
	r.k.Standin.FailNextWrite(standin.Fault{AfterCommit: func() {
		r.k.Standin.Edit(func(s *site.Site) { s.Tasks.Get(closed).ColumnID = r.p.Columns[2] })
	}})
	r.wantStates(r.confirm(shown), review.NeedsCheck)
}

func TestB13DayFirstDatesSurviveAReassignAndAShift(t *testing.T) {
	r := onEither(t)
	r.k.Configure("UTC", "d/m/Y", "H:i")
	task := r.p.AddTask("June", params{"date_due": "05/06/2027 00:00"})
	r.apply(change("reassign", task, "owner", sample.Zoe))
	r.wantField(task, "date_due", unix("UTC", "2027-06-05 00:00"))
	r.apply(change("shift_due", task, "days", 1))
	r.wantField(task, "date_due", unix("UTC", "2027-06-06 00:00"))
}

func TestB16ARoleThatMayNotReassign(t *testing.T) {
	r := onEither(t)
	task := r.p.AddTask("Zoë's", params{"owner_id": sample.Zoe})
	r.restrict("helper", "task_change_assignee")
	_, me := r.becomeUser("", "")
	shown := r.propose(change("reassign", task, "owner", me))
	r.p.Manage("changeProjectUserRole", params{"user_id": me, "role": "helper"})
	_, err := r.try(change("reassign", task, "owner", me))
	r.wantProblem(err, "/changes/0/task", "custom role")
	done := r.confirm(shown)
	r.wantStates(done, review.Stale)
	r.wantText(outcomes(done), "custom role")
	r.wantField(task, "owner_id", sample.Zoe)
}

// Kanboard's API refuses a custom role every call in its project, even on the user's own tasks.
// So the task that can change is in a project where the user is a plain member.
func TestB17OnlyThePermittedTaskChanges(t *testing.T) {
	r := onEither(t)
	r.restrict("own-only", "task_update_assigned")
	_, me := r.becomeUser("own-only", "")
	colleagues, restricted := r.p.AddTask("Zoë's", params{"owner_id": sample.Zoe}), r.p.AddTask("Mine", params{"owner_id": me})
	plain := r.k.NewProject()
	plain.Manage("addProjectUser", params{"user_id": me})
	own := plain.AddTask("Mine too", params{"owner_id": me})
	done := r.confirm(r.propose(change("set_due", colleagues, "date", "2027-03-10"),
		change("set_due", own, "date", "2027-03-10"), change("set_due", restricted, "date", "2027-03-10")))
	r.wantStates(done, review.Applied)
	r.wantField(own, "date_due", unix("UTC", "2027-03-10 17:00"))
	for i, task := range []int64{colleagues, restricted} {
		r.wantField(task, "date_due", 0)
		r.wantText(done.Omitted[i].Path+" "+done.Omitted[i].Reason.Text, fmt.Sprintf("/changes/%d/task Not permitted: task #%d", 2*i, task))
	}
}

func TestARoleLostJustBeforeTheWriteIsARefusal(t *testing.T) {
	r := onStandin(t)
	first, second := r.p.AddTask("First", nil), r.p.AddTask("Second", nil)
	shown := r.propose(change("set_due", first, "date", "2027-03-10"), change("set_due", second, "date", "2027-03-10"))
	r.k.Standin.SetFaults(func(request api.Request) standin.Fault {
		if request.Writes() && fmt.Sprint(request.Calls()[0].Params["id"]) == fmt.Sprint(second) {
			r.k.Standin.Edit(func(s *site.Site) { s.Projects.Get(r.p.ID).Members[sample.Dana] = site.Viewer })
		}
		return standin.Fault{}
	})
	done := r.confirm(shown)
	r.wantStates(done, review.Applied, review.Failed)
	r.wantText(outcomes(done), "does not permit")
}
