package kanboard

import (
	"cmp"
	"fmt"
	"slices"

	"graft/connectors/kanboard/mirror"
	"graft/connectors/kanboard/rpc"
	"graft/internal/xslices"
)

// attachment is a file, with the id of the task or the project that holds it.
type attachment struct {
	*mirror.Item
	holder rpc.Int
}

func (b *builder) addFiles() {
	rows, _, _ := b.itemsOf(Files)
	b.addAttachments(Files, "task", Tasks, xslices.Map(rows, func(i item) attachment { return attachment{i.Item, i.task} }))
}

func (b *builder) addProjectFiles() {
	var rows []attachment
	for _, p := range b.kept.Projects {
		for i := range p.Attachments {
			rows = append(rows, attachment{&p.Attachments[i], p.ID})
		}
	}
	// On SQLite a deleted file's id is used again, so the later upload wins.
	slices.SortFunc(rows, func(x, y attachment) int { return cmp.Or(cmp.Compare(x.ID, y.ID), cmp.Compare(y.Uploaded, x.Uploaded)) })
	b.addAttachments(ProjectFiles, "project", Projects, slices.CompactFunc(rows, func(x, y attachment) bool { return x.ID == y.ID }))
}

func (b *builder) addAttachments(entity, holder, holders string, rows []attachment) {
	b.add(entity, floats(rows, func(a attachment) rpc.Int { return a.ID }), makers{
		holder:    refColumn(b, holders, rows, func(a attachment) rpc.Int { return a.holder }),
		"name":    textColumn(rows, func(a attachment) rpc.Text { return a.Name }),
		"size":    numberColumn(rows, func(a attachment) rpc.Int { return a.Size }),
		"image":   boolColumn(rows, func(a attachment) rpc.Flag { return a.Image }),
		"created": timeColumn(rows, func(a attachment) rpc.Int { return a.Uploaded }),
		"creator": refColumn(b, Users, rows, func(a attachment) rpc.Int { return a.User }),
		"url": textColumn(rows, func(a attachment) string {
			return fmt.Sprintf("%s?controller=FileViewerController&action=download&%s_id=%d&file_id=%d", b.linkBase, holder, a.holder, a.ID)
		}),
	})
}
