package query

import (
	"fmt"
	"slices"

	"graft/blueprint"
	"graft/engine/expr"
	"graft/engine/table"
)

// auditPast warns of a comparison that takes the present, or a value that is not known, for that of an earlier time.
func (c *Compiler) auditPast(path string, over *Query, whole, n *expr.Node) {
	if n.Is("!=") && slices.ContainsFunc(n.Args, over.isEarlier) && !over.allowsForNoPast(whole) {
		c.warn(path, "was is missing for a task that did not exist then, and where history cannot tell, and != takes that for a change",
			"add && was(created, time) != null, or read the changes from events")
	}
	isClock := func(arg *expr.Node) bool {
		return arg.Kind == expr.Name && arg.Shared() && (arg.Name == nowName || arg.Name == todayName)
	}
	readsPast := func(arg *expr.Node) bool {
		return reads(arg, func(name string) bool {
			return c.isPast(over.field(name).Origin.Entity) && name != c.catalog.History.Present
		})
	}
	if c.InPast(over) && !isWas(n) && slices.ContainsFunc(n.Args, isClock) && slices.ContainsFunc(n.Args, readsPast) {
		c.warn(path, "now and today are the present, even in a query with at", "to measure up to that time, write the expression of at here; overdue already goes by it")
	}
}

func isWas(n *expr.Node) bool { return n.Is(expr.Was) }

// isEarlier says whether a node is a value of was, written out or computed before.
func (q *Query) isEarlier(n *expr.Node) bool {
	return isWas(n) || n.Kind == expr.Name && reads(n, func(name string) bool { return q.field(name).earlier })
}

// allowsForNoPast says whether an expression tests a value of was for null.
func (q *Query) allowsForNoPast(whole *expr.Node) (found bool) {
	whole.Walk(func(n *expr.Node) {
		found = found || slices.ContainsFunc(n.Args, q.isEarlier) && slices.ContainsFunc(n.Args, (*expr.Node).IsNull)
	})
	return found
}

// auditPeriods warns of an as_of that puts rows into earlier periods by a value that they did not have then.
func (b *builder) auditPeriods(rows *Query, keys []*Expr) {
	history, start := b.catalog.History, b.moments["as_of/start"]
	if history == nil || start == nil || !b.audit {
		return
	}
	flow := slices.IndexFunc(b.catalog.Entities, func(e blueprint.Entity) bool { return e.Recorded != nil && e.Recorded.Parts != nil })
	if flow < 0 {
		return
	}
	stays := b.catalog.Entities[flow]
	times, ofStays := stays.Recorded.Times, rows.Entity() == stays.Name || rows.Entity() == stays.Recorded.Parts.Name
	if start.Origin == (table.FieldName{Entity: stays.Name, Field: times[0]}) && b.spec.AsOf.End == "" {
		b.warn(b.path+"/as_of", "with no end, a task counts in every column that it was ever in", fmt.Sprintf(`add "end": %q`, times[1]))
	}
	for i, key := range keys {
		path := fmt.Sprintf("%s/group/%d", b.path, i)
		own, hasOwn := stays.Field(key.Origin.Field)
		switch {
		case !hasOwn:
		case key.Origin.Entity == history.Of && (followsPlace(history, own) || ofStays && slices.Contains(history.Kept, own.Name)):
			b.warn(path, fmt.Sprintf("%s is today's, so every earlier period counts a task where it is now", key.Name),
				fmt.Sprintf("read from %s with as_of from %s to %s, and group by its own %s", stays.Name, times[0], times[1], own.Name))
		case key.Origin.Entity == stays.Name && b.spec.AsOf.End != "" && b.changesWithin(own):
			b.warn(path, fmt.Sprintf("%s is the last of each stay here, and not that of each period", key.Name),
				fmt.Sprintf("write as_of from %s to %s, on rows of %s that no earlier query limits or joins by union", times[0], times[1], stays.Name))
		}
	}
}

// followsPlace says whether a field is where a record is, or the text that names that.
func followsPlace(history *blueprint.History, f *blueprint.Field) bool {
	return f.Name == history.Place || f.Type.Kind == blueprint.KindText && f.Expr == history.Place+"."+f.Name
}

// changesWithin says whether a field of a stay can change while it lasts.
func (b *builder) changesWithin(f *blueprint.Field) bool {
	history := b.catalog.History
	return slices.Contains(history.Kept, f.Name) && !slices.Contains([]string{history.Place, history.Project, history.Past.Naming}, f.Name)
}
