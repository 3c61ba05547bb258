package query

import (
	"fmt"
	"slices"

	"graft/blueprint"
	"graft/engine/expr"
	"graft/engine/table"
)

// ending gives what the catalog knows of how the records of a field's entity end.
func (c *Compiler) ending(origin table.FieldName) blueprint.Ending {
	if entity, ok := c.catalog.Stored(origin.Entity); ok {
		return entity.Ending
	}
	return blueprint.Ending{}
}

// endTime names a time of ending, such as closed, that an expression is worked out from.
func (c *Compiler) endTime(e *Expr) (table.FieldName, bool) {
	for _, origin := range e.named("").provenance.origins {
		if slices.Contains(c.ending(origin).Times, origin.Field) {
			return origin, true
		}
	}
	return table.FieldName{}, false
}

// keepsRunning says whether a condition keeps out every record that has ended, as open, !done and closed == null do.
func (c *Compiler) keepsRunning(over *Query, condition []*expr.Node) bool {
	return slices.ContainsFunc(condition, func(part *expr.Node) bool { return c.isRunning(over, part) == table.True })
}

// isRunning is true of a condition that means "has not ended", false of its opposite, and otherwise unknown.
func (c *Compiler) isRunning(over *Query, n *expr.Node) table.Truth {
	if f := c.fieldAt(over, n); f != nil {
		running, known := c.ending(f.Origin).States[f.Origin.Field]
		return truthIf(known, running)
	}
	if n.Is("!") {
		inner := c.isRunning(over, n.Args[0])
		return truthIf(inner != table.Unknown, inner == table.False)
	}
	if !n.Is("==") && !n.Is("!=") {
		return table.Unknown
	}
	left, right := n.Args[0], n.Args[1]
	if left.Kind == expr.Literal {
		left, right = right, left
	}
	if f := c.fieldAt(over, left); f != nil && right.IsNull() {
		return truthIf(slices.Contains(c.ending(f.Origin).Times, f.Origin.Field), n.Is("=="))
	}
	literal, isTruth := right.Value.(table.Bools)
	inner := c.isRunning(over, left)
	return truthIf(isTruth && inner != table.Unknown, isTruth && (inner == literal[0]) == n.Is("=="))
}

func truthIf(known, truth bool) table.Truth {
	if !known {
		return table.Unknown
	}
	return table.TruthOf(truth)
}

// auditEnded warns of a history, drawn from when records ended, that is given only the records which have not.
func (b *builder) auditEnded(key string, e *Expr, keptBy string) {
	if end, reads := b.endTime(e); reads && keptBy != "" {
		message := fmt.Sprintf("this goes by %s, but %s leaves out the %s that have ended, so the past misses them", end.Field, keptBy, end.Entity)
		hint := fmt.Sprintf("read from %s, with no condition on how they stand today", end.Entity)
		if entity, _ := b.catalog.Entity(end.Entity); entity.Recorded != nil {
			message, hint = keptBy+" keeps only what has not ended by today, so the past misses the rest", "leave out the condition on how things stand today"
		} else if b.catalog.History != nil {
			hint += "; to count what was open on each day, reopened and deleted ones too, use as_of on stays"
		}
		b.warn(b.path+"/"+key, message, hint)
	}
}

// auditHistory runs after where, which narrows the rows that spread and as_of have placed.
func (b *builder) auditHistory() {
	for _, key := range []string{"spread/start", "spread/end", "as_of/start", "as_of/end"} {
		b.auditEnded(key, b.moments[key], b.q.lineage.running)
	}
}
