package kanboard

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"graft/connectors/kanboard/rpc"
)

// ExistedAt says whether the account's user is known to have had their id at some time, and so is no later user with that id.
// Deleting a user unassigns their tasks, and a new user takes the id after the highest. So it is proof enough that some task
// has been assigned to this id, or to a higher one, ever since. It keeps nothing, since the user may be no member.
func (c *Connector) ExistedAt(ctx context.Context, user int64, at time.Time) (bool, error) {
	client := c.client.Unpaced()
	var projects rpc.Map
	if err := client.Read(ctx, rpc.Call{Method: "getMyProjectsList", Result: &projects}); err != nil {
		return false, err
	}
	isProof := func(task rpc.Task) bool {
		return int64(task.Owner) >= user && task.Modified > 0 && int64(task.Modified) < at.Unix()
	}
	const open, closed = 1, 0
	for _, status := range []int{open, closed} {
		for _, project := range slices.Sorted(maps.Keys(projects)) {
			var tasks []rpc.Task
			err := client.Read(ctx, rpc.Call{Method: "getAllTasks", Params: rpc.Params{"project_id": project, "status_id": status}, Result: &tasks})
			if err != nil && !errors.Is(err, rpc.ErrForbidden) {
				return false, err
			}
			if slices.ContainsFunc(tasks, isProof) {
				return true, nil
			}
		}
	}
	return false, nil
}
