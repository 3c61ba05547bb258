package redmine_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"graft/connectors"
	"graft/connectors/redmine"
	standin "graft/fixtures/redmine"
	"graft/fixtures/redmine/site"
	faults "graft/fixtures/standin"
	"graft/internal/xslices"
)

const issueList = "/issues.json"

var meddlingSeeds = flag.Uint64("meddling-seeds", 2, "how many seeds to read Redmine with while its issues change")

// meddle makes a random change that moves issues between pages and lists.
func (r *reader) meddle(dice *rand.Rand) {
	r.server.Edit(func(s *site.Site) {
		all := s.Issues.All()
		issue := all[dice.IntN(len(all))]
		switch dice.IntN(6) {
		case 0:
			s.Issues.Remove(issue.ID)
			return
		case 1:
			issue.Status = []int64{standin.StatusNew, standin.StatusClosed}[dice.IntN(2)]
		case 2:
			issue.Private = !issue.Private
		case 3:
			issue.Project = standin.Website + dice.Int64N(4)
		case 4:
			issue.Name += "!"
		default:
			issue = s.Issues.Add(*issue)
		}
		issue.Updated = r.now()
	})
}

func TestNoIssueIsMissedWhileOthersChangeBetweenPages(t *testing.T) {
	for seed := range *meddlingSeeds {
		r := newReader(t, plainIssues(450))
		dice := rand.New(rand.NewPCG(seed, 1))
		for round := range 3 {
			var turn sync.Mutex
			r.server.SetFaults(func(standin.Request) faults.Fault {
				turn.Lock()
				defer turn.Unlock()
				r.meddle(dice)
				return faults.Fault{}
			})
			rows := r.rows(`"from": "tasks"`, "id")
			r.server.SetFaults(nil)
			r.server.Edit(func(s *site.Site) {
				for _, issue := range s.Issues.Where(func(i *site.Issue) bool { return i.Updated.Before(readerStart) }) {
					if !slices.Contains(rows, fmt.Sprint(issue.ID)) {
						t.Fatalf("seed %d, round %d: issue %d never changed, and was missed", seed, round, issue.ID)
					}
				}
			})
			r.wait(time.Minute)
			r.expectAllIssues()
			r.wait(time.Minute)
		}
	}
}

func TestTheCacheIsIncrementalAndSharedByProcesses(t *testing.T) {
	r := newReader(t, plainIssues(1500))
	count := func(r *reader, want string) func() {
		return func() { r.expect(want, `"from": "open_tasks", "aggregate": [{"as": "n", "op": "count"}]`, "n") }
	}
	var both sync.WaitGroup
	other := r.reopened(func(*redmine.Options) {})
	first := r.requestsOf(func() {
		both.Go(count(other, "999"))
		count(r, "999")()
		both.Wait()
	})
	if first[issueList] > 22 {
		t.Errorf("two processes made %d requests for 10 pages", first[issueList])
	}
	if again := r.requestsOf(count(other, "999")); len(again) > 0 {
		t.Errorf("a cached view asked for %v", again)
	}
	r.wait(time.Minute)
	if idle := r.requestsOf(count(r, "999")); idle[issueList] > 2 {
		t.Errorf("learning that nothing has changed took %v", idle)
	}
	r.delete(700)
	r.update(1, site.Change{"status_id": "5"})
	if changed := r.requestsOf(count(other, "997")); changed[issueList] > 14 {
		t.Errorf("one change and one deletion took %v", changed)
	}
}

func TestIssuesThatWereAllJustImportedAreReadOnce(t *testing.T) {
	r := newReader(t, plainIssues(900))
	r.server.Edit(func(s *site.Site) {
		for _, issue := range s.Issues.All() {
			issue.Updated = readerStart
		}
	})
	r.expectAllIssues()
	r.server.Edit(func(s *site.Site) { s.Issues.Get(899).Name = "Changed within the same second" })
	r.wait(time.Minute)
	r.expectAllIssues()
	pages := xslices.Filter(r.server.Requests(), func(request standin.Request) bool { return request.Query.Get("include") == "relations" })
	if len(pages) > 22 {
		t.Errorf("9 pages took %d requests", len(pages))
	}
}

func TestAWriteIsReadAtOnceInAnyProcess(t *testing.T) {
	r := newReader(t, plainIssues(3))
	r.expect("Issue 1", `"from": "tasks", "where": "id == 1"`, "title")
	r.server.Edit(func(s *site.Site) { s.Issues.Get(1).Name = "Renamed without a trace" })
	if err := r.reopened(func(*redmine.Options) {}).Written(1); err != nil {
		t.Fatal(err)
	}
	r.expect("Renamed without a trace", `"from": "tasks", "where": "id == 1"`, "title")
}

