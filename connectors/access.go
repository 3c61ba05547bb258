package connectors

import "context"

// Access says what the account may do at present, as its own credentials proved within the last minute.
// A method calls the app only if that proof is older, and fails if the app cannot give it.
type Access interface {
	// Projects lists the ids of the account's projects, archived ones included, in ascending order.
	Projects(ctx context.Context) ([]int64, error)
	// Role gives the account's role in one project.
	Role(ctx context.Context, project int64) (Role, error)
	IsAdministrator(ctx context.Context) (bool, error)
}

// Role is what someone may do in a project. Each allows all that those before it do.
type Role int

// The roles. One that a project has defined for itself counts as Viewer.
const (
	NoRole Role = iota
	Viewer
	Editor
	Manager
)
