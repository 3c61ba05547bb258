package engine

import (
	"fmt"
	"slices"

	"graft/blueprint"
	"graft/engine/widget"
	"graft/internal/xslices"
)

// OwnBoard is the place outside any app. A feature of any app may stand there.
const OwnBoard = "own_board"

// Places lists where the feature appears: the blueprint's places, and the app's board if it has card widgets.
func (p *Plan) Places() []string {
	places := slices.Clone(p.places)
	if slices.ContainsFunc(p.widgets, onCards) && !slices.Contains(places, p.catalog.Cards.Place) {
		places = append(places, p.catalog.Cards.Place)
	}
	return places
}

// InApp is the part of the plan that stands in the app's own pages. What is placed only on the own board is not in it.
// It has no place if that is everything.
func (p *Plan) InApp() *Plan {
	part := *p
	part.places = slices.DeleteFunc(slices.Clone(p.places), func(place string) bool { return place == OwnBoard })
	if len(part.places) == 0 {
		part.widgets = xslices.Filter(p.widgets, onCards)
	}
	return &part
}

// ShowsReviews says that a widget lists the pending reviews, so an evaluation must be given them.
func (p *Plan) ShowsReviews() bool {
	return slices.ContainsFunc(p.widgets, func(w *widget.Widget) bool { return w.Spec.Type == widget.ReviewsType })
}

func onCards(w *widget.Widget) bool { return w.Kind.OnCards }

func (p *Plan) place(problems *blueprint.Problems) {
	known := p.knownPlaces()
	for i, name := range p.doc.Places {
		if !slices.Contains(known, name) {
			problems.Add(fmt.Sprintf("/places/%d", i), fmt.Sprintf("unknown place %q", name), blueprint.Suggest(name, known))
		} else if !slices.Contains(p.places, name) {
			p.places = append(p.places, name)
		}
	}
	needsOwnBoard := len(p.doc.Data) > 0 || slices.ContainsFunc(p.widgets, func(w *widget.Widget) bool { return w.Kind.OwnBoard || w.Spec.Seen != "" })
	switch {
	case !slices.ContainsFunc(p.widgets, func(w *widget.Widget) bool { return !onCards(w) }):
		p.places = nil
	case len(p.doc.Places) > 0:
	case needsOwnBoard:
		p.places = []string{OwnBoard}
	default:
		p.places = known[:1]
	}
	p.keepOutOfApp(problems)
}

func (p *Plan) knownPlaces() []string {
	var names []string
	for _, place := range p.catalog.Places {
		names = append(names, place.Name)
	}
	if !slices.Contains(names, OwnBoard) {
		names = append(names, OwnBoard)
	}
	return names
}

// keepOutOfApp refuses, in an app's page, whatever could be taken there for the app's own data.
func (p *Plan) keepOutOfApp(problems *blueprint.Problems) {
	inApp := slices.ContainsFunc(p.places, func(place string) bool { return place != OwnBoard })
	for _, w := range p.widgets {
		inApp = inApp || onCards(w) && p.catalog.Cards != nil
	}
	hint := fmt.Sprintf("set places to [%q], with no card widgets", OwnBoard)
	if inApp && len(p.doc.Data) > 0 {
		problems.Add("/data", "rows that you supply cannot be shown inside the app", hint)
	}
	for _, w := range p.widgets {
		if inApp && w.Kind.OwnBoard && !w.Kind.AlsoInApp {
			problems.Add(w.Path+"/type", fmt.Sprintf("a %s widget cannot be shown inside the app", w.Kind.Name), hint)
		}
		if onCards(w) && p.catalog.Cards == nil {
			problems.Add(w.Path+"/type", fmt.Sprintf("a %s widget needs an app with a board of cards", w.Kind.Name), "use a table or a list")
		}
	}
}

// belongs says whether a widget is shown in a place.
func (p *Plan) belongs(w *widget.Widget, place string) bool {
	onBoard := p.catalog.Cards != nil && place == p.catalog.Cards.Place
	switch {
	case place == "":
		return true
	case onCards(w):
		return onBoard
	}
	return !onBoard || slices.Contains(p.places, place)
}
