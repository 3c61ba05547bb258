package widget

import (
	"cmp"
	"fmt"
	"slices"

	"graft/blueprint"
	"graft/engine/view"
)

var highlightStyles = []string{"tint", "edge", "outline", "fade"}

var highlightKind = Kind{
	Name: "highlight",
	Doc:  "Colours, outlines or fades the real board's cards. With tones, only cards that meet a rule; otherwise every row's.",
	Keys: []Key{
		cardQueryKey, cardKey,
		{Name: "style", Doc: "'tint' recolours the card, 'edge' adds a stripe and 'outline' a ring, which keep its colour, and 'fade' dims it. Default: 'tint'."},
		tonesKey,
	},
	Example: `{"id": "due", "type": "highlight", "title": "Deadlines", "query": "open_tasks", "tones": [{"when": "overdue", "tone": "danger"}, {"when": "days_between(today, due) < 7", "tone": "warning"}]}`,
	OnCards: true,
	Compile: compileHighlight,
}

func compileHighlight(b *Builder) Evaluator {
	style := cmp.Or(b.Spec.Style, highlightStyles[0])
	if !slices.Contains(highlightStyles, style) {
		b.Problem("style", fmt.Sprintf("unknown style %q", style), blueprint.Suggest(style, highlightStyles))
	}
	if len(b.Spec.Tones) == 0 {
		b.Spec.Tones = []blueprint.ToneRule{{Tone: string(view.Accent)}}
	}
	cards := b.cards()
	sheet := cards.sheet(b)
	return func(c *Context, out *view.Widget) error {
		rows, ids, err := cards.onBoard(c, nil)
		if err != nil {
			return err
		}
		tones, err := sheet.tones.of(rows)
		if err != nil {
			return err
		}
		positions, toned := []int32{}, []int64{}
		for i, tone := range tones {
			if tone != "" {
				positions, toned = append(positions, int32(i)), append(toned, ids[i])
			}
		}
		return fillCards(c, sheet, rows.Take(positions), toned, CardsBody{Style: style}, out)
	}
}
