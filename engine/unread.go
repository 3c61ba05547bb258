package engine

import (
	"errors"

	"graft/blueprint"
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
		return blueprint.Explain(&UnreadError{Demand: e.Run.Demand()}, blueprint.Say("The rows are still loading. Try again in a moment."))
	}
	return err
}
