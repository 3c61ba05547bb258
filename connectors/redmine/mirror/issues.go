package mirror

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"time"

	"graft/connectors"
	"graft/connectors/redmine/rest"
	"graft/internal/xslices"
)

const (
	// commitLag is how long after its time of update a change may take to show in a list.
	commitLag = 30 * time.Second
	// clockDoubt is how far this machine's clock may be ahead of a server that does not tell its own.
	clockDoubt = 15 * time.Minute
)

// changes is what the last look for changed issues found. Times of update are on Redmine's clock.
type changes struct {
	mark
	// Asked is when a look began whose issues are still being read.
	Asked time.Time `json:",omitzero"`
	// Newest is the latest time of update, first seen at NewestSeen on this machine's clock. Total counts all issues.
	Newest, NewestSeen time.Time
	Total              int
	// Every change before Since is in the copy. From is the Since that the scan under way goes by.
	Since, From time.Time
	// Count rises whenever an issue may have come or gone.
	Count int
}

func (u *update) issueSteps() []step {
	if !u.wants.Issues {
		return nil
	}
	steps := []step{
		{func() bool { return len(u.Scans[changedIssues].Left) > 0 }, u.readChanged},
		{u.isLookDue, u.lookForChanges},
		{func() bool { return len(u.Doubted) > 0 }, u.readDoubted},
		{func() bool { return len(u.Vanished) > 0 }, u.readFates},
	}
	for _, name := range u.wants.lists() {
		steps = append(steps, u.neededStep(name), u.countStep(name))
	}
	for _, name := range u.wants.lists() {
		steps = append(steps, u.ageStep(name))
	}
	if u.wants.Relations {
		for _, name := range relatedIssues {
			steps = append(steps, u.ageStep(name))
		}
	}
	return steps
}

func (u *update) isPageIssueNew() bool {
	return u.wants.Issue != 0 && u.Issues.Get(u.wants.Issue) == nil && u.freshness != connectors.Poll
}

func (u *update) isLookDue() bool { return u.Changes.isDue(u.now, u.checkAge()) }

// lookForChanges costs one small request while nothing happens: the issue that was updated last, with the count of all.
func (u *update) lookForChanges(ctx context.Context) error {
	began := u.Now()
	page, err := u.getIssues(ctx, u.Client, url.Values{"status_id": {"*"}, "sort": {"updated_on:desc"}, "limit": {"1"}})
	if err != nil {
		return err
	}
	c, newest := &u.Changes, time.Unix(0, 0)
	if len(page.Items) > 0 {
		newest = page.Items[0].UpdatedOn
	}
	isFirst, isNews := c.Since.IsZero(), page.Total != c.Total || !newest.Equal(c.Newest)
	if !newest.Equal(c.Newest) {
		c.Newest, c.NewestSeen = newest, began
	}
	if isNews {
		c.Count++
	}
	c.From, c.Total = c.Since, page.Total
	switch {
	case isFirst:
	case newest.Before(c.From):
		if !isNews {
			u.unproved-- // it has read nothing
		}
	case isNews:
		c.Asked, c.Stale, c.Since = began, false, c.settledUntil(began, page.Date)
		u.Scans[changedIssues].restart()
		return nil
	default:
		// A change may have come in the newest one's second. One page must do, since an import can give every issue that time.
		latest, err := u.getPage(ctx, u.filterOf(changedIssues))
		if err != nil && !isOwnFault(err) {
			return err
		}
		u.putPage(latest.Items, nil)
		c.Count++ // one may have come and another gone, and left the total as it was
	}
	c.mark, c.Since = mark{Read: began}, c.settledUntil(began, page.Date)
	return nil
}

// settledUntil goes by the newest issue, since a server need not tell its time, and this machine's may differ from it.
// The clock bounds it, so that an issue which is dated in the future hides no change.
func (c *changes) settledUntil(now, serverNow time.Time) time.Time {
	surelyPast := now.Add(-clockDoubt)
	if !serverNow.IsZero() {
		surelyPast = serverNow.Add(-commitLag)
	}
	settled := c.Newest.Add(-commitLag)
	if now.Sub(c.NewestSeen) >= commitLag || c.Newest.Before(surelyPast) {
		settled = c.Newest.Add(time.Second)
	}
	return oldest(settled, cmp.Or(serverNow, now).Add(-commitLag))
}

