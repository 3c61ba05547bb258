package main

import (
	"fmt"
	"strings"
	"testing"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/fixtures/standin/sample"
)

const (
	reassign = `{"task": %d, "action": "reassign", "owner": %d}`
	question = "[y/N] "
)

func ownerWithTask(t *testing.T, title string) (*user, *kanboardtest.Target, int64) {
	t.Parallel()
	k := kanboardtest.Standin(t, standin.Options{})
	u, task := newUser(t, k), k.NewProject().AddTask(title, nil)
	u.ok("review", "wait", "0")
	k.Standin.ResetLog()
	return u, k, task
}

func wantWrites(t *testing.T, k *kanboardtest.Target, want int) {
	t.Helper()
	if writes := k.Standin.WritesSent(); len(writes) != want {
		t.Fatalf("%d writes, want %d: %v", len(writes), want, writes)
	}
}

func TestConfirmNeedsATerminalAndATypedYes(t *testing.T) {
	u, k, task := ownerWithTask(t, "Ship \x1b]0;owned\a\x1b[2J<b>it</b>")
	review := u.propose(reassign, task, sample.Zoe)

	if piped := u.run("y\n", "review", "confirm", review); !piped.failed || !strings.Contains(piped.stderr, "needs a terminal") {
		t.Errorf("piped: %+v", piped)
	}
	declined := u.inTerminal("review", "confirm", review).answer(question, "\n").end()
	if !declined.failed || strings.ContainsAny(declined.stdout, "\x1b\a") || !strings.Contains(declined.stdout, "<b>it</b>") {
		t.Errorf("declined: %+v", declined)
	}
	elsewhere := u.with("GRAFT_KANBOARD_USER=sean").inTerminal("review", "confirm", review).end()
	if !elsewhere.failed || !strings.Contains(elsewhere.stdout, "another account") {
		t.Errorf("as another account: %+v", elsewhere)
	}
	wantWrites(t, k, 0)

	if got := u.inTerminal("review", "confirm", review).answer(question, "y\n").end(); got.failed || k.Task(task).Get("owner_id").Int() != sample.Zoe {
		t.Fatalf("confirmed: %+v", got)
	}
	if again := u.inTerminal("review", "confirm", review).end(); again.failed || strings.Contains(again.stdout, question) {
		t.Errorf("a second confirm: %+v", again)
	}
	wantWrites(t, k, 1)

	undo := u.parse(u.ok("review", "undo", review, "--json")).Get("id").String()
	wantWrites(t, k, 1)
	u.inTerminal("review", "confirm", undo).answer(question, "y\n").end()
	if owner := k.Task(task).Get("owner_id").Int(); owner != 0 || !strings.Contains(u.ok("review", "list", "--search", "zoë"), undo) {
		t.Errorf("after the undo the owner is %d", owner)
	}
}

func TestTwentyConfirmsAtOnceWriteOnce(t *testing.T) {
	u, k, task := ownerWithTask(t, "Once")
	review := u.propose(reassign, task, sample.Zoe)
	terminals := make([]*terminal, 20)
	for i := range terminals {
		terminals[i] = u.inTerminal("review", "confirm", review)
	}
	for _, term := range terminals {
		term.answer(question, "")
	}
	for _, term := range terminals {
		fmt.Fprintln(term.pty, "y")
	}
	for _, term := range terminals {
		if got := term.end(); got.failed || !strings.Contains(got.stdout, review+": applied") {
			t.Errorf("%+v", got)
		}
	}
	wantWrites(t, k, 1)
}

func TestAConfirmDuringTheWaitGivesTheFirstOutcome(t *testing.T) {
	u, k, task := ownerWithTask(t, "Twice")
	u.ok("review", "wait", "4")
	review := u.propose(reassign, task, sample.Zoe)
	first := u.inTerminal("review", "confirm", review).answer(question, "y\n").answer("Ctrl-C cancels", "")
	if second := u.inTerminal("review", "confirm", review).end(); second.failed || !strings.Contains(second.stdout, review+": applied") {
		t.Errorf("%+v", second)
	}
	first.end()
	if late := u.run("", "review", "reject", review); !late.failed || !strings.Contains(late.stderr, "too late for 1 of its 1") {
		t.Errorf("a reject after the write: %+v", late)
	}
	wantWrites(t, k, 1)
}

