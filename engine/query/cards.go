package query

import (
	"graft/engine/table"
	"graft/internal/xslices"
)

// CardsTable is Table, with the app's cards as the only records of their entity: those that its board shows.
// A query that sets "scope": "all" reads them all, and so does a join that only looks something up for a card.
func (c *Compiler) CardsTable(path, name string) *Query {
	checks := len(c.checks)
	defer c.readCards(c.catalog.Cards != nil)()
	q := c.Table(path, name)
	c.checks = c.checks[:checks] // the same queries have been checked as they are written
	return q
}

// readCards sets whether tables hold only the board's cards, until the function returned is called.
func (c *Compiler) readCards(only bool) (restore func()) {
	before := c.onlyCards
	c.onlyCards = only
	return func() { c.onlyCards = before }
}

// isOnCards says whether each row is a card, or belongs to one.
func (c *Compiler) isOnCards(q *Query) bool {
	entity, ok := c.catalog.Stored(q.Entity())
	return ok && (entity.Name == c.catalog.Cards.Entity || entity.Owned != nil)
}

// keepCards narrows an entity's rows to the board's. With no board at hand, that is what the board shows at first.
func (c *Compiler) keepCards(q *Query) {
	shown, id := c.catalogExpr(q, c.catalog.Cards.Shown), c.catalogExpr(q, "id")
	q.needs = q.needs.with(needsOf([]*Expr{shown, id}))
	q.steps = append(q.steps, func(r *Run, in *relation) *relation {
		if r.input.Cards == nil {
			return r.where(in, shown.node.Parts())
		}
		onBoard := map[float64]bool{}
		for _, card := range r.input.Cards {
			onBoard[float64(card)] = true
		}
		kept := xslices.Map(r.eval(id, in).(table.Numbers), func(id float64) table.Truth { return table.TruthOf(onBoard[id]) })
		return r.take(in, table.All(in.len()).Where(kept))
	})
}
