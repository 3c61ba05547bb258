package edit

import (
	"encoding/base64"
	"fmt"
	"strings"

	"graft/blueprint"
	"graft/connectors/kanboard/rpc"
	"graft/review"
)

type projectFile struct {
	named
	Size     rpc.Int `json:"size"`
	Uploader rpc.Int `json:"user_id"`
	Uploaded rpc.Int `json:"date"`
}

func (b *backend) projectFiles(project int64) []projectFile {
	return get[[]projectFile](b, ofProject("getAllProjectFiles", project))
}

// fileValues holds more of each file than its name, since its id may be given to a later one of that name.
func (b *backend) fileValues(project int64) review.Values {
	values := review.Values{}
	for _, f := range b.projectFiles(project) {
		values[keyFile+formatInt(f.ID)] = fmt.Sprintf("%d,%d %s", f.Uploaded, f.Size, f.Name)
	}
	return values
}

var attachReport = action{
	needs: withFiles,
	setTarget: func(d *draft) *review.Refusal {
		if d.File == nil || d.File.Text == "" {
			return refuse("There is no report to attach.")
		}
		key := keyNewFile + d.File.Name
		d.target[key], d.guards = hash(d.File.Text), []string{keyName + "project"}
		// Kanboard would keep the two under one path, if they came in the same second.
		if d.now[key] != "" && d.changes(key) {
			return atParam("name", refuse("Another report in this review is called “{name}” too.", "name", d.File.Name))
		}
		return nil
	},
	explain: func(d *draft) {
		d.description.Edits = []review.Edit{{Field: "files", Label: "File", Before: review.None(), After: review.Text(d.File.Name)}}
		d.warn("The members of “{project}” will be able to read it.", "project", string(d.inProject.Name))
		d.description.Effects = append(d.description.Effects, d.File.Caveats...)
		d.undoNote("An undo removes the file, but members may have read it by then.")
	},
	call: func(a *attempt) rpc.Call {
		file := a.order.Change.File
		return rpc.Call{Method: "createProjectFile", Params: rpc.Params{
			"project_id": a.projectID(), "filename": file.Name, "blob": base64.StdEncoding.EncodeToString([]byte(file.Text)),
		}}
	},
	made: &creation{
		duplicates: duplicateFiles,
		undo: func(order review.Order, id int64, after review.Values) blueprint.Change {
			return change(order, "remove_file", "file", id, "as", after[keyFile+formatInt(id)])
		},
	},
}

func duplicateFiles(a *attempt) (ids []int64) {
	sent := a.order.Change.File
	for _, f := range a.projectFiles(a.projectID()) {
		if f.Uploader == a.me().ID && string(f.Name) == sent.Name && int(f.Size) == len(sent.Text) {
			ids = append(ids, int64(f.ID))
		}
	}
	return ids
}

var removeFile = action{
	needs: withFiles,
	setTarget: func(d *draft) *review.Refusal {
		key := keyFile + decimal(d.Number("file"))
		if d.now[key] != d.Text("as") {
			return changedSince(fileName(d.Text("as")))
		}
		d.target[key] = ""
		return nil
	},
	explain: func(d *draft) {
		d.description.Edits = []review.Edit{{Field: "files", Label: "File", Before: review.Text(fileName(d.Text("as"))), After: review.None()}}
		d.undoNote("To have the file back, attach the report again.")
	},
	call: func(a *attempt) rpc.Call {
		id, _ := entryOf(a.order.Target, keyFile)
		return rpc.Call{Method: "removeProjectFile", Params: rpc.Params{"project_id": a.projectID(), "file_id": toInt(id)}}
	},
}

// fileName reads the name from one of fileValues.
func fileName(value string) string {
	_, name, _ := strings.Cut(value, " ")
	return name
}