func (u *update) readChanged(ctx context.Context) error {
	err := u.readScan(ctx, changedIssues, -1)
	if len(u.Scans[changedIssues].Left) == 0 {
		u.Changes.Read = u.Changes.Asked
	}
	return err
}

// neededStep reads a list for the first time, and whatever of it is known to differ or has failed.
func (u *update) neededStep(name list) step {
	s := u.Scans[name]
	isUnread := s.Read.IsZero() && len(s.Left) == 0
	mayRetry := len(s.Failed) > 0 && mark{Read: s.FailedAt}.isDue(u.now, recentAge)
	return step{func() bool { return s.Needed || isUnread || mayRetry }, func(ctx context.Context) error {
		if isUnread {
			s.restart()
		}
		if mayRetry {
			s.add(xslices.Map(s.Failed, func(f failure) span { return f.span })...)
			s.Needed, s.FailedAt = true, u.Now()
		}
		if s.AllLeft || !s.Began.IsZero() { // it may take long, and an issue that is closed or reopened meanwhile can escape both lists
			u.Changes.Stale = true
		}
		return u.readScan(ctx, name, -1)
	}}
}

// ageStep reads a few pages of a list that is old, for the changes that move no time of update.
func (u *update) ageStep(name list) step {
	s := u.Scans[name]
	pages := u.spare(string(name), sparePages)
	isOld := mark{Read: u.lastRead(name), Stale: s.Hastened}.isDue(u.now, lifetime(s.Size/rest.PageSize, agePerPage))
	hasTurn := s.Hastened || s.Turn.isDue(u.now, u.checkAge())
	return step{func() bool { return pages > 0 && hasTurn && (isOld || len(s.Left) > 0) }, func(ctx context.Context) error {
		if len(s.Left) == 0 {
			s.add(allIDs)
			s.AllLeft = true
		}
		s.Turn, s.Hastened, u.spent[string(name)] = mark{Read: u.Now()}, false, sparePages
		return u.readScan(ctx, name, pages)
	}}
}

// lastRead is when all of a list was last read. Relations also come with the issues themselves.
func (s *state) lastRead(name list) time.Time {
	if !slices.Contains(relatedIssues, name) {
		return s.Scans[name].Read
	}
	withIssues := oldest(s.Scans[openIssues].Read, s.Scans[closedIssues].Read)
	return slices.MaxFunc([]time.Time{s.Scans[name].Read, withIssues}, time.Time.Compare)
}

func oldest(times ...time.Time) time.Time { return slices.MinFunc(times, time.Time.Compare) }

// countStep finds the issues that were deleted, hidden or revealed, which no list of changes has.
// It compares Redmine's count with the copy's, and halves each span in which they differ until a page can settle it.
func (u *update) countStep(name list) step {
	s := u.Scans[name]
	return step{func() bool { return s.Counted != u.Changes.Count }, func(ctx context.Context) error {
		filter, spans := u.filterOf(name), []span{allIDs}
		next := func() job {
			if len(spans) == 0 {
				return nil
			}
			within := spans[0]
			spans = spans[1:]
			return func(ctx context.Context) func() error {
				page, err := u.getIssues(ctx, u.Client, countOnly(inSpan(filter, within)))
				if err != nil {
					return failing(err)
				}
				return func() error {
					spans = append(spans, u.compareCount(name, within, page.Total)...)
					return nil
				}
			}
		}
		if err := u.inParallel(ctx, next, nil); err != nil {
			return err
		}
		s.Counted = u.Changes.Count
		return nil
	}}
}

// compareCount gives the spans to count next.
func (u *update) compareCount(name list, within span, total int) []span {
	s, kept := u.Scans[name], u.expected(name, within)
	if within == allIDs {
		s.Size = total
	}
	switch {
	case total == len(kept):
		return nil
	case total <= rest.PageSize || len(kept) <= rest.PageSize:
		s.add(within)
		s.Needed = true
		return nil
	}
	middle := kept[len(kept)/2]
	return []span{{within.From, middle - 1}, {middle, within.To}}
}

// putPage keeps the issues of a page, and doubts those that it should have had. They may only have moved to another list.
func (u *update) putPage(issues []rest.Issue, expected []int64) {
	found, listed := map[int64]bool{}, map[int64]bool{}
	for _, issue := range issues {
		found[issue.ID] = true
		u.putIssue(issue)
		for _, r := range issue.Relations {
			listed[r.ID] = true
			u.Relations.put(Relation{ID: r.ID, From: r.From, To: r.To, Type: r.Type, Delay: orZero(r.Delay)})
		}
	}
	u.Relations.removeWhere(func(r *Relation) bool { return (found[r.From] || found[r.To]) && !listed[r.ID] })
	for _, id := range expected {
		if !found[id] {
			u.Doubted[id] = true
		}
	}
}

