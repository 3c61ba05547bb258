package edit

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"graft/connectors/redmine/rest"
	"graft/internal/xslices"
)

// session is one look at Redmine itself, never at the cache. It asks each thing once.
// After a failed read it gives zero values, so whoever uses it checks err before trusting a result.
type session struct {
	Account
	ctx context.Context

	mu      sync.Mutex
	answers map[string]any
	err     error
}

func (w *Writer) session(ctx context.Context) *session {
	return &session{Account: w.account, ctx: ctx, answers: map[string]any{}}
}

// ask gives the answer to a question. What is gone or hidden from the user is the zero value, and no failure.
func ask[T any](s *session, question string, read func() (T, error)) T {
	s.mu.Lock()
	answer, known := s.answers[question].(T)
	failed := s.err != nil
	s.mu.Unlock()
	if known || failed {
		return answer
	}
	answer, err := read()
	s.mu.Lock()
	defer s.mu.Unlock()
	if err != nil && !errors.Is(err, rest.ErrNotFound) && !errors.Is(err, rest.ErrForbidden) {
		s.err = err
	}
	s.answers[question] = answer
	return answer
}

func list[T any](s *session, path, name string, query url.Values) []T {
	return ask(s, path+"?"+query.Encode(), func() ([]T, error) { return rest.List[T](s.ctx, s.Client(), path, name, query) })
}

func one[T any](s *session, path, name string, query url.Values) T {
	return ask(s, path, func() (T, error) {
		var answer map[string]T
		err := s.Client().Get(s.ctx, path, query, &answer)
		return answer[name], err
	})
}

// me also proves the key. Without that, Redmine would answer as it does to a visitor.
func (s *session) me() rest.User {
	return ask(s, "me", func() (rest.User, error) { return s.Client().CurrentUser(s.ctx) })
}

// issue has the id 0 if it is gone or hidden.
func (s *session) issue(id int64) rest.Issue {
	return ask(s, fmt.Sprint("issue ", id), func() (rest.Issue, error) { return s.detail(id), nil })
}

// detail is issue, with what only a read of its own gives.
func (s *session) detail(id int64) rest.Issue {
	return ask(s, fmt.Sprint("detail ", id), func() (rest.Issue, error) {
		return s.Client().Issue(s.ctx, id, "relations", "children", "allowed_statuses", "journals")
	})
}

// hasChildren may overlook those that are hidden from the user.
func (s *session) hasChildren(id int64) bool {
	return ask(s, fmt.Sprint("parent ", id), func() (bool, error) { return len(s.detail(id).Children) > 0, nil })
}

// loadIssues reads many issues in a few requests, in place of one for each.
func (s *session) loadIssues(ids []int64) {
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	if len(ids) <= rest.Parallel {
		s.loadDetails(ids)
		return
	}
	for part := range slices.Chunk(ids, rest.PageSize) {
		among := strings.Join(xslices.Map(part, formatInt), ",")
		issues := list[rest.Issue](s, "issues.json", "issues", url.Values{"issue_id": {among}, "status_id": {"*"}, "include": {"relations"}, "sort": {"id"}})
		children := list[rest.Issue](s, "issues.json", "issues", url.Values{"parent_id": {among}, "status_id": {"*"}, "sort": {"id"}})
		for _, id := range part {
			s.answers[fmt.Sprint("issue ", id)] = find(issues, func(i rest.Issue) bool { return i.ID == id })
			s.answers[fmt.Sprint("parent ", id)] = slices.ContainsFunc(children, func(i rest.Issue) bool { return i.Parent.ID == id })
		}
	}
}

func (s *session) loadDetails(ids []int64) {
	var group errgroup.Group
	group.SetLimit(rest.Parallel)
	for _, id := range ids {
		group.Go(func() error {
			s.detail(id)
			return nil
		})
	}
	_ = group.Wait() // a failure is in s.err
}

// form is the edit form of the issue, or of the first that was like it in all that decides a form's fields. It may be nil.
func (s *session) form(issue rest.Issue) rest.Form {
	if issue.ID == 0 {
		return nil
	}
	return ask(s, s.formQuestion(issue), func() (rest.Form, error) { return s.Client().IssueForm(s.ctx, issue.ID) })
}

func (s *session) formQuestion(issue rest.Issue) string {
	return fmt.Sprintln("form", issue.Project.ID, issue.Tracker.ID, issue.Status.ID, issue.Author.ID == s.me().ID, s.hasChildren(issue.ID))
}

// isAboutIssues says whether a write may have changed the answer to a question.
func isAboutIssues(question string) bool {
	return slices.ContainsFunc([]string{"issue ", "detail ", "newest ", "time_entries"}, func(start string) bool { return strings.HasPrefix(question, start) })
}

func (s *session) project(id int64) rest.Project {
	return one[rest.Project](s, fmt.Sprintf("projects/%d.json", id), "project", url.Values{"include": {"trackers,issue_categories,time_entry_activities"}})
}

func (s *session) versions(project int64) []rest.Version {
	return list[rest.Version](s, fmt.Sprintf("projects/%d/versions.json", project), "versions", nil)
}

func (s *session) memberships(project int64) []rest.Membership {
	return list[rest.Membership](s, fmt.Sprintf("projects/%d/memberships.json", project), "memberships", nil)
}

func (s *session) statuses() []rest.Status {
	return list[rest.Status](s, "issue_statuses.json", "issue_statuses", nil)
}

func (s *session) tracker(id int64) rest.Tracker {
	return find(list[rest.Tracker](s, "trackers.json", "trackers", nil), func(t rest.Tracker) bool { return t.ID == id })
}

func (s *session) enumeration(name string) []rest.Enumeration {
	return list[rest.Enumeration](s, "enumerations/"+name+".json", name, nil)
}

func (s *session) role(ref rest.Ref) rest.Role {
	return one[rest.Role](s, fmt.Sprintf("roles/%d.json", ref.ID), "role", nil)
}

// nonMember is the role that Redmine is installed with for those who are no member of a public project.
var nonMember = rest.Ref{ID: 1}

// may says whether the user's roles in an active project give one of the permissions.
func (s *session) may(project int64, permissions ...string) bool {
	if s.project(project).Status != rest.ProjectActive {
		return false
	}
	roles := find(s.me().Memberships, func(m rest.Membership) bool { return m.Project.ID == project }).Roles
	if len(roles) == 0 {
		roles = []rest.Ref{nonMember}
	}
	return s.me().Admin || slices.ContainsFunc(roles, func(role rest.Ref) bool {
		return slices.ContainsFunc(s.role(role).Permissions, func(p string) bool { return slices.Contains(permissions, p) })
	})
}

// find gives the first item that matches, or the zero value.
func find[T any](items []T, matches func(T) bool) (found T) {
	if i := slices.IndexFunc(items, matches); i >= 0 {
		return items[i]
	}
	return found
}

func formatInt(n int64) string { return strconv.FormatInt(n, 10) }

// toInt reads what formatInt wrote, and gives 0 for "".
func toInt(text string) int64 {
	n, _ := strconv.ParseInt(text, 10, 64)
	return n
}
