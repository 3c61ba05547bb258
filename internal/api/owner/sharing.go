package owner

import (
	"context"

	"graft/internal/store"
)

// The operations on sharing. All but OpPreviewShare answer with Overview.
const (
	OpPreviewShare Op = "preview_share" // ID: answers with Share
	OpShare        Op = "share"         // ID, Sharing, and the Revision that was previewed
	OpRelease      Op = "release"       // ID, and the Revision that was previewed
	OpSubscribe    Op = "subscribe"     // ID, Inbox.Watch, On
)

func (h Handler) onSharing(ctx context.Context, r Request) (reply Reply, err error) {
	switch r.Op {
	case OpPreviewShare:
		reply.Share, err = h.Owner.PreviewShare(ctx, r.ID)
		return reply, err
	case OpShare:
		err = h.Owner.SetSharing(ctx, r.ID, r.Revision, r.Sharing)
	case OpRelease:
		err = h.Owner.Release(ctx, r.ID, r.Revision)
	case OpSubscribe:
		err = h.Owner.Subscribe(ctx, store.WatchID{Feature: r.ID, Watch: r.Inbox.Watch}, r.On)
	}
	if err == nil {
		reply.Overview, err = h.overview(ctx)
	}
	return reply, err
}
