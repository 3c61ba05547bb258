package team_test

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/fixtures/standin/site"
	"graft/internal/api/membership"
	"graft/internal/api/owner"
	"graft/internal/testkit/teamtest"
)

// rig is a team's server in front of a stand-in, whose users can be changed behind its back.
type rig struct {
	*teamtest.Server
	t *testing.T
}

func newRig(t *testing.T, options teamtest.Options) rig {
	t.Parallel()
	return rig{teamtest.Start(t, kanboardtest.Standin(t, standin.Options{}), options), t}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (r rig) editUser(login string, edit func(*site.User)) {
	r.App.Standin.Edit(func(s *site.Site) { edit(s.User(login)) })
}

func (r rig) failedLogins(login string) (n int) {
	r.editUser(login, func(u *site.User) { n = u.FailedLogins })
	return n
}

// tokenLike has the form of Kanboard's own.
func tokenLike(digit string) string { return strings.Repeat(digit, 60) }

// refusalOf tries to sign in, and gives why that failed.
func refusalOf(p *teamtest.Person, login, token string) string {
	reply := p.Membership(membership.Request{Op: membership.OpSignIn, Login: login, Token: token})
	if reply.Error == nil {
		p.Member = *reply.Member
		return ""
	}
	return reply.Error.Text
}

func (r rig) wantText(got, wanted string) {
	r.t.Helper()
	if !strings.Contains(got, wanted) {
		r.t.Errorf("wanted %q in %.600q", wanted, got)
	}
}

func (r rig) wantSignedIn(p *teamtest.Person, wanted bool) {
	r.t.Helper()
	if reply := p.Own(owner.Request{Op: owner.OpOverview}); (reply.Overview != nil) != wanted {
		r.t.Errorf("%s is signed in: %v, with the error %q", p.Login, !wanted, reply.Error)
	}
}

func (r rig) wantTools(p *teamtest.Person, wanted bool) {
	r.t.Helper()
	if result := p.Tool("graft_list", nil); (result != "") != wanted {
		r.t.Errorf("the agent of %s got %.200q", p.Login, result)
	}
}

// filesWith lists the files below a folder that hold a text, or have it in their path.
func filesWith(folder, text string) (found []string) {
	_ = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, _ error) error {
		if bytes.Contains(readAndKeepOpen(path), []byte(text)) || strings.Contains(path, text) {
			found = append(found, path)
		}
		return nil
	})
	return found
}

// openFiles stay open until the tests end, since closing a descriptor of a database drops this process's locks on it.
var openFiles = make(chan *os.File, 10_000)

func readAndKeepOpen(path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	openFiles <- file
	var content bytes.Buffer
	_, _ = content.ReadFrom(file) // a folder has none
	return content.Bytes()
}

// watchOf is a feature that watches every open task.
func watchOf(title string) string {
	return `{"version": 1, "app": "kanboard", "title": "` + title + `", "places": ["own_board"],
		"queries": [{"id": "all", "from": "open_tasks"}],
		"widgets": [{"id": "list", "type": "table", "query": "all", "columns": [{"field": "title"}]}, {"id": "note", "type": "notes"}],
		"watches": [{"id": "new", "title": "New", "query": "all"}]}`
}

// propose has a person's agent propose to rename a task, and gives the review's id.
func (r rig) propose(p *teamtest.Person, task int, title string) string {
	r.t.Helper()
	text := p.Tool("graft_propose", map[string]any{"changes": []any{map[string]any{"task": task, "action": "set_title", "title": title}}})
	var result struct {
		ID string `json:"review_id"`
	}
	if json.Unmarshal([]byte(text), &result) != nil || result.ID == "" {
		r.t.Fatalf("%s cannot propose: %s", p.Login, text)
	}
	return result.ID
}

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	m.Run()
}
