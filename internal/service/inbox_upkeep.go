package service

import (
	"context"
	"errors"
	"slices"
	"time"

	"graft/connectors"
	"graft/engine/table"
	"graft/internal/store"
	"graft/internal/xslices"
)

// inboxPolled is the key under which a server keeps when it last tidied the inbox. It is no feature's id.
const inboxPolled = "/inbox"

// tidyInbox takes out of the inbox what is too old, and what the person may no longer read.
func (s Owner) tidyInbox(ctx context.Context, freshness connectors.Freshness) error {
	failures := []error{s.settleReviewNotices(ctx)}
	slot := time.Now().Truncate(clockEvery)
	if last, _ := s.polled.Swap(inboxPolled, slot); freshness == connectors.Poll && last == slot {
		return failures[0]
	}
	return errors.Join(append(failures, s.dropLostProjects(ctx, freshness), s.notices().Prune(ctx, time.Now()))...)
}

// settleReviewNotices marks as seen the notices of the reviews that no longer wait.
func (s *workspace) settleReviewNotices(ctx context.Context) error {
	unseen, err := s.notices().List(ctx, store.NoticeFilter{Unseen: true, Snoozed: true, OfReviews: true}, s.viewTime())
	if err != nil || len(unseen) == 0 {
		return err
	}
	var waiting []string
	for _, app := range xslices.Filter(s.apps, func(app wiredApp) bool { return app.ledger != nil }) {
		ids, err := app.ledger.Waiting(ctx)
		if err != nil {
			return err
		}
		waiting = append(waiting, ids...)
	}
	decided := xslices.Filter(unseen, func(n store.Notice) bool { return !slices.Contains(waiting, n.Review) })
	if len(decided) == 0 {
		return nil
	}
	return s.notices().SetSeen(ctx, store.NoticeFilter{IDs: idsOf(decided), Snoozed: true}, s.viewTime(), true)
}

func idsOf(notices []store.Notice) []int64 {
	return xslices.Map(notices, func(n store.Notice) int64 { return n.ID })
}

// projectsNeed asks for a field of the records that the app's outer pages are about.
func (a wiredApp) projectsNeed(field string) connectors.Need {
	catalog := a.Catalog()
	return connectors.Need{Fields: []table.FieldName{{Entity: catalog.Page[catalog.OuterPage()], Field: field}}}
}

// knownProjects lists the projects that the kept data has, the archived ones too if those were read. It does not call the app.
func (a wiredApp) knownProjects(ctx context.Context) []int64 {
	if a.Unavailable != nil || a.Catalog().OuterPage() == "" {
		return nil
	}
	if all, whole := a.projectsIn(ctx, a.projectsNeed("")); whole {
		return all
	}
	inUse, _ := a.projectsIn(ctx, a.projectsNeed("id"))
	return inUse
}

func (a wiredApp) projectsIn(ctx context.Context, need connectors.Need) (ids []int64, whole bool) {
	reading, err := a.Read(ctx, need)
	if err != nil || reading.Snapshot.Tables[need.Fields[0].Entity] == nil {
		return nil, false
	}
	numbers, _ := reading.Snapshot.Tables[need.Fields[0].Entity].Columns["id"].(table.Numbers)
	return xslices.Map(numbers, func(id float64) int64 { return int64(id) }), len(reading.Snapshot.Loading) == 0 && reading.Trouble == ""
}

// TellNews hands the notices that it has not handed out before to tell, oldest first, whichever process raised them.
// It leaves out those that are seen or snoozed, and hands out nothing during the quiet hours.
// They count as told once tell succeeds, so a kill at that very moment repeats them rather than losing them.
func (s Owner) TellNews(ctx context.Context, tell func([]store.Notice) error) error {
	unlock, err := s.lock(ctx, "announce")
	if err != nil {
		return err
	}
	defer unlock()
	inbox, err := s.inbox(ctx, store.NoticeFilter{Unseen: true, Unprinted: true})
	if err != nil || inbox.QuietUntil != nil || len(inbox.Notices) == 0 {
		return err
	}
	slices.Reverse(inbox.Notices)
	if err := tell(inbox.Notices); err != nil {
		return err
	}
	return s.notices().SetPrinted(context.WithoutCancel(ctx), idsOf(inbox.Notices))
}
