package kanboard

import "graft/connectors/kanboard/edit"

// NewWriter returns what a review ledger needs to change this account's tasks.
func NewWriter(c *Connector) *edit.Writer { return edit.New(c) }
