package query

import (
	"math"
	"slices"

	"graft/blueprint"
	"graft/engine/expr"
	"graft/engine/table"
)

var unpricedRows = blueprint.Say("The totals leave out rows that lack a value, such as a rate.")

// isPriced says whether a value is worked out from an amount times what a join found for it, such as hours times a rate.
// Where most values are missing, there is nothing to add. Where this one is, there is an amount, and its worth is not known.
func isPriced(over *Query, node *expr.Node) bool {
	switch {
	case node.Kind == expr.Name && !node.Shared():
		return over.field(node.Name).provenance.priced
	case node.Is("?:") && slices.ContainsFunc(node.Args, (*expr.Node).IsNull): // missing on purpose
		return false
	case node.Is("*") && (joinedTo(over, node.Args[0], node.Args[1]) || joinedTo(over, node.Args[1], node.Args[0])):
		return true
	}
	return slices.ContainsFunc(valueParts(node), func(part *expr.Node) bool { return isPriced(over, part) })
}

// joinedTo says whether a factor comes from a join, and an amount from elsewhere in the row.
func joinedTo(over *Query, factor, amount *expr.Node) bool {
	ofFactor, ofAmount := grainOf(over, factor), grainOf(over, amount)
	return len(ofAmount) > 0 && slices.ContainsFunc(over.lineage.repeats, func(step repeat) bool {
		isOfStep := func(part grainPart) bool { return part.row == step.column }
		return step.step == "join" && slices.ContainsFunc(ofFactor, isOfStep) && !slices.ContainsFunc(ofAmount, isOfStep)
	})
}

func (f *figure) addsPrices() bool {
	return f.Op == "sum" && f.value != nil && f.value.value.provenance.priced
}

// noteUnpriced tells the reader if a sum passes over amounts that have no price, and says whether it does.
func (r *Run) noteUnpriced(f *figure, values table.Column) bool {
	if !f.addsPrices() || !slices.ContainsFunc(values.(table.Numbers), math.IsNaN) {
		return false
	}
	r.doubts.remarks |= r.bitOf(unpricedRows)
	return true
}

// withoutUnpriced makes a sum of zero missing if its group has an amount with no price, since that work was not free.
func withoutUnpriced(sums, values table.Numbers, groupOf []int32) table.Numbers {
	for row, value := range values {
		if math.IsNaN(value) && sums[groupOf[row]] == 0 {
			sums[groupOf[row]] = math.NaN()
		}
	}
	return sums
}
