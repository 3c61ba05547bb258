package mirror

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/url"
	"slices"
	"strconv"
	"time"

	"graft/connectors/redmine/rest"
)

// A list of issues is never read by offset, since that skips an issue whenever an earlier one leaves the list.
// Each request names a range of ids instead, and its answer settles the upper part of that range, whatever changes meanwhile.
// Ranges also let several requests run side by side, and let another process go on where one has stopped.

// list names one of Redmine's filters. Those of relations are named by their type.
type list string

const (
	openIssues    list = "open"
	closedIssues  list = "closed"
	changedIssues list = "changed"
)

var (
	relatedIssues = []list{"relates", "blocks", "duplicates", "precedes", "copied_to"}
	allLists      = append([]list{openIssues, closedIssues, changedIssues}, relatedIssues...)
)

const (
	// maxIssues bounds a list. A copy of that many takes some hundreds of megabytes of memory.
	maxIssues = 250_000
	// maxSplits bounds the requests that a scan spends on narrowing down what makes a page fail. That takes 31 at the most for one issue.
	maxSplits = 40
)

// span is the ids from From to To, both included.
type span struct{ From, To int64 }

// allIDs ends where Redmine's integer columns do.
var allIDs = span{1, math.MaxInt32}

func (s span) holds(id int64) bool { return s.From <= id && id <= s.To }

// split cuts it into so many equal parts, or fewer if it has too few ids.
func (s span) split(parts int) (spans []span) {
	width := (s.To-s.From)/int64(parts) + 1
	for to := s.To; to >= s.From; to -= width {
		spans = append(spans, span{max(to-width+1, s.From), to})
	}
	return spans
}

// failure is a span that could not be read.
type failure struct {
	span
	Reason string
}

// scan is how far the reading of one list has got.
type scan struct {
	// Left has the spans that are still to be read. Needed says that views wait for them, and otherwise they are merely old.
	Left   []span `json:",omitempty"`
	Needed bool   `json:",omitempty"`
	// AllLeft says that a reading of all ids is about to begin. Began is when it did, while it lasts. Read is that time of the last one that ended.
	AllLeft     bool      `json:",omitempty"`
	Began, Read time.Time `json:",omitzero"`
	// Turn is when it was last read for its age alone. Hastened makes it old at once.
	Turn     mark `json:",omitzero"`
	Hastened bool `json:",omitempty"`
	// Size is how many issues the list had.
	Size int `json:",omitempty"`
	// Failed has the gaps, which are tried again a while after FailedAt.
	Failed   []failure `json:",omitempty"`
	FailedAt time.Time `json:",omitzero"`
	// Counted is the Count of changes at which the list was last found to have the issues that are kept, and Verified when that was.
	Counted  int       `json:",omitempty"`
	Verified time.Time `json:",omitzero"`
}

func (s *scan) restart() { s.Left, s.Needed, s.AllLeft = []span{allIDs}, true, true }

func (s *scan) add(spans ...span) {
	for _, added := range spans {
		if !slices.Contains(s.Left, added) {
			s.Left = append(s.Left, added)
		}
	}
}

func (s *scan) settle(read span) {
	s.Left = slices.DeleteFunc(s.Left, func(left span) bool { return left == read })
}

// clear takes a span that was read, or has failed anew, out of the gaps.
func (s *scan) clear(read span) {
	var rest []failure
	for _, f := range s.Failed {
		if f.From < read.From {
			rest = append(rest, failure{span{f.From, min(f.To, read.From-1)}, f.Reason})
		}
		if f.To > read.To {
			rest = append(rest, failure{span{max(f.From, read.To+1), f.To}, f.Reason})
		}
	}
	s.Failed = rest
}

func (s *scan) fail(f failure, now time.Time) {
	s.clear(f.span)
	s.Failed, s.FailedAt = append(s.Failed, f), now
}

func (u *update) filterOf(name list) url.Values {
	switch name {
	case openIssues:
		return url.Values{"status_id": {"o"}}
	case closedIssues:
		return url.Values{"status_id": {"c"}}
	case changedIssues:
		return url.Values{"status_id": {"*"}, "updated_on": {">=" + u.Changes.From.UTC().Format(time.RFC3339)}}
	}
	return url.Values{"status_id": {"*"}, string(name): {"*"}}
}

// expected lists the kept issues that a list should have within a span.
func (s *state) expected(name list, within span) (ids []int64) {
	switch name {
	case changedIssues:
	case openIssues, closedIssues:
		for _, number := range s.Issues.Numbers() {
			if number < within.From/BlockSize || number > within.To/BlockSize {
				continue
			}
			issues, _ := s.Issues.Block(number)
			for i := range issues {
				if within.holds(issues[i].ID) && issues[i].Closed == (name == closedIssues) {
					ids = append(ids, issues[i].ID)
				}
			}
		}
	default:
		for relation := range s.Relations.All() {
			if relation.Type == string(name) && within.holds(relation.From) {
				ids = append(ids, relation.From)
			}
		}
	}
	return ids
}

func inSpan(filter url.Values, within span) url.Values {
	query := maps.Clone(filter)
	query.Set("issue_id", fmt.Sprintf("><%d|%d", within.From, within.To))
	return query
}

