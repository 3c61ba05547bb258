package web_test

import (
	"context"
	"database/sql"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"graft/connectors"
	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/fixtures/standin/sample"
	"graft/fixtures/standin/site"
	"graft/internal/api/page"
	"graft/internal/store"
	"graft/internal/testkit/teamtest"
	"graft/internal/transport/web"
)

const taskList = `{"version": 1, "title": "Tasks", "app": "kanboard", "queries": [{"id": "q", "from": "open_tasks"}],
	"widgets": [{"id": "w", "type": "table", "query": "q", "columns": [{"field": "title"}], "actions": [{"type": "set_due"}]}]}`

func startTeam(t *testing.T) *teamtest.Server {
	return teamtest.Start(t, kanboardtest.Standin(t, standin.Options{BasePath: "/kb"}), teamtest.Options{})
}

func sees(p *teamtest.Person, feature string) bool {
	reply := p.Ask(page.Request{Views: []page.ViewRequest{{Feature: feature}}})
	return len(reply.Results) == 1 && reply.Results[0].View != nil
}

func TestATeamsAddressServesEachMemberTheirOwn(t *testing.T) {
	s := teamtest.Start(t, kanboardtest.New(t), teamtest.Options{})
	zoe, sean, li := s.Join("zoe"), s.Join("sean"), s.Visitor("li")
	feature := zoe.Publish(taskList)
	if !sees(zoe, feature) || sees(sean, feature) || zoe.Welcome().Boot.User != sample.Zoe {
		t.Errorf("zoe sees her feature: %t; sean does: %t", sees(zoe, feature), sees(sean, feature))
	}
	if li.Member = zoe.Member; li.Welcome().Invitation == nil || sees(li, feature) {
		t.Errorf("li, who has not joined, got %+v", li.Welcome())
	}
	s.Stop()
	s.Start()
	if !sees(zoe, feature) {
		t.Error("an open page does not go on after a restart")
	}
}

func TestANewUserWithAMembersOldIDIsNoMember(t *testing.T) {
	s := startTeam(t)
	s.Join("zoe")
	s.App.Standin.Edit(func(s *site.Site) { s.User("zoe").Username = "newcomer" })
	if got := s.Visitor("newcomer").Welcome(); got.Invitation == nil {
		t.Errorf("got %+v", got)
	}
}

func TestPagesPassWhileTheDatabaseIsLockedOrBroken(t *testing.T) {
	s := startTeam(t)
	zoe := s.Join("zoe")
	expectPages := func(when string) {
		t.Helper()
		zoe.Send("GET", s.URL+"?controller=AuthController&action=logout", nil)
		zoe.LogIn()
		if got := zoe.Send("GET", s.Board(sample.Website), nil); got.Status != http.StatusOK || !strings.Contains(string(got.Body), "board-container") {
			t.Errorf("%s, the board got %d", when, got.Status)
		}
		if got := zoe.Send("GET", s.MonitorURL+"health", nil); got.Status != http.StatusServiceUnavailable || string(got.Body) != `{"database":"failing","proxy":"ok"}`+"\n" {
			t.Errorf("%s, the health check got %d %s", when, got.Status, got.Body)
		}
	}
	other, err := store.Open(t.Context(), s.Home)
	if err != nil {
		t.Fatal(err)
	}
	defer other.Close()
	lock, err := other.BeginTx(t.Context(), &sql.TxOptions{})
	if err != nil {
		t.Fatal(err)
	}
	expectPages("while it is locked")
	_ = lock.Rollback()
	_ = s.Server().Home.DB.Close()
	expectPages("while every query fails")
	if got := zoe.Send("POST", s.URL+"__graft/welcome", nil); got.Status != http.StatusServiceUnavailable || !strings.Contains(s.Logged(), "cannot tell whose page asks") {
		t.Errorf("the page's script got %d, and the log has %s", got.Status, s.Logged())
	}
}

func TestAStopCutsOffNoUpload(t *testing.T) {
	s := startTeam(t)
	body, sender := io.Pipe()
	request, _ := http.NewRequestWithContext(t.Context(), "POST", s.URL+"jsonrpc.php", body)
	request.SetBasicAuth(s.App.User, s.App.Token)
	request.Header.Set("Expect", "100-continue")
	answered := make(chan string)
	go func() {
		response, err := (&http.Transport{ExpectContinueTimeout: time.Minute}).RoundTrip(request)
		if err != nil {
			answered <- err.Error()
			return
		}
		defer response.Body.Close()
		text, _ := io.ReadAll(response.Body)
		answered <- string(text)
	}()
	fmt.Fprint(sender, `{"jsonrpc": "2.0", "id": 1, "method": "updateTask", `) // it is taken only once the server reads
	go s.Stop()
	for address := request.URL.Host; ; time.Sleep(10 * time.Millisecond) {
		connection, err := net.Dial("tcp", address)
		if err != nil {
			break
		}
		connection.Close()
	}
	fmt.Fprint(sender, `"params": {"id": 1, "title": "Whole"}}`)
	sender.Close()
	if text := <-answered; !strings.Contains(text, `"result":true`) || s.App.Task(1).Get("title").Raw != "Whole" {
		t.Errorf("got %s", text)
	}
}

