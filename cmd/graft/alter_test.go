package main

import (
	"archive/zip"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"graft/fixtures/kanboardtest"
)

func TestAlteringAndRejectingWithANoteInATerminal(t *testing.T) {
	u, k, task := ownerWithTask(t, "Ship it")
	old := u.propose(`{"task": %d, "action": "set_description", "description": "Soon"}, {"task": %[1]d, "action": "set_score", "score": 3}`, task)
	u.fails("this change takes score", "review", "alter", old, "2", "8")
	u.fails("is not a number", "review", "alter", old, "2", "score=many")
	fresh := u.parse(u.ok("review", "alter", old, "2", "score=8", "--json")).Get("id").String()
	shown := u.ok("review", "reject", fresh, "--note", "Not \x1b[2Jyet")
	for _, words := range []string{"Replaces review " + old, `+ "Soon"`, "Points: 0 → 8", "The owner's note: \"Not "} {
		if !strings.Contains(shown, words) || strings.Contains(shown, "\x1b") {
			t.Errorf("%q lacks %q", shown, words)
		}
	}
	wantWrites(t, k, 0)
}

func TestAnArchiveIsPrinted(t *testing.T) {
	u, k, task := ownerWithTask(t, "Ship it")
	k.Call("createTaskFile", kanboardtest.Params{"project_id": k.Task(task).Get("project_id").Int(), "task_id": task, "filename": "a.txt", "blob": "QQ=="})
	blueprint, _ := filepath.Abs("../../fixtures/blueprints/requests/files-archive.json")
	printed := u.ok("show", blueprint, "--task", fmt.Sprint(task), "--zip", "all")
	if archive, err := zip.NewReader(strings.NewReader(printed), int64(len(printed))); err != nil || len(archive.File) != 1 {
		t.Errorf("%q: %v", printed, err)
	}
}
