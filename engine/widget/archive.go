package widget

import (
	"fmt"
	"slices"
	"strconv"

	"graft/blueprint"
	"graft/engine/value"
	"graft/engine/view"
)

// The limits of one archive.
const (
	MaxArchiveFiles = 1000
	MaxArchiveBytes = 256 << 20
	// MaxFileBytes is for one file, which an app gives only whole.
	MaxFileBytes = 32 << 20
)

// ArchiveType names the widget that downloads files.
const ArchiveType = "archive"

var archiveKind = Kind{
	Name: ArchiveType,
	Doc: fmt.Sprintf("A button that downloads the rows' files as one ZIP archive, of at most %d files and %d MB, each of at most %d MB.",
		MaxArchiveFiles, MaxArchiveBytes>>20, MaxFileBytes>>20),
	Keys:    []Key{{Name: "query", Doc: "The files, or a query of them.", Required: true}, emptyKey},
	Example: `{"id": "all", "type": "archive", "query": "files"}`,
	Compile: compileArchive,
}

// ArchiveBody is the body of an archive. Its rows list the files.
type ArchiveBody struct {
	Files int     `json:"files"`
	Bytes float64 `json:"bytes"`
	// Refusal is set if they are past a limit.
	Refusal *blueprint.Message `json:"refusal,omitempty"`

	// Entity and Entries are for whoever writes the archive.
	Entity  string         `json:"-"`
	Entries []ArchiveEntry `json:"-"`
}

// ArchiveEntry is one file of an archive.
type ArchiveEntry struct {
	ID   blueprint.ID
	Name string
	Size float64
	// Holder is the record that it is attached to.
	Holder     blueprint.ID
	HolderName string
	// Uploaded is an RFC 3339 time.
	Uploaded string
}

func compileArchive(b *Builder) Evaluator {
	entity, isRecord := b.entity()
	if !isRecord || entity.Contents == nil {
		b.Problem("query", "these rows are not files whose contents can be read", "show an entity of files, or a query of it that is not grouped")
		return nil
	}
	// They are read from the record itself, since a query may give its own fields these names.
	var fields []*Field
	for _, name := range []string{entity.Naming, entity.Contents.Size, entity.Contents.Holder, entity.Contents.Time} {
		field := b.Field("query", "self."+name)
		if declared, _ := entity.Field(name); field != nil {
			field.Label = declared.Label
		}
		fields = append(fields, field)
	}
	sheet := b.Plain(fields...)
	return func(c *Context, out *view.Widget) error {
		body := ArchiveBody{Entity: entity.Name}
		var columns [][]any
		for _, field := range append([]*Field{{Expr: sheet.self}}, fields...) {
			values, err := c.Eval(c.Rows, field.Expr)
			if err != nil {
				return err
			}
			columns = append(columns, values)
		}
		seen := map[blueprint.ID]bool{}
		for row, record := range columns[0] {
			id := blueprint.IDOf(value.Wire(record))
			if seen[id] || id.IsNew() { // a draft may copy a file, which does not exist yet
				continue
			}
			size, _ := columns[2][row].(float64)
			name, holder, uploaded := columns[1][row], columns[3][row], columns[4][row]
			seen[id], body.Files, body.Bytes = true, body.Files+1, body.Bytes+size
			body.Entries = append(body.Entries, ArchiveEntry{
				ID: id, Name: value.Text(name), Size: size, Holder: blueprint.IDOf(value.Wire(holder)), HolderName: value.Text(holder), Uploaded: value.Text(uploaded),
			})
		}
		body.Refusal = body.refusal()
		out.Body = body
		return sheet.FillPage(c, c.Rows, 0, out)
	}
}

func (a ArchiveBody) refusal() *blueprint.Message {
	if at := slices.IndexFunc(a.Entries, func(e ArchiveEntry) bool { return e.Size > MaxFileBytes }); at >= 0 {
		return new(blueprint.Say("An archive takes files of at most {size} MB, and “{name}” is larger.", "size", strconv.Itoa(MaxFileBytes>>20), "name", a.Entries[at].Name))
	}
	if a.Files > MaxArchiveFiles || a.Bytes > MaxArchiveBytes {
		return new(blueprint.Say("An archive holds at most {count} files and {size} MB.", "count", strconv.Itoa(MaxArchiveFiles), "size", strconv.Itoa(MaxArchiveBytes>>20)))
	}
	return nil
}
