package view

import "time"

// Review is one that waits for the owner, in words that a widget can list.
type Review struct {
	ID string
	// Link opens it in the pane. It is empty while no server runs.
	Link string
	// Changes says what would be done to which records, and By who asks for it.
	Changes, By string
	Count       int
	Expires     time.Time
}