func TestChangesThatMoveNoTimeAreFound(t *testing.T) {
	r := newReader(t, plainIssues(900))
	r.server.Edit(func(s *site.Site) { s.Issues.Get(1).Category = 1 })
	first := func(want string) {
		t.Helper()
		r.expect(want, `"from": "open_tasks", "where": "id == 1"`, "title", "category", "spent")
	}
	first("Issue 1|Design|0")
	r.server.Edit(func(s *site.Site) {
		s.Issues.Get(1).Category = 0
		s.Categories.Remove(1)
		s.TimeEntries.Add(site.TimeEntry{Project: standin.Website, Issue: 1, User: standin.Dana, Activity: 1, Hours: 2, SpentOn: "2027-03-10", Created: readerStart, Updated: readerStart})
		s.Issues.Get(2).Name = "Edited in the database"
	})
	r.wait(time.Minute)
	first("Issue 1|-|2")
	for range 4 {
		r.wait(time.Minute)
		first("Issue 1|-|2")
	}
	r.expect("Edited in the database", `"from": "open_tasks", "where": "id == 2"`, "title")
}

func TestAnIssueDatedInTheFutureHidesNoChange(t *testing.T) {
	r := newReader(t, plainIssues(900))
	r.server.Edit(func(s *site.Site) { s.Issues.Get(5).Updated = readerStart.AddDate(1, 0, 0) })
	r.expectAllIssues()
	r.update(1, site.Change{"subject": "Changed"})
	r.expectAllIssues()
}

func TestLostAccessIsNoticed(t *testing.T) {
	r := newReader(t, plainIssues(900))
	r.expectAllIssues()
	for _, change := range []func(*site.Site){
		func(s *site.Site) { s.Issues.Get(3).Private = true },
		func(s *site.Site) { delete(s.Projects.Get(standin.Mobile).Members, standin.Dana) },
		func(s *site.Site) { s.Statuses.Get(standin.StatusInProgress).Closed = true },
		func(s *site.Site) { s.Issues.Get(9).Project = standin.Hidden },
		func(s *site.Site) { s.Projects.Get(standin.Hidden).Members[standin.Dana] = standin.Reporter },
		func(s *site.Site) { s.Roles.Get(standin.Developer).IssuesVisibility = "own" },
	} {
		r.server.Edit(change)
		r.wait(time.Minute)
		r.expectAllIssues()
	}
}

func TestNobodyIsShownWhatAnotherKeyRead(t *testing.T) {
	dana := newReader(t, standin.Team)
	sean := dana.as("sean")
	dana.create(standin.Website, site.Change{"subject": "Secret", "is_private": "1"})
	shared := dana.create(standin.Website, site.Change{"subject": "Shared", "cf_4": "900"})
	dana.update(shared, site.Change{"notes": "Secret note", "private_notes": "1"})
	dana.update(shared, site.Change{"notes": "For @dana, not mail@example.org."})
	check := func(r *reader, tasks, notes, events string) {
		t.Helper()
		r.expect(tasks, `"from": "tasks", "compute": [{"as": "budget", "expr": "custom['Budget']"}]`, "title", "budget", "comment_count")
		r.expect(notes, `"from": "comments", "compute": [{"as": "mine", "expr": "size(mentions)"}]`, "text", "mine")
		r.expect(events, `"from": "events"`, "title", "kind")
	}
	check(sean, "Secret|-|0; Shared|900|2", "Secret note|0; For @dana, not mail@example.org.|1", "Secret|created; Shared|created; Shared|commented; Shared|commented")
	sean.forOthers = true
	for _, r := range []*reader{dana, sean} {
		check(r, "Shared|-|1", "For @dana, not mail@example.org.|1", "Shared|created; Shared|commented")
		r.expect("Shared", `"from": "stays"`, "title")
		r.expect("Shared", `"from": "tasks", "at": "now"`, "title")
	}
}

