package mirror

import (
	"cmp"
	"context"
	"slices"
	"time"

	"graft/connectors"
	"graft/connectors/redmine/rest"
	"graft/internal/xslices"
)

// anewJournals is how many issues' journals Anew reads again beyond those whose notes are shown.
// A journal's changes are never edited, so that only finds a note which was since deleted or made private.
const anewJournals = 200

func (u *update) journalSteps() []step {
	if !u.wants.Journals && len(u.wants.Notes) == 0 {
		return nil
	}
	return []step{
		u.journalStep("needed journals", u.neededJournals),
		u.journalStep("notes", func() []int64 { return u.oldJournals("notes", u.wants.Notes) }),
		u.journalStep("journals", u.rotatedJournals),
	}
}

func (u *update) journalStep(part string, due func() []int64) step {
	return step{func() bool { return len(due()) > 0 }, func(ctx context.Context) error {
		issues := due()
		u.spent[part] += len(issues)
		if part == "journals" {
			u.JournalsTurn = mark{Read: u.Now()}
		}
		// Reads about one project can go side by side.
		visit, byProject := new(rest.Visit), xslices.Map(issues, func(id int64) Issue { return *u.Issues.Get(id) })
		slices.SortStableFunc(byProject, func(a, b Issue) int { return cmp.Compare(a.Project, b.Project) })
		return each(ctx, u, byProject, func(ctx context.Context, issue Issue) func() error {
			return u.readJournals(ctx, u.Client.In(visit, issue.Project), issue.ID)
		})
	}}
}

// withJournals lists the issues whose journals are wanted, the newest first.
func (s *state) withJournals(w Wants) []int64 {
	if !w.Journals {
		return slices.DeleteFunc(slices.Clone(w.Notes), func(id int64) bool { return s.Issues.Get(id) == nil })
	}
	ids := s.Issues.keys(w.covers)
	slices.Reverse(ids)
	return ids
}

func (s *state) lacksJournals(issue int64) bool {
	kept := s.Journals.Get(issue)
	return kept == nil || kept.Stale
}

func (u *update) neededJournals() []int64 {
	needed := slices.DeleteFunc(u.withJournals(u.wants), func(id int64) bool {
		if u.lacksJournals(id) {
			return false
		}
		kept := u.Journals.Get(id)
		mayRetry := kept.Failure != "" && kept.mark().isDue(u.now, recentAge)
		_, shown := slices.BinarySearch(u.wants.Notes, id)
		return !mayRetry && (!shown || !kept.Unsure) && (!kept.Early || !u.isSettled(u.Issues.Get(id)))
	})
	if u.wants.Background && u.freshness != connectors.Anew {
		return needed[:min(len(needed), max(backgroundCalls-u.spent["needed journals"], 0))]
	}
	return needed
}

func (j *Journals) mark() mark { return mark{Read: time.UnixMilli(j.Read)} }

// isSettled says that any further change to an issue will move its time of update.
func (s *state) isSettled(issue *Issue) bool { return issue.Modified < s.Changes.Since.Unix() }

// oldJournals picks the oldest of some issues' journals, since editing or deleting a note moves no time of update.
func (u *update) oldJournals(part string, issues []int64) []int64 {
	age := lifetime(len(issues), agePerCall)
	old := slices.DeleteFunc(slices.Clone(issues), func(id int64) bool {
		kept := u.Journals.Get(id)
		return kept == nil || u.Issues.Get(id) == nil || !kept.mark().isDue(u.now, age)
	})
	return u.oldestJournals(old, u.spare(part, spareCalls))
}

func (s *state) oldestJournals(issues []int64, count int) []int64 {
	slices.SortStableFunc(issues, func(a, b int64) int { return cmp.Compare(s.Journals.Get(a).Read, s.Journals.Get(b).Read) })
	return issues[:min(len(issues), max(count, 0))]
}

func (u *update) rotatedJournals() []int64 {
	if !u.wants.Journals || !u.JournalsTurn.isDue(u.now, u.checkAge()) {
		return nil
	}
	return u.oldJournals("journals", u.withJournals(u.wants))
}

// expireJournals has every issue's notes read again when they are next shown.
func (u *update) expireJournals() {
	kept := u.Journals.keys(func(*Journals) bool { return true })
	for _, id := range kept {
		aged := *u.Journals.Get(id)
		aged.Unsure = true
		u.Journals.put(aged)
	}
	for _, id := range u.oldestJournals(kept, anewJournals) {
		u.outdateJournals(id)
	}
}

func (u *update) outdateJournals(issue int64) {
	if kept := u.Journals.Get(issue); kept != nil {
		outdated := *kept
		outdated.Stale = true
		u.Journals.put(outdated)
	}
}

// readJournals also keeps the issue that comes with them, so that the two always fit.
func (u *update) readJournals(ctx context.Context, client *rest.Client, id int64) func() error {
	began := u.Now()
	issue, err := client.Issue(ctx, id, "journals")
	return func() error {
		read := Journals{Issue: id, Read: began.UnixMilli()}
		switch {
		case err == nil:
			u.putIssue(issue)
			read.Entries, read.Early = journalsOf(issue), !u.isSettled(u.Issues.Get(id))
		case isDenied(err):
			u.Doubted[id], read.Failure = true, err.Error()
		case isOwnFault(err):
			read.Entries, read.Failure = cmp.Or(u.Journals.Get(id), &read).Entries, err.Error()
		default:
			return err
		}
		u.Journals.put(read)
		return nil
	}
}

// noteJournalsRead keeps the time up to which the journals are whole, for a view that finds some stale later.
func (u *update) noteJournalsRead() {
	u.WantedAllJournals = u.WantedAllJournals || u.wants.Journals && u.wants.Closed
	if !u.wants.Journals || !u.hasIssues(u.wants) || slices.ContainsFunc(u.withJournals(u.wants), u.lacksJournals) {
		return
	}
	u.JournalsRead = u.Changes.Read
	if u.wants.Closed {
		u.AllJournalsRead = u.Changes.Read
	}
}
