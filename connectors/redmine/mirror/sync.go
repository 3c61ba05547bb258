package mirror

import (
	"context"
	"errors"
	"time"

	"graft/connectors"
	"graft/connectors/redmine/rest"
)

const (
	// recentAge is how old Recent lets a part be, and pollAge how often an open view asks what has changed.
	recentAge = time.Minute
	pollAge   = 10 * time.Second

	// What no time of update reveals is found by reading a part again. The more requests that takes, the more seldom it is done:
	// each page of a list adds agePerPage to the part's lifetime, and each smaller request agePerCall. Redmine then spends about 2% of one worker on it.
	agePerPage = 20 * time.Second
	agePerCall = 3 * time.Second
	// A Sync spends at most this much on each part that is merely old, and the next goes on from there.
	sparePages = rest.Parallel
	spareCalls = 40
	// backgroundCalls bounds the journals that one Sync reads while nobody waits for them.
	backgroundCalls = 300
)

func lifetime(requests int, each time.Duration) time.Duration {
	return max(recentAge, time.Duration(requests)*each)
}

// update is one Sync. Only its own goroutine touches its state.
type update struct {
	*Mirror
	*state
	wants     Wants
	freshness connectors.Freshness
	// now is when it began. Nothing that is read later comes due again.
	now time.Time
	// prepared says that what the freshness asks for has been marked as stale.
	prepared bool
	// spent has, by part, the requests made for age alone. A part that has none left is not due.
	spent map[string]int
	// unlisted has the projects for whose issues the directory was read again.
	unlisted map[int64]bool

	// unproved counts the steps that have read something in this turn, which is not saved until the key has proved good.
	unproved int
	// writes names the notes of writes that the state has taken in.
	writes []string
	// saved is when the turn began, or last saved.
	saved time.Time
}

// step is one kind of reading. They are in an order in which each needs only those before it.
type step struct {
	isDue func() bool
	read  func(context.Context) error
}

func (u *update) steps() []step {
	steps := []step{{u.isDirectoryDue, u.readDirectory}}
	steps = append(steps, u.issueSteps()...)
	steps = append(steps, u.listSteps()...)
	steps = append(steps, u.hourSteps()...)
	return append(steps, u.journalSteps()...)
}

func (u *update) nextStep() *step {
	for _, step := range u.steps() {
		if step.isDue() {
			return &step
		}
	}
	return nil
}

// checkAge is how old the answer to what has changed may be.
func (u *update) checkAge() time.Duration {
	if u.freshness == connectors.Poll && !u.wants.Background {
		return pollAge
	}
	return recentAge
}

// spare is how many more requests a part may have for its age alone. An open view asks often, and so takes a quarter as many at a time.
func (u *update) spare(part string, allowed int) int {
	switch {
	case u.wants.Background:
		return 0
	case u.freshness == connectors.Poll:
		allowed /= 4
	}
	return allowed - u.spent[part]
}

// Sync reads until what is wanted is as fresh as asked, or ctx ends. What it has read is kept either way.
func (m *Mirror) Sync(ctx context.Context, wants Wants, freshness connectors.Freshness) error {
	u := &update{Mirror: m, state: m.current(wants), wants: wants, freshness: freshness, now: m.Now(), spent: map[string]int{}, unlisted: map[int64]bool{}}
	if err := u.recentFailure(); err != nil {
		return err
	}
	if !u.mustPrepare() && u.Trouble == "" && u.nextStep() == nil {
		return nil
	}
	err := u.run(ctx)
	// By now the user's roles may have changed, or what was read first may no longer be recent.
	if err == nil && (u.Directory.Stale || m.Now().Sub(u.now) >= recentAge) {
		u.now = m.Now()
		err = u.run(ctx)
	}
	return err
}

// recentFailure spares a server that has just failed from open views, and one that has just refused the key from all but the owner's own wish.
func (u *update) recentFailure() error {
	failed := mark{Read: u.TroubleAt}
	switch {
	case u.Trouble == "" || u.freshness == connectors.Anew || u.wants.Retry:
	case u.Refused && !failed.isDue(u.now, recentAge):
		return u.refusal()
	case u.freshness == connectors.Poll && !failed.isDue(u.now, pollAge):
		return errors.New(u.Trouble)
	}
	return nil
}

func (i *index) refusal() error { return &rest.Error{Cause: rest.ErrRefused, Message: i.Trouble} }

// errYield ends a turn, because another Sync is waiting.
var errYield = errors.New("another update is waiting")

func (u *update) run(ctx context.Context) error {
	for {
		if err := u.takeTurn(ctx); !errors.Is(err, errYield) {
			return err
		}
	}
}

func (u *update) takeTurn(ctx context.Context) error {
	release, err := u.updating.Acquire(ctx)
	if err != nil {
		return err
	}
	defer release()
	u.state, u.saved = u.loadOrEmpty(u.readIndex(), everything), u.Now()
	u.unproved = 0
	if !u.prepare() && u.nextStep() == nil {
		return nil // whoever had the last turn has read it
	}
	for step := u.nextStep(); step != nil && err == nil; step = u.nextStep() {
		u.unproved++
		err = step.read(ctx)
	}
	return u.finish(ctx, err)
}

func (u *update) mustPrepare() bool {
	forced := u.freshness == connectors.Anew || u.freshness == connectors.Reread || u.wants.Identity || u.isPageIssueNew()
	return forced && !u.prepared || len(u.notes()) > 0
}

// prepare marks as stale what was written, and what the freshness asks for. It says whether there is anything to save.
func (u *update) prepare() bool {
	changed := u.mustPrepare() || u.Trouble != ""
	u.takeWrites()
	u.Directory.Stale = u.Directory.Stale || u.Trouble != "" && !u.prepared // it shows whether the trouble is over
	if u.prepared {
		return changed
	}
	u.prepared = true
	u.Changes.Stale = u.Changes.Stale || u.isPageIssueNew()
	u.Directory.Stale = u.Directory.Stale || u.wants.Retry
	switch u.freshness {
	case connectors.Anew:
		u.expireAll()
	case connectors.Reread:
		u.expireReread()
	}
	return changed
}

func (u *update) expireAll() {
	u.Directory.Stale, u.Changes.Stale, u.Hours.Latest.Stale = true, true, true
	u.Hours.expire()
	u.Lists.expire()
	u.Scans[openIssues].restart()
	u.Scans[closedIssues].restart()
	u.expireJournals()
}

func (u *update) expireReread() {
	u.Changes.Stale = true
	for _, id := range u.wants.Reread {
		u.Doubted[id] = true
	}
	for _, id := range u.wants.RereadRelations {
		if relation := u.Relations.Get(id); relation != nil {
			u.Doubted[relation.From] = true
		}
	}
	for _, id := range u.wants.Notes {
		kept := u.Journals.Get(id)
		if kept != nil && (u.wants.RereadSince.IsZero() || kept.Read <= u.wants.RereadSince.UnixMilli()) {
			u.outdateJournals(id)
		}
	}
}
