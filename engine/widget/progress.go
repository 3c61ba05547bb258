package widget

import (
	"slices"

	"graft/blueprint"
	"graft/engine/view"
)

var progressKind = Kind{
	Name: "progress",
	Doc:  "A bar for each row: value out of max, or from 0 to 1.",
	Keys: []Key{
		queryKey,
		{Name: "label", Doc: "The field that names each bar. Default: the record's name, or what the rows are grouped by."},
		{Name: "value", Doc: "The field that says how much is done.", Required: true},
		{Name: "max", Doc: `The field or expression for the whole, such as "100". Without it, value runs from 0 to 1.`},
		figureFormatKey, pageSizeKey, tonesKey, drillColumnsKey, drillActionsKey, emptyKey,
	},
	Example: `{"id": "done", "type": "progress", "query": "by_project", "value": "done", "max": "tasks"}`,
	Compile: compileProgress,
}

// ProgressBody is the body of a progress widget. Each string is a field's name.
type ProgressBody struct {
	// Names counts the leading fields that name a row.
	Names int    `json:"names"`
	Value string `json:"value"`
	Max   string `json:"max,omitempty"`
	Share string `json:"share"`
}

func compileProgress(b *Builder) Evaluator {
	names := b.groupNames().Fields
	if label := b.label(); label != nil {
		names = []*Field{label}
	}
	done, whole := b.amount("value", b.Spec.Value), b.amount("max", b.Spec.Max)
	b.Format("format", b.Spec.Format, done, whole)
	body := ProgressBody{Names: len(names), Value: b.Spec.Value, Max: b.Spec.Max, Share: b.Spec.Value}
	fields := append(names, done, whole)
	if done != nil && whole != nil {
		share := b.share(fields)
		body.Share, fields = share.Name, append(fields, share)
	} else if done != nil && b.Spec.Format == "" {
		done.Format = "percent"
	}
	sheet := b.Figures(fields...)
	return func(c *Context, out *view.Widget) error {
		out.Body = body
		return sheet.FillPage(c, c.Rows, b.Spec.PageSize, out)
	}
}

// share is value over max, both of which have compiled. It is named "share" unless another field is.
func (b *Builder) share(others []*Field) *Field {
	share := &Field{Field: view.Field{Name: "share", Label: "Progress", Kind: string(blueprint.KindNumber), Format: "percent"}}
	share.Expr = b.Compiler.Expr(b.At("max"), b.Query, "("+b.Spec.Value+"\n) / ("+b.Spec.Max+"\n)")
	if slices.ContainsFunc(others, named(share.Name)) {
		share.Name = "share of max"
	}
	return share
}
