package service

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"graft/blueprint"
	"graft/engine/view"
	"graft/internal/store"
)

const (
	// maxEntryCharacters bounds one note or answer.
	maxEntryCharacters = 50_000
	maxEntryKeyBytes   = 2000
)

var errEntryKey = fmt.Errorf("an entry's key has 1 to %d bytes, and its id no more", maxEntryKeyBytes)

// Enter saves what the owner entered in one of a feature's widgets, and gives the value now kept.
func (s Owner) Enter(ctx context.Context, id string, entry view.Entry) (any, error) {
	feature, err := s.Feature(ctx, id)
	if err != nil {
		return nil, err
	}
	return feature.enter(ctx, entry)
}

// KeepEntry saves what was entered in a page, and gives the value now kept. revision is that of a card which is on screen.
// An app's page reaches only the widgets that are placed in it. A chat fills in its cards, and marks rows as seen.
func (s Page) KeepEntry(ctx context.Context, id string, revision int, entry view.Entry) (any, error) {
	if s.chat {
		entry.ForPages = false
		kept, isDraft, err := s.keepDraft(ctx, store.AnswerKey{Feature: id, Revision: revision}, entry)
		if isDraft || err != nil {
			return kept, err
		}
		if entry.Key != view.SeenKey || entry.Edit != nil {
			return nil, blueprint.Say("That cannot be entered here. The feature may have been revised meanwhile.").Err()
		}
	}
	feature, err := s.Card(ctx, id, "", revision)
	if err != nil {
		return nil, err
	}
	return feature.enter(ctx, entry)
}

func (f *Feature) enter(ctx context.Context, entry view.Entry) (any, error) {
	if entry.Key == "" || max(len(entry.Key), len(entry.ID)) > maxEntryKeyBytes {
		return nil, errEntryKey
	}
	entry.ForPages = entry.ForPages || f.inApp
	if entry.Edit != nil {
		return nil, f.editTable(ctx, entry)
	}
	if err := f.Plan.CheckEntry(entry); err != nil {
		return nil, err
	}
	// Marks of seen rows tell nothing, and a row that was seen in one place is seen in all.
	entry.ForPages = entry.ForPages || f.hidesSeen(entry.Widget)
	return f.service.saveEntry(ctx, f.ID, entry)
}

func (f *Feature) hidesSeen(widget string) bool {
	return slices.ContainsFunc(f.Spec.Widgets, func(w blueprint.Widget) bool { return w.ID == widget && w.Seen != "" })
}

// saveEntry keeps another value than the one given when another tab's edits were merged in.
func (s *workspace) saveEntry(ctx context.Context, id string, entry view.Entry) (any, error) {
	if entry.Key == "" || max(len(entry.Key), len(entry.ID)) > maxEntryKeyBytes {
		return nil, errEntryKey
	}
	return s.entries.Update(ctx, id, entry, func(kept any) (any, error) {
		value := entry.Value
		mine, isText := value.(string)
		theirs, isKept := kept.(string) // with nothing kept, the base is an input's default
		if isText && isKept && entry.Base != nil {
			value = mergeTexts(*entry.Base, theirs, mine)
		}
		return value, checkEntryLength(value)
	})
}

func checkEntryLength(value any) error {
	text, isText := value.(string)
	if !isText {
		encoded, _ := json.Marshal(value) // what cannot be encoded fails when it is stored
		text = string(encoded)
	}
	if utf8.RuneCountInString(text) > maxEntryCharacters {
		return blueprint.Say("An entry holds at most {n} characters. Shorten this one.", "n", strconv.Itoa(maxEntryCharacters)).Err()
	}
	return nil
}

// mergeTexts joins two edits of base. Where both rewrote the same words, it keeps both texts whole for the owner to settle.
func mergeTexts(base, theirs, mine string) string {
	edits, agree := udiff.Merge(udiff.Strings(base, theirs), udiff.Strings(base, mine))
	merged, err := udiff.Apply(base, edits)
	if agree && err == nil {
		return merged
	}
	return theirs + "\n\n" + mine
}
