package preview

import (
	"context"
	"time"

	"graft/internal/service"
	"graft/internal/store"
)

// FillInbox adds the templates that have watches as if some days ago, and runs them up to the present.
// So the inbox holds what they would really have said. What is older than two days is marked as seen.
func FillInbox(ctx context.Context, workspace service.Workspace) error {
	const day = 24 * time.Hour
	now := workspace.Agent().Now()
	// The sample's user is in UTC, where days and weeks are even, and the count of weeks began on a Monday.
	monday := now.Add(-9 * time.Hour).Truncate(7 * day).Add(9 * time.Hour)
	add := func(at time.Time, template string) error {
		_, err := workspace.At(at).Agent().Manage(ctx, service.Command{Action: service.AddTemplate, ID: template})
		return err
	}
	if err := add(monday.Add(-time.Hour), "monday-digest"); err != nil {
		return err
	}
	if err := workspace.At(monday).Owner().RunPass(ctx); err != nil {
		return err
	}
	for _, template := range []string{"waiting-on-you", "deadline-watch"} {
		if err := add(now.Add(-3*day), template); err != nil {
			return err
		}
	}
	for _, ago := range []time.Duration{2 * day, day - 3*time.Hour, 0} {
		owner := workspace.At(now.Add(-ago)).Owner()
		if err := owner.RunPass(ctx); err != nil {
			return err
		}
		if ago == 2*day {
			if err := owner.MarkSeen(ctx, store.NoticeFilter{}, true); err != nil {
				return err
			}
		}
	}
	return nil
}
