package kanboard

import (
	"context"

	"graft/blueprint"
	"graft/connectors/kanboard/rpc"
)

// Contents implements connectors.Files. It never uses the reader token, for which Kanboard checks no permission.
// Kanboard gives a file that is missing from its disk as an empty one.
func (c *Connector) Contents(ctx context.Context, entity string, id, holder blueprint.ID) (contents []byte, err error) {
	call := rpc.Call{Method: "downloadTaskFile", Params: rpc.Params{"file_id": id.Number()}, Result: &contents}
	if entity == ProjectFiles {
		call.Method, call.Params["project_id"] = "downloadProjectFile", holder.Number()
	}
	err = c.Client().Read(ctx, call)
	return contents, err
}
