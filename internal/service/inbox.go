package service

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"
	"time"

	"graft/blueprint"
	"graft/engine"
	"graft/internal/store"
	"graft/internal/xslices"
)

// Inbox is some of a person's notices, with what is known of the rest.
type Inbox struct {
	// Notices are newest first.
	Notices []store.Notice `json:"notices"`
	// More says that the limit left older ones out.
	More bool `json:"more,omitempty"`
	// Unseen counts all the notices that are neither seen nor snoozed, whatever the filter. Counts has the same by feature.
	Unseen int            `json:"unseen"`
	Counts map[string]int `json:"counts"`
	// QuietUntil is set during the quiet hours, to their end. Nothing should be announced before then.
	QuietUntil *time.Time `json:"quiet_until,omitempty"`
}

// person is whose inbox and watches these are.
func (s *workspace) person() string {
	return cmp.Or(s.config.Member, s.config.Person, s.main().Account)
}

func (s *workspace) notices() *store.Notices {
	return store.NewNotices(s.home.DB, s.person()).Withholding(s.closedApps())
}

// raise puts notices in the inbox and the outbox, within the transaction that records what caused them.
func (s *workspace) raise(ctx context.Context, tx *sql.Tx, notices []store.Notice) error {
	if err := s.notices().Add(ctx, tx, notices); err != nil {
		return err
	}
	for _, notice := range notices {
		if err := store.NewChannels(tx, s.person()).Enqueue(ctx, notice); err != nil {
			return err
		}
	}
	return nil
}

// Inbox lists notices. It does not call the app.
func (s Agent) Inbox(ctx context.Context, filter store.NoticeFilter) (*Inbox, error) {
	return s.inbox(ctx, filter)
}

// Inbox lists the notices that the page may show: those of the features that are placed in it, and the agent's proposals to its app.
func (s Page) Inbox(ctx context.Context, filter store.NoticeFilter) (_ *Inbox, err error) {
	if filter.Within, err = s.noticeScope(ctx); err != nil {
		return nil, err
	}
	return s.inbox(ctx, filter)
}

// noticeScope leaves out a feature that is in the app only as far as its cards go, since its watches may be about the rest.
func (s Page) noticeScope(ctx context.Context) (*store.NoticeScope, error) {
	if s.ownBoard {
		return nil, nil
	}
	features, err := s.Features(ctx)
	scope := &store.NoticeScope{App: s.app, Features: []string{}}
	for _, f := range features {
		if f.withheld != nil {
			continue
		}
		if len(f.Spec.Places) == 0 || slices.ContainsFunc(f.Spec.Places, func(place string) bool { return place != engine.OwnBoard }) {
			scope.Features = append(scope.Features, f.ID)
		}
	}
	return scope, err
}

func (s *workspace) inbox(ctx context.Context, filter store.NoticeFilter) (_ *Inbox, err error) {
	if err := s.settleReviewNotices(ctx); err != nil {
		return nil, err
	}
	inbox, now, limit := &Inbox{}, s.viewTime(), filter.Limit
	if limit > 0 {
		filter.Limit++
	}
	if inbox.Notices, err = s.notices().List(ctx, filter, now); err != nil {
		return nil, err
	}
	if limit > 0 && len(inbox.Notices) > limit {
		inbox.Notices, inbox.More = inbox.Notices[:limit], true
	}
	if err := s.retitleAll(ctx, inbox.Notices); err != nil {
		return nil, err
	}
	if inbox.Counts, err = s.notices().Count(ctx, store.NoticeFilter{Unseen: true, Within: filter.Within}, now); err != nil {
		return nil, err
	}
	for _, count := range inbox.Counts {
		inbox.Unseen += count
	}
	delete(inbox.Counts, "")
	inbox.QuietUntil, err = s.quietUntil(ctx, now)
	return inbox, err
}

// LinkOf opens a notice's review, or else its feature. It is empty while no server runs.
func (s Agent) LinkOf(ctx context.Context, notice store.Notice, links Links) string {
	if notice.Review != "" || links.Pane == "" {
		return links.Review(notice.Review)
	}
	feature, err := s.Feature(ctx, notice.Feature)
	if err != nil {
		return ""
	}
	return links.Feature(feature, notice.Page, nil)
}

// ReadDigest gives the feature as a digest's notice holds it.
func (s Agent) ReadDigest(ctx context.Context, notice int64) (store.Digest, error) {
	return s.notices().Digest(ctx, notice)
}

// MarkSeen marks as seen, or as unseen, the notices that a filter picks. The zero filter picks all but the snoozed ones.
func (s Owner) MarkSeen(ctx context.Context, filter store.NoticeFilter, seen bool) error {
	return s.notices().SetSeen(ctx, filter, s.viewTime(), seen)
}

// MarkSeen marks as seen those of some notices that the page may show.
func (s Page) MarkSeen(ctx context.Context, ids []int64) error {
	scope, err := s.noticeScope(ctx)
	if err != nil {
		return err
	}
	return s.notices().SetSeen(ctx, store.NoticeFilter{IDs: append([]int64{}, ids...), Within: scope}, s.viewTime(), true)
}

// maxSnooze ends a snooze before the notice is pruned.
const maxSnooze = 90 * 24 * time.Hour

// Snooze hides notices until a time, when they come back unseen.
func (s Owner) Snooze(ctx context.Context, ids []int64, until time.Time) error {
	if wait := until.Sub(s.viewTime()); wait <= 0 || wait > maxSnooze {
		return blueprint.Say("A snooze must end within the next 90 days.").Err()
	}
	return s.notices().Snooze(ctx, ids, until)
}

// Muted lists the watches that raise no notice.
func (s Agent) Muted(ctx context.Context) ([]store.WatchID, error) { return s.notices().Muted(ctx) }

// Mute silences a watch, or lets it speak again. What it sees meanwhile is not news afterwards.
func (s Owner) Mute(ctx context.Context, id store.WatchID, muted bool) error {
	saved, err := s.features.Get(ctx, id.Feature)
	if err != nil {
		return err
	}
	watches := xslices.Map(saved.Spec.Watches, func(w blueprint.Watch) string { return w.ID })
	if muted && !slices.Contains(watches, id.Watch) {
		unknown := fmt.Errorf("%s has no watch %.80q; %s", id.Feature, id.Watch, cmp.Or(blueprint.Suggest(id.Watch, watches), "it has none"))
		return blueprint.Explain(unknown, blueprint.Say("The feature no longer has this watch."))
	}
	return s.notices().SetMuted(ctx, s.config.Member, id, muted)
}

// Now is the time by which notices are raised and snoozed.
func (s Agent) Now() time.Time { return s.viewTime() }
