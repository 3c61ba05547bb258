package kanboard

import (
	"context"

	"graft/blueprint"
	"graft/connectors"
	"graft/connectors/history/past"
	"graft/connectors/kanboard/mirror"
	"graft/connectors/kanboard/rpc"
)

// withPast is the connector's data together with its history.
type withPast struct{ *Connector }

// Read implements connectors.Source.
func (c withPast) Read(ctx context.Context, need connectors.Need) (*connectors.Reading, error) {
	return c.past.Read(ctx, need, c.readPresent)
}

// Sync implements connectors.Source.
func (c withPast) Sync(ctx context.Context, need connectors.Need, freshness connectors.Freshness) error {
	return c.past.Sync(ctx, need, freshness, c.Connector, c.recorder)
}

func (c *Connector) readPresent(ctx context.Context, need connectors.Need) (past.Present, error) {
	reading, err := c.Read(ctx, need)
	return past.Present{Reading: reading, Audiences: c.recorder.Audiences, DoneRule: func() (past.DoneRule, error) { return c.doneAnywhere(ctx) }}, err
}

// doneAnywhere judges the columns of every project alike, whichever a view reads.
func (c *Connector) doneAnywhere(ctx context.Context) (past.DoneRule, error) {
	choices, err := c.doneChoices.All(context.WithoutCancel(ctx))
	wants := mirror.Wants{Done: true, Archived: true}
	rule := c.doneRule(choices, c.mirror.Copy(wants), wants)
	byName := map[string]bool{} // most boards have the same few
	return func(id blueprint.ID, column string) bool {
		project := rpc.Int(id.Number())
		if rule.chosen[project] != nil || rule.last[project] != "" {
			return rule.counts(project, rpc.Text(column))
		}
		if _, known := byName[column]; !known {
			byName[column] = rule.counts(project, rpc.Text(column))
		}
		return byName[column]
	}, err
}
