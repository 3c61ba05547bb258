package query

import "graft/engine/expr"

// Unreadable lists the texts that could not be read as numbers or dates, in all that the run has evaluated so far.
func (r *Run) Unreadable() []expr.Unreadable { return r.machine.Unreadable() }