// countOnly asks for a page beyond the end, which has the total and costs Redmine no record.
func countOnly(query url.Values) url.Values {
	query.Set("limit", "1")
	query.Set("offset", strconv.Itoa(math.MaxInt32))
	return query
}

// getIssues takes a refusal for an empty list only where the user may well view issues in no project. A firewall may refuse too.
func (u *update) getIssues(ctx context.Context, client *rest.Client, query url.Values) (rest.Page[rest.Issue], error) {
	page, err := rest.GetPage[rest.Issue](ctx, client, "issues.json", "issues", query)
	if !errors.Is(err, rest.ErrForbidden) {
		return page, err
	}
	wasListed := query.Has("issue_id") && u.Changes.Total > 0
	if wasListed || u.Directory.mustListIssues() {
		return page, &rest.Error{Cause: rest.ErrForbidden, Message: "a list of issues that the user may see was refused (HTTP 403); let Redmine's API through any firewall"}
	}
	return page, nil
}

// getPage reads the issues with the highest ids that a query finds.
func (u *update) getPage(ctx context.Context, query url.Values) (rest.Page[rest.Issue], error) {
	query.Set("sort", "id:desc")
	query.Set("limit", strconv.Itoa(rest.PageSize))
	query.Set("include", "relations")
	return u.getIssues(ctx, u.Client.Spreading(), query)
}

// scanning is one run over what is left of a scan.
type scanning struct {
	*update
	*scan
	name    list
	running map[span]bool
	// sizes estimates the issues in each span that is left.
	sizes  map[span]int
	splits int
}

// readScan reads what is left of a list, or at most so many pages of it.
func (u *update) readScan(ctx context.Context, name list, pages int) error {
	s := &scanning{update: u, scan: u.Scans[name], name: name, running: map[span]bool{}, sizes: map[span]int{}}
	if s.AllLeft {
		s.Began, s.AllLeft = u.Now(), false
	}
	filter := u.filterOf(name)
	next := func() job {
		at := slices.IndexFunc(s.Left, func(left span) bool { return !s.running[left] })
		if at < 0 || pages == 0 {
			return nil
		}
		within := s.Left[at]
		s.running[within], pages = true, pages-1
		return func(ctx context.Context) func() error {
			page, err := u.getPage(ctx, inSpan(filter, within))
			return func() error { return s.take(within, page, err) }
		}
	}
	err := u.inParallel(ctx, next, s.pagesLeft)
	if len(s.Left) == 0 && !s.Began.IsZero() {
		s.Read, s.Began = s.Began, time.Time{}
	}
	s.Needed = s.Needed && len(s.Left) > 0
	return err
}

func (s *scanning) pagesLeft() (pages int) {
	for _, left := range s.Left {
		pages += s.sizes[left]/rest.PageSize + 1
	}
	return pages
}

func (s *scanning) take(within span, page rest.Page[rest.Issue], err error) error {
	delete(s.running, within)
	if err == nil && !isDescendingIn(page.Items, within) {
		return s.Client.Unexpected("it ignores the filter or the order of a list of issues")
	}
	switch {
	case isOwnFault(err):
		s.narrow(within, err)
		return nil
	case err != nil:
		return err
	case page.Total > maxIssues:
		return &rest.Error{Cause: rest.ErrTooLarge, Message: fmt.Sprintf("this user sees over %d %s issues, the most that Graft reads", maxIssues, s.name)}
	}
	if within == allIDs {
		s.Size = page.Total
	}
	s.settle(within)
	read := within
	// The total is counted before the page is read, so only a page that is not full proves that none is left.
	if count := len(page.Items); count > 0 && (count < page.Total || count >= rest.PageSize) {
		read.From = page.Items[count-1].ID
		s.leave(span{within.From, read.From - 1}, page.Total-count)
	}
	s.clear(read)
	s.putPage(page.Items, s.expected(s.name, read))
	return nil
}

func isDescendingIn(issues []rest.Issue, within span) bool {
	for _, issue := range issues {
		if !within.holds(issue.ID) {
			return false
		}
		within.To = issue.ID - 1
	}
	return true
}

// leave notes the rest of a span, cut up among the requests that would otherwise be idle.
func (s *scanning) leave(remainder span, issues int) {
	parts := max(min(rest.Parallel-len(s.Left), issues/rest.PageSize), 1)
	if !s.Needed {
		parts = 1
	}
	for _, part := range remainder.split(parts) {
		s.add(part)
		s.sizes[part] = issues / parts
	}
}

// narrow halves a span that failed, so that one issue which Redmine cannot give does not hide its neighbours.
func (s *scanning) narrow(within span, err error) {
	s.settle(within)
	if within.From < within.To && s.splits < maxSplits {
		s.splits++
		s.add(within.split(2)...)
		return
	}
	gapIn := []list{s.name}
	if s.name == changedIssues { // its filter will have moved on by the next try
		gapIn = []list{openIssues, closedIssues}
	}
	for _, name := range gapIn {
		s.Scans[name].fail(failure{within, err.Error()}, s.Now())
	}
}
