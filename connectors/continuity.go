package connectors

import (
	"context"
	"time"
)

// Continuity is offered for an app that gives a deleted record's id to a new record.
// It tells a record that was renamed from another that only has its id.
type Continuity interface {
	// Witnesses lists facts in the kept data that can stay true only while the record keeps its id.
	// It does not call the app, and gives nil if the kept data cannot tell.
	Witnesses(ctx context.Context, entity string, id int64) ([]Witness, error)
	// Unreplaced asks the app whether any of the witnesses is still true.
	// When they are nil, it looks for one that has been true since the time given.
	Unreplaced(ctx context.Context, entity string, id int64, witnesses []Witness, since time.Time) (bool, error)
}

// Witness is a fact about one record. Only its connector reads it.
type Witness struct {
	Record int64  `json:"record"`
	Fact   string `json:"fact"`
}
