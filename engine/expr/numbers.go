package expr

import (
	"math"

	"github.com/google/cel-go/common/operators"

	"graft/blueprint"
	"graft/engine/decimal"
	"graft/engine/table"
)

var arithmetic = []function{
	{name: "+", symbol: operators.Add, forms: []form{
		operation(),
		{params: takes(text, text), result: text, cost: 4, run: joinTexts},
		{params: takes(listOf(some), listOf(some)), result: listOf(some), run: joinLists},
	}},
	{name: "-", symbol: operators.Subtract, forms: []form{operation()}},
	{name: "*", symbol: operators.Multiply, forms: []form{operation()}},
	{name: "/", symbol: operators.Divide, forms: []form{operation()}},
	{name: "%", symbol: operators.Modulo, forms: []form{binaryMath(decimal.Mod)}},
	{name: "-", symbol: operators.Negate, usage: "- before a number", forms: []form{unaryMath(func(x float64) float64 { return -x })}},
	{
		name: "round", usage: "round(x, digits?)", doc: "Rounds, halves away from zero.", example: `round(1.005, 2) == 1.01`,
		forms: []form{unaryMath(math.Round), binaryMath(roundTo)},
	},
	{name: "floor", usage: "floor(x)", doc: "Rounds down.", example: `floor(7 / 2) == 3`, forms: []form{unaryMath(math.Floor)}},
	{name: "ceil", usage: "ceil(x)", doc: "Rounds up.", example: `ceil(7 / 2) == 4`, forms: []form{unaryMath(math.Ceil)}},
	{name: "int", usage: "int(number)", forms: []form{unaryMath(math.Trunc)}},
	{name: "abs", usage: "abs(x)", doc: "Drops the sign.", example: `abs(-2) == 2`, forms: []form{unaryMath(math.Abs)}},
	{
		name: "least", usage: "least(a, b, …)", doc: "The smallest or earliest; skips missing.", example: `least(3, null, 2) == 2`,
		forms: extreme("min"),
	},
	{
		name: "greatest", usage: "greatest(a, b, …)", doc: "The largest or latest; skips missing.", example: `greatest(-1, 0) == 0`,
		forms: extreme("max"),
	},
	{
		name: "number", aliases: []string{"double"}, usage: "number(text, point?)",
		doc: `Reads a number as people type it, such as "1,250.00", "12,5", "1 250,50", "€45" or "40%". ` +
			`What is no number or could be two, such as "1,250" or "1.250", is missing, and the view says how many such values there are. ` +
			`point, "." or ",", names the decimal mark.`,
		example: `number("€1.250,50") == 1250.5 && number("1,250", ".") == 1250`,
		forms: []form{
			{params: takes(text), result: number, cost: 2, run: readNumbers},
			{params: takes(text, text), result: number, cost: 2, run: readNumbers, prepare: oneOf("the decimal mark", ".", ",")},
			{params: takes(number), result: number, run: itself},
		},
	},
}

func itself(c call) table.Column { return c.args[0] }

func unaryMath(f func(float64) float64) form {
	return form{params: takes(number), result: number, run: func(c call) table.Column {
		return table.Numbers(each(c.args[0].(table.Numbers), func(x float64) float64 { return finite(f(x)) }))
	}}
}

func binaryMath(f func(x, y float64) float64) form {
	return form{params: takes(number, number), result: number, run: func(c call) table.Column {
		return table.Numbers(pairs(c.n, c.args[0].(table.Numbers), c.args[1].(table.Numbers), func(x, y float64) float64 { return finite(f(x, y)) }))
	}}
}

func roundTo(x, digits float64) float64 {
	if math.IsNaN(digits) {
		return nan
	}
	return decimal.Round(x, int(max(min(digits, 15), -15)))
}

// extreme makes the forms of least or greatest.
func extreme(op string) []form {
	return variadic(form{params: takes(some, some), result: some, prepare: needs(Ordered), run: func(c call) table.Column {
		return c.reduceLists(op, buildList(c).(table.Lists))
	}})
}

func orderedItems(t blueprint.Type) bool { return Ordered(ItemOf(t)) }
