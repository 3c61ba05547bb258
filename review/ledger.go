package review

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"time"

	"graft/blueprint"
)

// The ledger's refusals. A bad proposal is refused with blueprint.Problems instead.
var (
	ErrNotFound     = errors.New("there is no such review")
	ErrOtherAccount = errors.New("that review was made for another account; connect as that account to use it")
	ErrDigest       = errors.New("this is not the review that was displayed; open it again")
	ErrNoItem       = errors.New("the review has no such item")
	ErrNothingKept  = errors.New("keep at least one change, or reject the review")
	ErrFlood        = fmt.Errorf("%d reviews from this proposer are already waiting; confirm or reject some first", MaxPending)
	ErrUnchanged    = errors.New("every record is already as the rule asks")
	ErrNotUndoable  = Say("Nothing in this review can be undone now: its changes were not applied, cannot be taken back, or are undone already.").Err()
	ErrNotRenewable = Say("Nothing in this review is left to propose again: its changes are applied, under way, in need of a check or turned down.").Err()
	ErrNotProposer  = errors.New("the review came from elsewhere; propose the changes anew")
	ErrWait         = errors.New("the wait after confirming is 0, 4 or 8 seconds")
)

// Ledger keeps one account's reviews. Any number of goroutines and processes may share its database.
type Ledger struct {
	store store
	app   App
	Options
}

// Options configures a ledger.
type Options struct {
	// Member is the key of the team's member whose ledger it is, if any. Other members' reviews do not exist for it.
	Member string
	// ClosedApps are those that the member cannot use at present. The reviews that used their data are withheld.
	ClosedApps []string
	// Account names the installation and the user, for the owner to read. A review is bound to it.
	Account string
	// LockDir holds the locks that show which reviews are being applied.
	LockDir string
	// Now is the clock; time.Now when nil.
	Now func() time.Time
	// Current says whether a feature is still as it was when it proposed something. When nil, every feature is.
	// It fails with ErrUndecided while it cannot tell.
	Current func(ctx context.Context, by Proposer) (bool, error)
	// Reselect is needed once a proposal has a Selection.
	Reselect Reselect
	// Explain, if set, words a failure for the owner before it is stored as an outcome.
	Explain func(error) error
}

// New returns the ledger of an account.
func New(db *sql.DB, app App, options Options) *Ledger {
	if options.Now == nil {
		options.Now = time.Now
	}
	if options.Explain == nil {
		options.Explain = func(err error) error { return err }
	}
	return &Ledger{store: store{db: db, q: db, member: options.Member, account: options.Account, closedApps: options.ClosedApps}, app: app, Options: options}
}

// Get returns a review as it stands now, with the latest outcome of each change. It does not call the app.
func (l *Ledger) Get(ctx context.Context, id string) (*Review, error) {
	review, _, err := l.load(ctx, id)
	return review, err
}

// File gives what an item of a review attaches, exactly as it is sent.
func (l *Ledger) File(ctx context.Context, id string, index int) (*blueprint.File, error) {
	_, all, err := l.load(ctx, id)
	if err != nil {
		return nil, err
	}
	chosen, err := choose(all, []int{index})
	if err != nil {
		return nil, err
	}
	if file := chosen[0].latest.plan.Order.Change.File; file != nil {
		return file, nil
	}
	return nil, fmt.Errorf("change %d of review %s attaches no file", index+1, id)
}

func (l *Ledger) load(ctx context.Context, id string) (*Review, []trackedItem, error) {
	if err := l.closeOverdue(ctx); err != nil {
		return nil, nil, err
	}
	return l.store.review(ctx, id)
}

// closeOverdue ends the reviews that have expired, lost their feature's revision or been abandoned.
// There is no daemon to do it, so every use of the ledger begins with it.
func (l *Ledger) closeOverdue(ctx context.Context) error {
	reviews, err := l.store.unfinishedReviews(ctx)
	if err != nil {
		return err
	}
	for _, review := range reviews {
		if err := l.closeIfOverdue(ctx, review); err != nil {
			return err
		}
	}
	return nil
}

func (l *Ledger) closeIfOverdue(ctx context.Context, review reviewRow) error {
	if review.confirmed {
		return l.failUnlessApplying(ctx, review.id)
	}
	if l.now().UnixMilli() >= review.expiresAt {
		return l.store.moveAll(ctx, review.id, Pending, Expired, l.ended(Say("Not confirmed in time. Nothing was sent.")))
	}
	current, err := l.current(ctx, review.by)
	if errors.Is(err, ErrUndecided) {
		return nil
	}
	if current || err != nil {
		return err
	}
	return l.store.moveAll(ctx, review.id, Pending, Stale, l.ended(featureChanged()))
}

func featureChanged() Message {
	return Say("The feature that proposed this has changed. Nothing was sent.")
}

// Wait is the seconds between a confirm and the first write, in which Stop cancels everything.
func (l *Ledger) Wait(ctx context.Context) (int, error) {
	return l.store.confirmWait(ctx)
}

// SetWait sets Wait for every process.
func (l *Ledger) SetWait(ctx context.Context, seconds int) error {
	if !slices.Contains([]int{0, 4, 8}, seconds) {
		return fmt.Errorf("%w, not %d", ErrWait, seconds)
	}
	return l.store.setConfirmWait(ctx, seconds)
}

// ErrUndecided leaves a pending review waiting, and keeps a confirmed one from being sent.
var ErrUndecided = errors.New("the feature that proposed this is not available just now")

// current says whether the revision that a review is bound to, if any, is still in use.
func (l *Ledger) current(ctx context.Context, by Proposer) (bool, error) {
	if by.Feature == "" || l.Current == nil {
		return true, nil
	}
	return l.Current(ctx, by)
}

// ended is the result of an item that stops now, for a reason.
func (l *Ledger) ended(why Message) result {
	return result{Receipt: Receipt{Outcome: &why, Settled: new(l.now())}}
}

// now is the clock at the precision that the database keeps.
func (l *Ledger) now() time.Time { return l.Now().UTC().Truncate(time.Millisecond) }
