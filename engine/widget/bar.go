package widget

import (
	"fmt"

	"graft/blueprint"
	"graft/engine/view"
)

var barKind = Kind{
	Name: "bar",
	Doc:  "A bar for each row.",
	Keys: []Key{
		queryKey,
		{Name: "x", Doc: "The field that names each bar.", Required: true},
		{Name: "y", Doc: "The number fields to draw.", Required: true},
		tonesKey, drillColumnsKey, drillActionsKey, emptyKey,
	},
	Example: `{"id": "load", "type": "bar", "query": "by_owner", "x": "owner", "y": ["tasks"]}`,
	Compile: compileBar,
}

func compileBar(b *Builder) Evaluator {
	fields := []*Field{b.Field("x", b.Spec.X)}
	for i, y := range b.Spec.Y {
		fields = append(fields, b.Field(fmt.Sprintf("y/%d", i), y, blueprint.KindNumber))
	}
	sheet := b.Figures(fields...)
	return func(c *Context, out *view.Widget) error { return sheet.Fill(c, c.Rows, out) }
}
