package owner

import (
	"cmp"
	"context"
	"slices"

	"graft/engine"
	"graft/internal/service"
	"graft/internal/store"
	"graft/review"
)

// maxOpenListed is how many open reviews the overview lists: far more than may be pending at once.
const maxOpenListed = 200

func (h Handler) overview(ctx context.Context) (*Overview, error) {
	// The stamp is read first, so that a change during this poll shows in the next one's.
	stamp, err := h.Owner.ReviewStamp(ctx)
	if err != nil {
		return nil, err
	}
	open, err := h.Owner.Reviews(ctx, review.Filter{Open: true, Limit: maxOpenListed})
	if err != nil {
		return nil, err
	}
	saved, err := h.Owner.Features(ctx)
	if err != nil {
		return nil, err
	}
	connections := h.Owner.Statuses(ctx)
	for i, status := range connections {
		connections[i].Link = cmp.Or(h.AppLinks[status.Name], status.Link)
	}
	overview := &Overview{Connection: connections[0], Connections: connections, Open: open.Reviews, Stamp: stamp, Features: make([]Feature, len(saved))}
	for i, feature := range saved {
		overview.Features[i] = h.locate(ctx, feature)
	}
	h.addHeadings(overview.Features)
	if overview.Channels, err = h.Owner.Channels(ctx); err != nil {
		return nil, err
	}
	if overview.SourceDrafts, err = h.Owner.SourceDraftDigests(ctx); err != nil {
		return nil, err
	}
	inbox, err := h.inbox(ctx, store.NoticeFilter{Unseen: true, Snoozed: true, Limit: polledNotices})
	if err != nil {
		return nil, err
	}
	if overview.InboxStamp, err = h.Owner.InboxStamp(ctx); err != nil {
		return nil, err
	}
	overview.Inbox, overview.Sharing = *inbox, h.Owner.InTeam()
	overview.Wait, err = h.Owner.Wait(ctx)
	return overview, err
}

// addHeadings groups the features that have a tab on the board.
func (h Handler) addHeadings(features []Feature) {
	var tabs []*Feature
	var saved []store.Feature
	for i, feature := range features {
		if feature.Board != "" {
			tabs, saved = append(tabs, &features[i]), append(saved, feature.Feature)
		}
	}
	for i, heading := range h.Owner.Headings(saved) {
		tabs[i].Heading = heading
	}
}

// locate says where a feature appears, or why it cannot.
func (h Handler) locate(ctx context.Context, saved store.Feature) Feature {
	listed := Feature{Feature: saved, Places: []string{}, Watched: len(saved.Whole().Spec.Watches) > 0, Tables: len(saved.Spec.Tables) > 0}
	if saved.Archived {
		return listed
	}
	feature, err := h.Owner.Feature(ctx, saved.ID)
	if err != nil {
		listed.Trouble = service.InWords(ctx, h.Owner.Explain(err))
		return listed
	}
	listed.Places = append(listed.Places, feature.Plan.Places()...)
	listed.Outside = outsideOf(ctx, feature)
	listed.KeptOnBoard, _ = feature.KeepsOnBoard(ctx) // viewing it reports a failure
	if !saved.Hidden {
		listed.Board = boardPlace(feature)
	}
	return listed
}

// boardPlace is the place as which the board shows a feature: its own, or any that needs no record of a page.
func boardPlace(feature *service.Feature) string {
	places := feature.Plan.Places()
	if slices.Contains(places, engine.OwnBoard) {
		return engine.OwnBoard
	}
	for _, place := range feature.Catalog().Places {
		if len(place.Page) == 0 && slices.Contains(places, place.Name) {
			return place.Name
		}
	}
	return ""
}
