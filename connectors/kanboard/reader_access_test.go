package kanboard_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"graft/blueprint"
	"graft/connectors"
	"graft/connectors/kanboard"
	"graft/connectors/kanboard/rpc"
	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/fixtures/standin/api"
	"graft/fixtures/standin/sample"
	"graft/fixtures/standin/site"
)

// newReaderWorld is a world whose connector has a reader token.
func newReaderWorld(t *testing.T, data func(time.Time) *site.Site) world {
	w := newWorld(t, data)
	w.reader = w.changed(func(o *kanboard.Options) { o.Account.ReaderToken = standin.ApplicationToken })
	return w
}

// shows says whether any value of the cached data holds the text.
func (w world) shows(need connectors.Need, text string) bool {
	return strings.Contains(fmt.Sprint(everythingIn(w.read(w.demanding(need)).Snapshot)), text)
}

// keepOpen polls as an open view does, until the condition holds or the time is up. It says whether it held.
func (w world) keepOpen(need connectors.Need, limit time.Duration, holds func() bool) bool {
	const every = 2 * time.Second
	for waited := every; waited <= limit; waited += every {
		w.clock.Advance(every)
		_ = w.Sync(w.t.Context(), w.demanding(need), connectors.Poll)
		if holds() {
			return true
		}
	}
	return false
}

func TestLostAccessTakesEffectWithinAMinute(t *testing.T) {
	const secret = "Seen while it was allowed"
	need := needOf("tasks", "tasks.title", "tasks.comments", "comments.text", "groups", "groups.name")
	for name, lose := range map[string]func(*site.Site){
		"removed from the project":         func(s *site.Site) { delete(s.Projects.Get(sample.Website).Members, sample.Dana) },
		"removed from an archived project": func(s *site.Site) { delete(s.Projects.Get(sample.Website).Members, sample.Dana) },
		"token revoked":                    func(s *site.Site) { s.User(sample.User).Token = "" },
		"account disabled":                 func(s *site.Site) { s.User(sample.User).Disabled = true },
		"no longer an administrator":       func(s *site.Site) { s.User(sample.User).Admin = false },
	} {
		for _, open := range []bool{true, false} {
			t.Run(fmt.Sprint(name, ", view open: ", open), func(t *testing.T) {
				w := newReaderWorld(t, sample.Cast)
				w.Standin.Edit(func(s *site.Site) {
					s.User(sample.User).Admin, s.Projects.Get(sample.Website).Archived = true, strings.Contains(name, "archived")
					s.AddComment(s.Tasks.Get(1), site.Comment{UserID: sample.Sean, Text: secret, Visibility: site.OnlyAdmins})
					if !strings.HasPrefix(name, "removed") {
						s.AddGroup(secret, sample.Zoe)
					}
				})
				w.load(need, connectors.Recent)
				if !w.shows(need, secret) {
					t.Fatal("it was never shown")
				}
				w.Standin.Edit(lose)
				if open {
					w.keepOpen(need, time.Minute, func() bool { return false })
				} else {
					w.clock.Advance(time.Minute)
				}
				if w.shows(need, secret) {
					t.Error("the cache still shows it")
				}
				_ = w.Sync(t.Context(), need, connectors.Recent)
				w.requireNotKept(secret)
				if refusals := w.Standin.Counts().Unauthorized; refusals > 1 {
					t.Errorf("%d failed logins", refusals)
				}
			})
		}
	}
}

func TestWhatWasReadIsStillShownWhileKanboardIsDown(t *testing.T) {
	w, need := newReaderWorld(t, sample.Cast), needOf(releaseRoomFields...)
	w.load(need, connectors.Recent)
	w.clock.Advance(time.Hour)
	w.Standin.SetFaults(func(api.Request) standin.Fault { return standin.Fault{Kind: standin.StatusBeforeCommit} })
	if err := w.Sync(t.Context(), need, connectors.Recent); !errors.Is(err, rpc.ErrUnreachable) {
		t.Fatal(err)
	}
	if reading := w.read(need); reading.Trouble == "" || reading.Snapshot.Tables["tasks"].Len == 0 {
		t.Errorf("trouble %q, and %d tasks", reading.Trouble, reading.Snapshot.Tables["tasks"].Len)
	}
}

