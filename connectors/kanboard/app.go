package kanboard

import (
	"context"

	"graft/connectors"
	"graft/connectors/kanboard/edit"
)

// App hands over all that the connector can do.
func (c *Connector) App() connectors.App {
	return connectors.App{
		Source: c, Address: c.base.String(), Account: c.Name(),
		Writer: NewWriter(c), Doctor: c, Continuity: c, DoneColumns: c,
		Pages: &connectors.Pages{Slots: Slots, Base: c.Base(), Transport: c.transport, User: c.userID},
	}
}

// NewWriter returns what a review ledger needs to change this account's tasks.
func NewWriter(c *Connector) *edit.Writer { return edit.New(c) }

// Reconnect implements connectors.Doctor.
func (c *Connector) Reconnect(ctx context.Context) error {
	if _, err := c.Check(ctx); err != nil {
		return err
	}
	return c.Sync(ctx, connectors.Need{}, connectors.Anew)
}

func (c *Connector) userID(ctx context.Context) (int64, error) {
	identity, err := c.Identity(ctx)
	return identity.ID, err
}
