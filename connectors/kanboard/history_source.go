package kanboard

import (
	"context"
	"slices"

	"graft/blueprint"
	"graft/connectors"
	"graft/connectors/donecolumns"
	"graft/connectors/history/past"
	"graft/connectors/kanboard/mirror"
	"graft/connectors/kanboard/rpc"
	"graft/engine/table"
)

// withPast is the connector's data together with its history.
type withPast struct{ *Connector }

// Read implements connectors.Source.
func (c withPast) Read(ctx context.Context, need connectors.Need) (*connectors.Reading, error) {
	return c.past.Read(ctx, need, func(ctx context.Context, present connectors.Need) (past.Present, error) {
		return c.readPresent(ctx, present, showsRestricted(need))
	})
}

// Sync implements connectors.Source.
func (c withPast) Sync(ctx context.Context, need connectors.Need, freshness connectors.Freshness) error {
	if c.member != nil && showsRestricted(need) {
		if err := c.member.Sync(ctx, mirror.Wants{Restricted: true}, min(freshness, connectors.Recent)); err != nil {
			return err
		}
	}
	return c.past.Sync(ctx, need, freshness, c.Connector, c.recorder)
}

// showsRestricted says that a view reads events, of which those of restricted comments depend on the user's application role.
func showsRestricted(need connectors.Need) bool {
	return slices.ContainsFunc(need.Fields, func(name table.FieldName) bool { return name.Entity == past.Events })
}

func (c *Connector) readPresent(ctx context.Context, need connectors.Need, restricted bool) (past.Present, error) {
	wants := wantsOf(need)
	wants.Restricted = restricted
	kept := c.mirror.Copy(wants)
	if need.ForOthers {
		kept = kept.ForAnyMember()
	}
	choices, err := c.doneChoices.All(context.WithoutCancel(ctx)) // what is kept is given even when time has run out
	if err != nil {
		return past.Present{}, err
	}
	reading, err := c.readingOf(ctx, need, kept, choices)
	present := past.Present{
		Reading: reading, Viewer: c.doneChoices.Member, OwnRule: len(choices) > 0,
		Audiences: audiencesOf(string(kept.Profile.Me.Role)), DoneRule: func() past.DoneRule { return c.doneAnywhere(choices) },
	}
	return present, err
}

// doneAnywhere judges the columns of every project alike, whichever a view reads.
func (c *Connector) doneAnywhere(choices map[int64]donecolumns.Choice) past.DoneRule {
	wants := mirror.Wants{Done: true, Archived: true, Unshown: true}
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
	}
}
