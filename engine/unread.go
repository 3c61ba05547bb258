package engine

import (
	"errors"

	"graft/engine/query"
	"graft/engine/table"
)

// UnreadError says that an answer depends on data that the snapshot lacks.
type UnreadError struct {
	// Demand is what was touched of the fields that are read on demand.
	Demand table.Demand
}

func (*UnreadError) Error() string { return "the rows are still loading; try again in a moment" }

// withDemand turns the error of an evaluation that met unread data into one that says what to fetch.
func (e *evaluation) withDemand(err error) error {
	if errors.Is(err, query.ErrLoading) {
		return &UnreadError{Demand: e.Run.Demand()}
	}
	return err
}
