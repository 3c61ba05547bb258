// Package features keeps saved blueprints and every revision of them. Nothing is ever deleted.
package features

import (
	"errors"
	"fmt"
	"time"

	"graft/blueprint"
)

// Feature is a saved feature at its current revision.
type Feature struct {
	ID          string `json:"feature_id"`
	Title       string `json:"title"`
	Description string `json:"description,omitempty"`
	App         string `json:"app"`
	Revision    int    `json:"revision"`
	// Hidden keeps it out of every page. Archived also takes it off the list.
	Hidden   bool      `json:"hidden,omitempty"`
	Archived bool      `json:"archived,omitempty"`
	Updated  time.Time `json:"updated"`
	// Template names the one that it began as, if any.
	Template string `json:"template,omitempty"`

	Content `json:"-"`
}

// Content is what a revision holds.
type Content struct {
	Spec *blueprint.Blueprint
	// Site identifies the installation whose ids the blueprint's refs hold.
	Site string
}

// Revision is one entry of a feature's history.
type Revision struct {
	Revision int       `json:"revision"`
	Title    string    `json:"title"`
	Note     string    `json:"note"`
	Saved    time.Time `json:"saved"`
	// Changes sums up what differs from the revision before, and Diff shows it line by line.
	Changes []string `json:"changes,omitempty"`
	Diff    string   `json:"diff,omitempty"`
	// Warnings name the owner's entries that it hides. The store leaves them to the service.
	Warnings []blueprint.Message `json:"warnings,omitempty"`

	Content `json:"-"`
}

// ErrNotFound is wrapped by the error for a feature or revision that does not exist.
var ErrNotFound = errors.New("not found")

// ConflictError means that someone else revised the feature first.
type ConflictError struct {
	ID            string
	Base, Current int
}

func (e *ConflictError) Error() string {
	return fmt.Sprintf("%s is at revision %d, not %d; nothing was saved", e.ID, e.Current, e.Base)
}
