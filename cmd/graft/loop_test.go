package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin/sample"
	"graft/internal/testkit/browsertest"
	"graft/internal/testkit/pagetest"
)

const (
	firstRow   = "[data-widget=overdue] tbody tr:first-child "
	overdueBox = "[data-widget=overdue] [type=search]"
)

// mcpSession starts `graft mcp`.
func (u *user) mcpSession() *mcp.ClientSession {
	cmd := u.command("mcp")
	cmd.Stderr = u.printed
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).Connect(u.Context(), &mcp.CommandTransport{Command: cmd}, nil)
	if err != nil {
		u.Fatal(err)
	}
	u.Cleanup(func() { session.Close() })
	return session
}

// mcpClient gives the function that calls a tool over MCP.
func (u *user) mcpClient() func(tool string, arguments params) value {
	session := u.mcpSession()
	return func(tool string, arguments params) value {
		u.Helper()
		result, err := session.CallTool(u.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
		if err != nil || result.IsError {
			u.Fatalf("%s: %+v, %v", tool, result, err)
		}
		text := result.Content[0].(*mcp.TextContent).Text
		fmt.Fprint(u.printed, text)
		return u.parse(text)
	}
}

func (u *user) document(path string) any {
	data, err := os.ReadFile(path)
	if err != nil {
		u.Fatal(err)
	}
	return u.parse(string(data)).Raw
}

// roomFromAPI works the release room's figures out from Kanboard's own replies.
func roomFromAPI(k *kanboardtest.Target, zone *time.Location) (figures []string, lateByOwner map[int64]int64) {
	var open, late, unowned int
	lateByOwner = map[int64]int64{}
	for _, project := range k.Call("getMyProjects", nil).List() {
		columns := map[int64]string{}
		for _, column := range k.Call("getColumns", params{"project_id": project.Get("id").Int()}).List() {
			columns[column.Get("id").Int()] = column.Get("title").String()
		}
		for _, task := range k.Call("getAllTasks", params{"project_id": project.Get("id").Int(), "status_id": 1}).List() {
			open++
			if task.Get("owner_id").Int() == 0 {
				unowned++
			}
			deadline := time.Unix(task.Get("date_due").Int(), 0).In(zone)
			if deadline.Format("15:04") == "00:00" {
				deadline = deadline.AddDate(0, 0, 1)
			}
			if task.Get("date_due").Int() != 0 && deadline.Before(time.Now()) && columns[task.Get("column_id").Int()] != "Done" {
				late++
				lateByOwner[task.Get("owner_id").Int()]++
			}
		}
	}
	return []string{fmt.Sprint(open), fmt.Sprint(late), fmt.Sprint(unowned)}, lateByOwner
}

func TestAskSeeReviewWrite(t *testing.T) {
	browser, k := browsertest.Open(t), kanboardtest.New(t)
	k.Configure("America/New_York", "m/d/Y", "H:i")
	k.SetZone(k.User, "Asia/Tokyo")
	tokyo, _ := time.LoadLocation("Asia/Tokyo")
	const title = `Qx <img src=x onerror="alert(1)">`
	project := k.NewProject()
	task := project.AddTask(title, params{"owner_id": sample.AlexKim, "date_due": "2020-01-01 09:00"})
	project.AddTask("The namesake's", params{"owner_id": sample.OtherAlexKim, "date_due": "2020-01-02 09:00"})
	u := newUser(t, k)
	u.ok("review", "wait", "0")

	// The agent publishes, and sees what the API holds.
	call := u.mcpClient()
	if refused := call("graft_publish", params{"spec": params{}}); refused.Get("ok").Bool() || len(refused.Get("problems").List()) < 4 {
		t.Errorf("an empty blueprint gave %v", refused.Raw)
	}
	id := call("graft_publish", params{"spec": u.document(releaseRoom)}).Get("feature_id").String()
	figures, lateByOwner := roomFromAPI(k, tokyo)
	shown := map[int64]int64{}
	for _, row := range call("graft_data", params{"feature_id": id, "widget": "owners"}).Get("rows").List() {
		shown[row.Get("owner").Get("id").Int()] = row.Get("tasks").Int()
	}
	if diff := cmp.Diff(lateByOwner, shown); diff != "" {
		t.Errorf("overdue by owner:\n%s", diff)
	}

	// So does the user, inside Kanboard's dashboard.
	app, paneLink := u.serving("serve")
	site := pagetest.Site{URL: app}
	site.LogIn(browser, k.User)
	browser.ClickText("[data-graft-entry] a", "Release room")
	browser.Wait(firstRow)
	if diff := cmp.Diff(figures, browser.Texts("[data-widget=summary] .graft-metric-value")); diff != "" {
		t.Error(diff)
	}
	browser.WaitText("[data-widget=owners]", "Alex Kim (alex.kim)")
	browser.WaitText("[data-widget=owners]", "Alex Kim (akim2)")

	// Two changes are proposed in the page, and nothing is written.
	browser.Type(overdueBox, "Qx")
	browser.WaitText(firstRow, title)
	browser.ClickText(firstRow+"button", "Reassign")
	browser.Set(".graft-popup select", "Zoë Müller-Ødegård")
	browser.ClickText(".graft-popup button", "Add to draft")
	browser.ClickText(firstRow+"button", "Set due date")
	browser.Set(".graft-popup [type=date]", "2037-03-10")
	browser.Set(".graft-popup [type=time]", "17:00")
	browser.ClickText(".graft-popup button", "Add to draft")
	browser.ClickText(".graft-drafts button", "Send for review")
	browser.Wait(firstRow + "[data-state=pending]")
	if owner := k.Task(task).Get("owner_id").Int(); owner != sample.AlexKim {
		t.Fatalf("the owner became %d before the confirm", owner)
	}
	fmt.Fprint(u.printed, browsertest.Eval[string](browser, "document.documentElement.outerHTML"))

	// The owner confirms in the pane. A revision then appears in the same document.
	pane := browser.NewTab()
	pane.Go(paneLink)
	pane.WaitText(".review-items", title)
	pane.ClickText("[name=confirm]", "Confirm 2 changes")
	browser.WaitText(".graft-drafts", "2 of 2 changes applied")
	browser.Exec("window.sameDocument = true")
	call("graft_publish", params{"feature_id": id, "base_revision": 1, "edits": []params{{"in": "widgets", "put": params{
		"id": "owners", "type": "bar", "title": "Points at risk", "query": "by_owner", "x": "owner", "y": []string{"points"},
	}}}})
	browser.WaitText("[data-widget=owners]", "Points at risk")
	browser.Until(`window.sameDocument && deep(%s).value === "Qx"`, overdueBox)

	browser.Go(site.Task(task))
	browser.WaitText("#task-summary", "Zoë Müller-Ødegård")
	browser.WaitText("#task-summary", "03/10/2037 17:00")
	if due, want := k.Task(task).Get("date_due").Int(), time.Date(2037, 3, 10, 17, 0, 0, 0, tokyo); due != want.Unix() {
		t.Errorf("due %v, want %v", time.Unix(due, 0).In(tokyo), want)
	}
}

func TestPreviewOpensTheReleaseRoomAndAppliesAReassign(t *testing.T) {
	browser, u := browsertest.Open(t), newUser(t, nil)
	app, paneLink := u.serving("preview")
	browser.Go(app)
	browser.ClickText(firstRow+"button", "Reassign")
	browser.Set(".graft-popup select", "None")
	task := browsertest.Eval[string](browser, `deep(%s).href`, firstRow+"a")
	browser.ClickText(".graft-popup button", "Send for review")

	pane := browser.NewTab()
	pane.Go(paneLink)
	pane.ClickText("[name=confirm]", "Confirm")
	browser.Wait(firstRow + "[data-state=applied]")
	browser.Go(task)
	browser.WaitText("#task-summary", "Nobody")
	if _, err := os.Stat(u.home); err == nil {
		t.Error("the preview used the real home")
	}
}

func TestPreviewFollowsItsFile(t *testing.T) {
	browser, u := browsertest.Open(t), newUser(t, nil)
	room, _ := os.ReadFile(releaseRoom)
	file := filepath.Join(t.TempDir(), "mine.json")
	save := func(text string) {
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	save(string(room))
	app, _ := u.serving("preview", file)
	browser.Go(app)
	browser.WaitText("[data-widget=owners]", "Overdue by owner")

	save("{,")
	for !strings.Contains(u.printed.String(), "line 1, column 2") {
		browser.WaitText("[data-widget=owners]", "Overdue by owner")
		time.Sleep(50 * time.Millisecond)
	}
	save(strings.Replace(string(room), "Overdue by owner", "Who is late", 1))
	browser.WaitText("[data-widget=owners]", "Who is late")
}

func TestServeOpenFindsTheRunningServer(t *testing.T) {
	t.Parallel()
	u := newUser(t, nil)
	_, pane := u.serving("serve", "--sample")
	port := strings.Split(strings.TrimPrefix(pane, "http://127.0.0.1:"), "/")[0]
	// With no PATH, no browser can start.
	again := u.with("PATH=").run("", "serve", "--sample", "--open", "--pane-port", port)
	if again.failed || !strings.Contains(again.stdout, pane) || !strings.Contains(again.stderr, "already running") {
		t.Errorf("%+v", again)
	}
}
