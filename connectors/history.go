package connectors

import (
	"context"
	"time"

	"graft/blueprint"
)

// History is offered for an app whose past is recorded. The package history implements it for any connector.
type History interface {
	// Refresh reads all that history is made from, within the need's scope, and records it. While recording is off, it does nothing.
	Refresh(ctx context.Context, need Need, freshness Freshness) error
	// Wait returns once every read so far is recorded. Other reads than Refresh's are recorded in the background.
	Wait()
	// Status does not call the app.
	Status(ctx context.Context) (HistoryStatus, error)
	// SetRecording turns recording on or off, for every process. The time for which it is off stays unknown.
	SetRecording(ctx context.Context, on bool) error
	// Forget deletes history, so that no trace of it is left in the database. It is not recorded again.
	Forget(ctx context.Context, what Forgetting) (events int, err error)
}

// Forgetting says what to forget. The zero value is everything.
type Forgetting struct {
	// Project, unless it is zero, is the only one.
	Project blueprint.ID
	// Before, unless it is zero, keeps what happened from then on.
	Before time.Time
}

// HistoryStatus says what is recorded of the projects that the account can read.
type HistoryStatus struct {
	Recording bool `json:"recording"`
	// OffSince is when recording was turned off.
	OffSince *time.Time `json:"off_since,omitempty"`
	HistoryCounts
	// Bytes is the size of the installation's recorded tasks, without the database's own overhead.
	Bytes    int64            `json:"bytes"`
	Projects []ProjectHistory `json:"projects"`
	// Hidden counts the projects that have history, and that the account cannot read.
	Hidden int `json:"hidden_projects"`
}

// HistoryCounts sums up some history.
type HistoryCounts struct {
	Tasks  int `json:"tasks"`
	Events int `json:"events"`
	// Inexact counts the events that are known only to lie between two times.
	Inexact     int `json:"inexact_events"`
	TimeEntries int `json:"time_entries"`
	// Oldest is the time of the first event. Since is when recording began, and LastRead how far it has got.
	Oldest   *time.Time `json:"oldest_event,omitempty"`
	Since    *time.Time `json:"recorded_since,omitempty"`
	LastRead *time.Time `json:"last_read,omitempty"`
}

// ProjectHistory is what is recorded of one project.
type ProjectHistory struct {
	ID   blueprint.ID `json:"id"`
	Name string       `json:"name"`
	HistoryCounts
}

// OwnHistory marks a History that only one account records and reads, so that in a team its member decides over it.
type OwnHistory struct{ History }

// HasOwnHistory says whether the app's history is an OwnHistory.
func (a App) HasOwnHistory() bool {
	_, isOwn := a.History.(OwnHistory)
	return isOwn
}