func TestAPageThatFailsIsAGap(t *testing.T) {
	r := newReader(t, plainIssues(300))
	r.server.SetFaults(func(request standin.Request) faults.Fault {
		var from, to int64
		_, err := fmt.Sscanf(request.Query.Get("issue_id"), "><%d|%d", &from, &to)
		if err == nil && from <= 151 && 151 <= to && !request.Query.Has("offset") {
			return faults.Fault{Kind: faults.StatusBeforeCommit, Status: http.StatusInternalServerError}
		}
		return faults.Fault{}
	})
	shown := r.show(r.table(`"from": "open_tasks"`, "id"), connectors.Recent).View
	if len(shown.Gaps) != 1 || shown.Gaps[0].Name != "#151" || !strings.Contains(shown.Gaps[0].Reason, "HTTP 500") || shown.Widgets[0].Total != 200 {
		t.Errorf("%d issues, with the gaps %v", shown.Widgets[0].Total, shown.Gaps)
	}
	r.server.SetFaults(nil)
	r.wait(time.Minute)
	if shown = r.show(r.table(`"from": "open_tasks"`, "id"), connectors.Recent).View; len(shown.Gaps) > 0 || shown.Widgets[0].Total != 201 {
		t.Errorf("once it is mended, %d issues, with the gaps %v", shown.Widgets[0].Total, shown.Gaps)
	}
}

func TestARefusedListIsEmptyOnlyForSomeoneWhoMayViewNoIssues(t *testing.T) {
	r := newReader(t, plainIssues(3))
	r.server.SetFaults(func(request standin.Request) faults.Fault {
		if request.Query.Has("issue_id") {
			return faults.Fault{Kind: faults.StatusBeforeCommit, Status: http.StatusForbidden}
		}
		return faults.Fault{}
	})
	need := r.need(r.table(`"from": "tasks"`, "id"))
	if err := r.Sync(t.Context(), need, connectors.Recent); err == nil || !strings.Contains(err.Error(), "firewall") || len(r.read(need).Snapshot.Loading) == 0 {
		t.Errorf("a firewall's refusal gave %v", err)
	}
	r.server.Edit(func(s *site.Site) { s.Roles.Get(standin.Developer).Permissions = nil })
	r.expect("", `"from": "tasks"`, "id")
}

func TestClearanceFallsWithARoleButNotWithAProject(t *testing.T) {
	r := newReader(t, standin.Team).as("sean")
	after := func(change func(*site.Site)) int {
		r.server.Edit(change)
		r.wait(time.Minute)
		user, err := r.User(t.Context(), connectors.Anew)
		if err != nil {
			t.Fatal(err)
		}
		return user.Clearance
	}
	first := after(func(*site.Site) {})
	left := after(func(s *site.Site) { delete(s.Projects.Get(standin.Hidden).Members, standin.Sean) })
	demoted := after(func(s *site.Site) { s.Projects.Get(standin.Website).Members[standin.Sean] = standin.Developer })
	if left != first || demoted >= left {
		t.Errorf("the clearance went from %d to %d and %d", first, left, demoted)
	}
}

func TestAnIdleViewCostsOneSmallRequestEveryTenSeconds(t *testing.T) {
	r := newReader(t, plainIssues(900))
	plan := r.table(`"from": "open_tasks", "limit": 1`, "id")
	r.show(plan, connectors.Poll)
	sent := r.requestsOf(func() {
		for range 25 {
			r.wait(2 * time.Second)
			r.show(plan, connectors.Poll)
		}
	})
	if len(sent) != 1 || sent[issueList] != 5 {
		t.Errorf("50 seconds took %v", sent)
	}
}

func TestAReadingThatIsCutShortIsNotShownAndGoesOn(t *testing.T) {
	r := newReader(t, plainIssues(1500))
	need := r.need(r.table(`"from": "open_tasks"`, "id"))
	ctx, cancel := context.WithCancel(t.Context())
	var pages atomic.Int32
	r.server.SetFaults(func(request standin.Request) faults.Fault {
		if request.Query.Get("include") == "relations" && pages.Add(1) == 10 {
			cancel()
		}
		return faults.Fault{}
	})
	if err := r.Sync(ctx, need, connectors.Recent); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	if reading := r.read(need); len(reading.Snapshot.Loading) == 0 || reading.Progress == nil || reading.Trouble != "" {
		t.Errorf("a part is shown as %+v", reading)
	}
	pages.Store(100)
	r.reopened(func(*redmine.Options) {}).expect("999", `"from": "open_tasks", "aggregate": [{"as": "n", "op": "count"}]`, "n")
	if read := pages.Load() - 100; read > 11 {
		t.Errorf("the next process read %d pages", read)
	}
}

