package review

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strconv"
	"time"
)

// Ledger keeps one account's reviews. Any number of goroutines and processes may share its database.
type Ledger struct {
	db  *sql.DB
	app App
	Options
}

// Options configures a ledger.
type Options struct {
	// Account names the installation and the user, for the owner to read. A review is bound to it.
	Account string
	// LockDir holds the locks that show which reviews are being applied.
	LockDir string
	// Now is the clock; time.Now when nil.
	Now func() time.Time
	// Current says whether a feature is still at this revision. When nil, every revision is.
	Current func(ctx context.Context, feature string, revision int) (bool, error)
	// Reselect is needed once a proposal has a Selection.
	Reselect Reselect
}

// New returns the ledger of an account.
func New(db *sql.DB, app App, options Options) *Ledger {
	if options.Now == nil {
		options.Now = time.Now
	}
	return &Ledger{db: db, app: app, Options: options}
}

// Get returns a review as it stands now, with the latest outcome of each change. It does not call the app.
func (l *Ledger) Get(ctx context.Context, id string) (*Review, error) {
	review, _, err := l.sweepAndLoad(ctx, id)
	return review, err
}

func (l *Ledger) sweepAndLoad(ctx context.Context, id string) (*Review, []tracked, error) {
	if err := l.sweep(ctx); err != nil {
		return nil, nil, err
	}
	return l.load(ctx, id)
}

// Wait is the seconds between a confirm and the first write, in which Stop cancels everything.
func (l *Ledger) Wait(ctx context.Context) (int, error) {
	var seconds int
	err := l.db.QueryRowContext(ctx, `SELECT coalesce((SELECT value FROM settings WHERE name = 'confirm_wait'), ?)`,
		DefaultWait).Scan(&seconds)
	return seconds, err
}

// SetWait sets Wait for every process.
func (l *Ledger) SetWait(ctx context.Context, seconds int) error {
	if !slices.Contains([]int{0, 4, 8}, seconds) {
		return fmt.Errorf("%w, not %d", ErrWait, seconds)
	}
	_, err := l.db.ExecContext(ctx, `REPLACE INTO settings (name, value) VALUES ('confirm_wait', ?)`, strconv.Itoa(seconds))
	return err
}

// current says whether the revision that a review is bound to, if any, is still in use.
func (l *Ledger) current(ctx context.Context, by Proposer) (bool, error) {
	if by.Feature == "" || l.Current == nil {
		return true, nil
	}
	return l.Current(ctx, by.Feature, by.Revision)
}

// now is the clock at the precision that the database keeps.
func (l *Ledger) now() time.Time { return l.Now().UTC().Truncate(time.Millisecond) }
