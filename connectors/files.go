package connectors

import (
	"context"

	"graft/blueprint"
)

// Files reads what an app's files hold. It is required of an app whose catalog has an entity with Contents.
type Files interface {
	// Contents reads one file of a record from the app, with the user's own rights. Nothing of it is kept.
	Contents(ctx context.Context, entity string, id, holder blueprint.ID) ([]byte, error)
}