func TestARecordThatLeavesThePersonsProjectsIsNotFollowed(t *testing.T) {
	const secret = "Said out of sight"
	need := needOf("open_tasks", "open_tasks.title", "open_tasks.custom")
	for name, hide := range map[string]func(*site.Site){
		"a task moves": func(s *site.Site) {
			(&site.Editor{Site: s, User: s.User("sean")}).Transfer(s.Tasks.Get(1), s.Projects.Get(sample.Hidden), site.Placement{})
			s.Tasks.Get(1).Metadata = map[string]string{"note": secret}
		},
		"the person leaves": func(s *site.Site) {
			delete(s.Projects.Get(sample.Website).Members, sample.Dana)
			s.Tasks.Get(1).Metadata = map[string]string{"note": secret}
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newReaderWorld(t, sample.Cast)
			w.sync(need, connectors.Recent)
			w.Standin.Edit(hide)
			w.sync(w.demanding(need), connectors.Recent)
			w.requireNotKept(secret)
			if reading := w.load(need, connectors.Recent); recordsOf(reading.Snapshot, "tasks")[1] != nil || len(reading.Snapshot.Gaps) > 0 {
				t.Errorf("the task is still there, or gaps are %v", reading.Snapshot.Gaps)
			}
		})
	}
}

func TestARevokedReaderTokenIsReportedAndTheOwnTokenTakesOver(t *testing.T) {
	w, need := newReaderWorld(t, sample.Cast), needOf(releaseRoomFields...)
	w.load(need, connectors.Recent)
	w.Standin.Edit(func(s *site.Site) { s.ApplicationToken, s.Tasks.Get(1).Title = "reset", "Renamed since" })
	w.clock.Advance(2 * time.Minute)
	reading := w.load(need, connectors.Recent)
	if !w.shows(need, "Renamed since") || reading.Trouble != "" || reading.Warning == nil {
		t.Errorf("trouble %q, warning %v", reading.Trouble, reading.Warning)
	}
	w.keepOpen(need, time.Minute, func() bool { return false })
	if refusals := w.Standin.Counts().Unauthorized; refusals > rpc.Parallel {
		t.Errorf("it was sent %d times", refusals)
	}

	w.Standin.Edit(func(s *site.Site) { s.ApplicationToken = standin.ApplicationToken })
	if err := w.Reconnect(t.Context()); err != nil || w.read(need).Warning != nil {
		t.Errorf("after trying again: %v, %v", err, w.read(need).Warning)
	}
}

// logins counts the calls made with the person's own token while work runs.
func (w world) logins(work func()) (n int) {
	w.Standin.ResetLog()
	work()
	for _, call := range w.Standin.Calls() {
		if call.User == sample.User {
			n++
		}
	}
	return n
}

func TestAReaderTokenLeavesAboutOneLoginAMinute(t *testing.T) {
	w, need := newReaderWorld(t, sample.Cast), needOf(releaseRoomFields...)
	if n := w.logins(func() { w.load(need, connectors.Anew) }); n != 2 {
		t.Errorf("the first view took %d logins", n)
	}
	for name, step := range map[string]func(){
		"an open view": func() { w.sync(need, connectors.Poll) },
		"a refresh":    func() { w.another().sync(need, connectors.Anew) },
		"a write in the browser": func() {
			w.As("sean").Call("updateTask", kanboardtest.Params{"id": 1, "title": w.clock.Now().String()})
			_ = w.Written(1, sample.Website)
			w.sync(need, connectors.Poll)
		},
	} {
		w.sync(need, connectors.Anew)
		logins := w.logins(func() {
			for range 24 {
				w.clock.Advance(5 * time.Second)
				step()
			}
		})
		if logins < 2 || logins > 4 {
			t.Errorf("%s every 5 s for two minutes took %d logins", name, logins)
		}
	}
}