func TestALongReadingSavesItsProgressAsItGoes(t *testing.T) {
	r := newReader(t, plainIssues(1500))
	need, other := r.need(r.table(`"from": "open_tasks"`, "id")), r.reopened(func(*redmine.Options) {})
	var seen atomic.Bool
	r.server.SetFaults(func(standin.Request) faults.Fault {
		r.wait(time.Second)
		reading, err := other.Read(t.Context(), need)
		if err == nil && reading.Progress != nil && reading.Progress.Done > 0 && reading.Snapshot.Tables["tasks"].Len > 0 {
			seen.Store(true)
		}
		return faults.Fault{}
	})
	var both sync.WaitGroup
	for _, process := range []*reader{r, other} { // they take turns
		both.Go(func() { process.expect("999", `"from": "open_tasks", "aggregate": [{"as": "n", "op": "count"}]`, "n") })
	}
	both.Wait()
	if !seen.Load() {
		t.Error("no other process saw how far the reading was")
	}
}

func TestAFailedRefreshKeepsTheOldDataWithItsAge(t *testing.T) {
	r := newReader(t, plainIssues(3))
	plan := r.table(`"from": "tasks"`, "id")
	r.show(plan, connectors.Recent)
	r.wait(time.Hour)
	r.server.SetFaults(func(request standin.Request) faults.Fault {
		if request.Path == issueList {
			return faults.Fault{Kind: faults.StatusBeforeCommit}
		}
		return faults.Fault{}
	})
	err := r.Sync(t.Context(), r.need(plan), connectors.Recent)
	reading := r.read(r.need(plan))
	if err == nil || !strings.Contains(reading.Trouble, "HTTP 502") || !reading.AsOf.Equal(readerStart) || reading.Snapshot.Tables["tasks"].Len != 3 {
		t.Errorf("%v, %+v", err, reading)
	}
	r.server.SetFaults(nil)
	r.show(plan, connectors.Recent)
	if reading = r.read(r.need(plan)); reading.Trouble != "" || !reading.AsOf.Equal(r.now()) {
		t.Errorf("once it is mended: %+v", reading)
	}
}

type transport func(*http.Request) (*http.Response, error)

func (f transport) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func TestAReadThatMakesRedmineWriteGoesAlone(t *testing.T) {
	r := newReader(t, plainIssues(30))
	var mu sync.Mutex
	var inFlight, writing, recent int64
	r = r.reopened(func(o *redmine.Options) {
		o.Transport = transport(func(request *http.Request) (*http.Response, error) {
			var id, project, writes int64
			if _, err := fmt.Sscanf(request.URL.Path, "/tracker/issues/%d.json", &id); err == nil {
				project = standin.Website + (id-1)%3
			}
			_, _ = fmt.Sscanf(request.URL.Path, "/tracker/projects/%d/", &project) // it stays as it is otherwise
			mu.Lock()
			if project != 0 && project != recent {
				recent, writes = project, 1
			}
			if inFlight, writing = inFlight+1, writing+writes; writing > 0 && inFlight > 1 {
				t.Errorf("%s met a change of the recently used project", request.URL.Path)
			}
			mu.Unlock()
			time.Sleep(time.Millisecond)
			defer func() {
				mu.Lock()
				defer mu.Unlock()
				inFlight, writing = inFlight-1, writing-writes
			}()
			return r.server.RoundTrip(request)
		})
	})
	r.rows(`"from": "events"`, "id")
}

func TestAKeyThatIsResetDoesNotPassAVisitorsIssuesOffAsTheUsers(t *testing.T) {
	r := newReader(t, plainIssues(6))
	r.server.Edit(func(s *site.Site) { delete(s.Projects.Get(standin.Billing).Members, standin.Vera) })
	var reset atomic.Bool
	r = r.reopened(func(o *redmine.Options) {
		o.Transport = transport(func(request *http.Request) (*http.Response, error) {
			if reset.Load() { // Vera stands for a visitor, who sees less
				request.Header.Set("X-Redmine-API-Key", map[bool]string{true: "wrong", false: standin.KeyOf("vera")}[strings.Contains(request.URL.Path, "current")])
			}
			return r.server.RoundTrip(request)
		})
	})
	plan := r.table(`"from": "tasks"`, "id")
	r.show(plan, connectors.Poll)
	reset.Store(true)
	r.wait(10 * time.Second)
	err := r.Sync(t.Context(), r.need(plan), connectors.Poll)
	_, standing := r.User(t.Context(), connectors.Poll)
	reading := r.read(r.need(plan))
	if !errors.Is(err, connectors.ErrRefused) || !errors.Is(standing, connectors.ErrRefused) || reading.Snapshot.Tables["tasks"].Len != 6 || !reading.AsOf.Equal(readerStart) {
		t.Errorf("%v; %v; %+v", err, standing, reading)
	}
	if sent := r.requestsOf(func() { _ = r.Sync(t.Context(), r.need(plan), connectors.Recent) }); len(sent) > 0 {
		t.Errorf("the refused key was sent again at once, to %v", sent)
	}
	reset.Store(false)
	if findings := r.Diagnose(t.Context()); findings[0].Level != connectors.Fine || r.read(r.need(plan)).Trouble != "" {
		t.Errorf("with a good key, doctor finds %v", findings)
	}
}

