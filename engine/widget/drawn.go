package widget

import (
	"fmt"
	"slices"
	"strings"

	"graft/blueprint"
	"graft/engine/view"
)

var (
	labelKey   = Key{Name: "label", Doc: "The field that names each row. Default: the record's name."}
	detailsKey = Key{Name: "columns", Doc: "[{field, label?, format?, tones?}]: details shown with each row."}
)

// Face names the fields that a card, an event or a node shows.
type Face struct {
	Label   string   `json:"label"`
	Details []string `json:"details"`
}

// draw gives a widget its body. A caller that sets a limit reads rows and draws nothing:
// it gets its page of them, and no body that would speak of others.
func (c *Context) draw(body any, out *view.Widget) {
	if c.Limit <= 0 {
		out.Body = body
		return
	}
	offset, count := c.page(len(out.Rows), 0, out)
	out.Rows, out.Marks = out.Rows[offset:offset+count], out.Marks[offset:offset+count]
}

// keepRows drops the other rows, and leaves the total as it is.
func keepRows(out *view.Widget, keep func(row int) bool) {
	kept := 0
	for i := range out.Rows {
		if keep(i) {
			out.Rows[kept], out.Marks[kept] = out.Rows[i], out.Marks[i]
			kept++
		}
	}
	out.Rows, out.Marks = out.Rows[:kept], out.Marks[:kept]
}

// face compiles what a card, an event or a node shows. The fields come as label, those that place the row, then details.
func (b *Builder) face(placing ...*Field) (Face, []*Field) {
	details := b.details()
	label := b.label()
	face := Face{Details: []string{}}
	if label != nil {
		face.Label = label.Name
	} else if b.Spec.Label == "" {
		b.Problem("label", "these rows are not records, so they have no name of their own", b.fieldsOf(singleKinds))
	}
	var fields []*Field
	for _, f := range slices.Concat([]*Field{label}, placing, details) {
		if f == nil || slices.ContainsFunc(fields, named(f.Name)) {
			continue
		}
		if i := slices.IndexFunc(details, named(f.Name)); i >= 0 {
			f = details[i]
		}
		fields = append(fields, f)
	}
	for _, f := range details {
		if f.Name != face.Label && !slices.Contains(face.Details, f.Name) {
			face.Details = append(face.Details, f.Name)
		}
	}
	return face, fields
}

func (b *Builder) label() *Field {
	if b.Spec.Label != "" {
		return b.Field("label", b.Spec.Label)
	}
	return b.Naming()
}

func named(name string) func(*Field) bool {
	return func(f *Field) bool { return f.Name == name }
}

// zoom checks the blueprint's zoom. The first of those allowed is the default.
func (b *Builder) zoom(allowed []string) string {
	if b.Spec.Zoom == "" {
		return allowed[0]
	}
	if !slices.Contains(allowed, b.Spec.Zoom) {
		b.Problem("zoom", fmt.Sprintf("unknown zoom %q; it takes: %s", b.Spec.Zoom, strings.Join(allowed, ", ")), blueprint.Suggest(b.Spec.Zoom, allowed))
	}
	return b.Spec.Zoom
}
