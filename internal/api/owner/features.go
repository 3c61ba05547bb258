package owner

import (
	"context"

	"graft/internal/api/page"
	"graft/internal/service"
	"graft/internal/store"
)

// arrange carries out an operation whose whole result shows in the overview.
func (d *Handler) arrange(ctx context.Context, r Request) (err error) {
	saved := d.service.Features()
	switch r.Op {
	case OpRestore:
		_, err = saved.Restore(ctx, r.ID, r.Revision)
	case OpRename:
		_, err = d.service.Rename(ctx, r.ID, r.Title)
	case OpReorder:
		err = saved.Reorder(ctx, r.Order)
	case OpHide:
		err = saved.SetHidden(ctx, r.ID, r.On)
	case OpArchive:
		err = saved.SetArchived(ctx, r.ID, r.On)
	case OpSetWait:
		err = d.service.SetWait(ctx, r.Seconds)
	}
	return err
}

func (d *Handler) add(ctx context.Context, r Request) (*store.Feature, error) {
	if r.Op == OpImport {
		added, err := d.service.Import(ctx, []byte(r.Document), r.Bind, service.Refresh{})
		return &added, err
	}
	added, err := d.service.AddTemplate(ctx, r.ID, r.Language)
	return &added, err
}

func (d *Handler) export(ctx context.Context, id string) (*page.File, error) {
	document, err := d.service.Export(ctx, id)
	return &page.File{Name: id + ".json", Text: string(document)}, err
}
