package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/creack/pty"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/internal/testkit"
)

// emacs gives a command that has the package loaded, and no desktop to notify.
func (u *user) emacs(args ...string) *exec.Cmd {
	if _, err := exec.LookPath("emacs"); err != nil {
		testkit.Missing(u, "Emacs")
	}
	// Go repeats a test only if a file that it has opened changes.
	for _, pattern := range []string{"emacs/*.el", "emacs/test/*.el"} {
		files, _ := filepath.Glob(testkit.Repository(pattern))
		for _, file := range files {
			_, _ = os.Stat(file)
		}
	}
	cmd := exec.Command("emacs", append([]string{"-Q", "-l", testkit.Repository("emacs/graft.el")}, args...)...)
	cmd.Env = u.with("HOME="+u.TempDir(), "LC_ALL=C.UTF-8", "TERM=vt100", "EMACS_INHIBIT_AUTOMATIC_NATIVE_COMPILATION=t").env
	return cmd
}

func TestEmacs(t *testing.T) {
	cmd := newUser(t, nil).emacs("--batch", "-l", testkit.Repository("emacs/test/graft-test.el"), "-f", "ert-run-tests-batch-and-exit")
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v:\n%s", err, output)
	}
}

// In batch mode Emacs refuses to confirm, so this types into a real one.
func TestEmacsConfirmsInATerminal(t *testing.T) {
	u := newUser(t, kanboardtest.Standin(t, standin.Options{}))
	u.ok("review", "wait", "0")
	id := u.propose(`{"action": "set_title", "task": 1, "title": "Typed in Emacs"}`)
	term := &terminal{user: u, cmd: u.emacs("-nw", "--eval", `(graft-review--open nil "`+id+`")`)}
	var err error
	if term.pty, err = pty.StartWithSize(term.cmd, &pty.Winsize{Rows: 40, Cols: 120}); err != nil {
		t.Skip("this system has no pseudo-terminals")
	}
	// An Emacs that waits for something else would otherwise hang the test, and not show its screen.
	defer time.AfterFunc(2*time.Minute, func() { _ = term.cmd.Process.Kill() }).Stop()
	t.Cleanup(func() { _ = term.cmd.Process.Kill(); _ = term.cmd.Wait(); term.pty.Close() })
	term.answer("Emacs\"", "c").answer("[y/N]", "")
	if state := u.state(id); state != "pending" {
		t.Fatalf("before the y, the review is %s", state)
	}
	term.answer("[y/N]", "y\r").answer("applied", "")
	if state := u.state(id); state != "applied" {
		t.Errorf("after the y, the review is %s", state)
	}
}
