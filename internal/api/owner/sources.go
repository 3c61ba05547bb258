package owner

import (
	"cmp"
	"context"
	"errors"

	"graft/internal/export"
	"graft/internal/service"
)

// The operations on declared sources. Each answers with Sources. No reply holds a secret.
const (
	OpSources       Op = "sources"
	OpDraftSource   Op = "draft_source"   // ID, which is the source's name, and Document: a manifest, a file's path, or nothing for the source as it is
	OpGrantSource   Op = "grant_source"   // Digest of a draft, Source: answers with Added too
	OpDiscardSource Op = "discard_source" // ID of a draft
	OpSourceReaders Op = "source_readers" // ID, Source.Readers
	OpRemoveSource  Op = "remove_source"  // ID
)

func (h Handler) onSources(ctx context.Context, r Request) (reply Reply, err error) {
	var added service.AddedSource
	switch r.Op {
	case OpDraftSource:
		err = h.Owner.DraftTypedSource(ctx, r.ID, r.Document)
	case OpGrantSource:
		added, err = h.Owner.GrantSource(ctx, r.Digest, r.Source)
		reply.Added = &added
	case OpDiscardSource:
		err = h.Owner.DiscardSourceDraft(ctx, r.ID)
	case OpSourceReaders:
		err = h.Owner.SetSourceReaders(ctx, r.ID, *cmp.Or(r.Source.Readers, &service.SourceReaders{}))
	case OpRemoveSource:
		err = h.Owner.RemoveSource(ctx, r.ID)
	}
	if err != nil {
		return reply, err
	}
	if reply.Sources, err = h.Owner.SourceList(ctx); err != nil {
		return reply, err
	}
	// What the owner grants must not hide a character, as in an address that only looks like another.
	var ofDrafts, ofTools error
	reply.Sources.Drafts, ofDrafts = export.VisibleCopy(reply.Sources.Drafts)
	added.Tools, ofTools = export.VisibleCopy(added.Tools)
	return reply, errors.Join(ofDrafts, ofTools)
}