func (u *update) putIssue(given rest.Issue) {
	issue := issueOf(given)
	issue.Closed = given.Status.Closed || u.Directory.IsClosed(issue.Status.ID) // an issue says so itself only from Redmine 5.0 on
	if u.isNews(&issue) {
		u.Directory.Stale, u.unlisted[issue.Project] = true, true
	}
	kept := u.Issues.Get(issue.ID)
	switch {
	case kept == nil:
	case kept.Created != issue.Created: // SQLite gives the id of the last issue to the next, once that is deleted
		u.Journals.remove(issue.ID)
	case !isSameButForHours(*kept, issue):
		u.outdateJournals(issue.ID)
	}
	u.Issues.put(issue)
	delete(u.Doubted, issue.ID)
	delete(u.Vanished, issue.ID)
	delete(u.Deleted, issue.ID)
}

// isNews says that an issue is in a project or a status that was made after the directory was read. That is asked once for each project.
func (u *update) isNews(issue *Issue) bool {
	hasStatus := slices.ContainsFunc(u.Directory.Statuses, func(s rest.Status) bool { return s.ID == issue.Status.ID })
	return !u.unlisted[issue.Project] && (!hasStatus || u.Directory.Project(issue.Project) == nil)
}

func isSameButForHours(a, b Issue) bool {
	a.Spent = b.Spent
	return reflect.DeepEqual(a, b)
}

// readDoubted asks for issues by their ids, whatever their status. Only one that is then missing is gone.
func (u *update) readDoubted(ctx context.Context) error {
	batches := slices.Collect(slices.Chunk(slices.Sorted(maps.Keys(u.Doubted)), rest.PageSize))
	return each(ctx, u, batches, func(ctx context.Context, ids []int64) func() error {
		page, err := u.getPage(ctx, url.Values{"status_id": {"*"}, "issue_id": {strings.Join(xslices.Map(ids, decimal), ",")}})
		if err != nil {
			return failing(err)
		}
		return func() error {
			u.putPage(page.Items, nil)
			if len(page.Items) > 0 && len(page.Items) < page.Total {
				return u.requireProgress(ids)
			}
			gone := xslices.Filter(ids, func(id int64) bool { return u.Doubted[id] })
			for _, id := range gone {
				if u.Journals.Get(id) != nil {
					u.Vanished[id] = true
				}
			}
			u.dropIssues(gone)
			return nil
		}
	})
}

// requireProgress is for a page that was cut short. The rest stays in doubt, which must not go on for ever.
func (u *update) requireProgress(asked []int64) error {
	if slices.ContainsFunc(asked, func(id int64) bool { return !u.Doubted[id] }) {
		return nil
	}
	return u.Client.Unexpected("it ignores the filter of a list of issues")
}

func (u *update) dropIssues(ids []int64) {
	gone := map[int64]bool{}
	for _, id := range ids {
		gone[id] = true
		u.Issues.remove(id)
		u.Journals.remove(id)
		delete(u.Doubted, id)
	}
	u.Relations.removeWhere(func(r *Relation) bool { return gone[r.From] || gone[r.To] })
	u.Hours.Tail.Stale = u.Hours.Tail.Stale || len(ids) > 0 // their time entries may have gone with them
}

// deletionsLast is how long a deletion waits to be recorded in history.
const deletionsLast = 90 * 24 * time.Hour

// readFates tells a deleted issue, whose past stays in history, from one that the user may no longer see.
func (u *update) readFates(ctx context.Context) error {
	maps.DeleteFunc(u.Deleted, func(_ int64, at time.Time) bool { return u.now.Sub(at) > deletionsLast })
	return each(ctx, u, slices.Sorted(maps.Keys(u.Vanished)), func(ctx context.Context, id int64) func() error {
		_, err := u.Client.Issue(ctx, id)
		if err != nil && !isDenied(err) && !isOwnFault(err) {
			return failing(err)
		}
		return func() error {
			delete(u.Vanished, id)
			if errors.Is(err, rest.ErrNotFound) {
				u.Deleted[id] = u.Now()
			}
			return nil
		}
	})
}
