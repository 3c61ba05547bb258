package query

import (
	"fmt"
	"maps"
	"slices"

	"graft/blueprint"
	"graft/engine/expr"
	"graft/engine/table"
)

// lineage is what has happened to a query's rows on the way from their entity. Warnings and hints are made from it.
// It is a value: a derived query extends a copy.
type lineage struct {
	queries  []string          // the pointer of each query that the rows passed through
	repeats  []repeat          // the steps since the last grouping that may have repeated a row
	counted  grain             // what a plain count counts
	pageKeys []string          // the pages that narrow the rows
	running  string            // what keeps out the records that have ended, if anything does
	lost     map[string]string // for each field that a step removed, the cause and the remedy
	// covers has the parts of history that the rows come from, and joined those that only their joins do.
	covers, joined []coverage
	// detached says that the rows exist only behind a figure or a reference, so a check cannot ask for them.
	detached bool
}

// provenance is where a value comes from.
type provenance struct {
	origins []table.FieldName // the entities' fields that it is worked out from
	grain   grain
	summary *summary
	name    *recordName
	priced  bool // see isPriced
}

// trace works out an expression's provenance from that of the fields that it reads.
func (c *Compiler) trace(over *Query, node *expr.Node) provenance {
	p := provenance{origins: c.originsOf(over, node), grain: grainOf(over, node), summary: c.summaryOf(over, node), name: c.nameIn(over, node)}
	p.priced = isPriced(over, node)
	if len(p.grain) == 0 { // adding up a constant is counting
		p.grain = over.lineage.counted
	}
	return p
}

func (c *Compiler) originsOf(over *Query, node *expr.Node) (origins []table.FieldName) {
	node.Walk(func(part *expr.Node) {
		if f := c.fieldAt(over, part); f != nil {
			origins = union(union(origins, f.provenance.origins), []table.FieldName{f.Origin})
		}
	})
	return origins
}

// reference is a path from a row to a record, such as task.project.
type reference struct {
	node *expr.Node
	root *field // where the path starts; a later field of its name hides it
}

// referenceAt is nil unless the node is a field of the row, or a path from one.
func referenceAt(over *Query, node *expr.Node) *reference {
	root := node
	for root.Kind == expr.Member {
		root = root.Args[0]
	}
	if root.Kind != expr.Name || root.Shared() {
		return nil
	}
	return &reference{node: node, root: over.field(root.Name)}
}

// readableIn says whether the path still means the same in these rows.
func (ref *reference) readableIn(q *Query) bool {
	return ref != nil && q.field(ref.root.Name) == ref.root
}

func (ref *reference) String() string { return pathText(ref.node) }

func pathText(node *expr.Node) string {
	if node.Kind == expr.Member {
		return pathText(node.Args[0]) + "." + node.Name
	}
	return node.Name
}

// valueParts lists the arguments whose values go into a call's result, which the condition of ? : does not.
func valueParts(node *expr.Node) []*expr.Node {
	if node.Is("?:") {
		return node.Args[1:]
	}
	return node.Args
}

// soFar is the query as it stands, which the steps still to come leave as it is.
func (b *builder) soFar() *Query {
	q := *b.q
	q.steps = slices.Clone(q.steps)
	return &q
}

// lose notes why a field is gone, for when something asks for it.
func (b *builder) lose(names []string, why func(name string) string) {
	lost := map[string]string{}
	maps.Copy(lost, b.q.lineage.lost)
	for _, name := range names {
		lost[name] = why(name)
	}
	b.q.lineage.lost = lost
}

// title names the query in a message.
func (b *builder) title() string {
	if b.spec.ID == "" {
		return "the widget"
	}
	return fmt.Sprintf("the query %q", b.spec.ID)
}

// splits says whether the further keys tell apart some rows that the first keys take together.
func (r *Run) splits(rows *relation, keys []*Expr, further ...*Expr) bool {
	groups := (&grouping{keys: slices.Concat(keys, further)}).total(r, rows)
	count := len(groups.slots)
	return len(r.machine.Group(count, groups.keys[:len(keys)]...).Used()) < count
}

// hiddenColumn reads a column that no expression can name.
func hiddenColumn(name string) *Expr {
	return &Expr{node: expr.NameOf(name, expr.Symbol{Type: blueprint.Date})}
}
