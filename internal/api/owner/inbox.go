package owner

import (
	"context"
	"errors"
	"fmt"
	"time"

	"graft/internal/api/page"
	"graft/internal/export"
	"graft/internal/service"
	"graft/internal/store"
)

// The operations on the inbox. Those that change it answer with Overview.
const (
	OpInbox   Op = "inbox"   // Inbox.Show, Inbox.Limit: answers with Inbox
	OpSeen    Op = "seen"    // Inbox.Notices or Inbox.UpTo, On
	OpSnooze  Op = "snooze"  // Inbox.Notices, Inbox.Until
	OpDigest  Op = "digest"  // Inbox.Notices, which holds one: answers with File
	OpWatches Op = "watches" // answers with Watches
	OpMute    Op = "mute"    // ID, Inbox.Watch, On
	OpQuiet   Op = "quiet"   // Inbox.Quiet
)

// InboxRequest holds the arguments of the operations on the inbox.
type InboxRequest struct {
	// Show is "new", "snoozed", or "all", which leaves out only the snoozed ones.
	Show  string `json:"show,omitempty"`
	Limit int    `json:"limit,omitempty"`

	Notices []int64 `json:"notices,omitempty"`
	// UpTo stands for every notice up to this one, so that one which arrives meanwhile stays new.
	UpTo int64 `json:"up_to,omitempty"`
	// Until is "hour", "tomorrow" or "week".
	Until string `json:"until,omitempty"`

	Watch string           `json:"watch,omitempty"`
	Quiet store.QuietHours `json:"quiet,omitzero"`
}

// Inbox is some of the notices, as a pane shows them.
type Inbox struct {
	Notices    []Notice   `json:"notices"`
	More       bool       `json:"more,omitempty"`
	Unseen     int        `json:"unseen"`
	QuietUntil *time.Time `json:"quiet_until,omitempty"`
}

// Notice is one item of the inbox, with the address of its feature while a server runs.
type Notice struct {
	store.Notice
	FeatureLink string `json:"feature_link,omitempty"`
}

// Watches is what decides when Graft speaks.
type Watches struct {
	All   []service.WatchSummary `json:"all"`
	Quiet store.QuietHours       `json:"quiet"`
}

const (
	// polledNotices is how many of the newest unseen notices each overview has.
	polledNotices = 50
	// maxListedNotices bounds one reply.
	maxListedNotices = 2000
)

func (h Handler) onInbox(ctx context.Context, r Request) (reply Reply, err error) {
	asked := r.Inbox
	switch r.Op {
	case OpInbox:
		filter := store.NoticeFilter{Unseen: asked.Show != "all", Snoozed: asked.Show == "snoozed", OnlySnoozed: asked.Show == "snoozed", Limit: min(max(asked.Limit, 1), maxListedNotices)}
		reply.Inbox, err = h.inbox(ctx, filter)
		return reply, err
	case OpWatches:
		reply.Watches, err = h.watches(ctx)
		return reply, err
	case OpDigest:
		reply.File, err = h.digest(ctx, asked.Notices)
		return reply, err
	case OpSeen:
		filter := store.NoticeFilter{IDs: append([]int64{}, asked.Notices...), Snoozed: true}
		if asked.UpTo > 0 {
			filter = store.NoticeFilter{Before: asked.UpTo + 1}
		}
		err = h.Owner.MarkSeen(ctx, filter, r.On)
	case OpSnooze:
		err = h.snooze(ctx, asked)
	case OpMute:
		err = h.Owner.Mute(ctx, store.WatchID{Feature: r.ID, Watch: asked.Watch}, r.On)
	case OpQuiet:
		err = h.Owner.SetQuietHours(ctx, asked.Quiet)
	}
	if err == nil {
		reply.Overview, err = h.overview(ctx)
	}
	return reply, err
}

func (h Handler) inbox(ctx context.Context, filter store.NoticeFilter) (*Inbox, error) {
	found, err := h.Owner.Inbox(ctx, filter)
	if err != nil {
		return nil, err
	}
	inbox := &Inbox{Notices: []Notice{}, More: found.More, Unseen: found.Unseen, QuietUntil: found.QuietUntil}
	links, features := h.Owner.Links(), map[string]*service.Feature{"": nil}
	for _, notice := range found.Notices {
		if _, loaded := features[notice.Feature]; !loaded {
			features[notice.Feature], _ = h.Owner.Feature(ctx, notice.Feature) // one that cannot be shown has no link
		}
		notice.Title, notice.Text = export.Visible(notice.Title), export.Visible(notice.Text)
		listed := Notice{Notice: notice}
		if feature := features[notice.Feature]; feature != nil {
			listed.FeatureLink = links.Feature(feature, notice.Page, nil)
		}
		inbox.Notices = append(inbox.Notices, listed)
	}
	return inbox, nil
}

func (h Handler) watches(ctx context.Context) (*Watches, error) {
	all, listing := h.Owner.Watches(ctx)
	quiet, err := h.Owner.QuietHours(ctx)
	return &Watches{All: all, Quiet: quiet}, errors.Join(listing, err)
}

func (h Handler) digest(ctx context.Context, ids []int64) (*page.File, error) {
	found, err := h.Owner.Inbox(ctx, store.NoticeFilter{IDs: append([]int64{}, ids...), Snoozed: true})
	if err != nil {
		return nil, err
	}
	if len(found.Notices) != 1 {
		return nil, fmt.Errorf("the digest %w", store.ErrNotFound)
	}
	notice := found.Notices[0]
	digest, err := h.Owner.ReadDigest(ctx, notice.ID)
	return &page.File{Name: notice.Feature + notice.At.Format("-2006-01-02-1504") + ".html", Text: digest.HTML}, err
}

// morningHour is when a notice that was put off to another day comes back.
const morningHour = 9

func (h Handler) snooze(ctx context.Context, asked InboxRequest) error {
	zone, err := time.LoadLocation(h.Owner.Status(ctx).Zone)
	if err != nil {
		return err
	}
	now := h.Owner.Now().In(zone)
	morningIn := func(days int) time.Time {
		return time.Date(now.Year(), now.Month(), now.Day()+days, morningHour, 0, 0, 0, zone)
	}
	until, known := map[string]time.Time{
		"hour": now.Add(time.Hour), "tomorrow": morningIn(1), "week": morningIn(7 - (int(now.Weekday())+6)%7),
	}[asked.Until]
	if !known {
		return fmt.Errorf("a snooze lasts an hour, or until tomorrow or next week, not %.40q", asked.Until)
	}
	return h.Owner.Snooze(ctx, asked.Notices, until)
}
