package main

import (
	"bytes"
	"crypto/rand"
	"flag"
	"fmt"
	"io"
	random "math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
)

var wholeYear = flag.Bool("year", false, "simulate every day of the year, and not only the few on which most can go wrong")

// publishWatches saves a feature whose query q is the open tasks of a project that meet a condition.
func (u *user) publishWatches(project int64, condition, watches string, flags ...string) {
	u.Helper()
	got := u.run(fmt.Sprintf(`{"spec": {"version": 1, "title": "Launch", "app": "kanboard",
		"queries": [{"id": "q", "from": "open_tasks", "where": "project.id == %d && %s"}],
		"widgets": [{"id": "list", "type": "table", "query": "q"}], "watches": [%s]}}`, project, condition, watches),
		append([]string{"tool", "graft_publish"}, flags...)...)
	if got.failed {
		u.Fatal(got.stdout, got.stderr)
	}
}

// race starts ten ticks at once, kills most of them at some moment within the time given, and gives what they printed.
// One still has the clock of the last race.
func (u *user) race(last, now time.Time, within time.Duration, dice *random.Rand) (printed string, killed int) {
	var all sync.WaitGroup
	var mu sync.Mutex
	for _, clock := range append(slices.Repeat([]time.Time{now}, 9), last) {
		var stdout, stderr bytes.Buffer
		cmd := u.command("tick", "--refresh", "--now", clock.Format(time.RFC3339))
		cmd.Stdout, cmd.Stderr = &stdout, &stderr
		if err := cmd.Start(); err != nil {
			u.Fatal(err)
		}
		if dice.IntN(10) < 8 {
			defer time.AfterFunc(time.Duration(dice.Int64N(int64(within))), func() { _ = cmd.Process.Kill() }).Stop()
		}
		all.Go(func() {
			err := cmd.Wait()
			mu.Lock()
			defer mu.Unlock()
			if printed += stdout.String(); err != nil && stderr.Len() == 0 {
				killed++
			} else if err != nil {
				u.Errorf("a tick failed: %s", &stderr)
			}
		})
	}
	all.Wait()
	return printed, killed
}

