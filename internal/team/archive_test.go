package team_test

import (
	"archive/zip"
	"bytes"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"strings"
	"testing"

	"graft/engine/view"
	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/fixtures/standin/sample"
	"graft/fixtures/standin/site"
	"graft/internal/api/owner"
	"graft/internal/api/page"
	"graft/internal/testkit/teamtest"
)

func TestAMembersArchiveIsStreamedWithTheirOwnToken(t *testing.T) {
	k := kanboardtest.Standin(t, standin.Options{})
	project := k.NewProject()
	task := project.AddTask("Contract", nil)
	upload := func(name string) int64 {
		noise := make([]byte, 100_000)
		_, _ = rand.Read(noise) // it never fails
		return k.Call("createTaskFile", kanboardtest.Params{"project_id": project.ID, "task_id": task, "filename": name, "blob": base64.StdEncoding.EncodeToString(noise)}).Int()
	}
	upload("draft.pdf")
	s := teamtest.Start(t, k, teamtest.Options{ReaderToken: true})
	zoe := s.Join("zoe")
	feature := zoe.Publish(`{"version": 1, "title": "Files", "app": "kanboard", "places": ["task_page", "own_board"], "widgets": [{"id": "all", "type": "archive", "query": "files"}]}`)
	request, _ := json.Marshal(page.Request{Archive: &page.CSVRequest{Widget: "all", ViewRequest: page.ViewRequest{Feature: feature, Page: view.Page{"project": project.ID, "task": task}}}})
	onBoard, _ := json.Marshal(owner.Request{Op: owner.OpPage, Page: request})
	fromPage := func() teamtest.Reply {
		return zoe.Send("POST", s.URL+"__graft/call", request, "Graft-Credential", zoe.Member.Key)
	}
	filesIn := func(reply teamtest.Reply) int {
		archive, err := zip.NewReader(bytes.NewReader(reply.Body), int64(len(reply.Body)))
		if err != nil {
			return -1
		}
		return len(archive.File)
	}

	first := fromPage()
	signed := upload("signed.pdf") // it moves no stamp
	second := zoe.Send("POST", s.PaneURL+"api", onBoard, "Graft-Member", zoe.Member.Key)
	if filesIn(first) != 1 || filesIn(second) != 2 || !strings.Contains(second.Header.Get("Content-Disposition"), "Contract.zip") {
		t.Fatalf("the page got %.200q, and the own board %.200q", first.Body, second.Body)
	}
	for _, sent := range k.Standin.Calls() {
		if sent.Method == "downloadTaskFile" && sent.User != "zoe" {
			t.Errorf("a file was read as %q", sent.User)
		}
	}

	k.Standin.Edit(func(s *site.Site) { s.Files.Get(signed).Lost = true })
	if cut := fromPage(); filesIn(cut) != -1 || !bytes.Contains(cut.Body[len(cut.Body)-500:], []byte("“signed.pdf” is missing")) {
		t.Errorf("with a file lost, the answer ends in %q", cut.Body[len(cut.Body)-500:])
	}
	k.Standin.Edit(func(s *site.Site) { s.Files.Get(signed).Size = 33 << 20 })
	if refused := fromPage(); !bytes.Contains(refused.Body, []byte("at most 32 MB")) {
		t.Errorf("with a file past the limit, the answer is %.200q", refused.Body)
	}
	project.Manage("removeProjectUser", kanboardtest.Params{"user_id": sample.Zoe})
	if lost := fromPage(); filesIn(lost) != -1 || bytes.Contains(lost.Body, []byte(".pdf")) {
		t.Errorf("without access, the answer is %.200q", lost.Body)
	}
}
