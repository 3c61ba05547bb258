package kanboard

import (
	"context"
	"fmt"

	"graft/connectors"
	"graft/connectors/cache"
	"graft/connectors/kanboard/mirror"
	"graft/engine/table"
)

// Read implements connectors.Source.
func (c *Connector) Read(ctx context.Context, need connectors.Need) (*connectors.Reading, error) {
	wants := wantsOf(need)
	kept := c.mirror.Copy(wants)
	user, err := identityOf(kept.Profile)
	if err != nil && kept.Whole {
		return nil, err
	}
	choices, err := c.doneChoices.All(context.WithoutCancel(ctx)) // what is kept is given even when time has run out
	if err != nil {
		return nil, err
	}
	shape := fmt.Sprint(need.Fields, wants.Only, wants.Closed, c.account.DoneColumns, choices)
	snapshot := &table.Snapshot{Loading: c.loading(kept, need.Fields)}
	if !need.StatusOnly {
		snapshot = c.snapshots.Get(shape, kept.Version, func() *table.Snapshot {
			return c.snapshot(kept, wants, need.Fields, user, c.doneRule(choices, kept, wants))
		})
	}
	return &connectors.Reading{
		Snapshot: snapshot,
		Version:  cache.Digest([]byte(shape + kept.Version)),
		AsOf:     kept.AsOf, Checked: kept.Checked, Answered: kept.Answered, Trouble: kept.Trouble, Progress: kept.Progress,
	}, nil
}

// Sync implements connectors.Source.
func (c *Connector) Sync(ctx context.Context, need connectors.Need, freshness connectors.Freshness) error {
	return c.sync(ctx, wantsOf(need), freshness)
}

func (c *Connector) sync(ctx context.Context, wants mirror.Wants, freshness connectors.Freshness) error {
	if err := c.mirror.Sync(ctx, wants, freshness); err != nil {
		return err
	}
	return c.followRenames(ctx, wants)
}

// Written says that a task in these projects may just have changed, so that the next Sync in any process reads it again.
func (c *Connector) Written(task int64, projects ...int64) error {
	return c.mirror.Written(task, projects...)
}

// Username answers from the cache, and is empty for someone whom no task that was read names.
func (c *Connector) Username(user int64) string { return c.mirror.Username(user) }
