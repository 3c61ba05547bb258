package edit_test

import (
	"encoding/base64"
	"maps"
	"testing"

	"graft/blueprint"
	"graft/review"
)

func attachment(project int64, name, text string) blueprint.Change {
	attach := change("attach_report", project)
	attach.File = &blueprint.File{Name: name, Text: text}
	return attach
}

// projectFiles reads the files of the rig's project, by name.
func (r *rig) projectFiles() map[string]string {
	files := map[string]string{}
	for _, file := range r.k.Call("getAllProjectFiles", params{"project_id": r.p.ID}).List() {
		encoded := r.k.Call("downloadProjectFile", params{"project_id": r.p.ID, "file_id": file.Get("id").Int()}).String()
		files[file.Get("name").String()] += string(must(base64.StdEncoding.DecodeString(encoded)))
	}
	return files
}

func TestAttachingSendsTheBytesOfTheReviewAndItsUndoRemovesOnlyThem(t *testing.T) {
	r := onEither(t)
	r.k.Call("createProjectFile", params{"project_id": r.p.ID, "filename": "plan.md", "blob": "UGxhbg=="})
	const text = "# Woche 9 🚀\r\n<b>\u200b"
	shown := r.propose(attachment(r.p.ID, "status.md", text))
	if file := must(r.ledger.File(t.Context(), shown.ID, 0)); file.Text != text || shown.Items[0].File.Text != "" || shown.Items[0].CanAlter {
		t.Errorf("the review holds %+v, and its item %+v", file, shown.Items[0])
	}
	r.wantText(effects(shown.Items[0]), "will be able to read it")
	done := r.confirm(shown)
	r.wantStates(done, review.Applied)
	if got := r.projectFiles(); !maps.Equal(got, map[string]string{"plan.md": "Plan", "status.md": text}) {
		t.Errorf("the project has %q", got)
	}
	r.undo(done)
	if got := r.projectFiles(); !maps.Equal(got, map[string]string{"plan.md": "Plan"}) {
		t.Errorf("after the undo it has %q", got)
	}
}

func TestAnUndoDoesNotRemoveAnotherFileThatHasTheID(t *testing.T) {
	r := onStandin(t)
	done := r.apply(attachment(r.p.ID, "status.md", "Ours"))
	id := r.k.Call("getAllProjectFiles", params{"project_id": r.p.ID}).List()[0].Get("id").Int()
	r.k.Call("removeProjectFile", params{"project_id": r.p.ID, "file_id": id})
	r.k.Call("createProjectFile", params{"project_id": r.p.ID, "filename": "status.md", "blob": "VGhlaXJz"})
	_, err := r.ledger.Undo(t.Context(), done.ID, nil)
	r.wantProblem(err, "/changes/0", "has changed since")
}

func TestWhatOnlyAnUndoDoesCannotBeProposed(t *testing.T) {
	r := onStandin(t)
	for _, action := range []string{"remove_file", "remove_subtask", "unlink"} {
		_, err := r.try(change(action, 1))
		r.wantProblem(err, "/changes/0/action", "there is no action")
	}
}
