package mirror

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strconv"
	"time"

	"graft/connectors/redmine/rest"
	"graft/internal/xslices"
)

// Time entries can be filtered neither by id nor by time of update, so they are read by offset, in order of id.
// Each page begins with the last entry of the one before, which proves that none has slipped between the two.

const (
	maxTimeEntries = 500_000
	// maxSetbacks bounds how often one reading goes back because entries were deleted under it.
	maxSetbacks = 20
)

// hours is how far the time entries are read.
type hours struct {
	// Scan is when the last reading of all entries began. Began and Place belong to one that is under way.
	Scan  mark
	Began time.Time `json:",omitzero"`
	Place place
	Turn  mark
	// Restart has the one under way begin again.
	Restart bool `json:",omitempty"`
	// Tail is when the latest entries were last read.
	Tail mark
	// Failure is why some are missing. Refused says that the user may see none in any project.
	Failure string `json:",omitempty"`
	Refused bool   `json:",omitempty"`

	// Latest is when the latest entries were last compared with Seen, for a view that reads only the issues' totals.
	Latest mark
	Seen   []loggedHours
	Total  int
}

// place is where a reading goes on: every entry up to the id After is read, and that one is expected at Offset.
type place struct {
	After  int64
	Offset int
}

type loggedHours struct {
	ID, Issue int64
	Hours     float64
}

func (u *update) hourSteps() (steps []step) {
	h := &u.Hours
	if u.wants.Spent || u.wants.TimeEntries { // an issue's total tells how its entries were rounded
		steps = append(steps, step{func() bool { return h.Latest.isDue(u.now, recentAge) }, u.compareLatestHours})
	}
	if !u.wants.TimeEntries {
		return steps
	}
	isNeeded := h.Scan.Stale || h.Scan.Read.IsZero() || h.Failure != "" && h.Tail.isDue(u.now, recentAge)
	isOld := !h.Began.IsZero() || h.Scan.isDue(u.now, lifetime(u.TimeEntries.len()/rest.PageSize, agePerPage))
	pages := u.spare("time entries", sparePages)
	return append(steps,
		step{func() bool { return isNeeded }, func(ctx context.Context) error { return u.scanHours(ctx, -1) }},
		step{func() bool { return isOld && pages > 0 && h.Turn.isDue(u.now, u.checkAge()) }, func(ctx context.Context) error {
			h.Turn, u.spent["time entries"] = mark{Read: u.Now()}, sparePages
			return u.scanHours(ctx, pages)
		}},
		step{func() bool { return h.Tail.isDue(u.now, recentAge) }, u.readTail})
}

// getEntries sorts by a column that time entries do not have, which leaves only Redmine's last resort: the id, ascending.
func (u *update) getEntries(ctx context.Context, offset int) (rest.Page[rest.TimeEntry], error) {
	query := url.Values{"sort": {"id"}, "limit": {strconv.Itoa(rest.PageSize)}, "offset": {strconv.Itoa(offset)}}
	page, err := rest.GetPage[rest.TimeEntry](ctx, u.Client, "time_entries.json", "time_entries", query)
	switch {
	case err != nil:
		return page, err
	case page.Total > maxTimeEntries:
		return page, &rest.Error{Cause: rest.ErrTooLarge, Message: fmt.Sprintf("this user sees over %d time entries, the most that Graft reads", maxTimeEntries)}
	case !slices.IsSortedFunc(page.Items, func(a, b rest.TimeEntry) int { return cmp.Compare(a.ID, b.ID) }):
		return page, u.Client.Unexpected("it does not list time entries in order of id")
	}
	return page, nil
}

// scanHours goes on with a reading of all entries, to its end or for so many pages.
func (u *update) scanHours(ctx context.Context, pages int) error {
	h := &u.Hours
	if h.Began.IsZero() || h.Restart {
		h.Began, h.Place, h.Restart = u.Now(), place{}, false
	}
	_, ended, err := u.readEntries(ctx, &h.Place, pages)
	if ended || u.noteHoursFailure(err) {
		h.Scan, h.Tail, h.Began = mark{Read: h.Began}, mark{Read: u.Now()}, time.Time{}
		if ended {
			h.Failure, h.Refused = "", false
		}
		return nil
	}
	return err
}

// noteHoursFailure makes a gap of a failure that concerns only the time entries.
func (u *update) noteHoursFailure(err error) bool {
	refused := errors.Is(err, rest.ErrForbidden)
	if !refused && !isOwnFault(err) {
		return false
	}
	u.Hours.Failure, u.Hours.Refused = err.Error(), refused
	if refused {
		u.TimeEntries.removeWhere(func(*TimeEntry) bool { return true })
	}
	return true
}

