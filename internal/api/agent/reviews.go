package agent

import (
	"context"
	"maps"

	"graft/internal/export"
	"graft/internal/service"
	"graft/internal/service/reviewsearch"
	"graft/internal/xslices"
	"graft/review"
)

const (
	reviewsPerCall = 20
	// maxDiff bounds the difference that one item shows, in characters. The owner sees all of it.
	maxDiff = 3 * maxText
)

type reviewsArguments struct {
	ReviewID string `json:"review_id,omitempty" jsonschema_description:"One review, with every change and its outcome."`
	Search   string `json:"search,omitempty" jsonschema_description:"Words to find in the history: a title, #id, person, action, date or state."`
	Offset   int    `json:"offset,omitempty" jsonschema:"minimum=0" jsonschema_description:"The next_offset of the call before."`
	waiting
}

func reviewsTool() Tool {
	return define(Tool{
		Name: "graft_reviews",
		Description: "See what became of proposed changes to tasks. Lists and searches reviews, newest first, or gives one's " +
			"receipts, and can wait for its outcome. States are the latest, also after the user proposed a change again or undid it. " +
			"owner_note is what the user wrote on rejecting it. Only applied means that a change is made; needs_check means that nobody knows yet.",
		ReadOnly: true,
	}, reviews)
}

func reviews(ctx context.Context, s service.Agent, a reviewsArguments) (reply, error) {
	if a.ReviewID != "" {
		return awaitReview(ctx, s, a)
	}
	if a.WaitSeconds > 0 {
		return nil, refusal("/wait_seconds", "wait_seconds needs review_id", "")
	}
	listing, err := s.Reviews(ctx, review.Filter{Match: reviewsearch.Matcher(a.Search, ""), Offset: a.Offset, Limit: reviewsPerCall})
	if err != nil {
		return nil, err
	}
	return fitted(len(listing.Reviews), func(kept int) reply {
		return withNext(reply{"reviews": reviewSummaries(s, listing.Reviews[:kept])}, a.Offset+kept, listing.Total).untrusted()
	}), nil
}

func reviewReply(s service.Agent, r *service.ReviewStatus, offset int, extra reply) reply {
	items := r.Items[min(offset, len(r.Items)):]
	return fitted(max(len(items), len(r.Omitted)), func(kept int) reply {
		shown := items[:min(kept, len(items))]
		answer := withNext(reviewSummary(s, r.Summary, shown), offset+len(shown), r.Total)
		if len(r.Omitted) > 0 {
			answer["left_out_total"] = len(r.Omitted)
			answer["left_out"] = xslices.Map(r.Omitted[:min(kept, len(r.Omitted))], func(o review.Omission) string { return clip(export.Omission(o), maxText) })
		}
		if len(r.Caveats) > 0 {
			answer["caveats"] = xslices.Map(r.Caveats, func(caveat review.Message) string { return clip(caveat.Text, maxText) })
		}
		answer["user_can"] = r.Next
		if r.Awaits != "" {
			answer["awaits_review_id"] = r.Awaits
		}
		maps.Copy(answer, extra)
		return answer.untrusted()
	})
}

func reviewSummaries(s service.Agent, listed []review.Listed) []reply {
	return xslices.Map(listed, func(r review.Listed) reply { return reviewSummary(s, r.Summary, r.Preview) })
}

func reviewSummary(s service.Agent, r review.Summary, items []review.Item) reply {
	changes := xslices.Map(items, func(item review.Item) reply {
		change := reply{"state": item.State, "text": clip(export.Item(item, r.Zone), maxText)}
		if diff := export.Diff(item); diff != "" {
			change["diff"] = clip(diff, maxDiff)
		}
		return change
	})
	summary := reply{
		"review_id": r.ID, "state": r.State, "counts": r.Counts, "total": r.Total, "items": changes,
		"proposed_by": r.Proposer.Kind, "created": r.Created, "expires": r.Expires,
	}
	if app := s.AppAmongSeveral(r.Account); app != "" {
		summary["app"] = app
	}
	if r.Note != "" {
		summary["owner_note"] = r.Note
	}
	if r.Alters != "" {
		summary["alters_review_id"] = r.Alters
	}
	if r.AlteredTo != "" {
		summary["altered_to_review_id"], summary["altered"] = r.AlteredTo, "The user altered a value, which made a new review. The items are as they stand there."
	}
	return summary
}