func TestInterruptDuringTheWaitCancels(t *testing.T) {
	u, k, task := ownerWithTask(t, "Second thoughts")
	u.ok("review", "wait", "8")
	review := u.propose(reassign, task, sample.Zoe)
	got := u.inTerminal("review", "confirm", review).answer(question, "y\n").answer("Ctrl-C cancels", "\x03").end()
	if state := u.state(review); !got.failed || state != "rejected" {
		t.Errorf("%s: %+v", state, got)
	}
	wantWrites(t, k, 0)
}

func TestDroppedChangesAreNotSent(t *testing.T) {
	u, k, task := ownerWithTask(t, "Half")
	review := u.propose(reassign+`, {"task": %[1]d, "action": "close"}`, task, sample.Zoe)
	if got := u.inTerminal("review", "confirm", review, "--drop", "2").answer("Apply 1 of 2", "y\n").end(); got.failed {
		t.Fatalf("%+v", got)
	}
	if !k.Task(task).Get("is_active").Bool() || u.state(review) != "applied" {
		t.Error("the dropped change was made")
	}
	wantWrites(t, k, 1)
}

func TestAConfirmThatIsStoppedSaysWhatWasSentAndCanBeRenewed(t *testing.T) {
	u, k, task := ownerWithTask(t, "Cut short")
	review := u.propose(reassign+`, {"task": %[1]d, "action": "comment", "text": "Once"}`, task, sample.Zoe)
	arrived, release := make(chan bool), make(chan bool)
	k.Standin.FailNextWrite(standin.Fault{AfterCommit: func() { arrived <- true; <-release }})
	term := u.inTerminal("review", "confirm", review).answer(question, "y\n")
	<-arrived
	term.answer("", "\x03").answer("Of 2 confirmed: 0 applied, 1 sent with an unknown outcome, 1 not made.", "")
	close(release)
	got := term.end()
	if !got.failed || !strings.Contains(got.stdout, "Of 2 confirmed: 1 applied, 0 sent") || !strings.Contains(got.stdout, "graft review renew "+review) {
		t.Fatalf("%+v", got)
	}
	renewal := u.parse(u.ok("review", "renew", review, "--json")).Get("id").String()
	u.fails("graft review reject "+renewal, "review", "reject", review)
	u.inTerminal("review", "confirm", renewal).answer(question, "y\n").end()
	u.fails("Nothing in this review is left to propose again", "review", "renew", review)
	if state := u.state(review); state != "applied" {
		t.Errorf("the first review is %s", state)
	}
	wantWrites(t, k, 2)
}

func TestDroppingEveryChangeSendsNone(t *testing.T) {
	u, k, task := ownerWithTask(t, "Nothing")
	review := u.propose(reassign, task, sample.Zoe)
	term := u.inTerminal("review", "confirm", review, "--drop", "1")
	fmt.Fprintln(term.pty, "y")
	if got := term.end(); !got.failed || !strings.Contains(got.stdout, "keep at least one") {
		t.Errorf("%+v", got)
	}
	wantWrites(t, k, 0)
}

func TestALostWriteNeedsACheckAndIsNeverResent(t *testing.T) {
	u, k, task := ownerWithTask(t, "Lost")
	review := u.propose(reassign, task, sample.Zoe)
	k.Standin.FailNextWrite(standin.Fault{Kind: standin.LandLate})
	if got := u.inTerminal("review", "confirm", review).answer(question, "y\n").end(); !got.failed || u.state(review) != "needs_check" {
		t.Fatalf("%+v", got)
	}
	u.inTerminal("review", "confirm", review).end()
	if _, err := k.Standin.LandLateWrites(); err != nil {
		t.Fatal(err)
	}
	if checked := u.ok("review", "check", review); !strings.Contains(checked, review+": applied") {
		t.Error(checked)
	}
	wantWrites(t, k, 1)
}

func TestTheSampleKeepsAConfirmedChange(t *testing.T) {
	t.Parallel()
	u := newUser(t, nil)
	u.ok("--sample", "review", "wait", "0")
	opened := u.run(`{"changes": [{"task": 116, "action": "set_title", "title": "Kept"}]}`, "--sample", "tool", "graft_propose")
	u.inTerminal("--sample", "review", "confirm", u.parse(opened.stdout).Get("review_id").String()).answer(question, "y\n").end()
	for _, flags := range [][]string{{"--sample"}, {"--sample", "--refresh"}} {
		found := u.run(`{"queries": [{"from": "tasks", "where": "title == 'Kept'"}]}`, append(flags, "tool", "graft_data")...)
		if u.parse(found.stdout).Get("total").Int() != 1 {
			t.Errorf("%s: %s", flags, found.stdout)
		}
	}
}