func TestADamagedCacheIsReadAgainAndNeverHoldsTheKey(t *testing.T) {
	r := newReader(t, plainIssues(600))
	r.expectAllIssues()
	index, _ := filepath.Glob(filepath.Join(r.options.CacheDir, "*", "index"))
	blocks, _ := filepath.Glob(filepath.Join(r.options.CacheDir, "*", "blocks", "*"))
	for _, name := range append(index, blocks...) {
		if data, err := os.ReadFile(name); err != nil || strings.Contains(name+string(data), standin.Key) {
			t.Errorf("%s holds the key (%v)", name, err)
		}
	}
	if err := os.WriteFile(blocks[0], []byte("damaged"), 0o600); err != nil {
		t.Fatal(err)
	}
	other := r.reopened(func(*redmine.Options) {})
	if len(other.read(other.need(other.table(`"from": "tasks"`, "id"))).Snapshot.Loading) == 0 {
		t.Error("the blocks that are left pass for all")
	}
	other.expectAllIssues()
}

func TestTimeEntriesAreRightWhileSomeAreDeletedBetweenPages(t *testing.T) {
	r := newReader(t, plainIssues(3))
	log := func(s *site.Site) {
		s.TimeEntries.Add(site.TimeEntry{Project: standin.Website, Issue: 1, User: standin.Dana, Activity: 1, Hours: 1, SpentOn: "2027-03-09", Created: readerStart, Updated: readerStart})
	}
	r.server.Edit(func(s *site.Site) {
		for range 450 {
			log(s)
		}
	})
	var deleted int64
	r.server.SetFaults(func(request standin.Request) faults.Fault {
		if request.Path == "/time_entries.json" && request.Query.Get("offset") != "0" && deleted < 6 {
			r.server.Edit(func(s *site.Site) { // the total stays the same
				for range 3 {
					deleted++
					s.TimeEntries.Remove(deleted)
					log(s)
				}
			})
		}
		return faults.Fault{}
	})
	const totals = `"from": "time_entries", "aggregate": [{"as": "hours", "op": "sum", "field": "hours", "where": "id > 6"}, {"as": "first", "op": "min", "field": "id"}]`
	r.expect("450", totals, "hours")
	r.wait(time.Minute)
	r.expect("450|7", totals, "hours", "first")
	r.server.Edit(func(s *site.Site) { s.TimeEntries.Get(456).Hours, s.TimeEntries.Get(456).Issue = 1.5, 0 })
	r.wait(time.Minute)
	r.expect("Website|-|Dana Whitfield|Design|2027-03-09T00:00:00+01:00", `"from": "time_entries", "where": "hours == 1.5"`, "title", "task", "user", "activity", "at")
}

func TestARecordThatTookAnothersIDIsToldApart(t *testing.T) {
	r := newReader(t, plainIssues(3))
	r.expect("Issue 3|created", `"from": "events", "where": "task_id == 3"`, "title", "kind")
	witnesses, _ := r.Witnesses(t.Context(), redmine.Tasks, 3)
	isSame := func() bool {
		same, err := r.Unreplaced(t.Context(), redmine.Tasks, 3, witnesses, time.Time{})
		return same && err == nil
	}
	r.update(3, site.Change{"subject": "Renamed"})
	if !isSame() {
		t.Error("a renamed issue is taken for another")
	}
	r.wait(time.Minute)
	r.server.Edit(func(s *site.Site) {
		issue := s.Issues.Get(3)
		issue.Name, issue.Created, issue.Updated, issue.Journals = "Another", r.now(), r.now(), nil
	})
	if isSame() {
		t.Error("another issue is taken for the same")
	}
	r.expect("Issue 3|created; Issue 3|deleted; Another|created", `"from": "events", "where": "task_id == 3"`, "title", "kind")
}