// readTail reads the last page and any new ones. If the count is then wrong, an older entry has gone or come, and all are read again.
func (u *update) readTail(ctx context.Context) error {
	began, from := u.Now(), place{}
	kept := u.TimeEntries.keys(func(*TimeEntry) bool { return true })
	if offset := len(kept) - rest.PageSize/2; offset > 0 {
		from = place{kept[offset], offset}
	}
	total, _, err := u.readEntries(ctx, &from, -1)
	if err != nil && !u.noteHoursFailure(err) {
		return err
	}
	u.Hours.Tail = mark{Read: began}
	if err == nil && total != u.TimeEntries.len() {
		u.Hours.expire()
	}
	return nil
}

func (h *hours) expire() { h.Scan.Stale, h.Restart = true, true }

// readEntries reads from a place, which it moves, to the end or for so many pages. It gives Redmine's last count.
func (u *update) readEntries(ctx context.Context, at *place, pages int) (total int, ended bool, err error) {
	busy, setbacks := false, 0
	next := func() job {
		if busy || ended || pages == 0 {
			return nil
		}
		offset := at.Offset
		busy, pages = true, pages-1
		return func(ctx context.Context) func() error {
			page, err := u.getEntries(ctx, offset)
			if err != nil {
				return failing(err)
			}
			return func() error {
				busy, total = false, page.Total
				if offset == 0 || len(page.Items) > 0 && page.Items[0].ID <= at.After {
					ended = u.putEntries(at, page)
					return nil
				}
				if setbacks++; setbacks > maxSetbacks {
					return &rest.Error{Cause: rest.ErrServer, Message: "Redmine's time entries kept changing while they were read"}
				}
				at.Offset = max(min(offset, page.Total)-setbacks*setbacks*rest.PageSize/2, 0)
				return nil
			}
		}
	}
	err = u.inParallel(ctx, next, func() int { return max(total-at.Offset, 0)/rest.PageSize + 1 })
	return total, ended, err
}

// putEntries replaces the entries that a page covers, and says whether it was the last.
func (u *update) putEntries(at *place, page rest.Page[rest.TimeEntry]) (ended bool) {
	count := len(page.Items)
	ended = count <= 1 || at.Offset+count >= page.Total
	covered, listed := span{at.After + 1, math.MaxInt64}, map[int64]bool{}
	for _, entry := range page.Items {
		covered.From, listed[entry.ID] = min(covered.From, entry.ID), true
		u.TimeEntries.put(timeEntryOf(entry))
	}
	if !ended {
		covered.To = page.Items[count-1].ID
		*at = place{max(at.After, covered.To), at.Offset + count - 1}
	}
	u.TimeEntries.removeWhere(func(entry *TimeEntry) bool { return covered.holds(entry.ID) && !listed[entry.ID] })
	return ended
}

// compareLatestHours doubts the issues on which time was lately logged, changed or deleted, since that leaves their time of update alone.
func (u *update) compareLatestHours(ctx context.Context) error {
	h, began := &u.Hours, u.Now()
	page, err := u.getLatestEntries(ctx)
	if err != nil && !isDenied(err) && !isOwnFault(err) {
		return err
	}
	latest := xslices.Map(page.Items, func(e rest.TimeEntry) loggedHours { return loggedHours{e.ID, e.Issue.ID, e.Hours} })
	isFirst := h.Latest.Read.IsZero()
	for _, entry := range slices.Concat(latest, h.Seen) {
		isSame := slices.Contains(latest, entry) && slices.Contains(h.Seen, entry)
		if !isSame && u.Issues.Get(entry.Issue) != nil {
			u.Doubted[entry.Issue] = true
		}
	}
	// The count tells of a change that lies further back.
	added := xslices.Filter(latest, func(e loggedHours) bool { return len(h.Seen) == 0 || e.ID > h.Seen[len(h.Seen)-1].ID })
	if !isFirst && page.Total != h.Total+len(added) {
		u.Scans[openIssues].Hastened, u.Scans[closedIssues].Hastened = true, true
	}
	h.Latest, h.Seen, h.Total = mark{Read: began}, latest, page.Total
	return nil
}

// getLatestEntries takes one request while the count stays the same.
func (u *update) getLatestEntries(ctx context.Context) (rest.Page[rest.TimeEntry], error) {
	lastPage := func(total int) int { return max(total-rest.PageSize, 0) }
	page, err := u.getEntries(ctx, lastPage(u.Hours.Total))
	if err != nil || lastPage(page.Total) == lastPage(u.Hours.Total) {
		return page, err
	}
	return u.getEntries(ctx, lastPage(page.Total))
}