func TestMetricsArePrivateAndCountByRoute(t *testing.T) {
	s := startTeam(t)
	zoe := s.Join("zoe")
	sees(zoe, zoe.Publish(taskList))
	metrics := string(zoe.Send("GET", s.MonitorURL+"metrics", nil).Body)
	for _, line := range []string{
		`graft_members{state="active"} 1`, `graft_healthy{part="database"} 1`, `graft_healthy{part="proxy"} 1`, `graft_requests_total{code="302",route="app"}`,
		`graft_requests_total{code="200",route="pane"} 2`, `graft_request_seconds_count{route="mcp"} 1`, `graft_request_seconds_count{route="page"} 1`, "go_goroutines",
	} {
		if !strings.Contains(metrics, line) {
			t.Errorf("the metrics lack %s", line)
		}
	}
	for _, address := range []string{s.URL + "metrics", s.URL + "__graft/metrics", s.PaneURL + "metrics"} {
		if strings.Contains(string(zoe.Send("GET", address, nil).Body), "graft_members") {
			t.Errorf("%s has the metrics", address)
		}
	}
}

func TestDoctorChecksTheWholeTeam(t *testing.T) {
	s := startTeam(t)
	s.Join("zoe")
	li := s.Join("li")
	s.App.Admin().Call("disableUser", kanboardtest.Params{"user_id": sample.Li})
	s.Advance(time.Minute)
	li.Tool("graft_list", struct{}{})
	expect := func(findings []connectors.Finding, wanted ...string) {
		t.Helper()
		for _, want := range wanted {
			if !strings.Contains(fmt.Sprint(findings), want) {
				t.Errorf("no %q in %v", want, findings)
			}
		}
	}
	expect(web.DiagnoseTeam(t.Context(), s.Team), "ok Home", "ok The app itself", "ok The team's address", "ok The pane",
		"ok Members 2 joined, of whom 1 can", "warning Members Kanboard refuses the token of li", "ok Login")

	s.Stop()
	stopped := s.Reopen()
	expect(web.DiagnoseTeam(t.Context(), stopped), "ok The app itself", "failure The team's address", "failure The pane")
	straight := &http.Server{Handler: s.App.Standin}
	listener, err := net.Listen("tcp", strings.Split(s.URL, "/")[2])
	if err != nil {
		t.Fatal(err)
	}
	go func() { _ = straight.Serve(listener) }()
	defer straight.Close()
	expect(web.DiagnoseTeam(t.Context(), stopped), "goes straight to the app")
}

func TestSystemdHearsOnlyFromAServerThatAnswers(t *testing.T) {
	dir, err := os.MkdirTemp("", "") // a test's own folder is too long for a socket
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(dir)
	systemd, err := net.ListenPacket("unixgram", filepath.Join(dir, "notify"))
	if err != nil {
		t.Skip(err)
	}
	defer systemd.Close()
	t.Setenv("NOTIFY_SOCKET", systemd.LocalAddr().String())
	t.Setenv("WATCHDOG_USEC", "200000")
	hear := func(within time.Duration) string {
		message := make([]byte, 100)
		_ = systemd.SetReadDeadline(time.Now().Add(within))
		n, _, _ := systemd.ReadFrom(message)
		return string(message[:max(n, 0)])
	}
	listener, err := web.Listen(0, "")
	if err != nil {
		t.Fatal(err)
	}
	s := startTeam(t)
	server, err := web.NewTeamServer(s.Team, web.TeamOptions{Listeners: web.TeamListeners{Listeners: web.Listeners{Apps: map[string]net.Listener{"kanboard": listener}}}, Log: s.Log()})
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	go server.NotifySystemd(ctx)
	if first, hung := hear(time.Minute), hear(300*time.Millisecond); first != "READY=1" || hung != "" {
		t.Errorf("heard %q, and %q while nothing answered", first, hung)
	}
	defer listener.Close()
	go func() { _ = http.Serve(listener, http.NotFoundHandler()) }()
	if got := hear(time.Minute); got != "WATCHDOG=1" {
		t.Errorf("heard %q", got)
	}
}
