package query

import (
	"fmt"
	"slices"

	"graft/engine/expr"
)

// ratio is the op of a summary that divides one total by another.
const ratio = "ratio"

// summary says that a value sums up other rows, perhaps rounded or scaled since.
type summary struct {
	op string
	// Of an aggregate: what it took, and the groups that it gave.
	intake
	groups *Query
}

// averageNames words the summaries that cannot be summed up again without the size of each group.
var averageNames = map[string]string{"avg": "an average", "median": "a median", "percentile": "a percentile", ratio: "a ratio of totals"}

func (s *summary) isAverage() bool { return s != nil && averageNames[s.op] != "" }

func (s *summary) isTotal() bool {
	return s != nil && slices.Contains([]string{"sum", "count", "distinct"}, s.op)
}

func (c *Compiler) summaryOf(over *Query, node *expr.Node) *summary {
	if f := c.fieldAt(over, node); f != nil {
		return f.provenance.summary
	}
	if node.Is("avg") {
		return &summary{op: "avg"}
	}
	varying := slices.DeleteFunc(slices.Clone(valueParts(node)), (*expr.Node).Shared)
	var parts []*summary
	for _, part := range varying {
		parts = append(parts, c.summaryOf(over, part))
	}
	switch {
	case !isNumber(node.Type) || len(parts) == 0 || slices.Contains(parts, nil):
		return nil
	case node.Is("/") && len(parts) == 2 && parts[0].isTotal() && parts[1].isTotal():
		return &summary{op: ratio}
	case len(parts) > 1 && (node.Is("*") || node.Is("/")): // an average times its count is a total again
		return nil
	default:
		return parts[0]
	}
}

const weightsHint = "work it out from the ungrouped rows in a query of its own, or keep a sum and a count for each group and divide their sums"

// auditSummaries warns of a figure that is made from other figures which do not combine that way.
func (b *builder) auditSummaries(path string, in intake) {
	inner := in.value.named("").provenance.summary
	units, shared := in.grain().records(in.rows)
	if inner.isTotal() && in.Op == "sum" && shared == nil && !inner.rows.lineage.detached {
		b.auditOverlap(path, in, inner)
	}
	if !inner.isAverage() || !slices.Contains([]string{"sum", "avg", "median", "percentile"}, in.Op) {
		return
	}
	b.checks = append(b.checks, check{path: path, needs: in.needs(), find: func(r *Run) (string, string) {
		rows := in.taken(r)
		// Joined back to the rows that it was made from, each average has their weight.
		weighted := shared != nil && r.splits(rows, slices.Concat(in.keys, units), in.grain().rows()...)
		if weighted || !r.splits(rows, in.keys, units...) {
			return "", ""
		}
		return fmt.Sprintf("%s is %s already, so in its %s a small group weighs as much as a large one", in.Field, averageNames[inner.op], in.Op), weightsHint
	}})
}

// auditListAverage is auditSummaries for a list, as in groups.map(g, g.mean).avg().
func (c *Compiler) auditListAverage(path string, over *Query, n *expr.Node) {
	if !n.Is("avg") || !n.Args[0].Is("map") {
		return
	}
	if inner := c.summaryOf(over, n.Args[0].Args[1]); inner.isAverage() {
		c.warn(path, fmt.Sprintf("each item is %s already, so in their avg a small group weighs as much as a large one", averageNames[inner.op]), weightsHint)
	}
}
