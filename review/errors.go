package review

import (
	"errors"
	"fmt"
)

// The ledger's refusals. A bad proposal is refused with blueprint.Problems instead.
var (
	ErrNotFound     = errors.New("there is no such review")
	ErrOtherAccount = errors.New("that review was made for another account; connect as that account to use it")
	ErrDigest       = errors.New("this is not the review that was displayed; open it again")
	ErrNoItem       = errors.New("the review has no such item")
	ErrNothingKept  = errors.New("keep at least one change, or reject the review")
	ErrFlood        = fmt.Errorf("%d reviews from this proposer are already waiting; confirm or reject some first", MaxPending)
	ErrNotUndoable  = Say("Nothing in this review can be undone now: its changes were not applied, cannot be taken back, or are undone already.").Err()
	ErrNotRenewable = Say("Nothing in this review is left to propose again: its changes are applied, under way, in need of a check or turned down.").Err()
	ErrNotProposer  = errors.New("the review came from elsewhere; propose the changes anew")
	ErrWait         = errors.New("the wait after confirming is 0, 4 or 8 seconds")
)

// CutShort is an error that ended the applying of a review, with the review as it stood then.
type CutShort struct {
	Review *Review
	Cause  error
}

func (e *CutShort) Error() string { return e.Cause.Error() + ". " + e.Review.Tally() }

func (e *CutShort) Unwrap() error { return e.Cause }
