package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/creack/pty"
	"github.com/rogpeppe/go-internal/testscript"

	"graft/fixtures/kanboardtest"
)

// TestMain puts this test binary on the PATH as graft, so that every test runs real processes.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"graft": main}) }

const releaseRoom = "../../connectors/templates/release-room.json"

type (
	value  = kanboardtest.Value
	params = kanboardtest.Params
)

// user runs graft in a home of their own. When the test ends, the token must be in no output and no file.
type user struct {
	*testing.T
	home    string
	env     []string
	printed *sharedBuffer
}

type sharedBuffer struct {
	sync.Mutex
	text bytes.Buffer
}

func (b *sharedBuffer) Write(p []byte) (int, error) {
	b.Lock()
	defer b.Unlock()
	return b.text.Write(p)
}

func (b *sharedBuffer) String() string {
	b.Lock()
	defer b.Unlock()
	return b.text.String()
}

func newUser(t *testing.T, k *kanboardtest.Target) *user {
	u := &user{T: t, home: filepath.Join(t.TempDir(), "home"), printed: &sharedBuffer{}}
	u.env = []string{"PATH=" + os.Getenv("PATH"), "TMPDIR=" + t.TempDir(), "TZ=Pacific/Honolulu", "GRAFT_HOME=" + u.home}
	if k == nil {
		return u
	}
	t.Cleanup(func() { u.keptSecret(k.Token) })
	return u.with("GRAFT_KANBOARD_URL="+k.URL, "GRAFT_KANBOARD_USER="+k.User, "GRAFT_KANBOARD_TOKEN="+k.Token,
		"GRAFT_KANBOARD_CA_FILE="+k.CAFile, "GRAFT_KANBOARD_AUTH_HEADER="+k.AuthHeader)
}

func (u *user) with(variables ...string) *user {
	changed := *u
	changed.env = append(append([]string{}, u.env...), variables...)
	return &changed
}

func (u *user) keptSecret(token string) {
	if strings.Contains(u.printed.String(), token) {
		u.Error("the token was printed")
	}
	_ = filepath.WalkDir(u.home, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if data, _ := os.ReadFile(path); entry.Name() != "account.json" && bytes.Contains(data, []byte(token)) {
			u.Errorf("the token is in %s", path)
		}
		if info, err := entry.Info(); err == nil && info.Mode().Perm()&0o077 != 0 {
			u.Errorf("others can read %s: %v", path, info.Mode())
		}
		return nil
	})
}

func (u *user) command(args ...string) *exec.Cmd {
	cmd := exec.Command("graft", args...)
	cmd.Env = u.env
	return cmd
}

type outcome struct {
	stdout, stderr string
	failed         bool
}

func (u *user) run(stdin string, args ...string) outcome {
	var stdout, stderr bytes.Buffer
	cmd := u.command(args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	err := cmd.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) {
		u.Errorf("graft %s: %v\n%s", args, err, &stderr)
	}
	fmt.Fprint(u.printed, &stdout, &stderr)
	return outcome{stdout.String(), stderr.String(), err != nil}
}

func (u *user) ok(args ...string) string {
	u.Helper()
	got := u.run("", args...)
	if got.failed {
		u.Fatalf("graft %s: %s%s", args, got.stdout, got.stderr)
	}
	return got.stdout
}

// fails checks that a command prints no data, and a message with these words.
func (u *user) fails(words string, args ...string) {
	u.Helper()
	if got := u.run("", args...); !got.failed || got.stdout != "" || !strings.Contains(got.stderr, words) {
		u.Errorf("graft %s: want a failure with %q, got %+v", args, words, got)
	}
}

func (u *user) parse(text string) (v value) {
	u.Helper()
	if err := json.Unmarshal([]byte(text), &v.Raw); err != nil {
		u.Fatalf("%v: %s", err, text)
	}
	return v
}

// propose opens a review as the agent, and gives its id.
func (u *user) propose(changes string, args ...any) string {
	u.Helper()
	got := u.run(fmt.Sprintf(`{"changes": [`+changes+`]}`, args...), "tool", "graft_propose")
	if got.failed {
		u.Fatal(got.stdout, got.stderr)
	}
	return u.parse(got.stdout).Get("review_id").String()
}

func (u *user) state(review string) string {
	u.Helper()
	return u.parse(u.ok("review", "show", review, "--json")).Get("state").String()
}

// terminal is a command running in a terminal.
type terminal struct {
	*user
	cmd    *exec.Cmd
	pty    *os.File
	screen string
}

func (u *user) inTerminal(args ...string) *terminal {
	term := &terminal{user: u, cmd: u.command(args...)}
	var err error
	if term.pty, err = pty.Start(term.cmd); errors.Is(err, pty.ErrUnsupported) {
		u.Skip("this system has no pseudo-terminals")
	} else if err != nil {
		u.Fatal(err)
	}
	u.Cleanup(func() { _ = term.cmd.Process.Kill(); term.pty.Close() })
	return term
}

// readUntil reads until the screen holds words, or the command ends.
func (t *terminal) readUntil(words string) bool {
	for chunk := make([]byte, 4096); !strings.Contains(t.screen, words); {
		n, err := t.pty.Read(chunk)
		t.screen += string(chunk[:n])
		if err != nil {
			return false
		}
	}
	return true
}

func (t *terminal) answer(prompt, keys string) *terminal {
	t.Helper()
	if !t.readUntil(prompt) {
		t.Fatalf("no %q in:\n%s", prompt, t.screen)
	}
	fmt.Fprint(t.pty, keys)
	return t
}

func (t *terminal) end() outcome {
	t.readUntil("\x00")
	fmt.Fprint(t.printed, t.screen)
	return outcome{stdout: t.screen, failed: t.cmd.Wait() != nil}
}

// serving starts `serve` or `preview` on free ports, and gives the two links that it prints.
func (u *user) serving(args ...string) (app, pane string) {
	u.Helper()
	cmd := u.command(append([]string{args[0], "--port=0", "--pane-port=0"}, args[1:]...)...)
	cmd.Stderr = u.printed
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		u.Fatal(err)
	}
	u.Cleanup(func() {
		_ = cmd.Process.Signal(os.Interrupt)
		if err := cmd.Wait(); err != nil {
			u.Errorf("graft %s ended with %v:\n%s", args, err, u.printed)
		}
	})
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		words := strings.Fields(lines.Text())
		if words[0] == "Owner" {
			return app, words[2]
		}
		app = words[1]
	}
	u.Fatalf("graft %s printed no links:\n%s", args, u.printed)
	return "", ""
}
