package engine

import (
	"slices"

	"graft/blueprint"
	"graft/engine/widget"
)

// Outline gives a plan that says only where a blueprint would appear, and shows nothing. It stands for a feature
// that cannot be shown, so that its pages can say why. It reads only the catalog's own app, whatever the blueprint uses.
func Outline(doc *blueprint.Blueprint, catalog *blueprint.Catalog) *Plan {
	whole, kinds := &Plan{doc: doc, catalog: catalog}, widget.Docs()
	for _, spec := range doc.Widgets {
		at := slices.IndexFunc(kinds, func(kind widget.Kind) bool { return kind.Name == spec.Type })
		if at >= 0 && (!kinds[at].OnCards || catalog.Cards != nil) {
			whole.widgets = append(whole.widgets, &widget.Widget{Spec: spec, Kind: kinds[at]})
		}
	}
	whole.place(new(blueprint.Problems))
	place := func(p *Plan, _ widget.Scope) { p.places = whole.Places() }
	plan, err := compile(&blueprint.Blueprint{Title: doc.Title, Refs: doc.Refs, When: doc.When}, catalog, nil, place)
	if err != nil { // the condition reads more than the page and the refs
		plan, _ = compile(&blueprint.Blueprint{Title: doc.Title}, catalog, nil, place)
	}
	return plan
}
