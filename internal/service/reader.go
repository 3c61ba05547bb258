package service

import (
	"cmp"
	"context"

	"graft/blueprint"
	"graft/engine/view"
	"graft/internal/export"
	"graft/internal/xslices"
)

type readerKey struct{}

// ForReader says that a person will read what is asked for, in the language of a tag such as pt-BR.
// Templates, messages and CSV headings then come in that language. An empty tag changes nothing, and agents give none.
func ForReader(ctx context.Context, language string) context.Context {
	return context.WithValue(ctx, readerKey{}, cmp.Or(language, readerOf(ctx)))
}

func readerOf(ctx context.Context) string {
	language, _ := ctx.Value(readerKey{}).(string)
	return language
}

// WordingFor gives the reader's wording, or the terminal's where there is no reader.
func WordingFor(ctx context.Context) export.Wording {
	if readerOf(ctx) == "" {
		return export.Wording{}
	}
	return export.WordingOf(readerOf(ctx))
}

// InWords gives an error as its reader should see it.
func InWords(ctx context.Context, err error) string {
	if sentence := blueprint.SentenceOf(err); sentence != nil && readerOf(ctx) != "" {
		return WordingFor(ctx).Sentence(*sentence)
	}
	return WordingFor(ctx).Message(err.Error())
}

// wordTrouble translates why a view is not current or not whole. Its gaps are shared, so they are copied.
func wordTrouble(ctx context.Context, v *view.View) {
	if v.Trouble == "" && len(v.Gaps) == 0 {
		return
	}
	wording, translated := WordingFor(ctx), map[string]string{}
	v.Trouble = wording.Message(v.Trouble)
	if len(v.Gaps) > 0 {
		v.Gaps = xslices.Map(v.Gaps, func(gap view.Gap) view.Gap {
			if translated[gap.Reason] == "" {
				translated[gap.Reason] = wording.Message(gap.Reason)
			}
			gap.Reason = translated[gap.Reason]
			return gap
		})
	}
}