func TestAYearOfCompetingProcessesGivesEachNoticeOnce(t *testing.T) {
	t.Parallel()
	berlin, _ := time.LoadLocation("Europe/Berlin")
	noon := func(day int) time.Time { return time.Date(2027, 1, day, 12, 0, 0, 0, berlin) }
	days := []int{87, 304, 365} // the clocks change on the first two
	if *wholeYear {
		days = days[:0]
		for day := 2; day <= 365; day++ {
			days = append(days, day)
		}
	}
	k := kanboardtest.Standin(t, standin.Options{})
	k.SetZone(k.User, berlin.String())
	u, project, dice := newUser(t, k), k.NewProject(), random.New(random.NewPCG(1, 2))
	returning := project.AddTask("Returning", params{"date_due": "2026-06-01 10:00"})
	for _, day := range days {
		project.AddTask(fmt.Sprint("Due on day ", day), params{"date_due": noon(day).Format(time.DateOnly) + " 10:00"})
	}
	u.publishWatches(project.ID, "overdue", `{"id": "late", "title": "Late", "query": "q"},
		{"id": "night", "title": "Night", "schedule": "30 2 * * *"}, {"id": "monday", "title": "Monday", "schedule": "0 9 * * 1"},
		{"id": "rule", "title": "Rule", "query": "q", "change": {"action": "set_priority", "priority": 3}}`, "--now", noon(1).Format(time.RFC3339))

	want, proposed, printed := map[string]int{}, map[string]int{}, ""
	within, last, kills := 300*time.Millisecond, noon(1), 0
	for step, day := range days {
		now := noon(day)
		want[fmt.Sprint("late Due on day ", day)], want[fmt.Sprint("rule Due on day ", day)] = 1, 1
		want["night "+strings.Replace(now.Format(time.DateOnly)+"T02:30", "03-28T02:30", "03-28T03:00", 1)] = 1
		if monday := now.AddDate(0, 0, -(int(now.Weekday())+6)%7); monday.After(last) {
			want["monday "+monday.Format(time.DateOnly)+"T09:00"] = 1
		}
		if step%2 == 0 {
			k.Call("closeTask", params{"task_id": returning})
		} else {
			k.Call("openTask", params{"task_id": returning})
			want["late Returning"]++
			want["rule Returning"] = 1 // it is rejected the first time
		}
		k.Standin.ResetLog()
		started := time.Now()
		text, killed := u.race(last, now, within, dice)
		// The kills are spread over however long the work takes on this machine.
		within, last, kills = time.Since(started), now, kills+killed
		printed += text + u.ok("tick", "--refresh", "--now", now.Format(time.RFC3339))
		if writes := k.Standin.WritesSent(); len(writes) > 0 {
			t.Fatalf("on day %d Graft wrote %+v", day, writes)
		}
		for _, notice := range u.parse(u.ok("inbox", "--json", "--unseen", "--limit=10")).Get("notices").List() {
			if id := notice.Get("review_id").String(); id != "" {
				for _, item := range u.parse(u.ok("review", "reject", id, "--json")).Get("items").List() {
					proposed["rule "+item.Get("subject").Get("title").String()]++
				}
			}
		}
	}

	got, reviews := proposed, 0
	for _, notice := range u.parse(u.ok("inbox", "--json")).Get("notices").List() {
		text := notice.Get("text").String()
		switch watch := notice.Get("watch").String(); notice.Get("kind").String() {
		case "digest":
			got[watch+" "+notice.Get("due").String()[:len("2006-01-02T15:04")]]++
		case "review":
			reviews++
		default:
			_, title, _ := strings.Cut(strings.TrimSuffix(text, " · "+project.Name), " ")
			got[watch+" "+title]++
		}
		if !strings.Contains(printed, text) {
			t.Errorf("no tick printed %q", text)
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if opened := u.parse(u.ok("review", "list", "--json")).Get("total").Int(); opened != int64(reviews) {
		t.Errorf("%d reviews were opened, and %d notices tell of one", opened, reviews)
	}
	t.Logf("%d days, %d processes, %d killed, %d distinct notices and proposed changes, %d reviews", len(days), 10*len(days), kills, len(got), reviews)
}

func TestTickPrintsOnlyNewsEvenBesideServe(t *testing.T) {
	t.Parallel()
	k := kanboardtest.New(t)
	u, project := newUser(t, k), k.NewProject()
	u.publishWatches(project.ID, "priority == 3", `{"id": "urgent", "title": "Urgent", "query": "q"}`)
	task := project.AddTask("Send \x1b[2J MEDIA:/notes.txt", params{"priority": 3})
	u.serving("serve")
	waitFor(t, "the notice", func() bool { return strings.Contains(u.ok("inbox"), "Urgent") })

	line := u.ok("tick")
	if want := fmt.Sprintf("Urgent: #%d Send \\u001b[2J MEDIA\u200b:/notes.txt · %s %s", task, project.Name, k.URL); !strings.HasPrefix(line, want) || strings.Count(line, "\n") != 1 {
		t.Errorf("tick printed %q", line)
	}
	if again := u.run("", "tick", "--refresh"); again != (outcome{}) {
		t.Errorf("a second tick gave %+v", again)
	}
	if told := u.run("{}", "tool", "graft_inbox").stdout; !strings.Contains(told, `"unseen":1`) || !strings.Contains(told, project.Name) {
		t.Errorf("the agent read %s", told)
	}
	u.fails(`there is no notice "7"`, "inbox", "seen", "1", "7")
	u.fails(`did you mean "urgent"`, "inbox", "mute", "launch", "urgnt")
	u.fails("two different times", "inbox", "quiet", "22:00")
	u.ok("inbox", "snooze", "1", "--for=1h")
	if left := u.parse(u.ok("inbox", "--json")).Get("notices"); left.Raw == nil || len(left.List()) > 0 {
		t.Errorf("the snoozed notice is listed in %v", left.Raw)
	}
}

func waitFor(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(500 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%s never came", what)
		}
	}
}

func TestAnEditReachesRealMailpitAndNtfy(t *testing.T) {
	mailpit, smtp, ntfy := os.Getenv("GRAFT_TEST_MAILPIT_URL"), os.Getenv("GRAFT_TEST_MAILPIT_SMTP"), os.Getenv("GRAFT_TEST_NTFY_URL")
	if mailpit == "" || smtp == "" || ntfy == "" {
		t.Skip("set GRAFT_TEST_MAILPIT_URL, GRAFT_TEST_MAILPIT_SMTP and GRAFT_TEST_NTFY_URL")
	}
	k := kanboardtest.New(t)
	u, project, topic := newUser(t, k), k.NewProject(), ntfy+"/"+rand.Text()
	u.publishWatches(project.ID, "priority == 3", `{"id": "urgent", "title": "Urgent", "query": "q"}`)
	u.ok("channels", "add", "email", "--server", smtp, "--from", "graft@example.org", "--to", "dana@example.org")
	u.with("GRAFT_CHANNEL_URL="+topic).ok("channels", "add", "ntfy")
	u.serving("serve")
	for range 5 {
		title := rand.Text()
		task := project.AddTask(title, nil)
		time.Sleep(random.N(10 * time.Second)) // so that the edit comes at any point between two polls
		k.Call("updateTask", params{"id": task, "priority": 3})
		edited := time.Now()
		for _, address := range []string{mailpit + "/api/v1/messages", topic + "/json?poll=1"} {
			waitFor(t, "a message at "+address, func() bool { return strings.Contains(fetch(t, address), title) })
		}
		t.Logf("the edit reached both after %.1f s", time.Since(edited).Seconds())
	}
}

func fetch(t *testing.T, address string) string {
	response, err := http.Get(address)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body) // what is missing is asked for again
	return string(body)
}