func TestAnyChangeShowsWithinFifteenSecondsWithAReaderToken(t *testing.T) {
	const changed = "Changed behind its back"
	room := needOf(append(releaseRoomFields, "open_tasks.column", "columns.name")...)
	everything := needAll()
	silently := map[string]func(*site.Site){
		"title":   func(s *site.Site) { s.Tasks.Get(1).Title = changed },
		"column":  func(s *site.Site) { s.Columns.Get(s.Tasks.Get(1).ColumnID).Title = changed },
		"project": func(s *site.Site) { s.Projects.Get(sample.Billing).Name = changed },
		"owner":   func(s *site.Site) { s.Users.Get(sample.Zoe).Name = changed },
		"joining": func(s *site.Site) {
			p := s.AddProject(changed)
			p.Members[sample.Dana] = site.Member
		},
	}
	details := map[string]func(*site.Site){
		"tag":      func(s *site.Site) { s.SetTags(s.Projects.Get(sample.Website), s.Tasks.Get(1), []string{changed}) },
		"custom":   func(s *site.Site) { s.Tasks.Get(1).Metadata = map[string]string{"key": changed} },
		"comment":  func(s *site.Site) { s.AddComment(s.Tasks.Get(6), site.Comment{UserID: sample.Sean, Text: changed}) },
		"subtask":  func(s *site.Site) { s.AddSubtask(s.Tasks.Get(6), site.Subtask{Title: changed}) },
		"category": func(s *site.Site) { s.Projects.Get(sample.Website).Categories[0].Name = changed },
	}
	try := func(name string, need connectors.Need, change func(*site.Site), shown func(world) bool) {
		t.Run(name, func(t *testing.T) {
			w := newReaderWorld(t, sample.Cast)
			w.load(need, connectors.Recent)
			w.Standin.Edit(change)
			if !w.keepOpen(need, 14*time.Second, func() bool { return shown(w) }) {
				t.Error("it does not show")
			}
		})
	}
	for view, need := range map[string]connectors.Need{"release room": room, "everything": everything} {
		for name, change := range silently {
			try(view+": "+name, need, change, func(w world) bool { return w.shows(need, changed) })
		}
		try(view+": deletion", need, func(s *site.Site) { s.RemoveTask(s.Tasks.Get(1)) },
			func(w world) bool { return recordsOf(w.read(need).Snapshot, "tasks")[1] == nil })
	}
	for name, change := range details {
		try(name, everything, change, func(w world) bool { return w.shows(everything, changed) })
	}
}

func TestAnIdleViewWithAReaderTokenOnlyProbes(t *testing.T) {
	w, need := newReaderWorld(t, sample.Cast), needOf("tasks", "tasks.title", "tasks.swimlane")
	w.load(need, connectors.Recent)
	w.keepOpen(need, 10*time.Second, func() bool { return false }) // the first probe also brings the categories
	version := w.read(need).Version
	w.Standin.ResetLog()
	w.keepOpen(need, 40*time.Second, func() bool { return false })
	for _, call := range w.Standin.Calls() {
		if call.Method == "getBoard" || call.Method == "searchTasks" && !strings.Contains(call.Params.Text("query"), "id:") {
			t.Fatalf("%s %v", call.Method, call.Params)
		}
	}
	// Four rounds over four projects, of open and of closed tasks.
	if probes := w.Standin.Counts().ByMethod["getAllTasks"]; probes != 32 || w.read(need).Version != version {
		t.Errorf("%d probes, and the data went from %s to %s", probes, version, w.read(need).Version)
	}
}

func TestTheReadsBeforeAWriteUseThePersonsOwnToken(t *testing.T) {
	w, need := newReaderWorld(t, sample.Cast), needOf("open_tasks", "open_tasks.title", "open_tasks.custom")
	w.load(need, connectors.Recent)
	need = w.demanding(need)
	need.Reread = map[string][]blueprint.ID{kanboard.Tasks: {blueprint.NumberID(1)}}
	w.Standin.ResetLog()
	w.sync(need, connectors.Reread)
	var calls []string
	for _, call := range w.Standin.Calls() {
		calls = append(calls, call.User+" "+call.Method)
	}
	if diff := cmp.Diff([]string{"dana getMyProjects", "dana searchTasks", "dana getTaskMetadata"}, calls); diff != "" {
		t.Error(diff)
	}
}
