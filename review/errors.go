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
	ErrNotUndoable  = errors.New("nothing in this review was applied in a way that can be undone")
	ErrNotRenewable = errors.New("only changes that expired, went stale or failed can be proposed again")
	ErrNotProposer  = errors.New("the feature has changed, or the review came from elsewhere; propose the changes anew")
	ErrWait         = errors.New("the wait after confirming is 0, 4 or 8 seconds")
)
