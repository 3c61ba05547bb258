package agent

import (
	"context"

	"graft/internal/export"
	"graft/internal/service"
	"graft/internal/store"
	"graft/internal/xslices"
	"graft/review"
)

const (
	noticesPerCall = 50
	// detailedWatches is how many watches of one publish are previewed with their rows.
	detailedWatches = 5
	maxPreviewText  = 160
)

type inboxArguments struct {
	NoticeID  int64  `json:"notice_id,omitempty" jsonschema:"minimum=1" jsonschema_description:"One notice; a digest comes with its text."`
	FeatureID string `json:"feature_id,omitempty" jsonschema_description:"Only this feature's."`
	Unseen    bool   `json:"unseen,omitempty" jsonschema_description:"Only those that the user has not seen."`
	Before    int64  `json:"before,omitempty" jsonschema:"minimum=1" jsonschema_description:"The next_before of the call before."`
}

func inboxTool() Tool {
	return define(Tool{
		Name: "graft_inbox",
		Description: "Read what the user's watches have found, newest first. Notices tell of new rows, digests, waiting reviews " +
			"and watches that fail. Only the user marks them seen, snoozes them or mutes a watch.",
		ReadOnly: true,
	}, inbox)
}

func inbox(ctx context.Context, s service.Agent, a inboxArguments) (reply, error) {
	if a.NoticeID != 0 {
		return oneNotice(ctx, s, a.NoticeID)
	}
	found, err := s.Inbox(ctx, store.NoticeFilter{Feature: a.FeatureID, Unseen: a.Unseen, Before: a.Before, Limit: noticesPerCall})
	if err != nil {
		return nil, err
	}
	muted, err := s.Muted(ctx)
	if err != nil {
		return nil, err
	}
	return fitted(len(found.Notices), func(kept int) reply {
		r := reply{"notices": found.Notices[:kept], "unseen": found.Unseen}
		if kept > 0 && (found.More || kept < len(found.Notices)) {
			r["next_before"] = found.Notices[kept-1].ID
		}
		if len(muted) > 0 {
			r["muted"] = muted
		}
		return r.untrusted()
	}), nil
}

func oneNotice(ctx context.Context, s service.Agent, id int64) (reply, error) {
	found, err := s.Inbox(ctx, store.NoticeFilter{IDs: []int64{id}, Snoozed: true})
	if err != nil {
		return nil, err
	}
	if len(found.Notices) == 0 {
		return nil, refusal("/notice_id", "there is no such notice", "leave it out to list them")
	}
	if found.Notices[0].Kind != store.NoticeDigest {
		return reply{"notices": found.Notices}.untrusted(), nil
	}
	digest, err := s.ReadDigest(ctx, id)
	if err != nil {
		return nil, err
	}
	return fitted(len([]rune(digest.Markdown)), func(kept int) reply {
		return reply{"notices": found.Notices, "text": clip(digest.Markdown, kept)}.untrusted()
	}), nil
}

// watchPreviews says what each watch of a published feature finds now, and when it runs.
func watchPreviews(previews []service.WatchPreview, zone string) (replies []reply) {
	for i, preview := range previews {
		r := reply{"id": preview.Watch}
		if preview.Matching != nil {
			r["matching_now"] = *preview.Matching
		}
		replies = append(replies, r)
		if i >= detailedWatches {
			continue
		}
		if preview.Schedule != "" {
			r["schedule"], r["next"] = preview.Schedule, preview.Next
		}
		if preview.Muted {
			r["muted"] = true
		}
		if preview.Kind != "digest" {
			r["note"] = "rows that match now are not news"
		}
		if len(preview.Changes) > 0 {
			r["would_propose"] = xslices.Map(preview.Changes, func(item review.Item) string { return clip(export.Item(item, zone), maxPreviewText) })
		} else if len(preview.Rows) > 0 {
			r["rows"] = xslices.Map(preview.Rows, func(text string) string { return clip(text, maxPreviewText) })
		}
	}
	return replies
}
