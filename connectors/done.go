package connectors

import "context"

// DoneColumns is offered for an app whose projects have columns, and whose owner can say which of them hold finished work.
type DoneColumns interface {
	// Boards reads the active projects' columns.
	Boards(ctx context.Context) ([]ProjectBoard, error)
	// ChooseDone makes exactly the named columns of a project count as done. Nil returns it to the default.
	ChooseDone(ctx context.Context, project int64, columns []string) error
}

// ProjectBoard is a project with its columns, in order.
type ProjectBoard struct {
	Project int64         `json:"project"`
	Name    string        `json:"name"`
	Columns []BoardColumn `json:"columns"`
	// Chosen says that the owner has replaced the default.
	Chosen bool `json:"chosen,omitempty"`
	// Trouble is why the columns could not be read.
	Trouble string `json:"trouble,omitempty"`
}

// BoardColumn is a column, and whether its tasks count as done.
type BoardColumn struct {
	Name string `json:"name"`
	Done bool   `json:"done"`
}
