package review

import "time"

// The limits that docs/security.md describes.
const (
	// MaxChanges is the most that one review holds.
	MaxChanges = 500
	// MaxPending is how many reviews each kind of proposer may have waiting. More are refused; none is displaced.
	MaxPending = 20
	// MaxBytes bounds a proposal's changes, as JSON.
	MaxBytes = 2 << 20
	// MaxReason is the length of a proposer's reason, in characters.
	MaxReason = 1000
	// MaxNote is the length of the note with which the owner rejects a review, in characters.
	MaxNote = 1000

	// PageLifetime is how long a review from a page may wait for the owner.
	PageLifetime = 5 * time.Minute
	// RuleLifetime is the same for a rule's, which is opened while nobody is looking.
	RuleLifetime = 7 * 24 * time.Hour
	// Lifetime is the same for any other review.
	Lifetime = 30 * time.Minute
	// MaxIdle is how long queued items wait for the next Apply before they count as abandoned.
	MaxIdle = time.Minute

	// DefaultWait is the seconds between a confirm and the first write, unless the owner chose otherwise.
	DefaultWait = 4

	// maxUnconfirmed is how many reviews that were never confirmed are kept for each kind of proposer.
	// Confirmed ones are kept for good.
	maxUnconfirmed = 500
)
