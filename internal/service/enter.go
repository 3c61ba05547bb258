package service

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"graft/blueprint"
	"graft/engine/view"
)

const (
	// maxEntryCharacters bounds one note or answer.
	maxEntryCharacters = 50_000
	maxEntryKeyBytes   = 2000
)

// Enter saves what the owner entered in one of a feature's widgets, and gives the value now kept.
func (s Owner) Enter(ctx context.Context, id string, entry view.Entry) (any, error) {
	feature, err := s.Feature(ctx, id)
	if err != nil {
		return nil, err
	}
	if err := feature.Plan.CheckEntry(entry); err != nil {
		return nil, err
	}
	return s.saveEntry(ctx, id, entry)
}

// KeepSeenRows saves which rows of a widget are marked as seen. That is all that can be entered in an app's page.
func (s Page) KeepSeenRows(ctx context.Context, id string, entry view.Entry) error {
	feature, err := s.Feature(ctx, id, "")
	if err != nil {
		return err
	}
	if entry.Key != view.SeenKey {
		return fmt.Errorf("a page can keep only %q, not %.40q", view.SeenKey, entry.Key)
	}
	if err := feature.Plan.CheckEntry(entry); err != nil {
		return err
	}
	_, err = s.saveEntry(ctx, id, entry)
	return err
}

// saveEntry keeps another value than the one given when another tab's edits were merged in.
func (s *workspace) saveEntry(ctx context.Context, id string, entry view.Entry) (any, error) {
	if entry.Key == "" || max(len(entry.Key), len(entry.ID)) > maxEntryKeyBytes {
		return nil, fmt.Errorf("an entry's key has 1 to %d bytes, and its id no more", maxEntryKeyBytes)
	}
	return s.entries.Update(ctx, id, entry, func(kept any) (any, error) {
		value := entry.Value
		if mine, isText := value.(string); isText && entry.Base != nil {
			theirs, _ := kept.(string)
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
