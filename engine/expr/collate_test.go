package expr

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"graft/engine/table"
)

func collatedOrder(texts []string, locale string) []string {
	return table.Gather(texts, inverse(collationRanks(texts, locale)), "")
}

func TestTextsSortAsReadersExpect(t *testing.T) {
	for _, c := range []struct{ locale, order string }{
		{"de", "Äpfel|Apple 9|apple 10|Zebra"},
		{"sv", "Apple 9|apple 10|Zebra|Äpfel"},
		{"cs", "cukr|hrad|chata|idea"},
		{"en", "Sprint 0 plan|Sprint 1 plan|Sprint 02 plan|Sprint 10|Sprint plan"},
		{"en", "v1.0|v1.0.0|v1.0.1|v1.2.0|v1.10.0|v2"},
		{"en", "|a|A b|a b|ab|áb|abc"},
		{"en", "99999999999999999999|100000000000000000000"},
		{"ar", "مهمة ٠ أ|مهمة ٢|مهمة 3|مهمة ١٠"},
		{"ja", "課題２|課題9|課題１０"},
	} {
		want := strings.Split(c.order, "|")
		given := slices.Clone(want)
		slices.Reverse(given)
		if got := collatedOrder(given, c.locale); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", c.locale, got, want)
		}
	}
}

func TestCollatingWordByWordEqualsCollatingWholeTexts(t *testing.T) {
	pieces := []string{" ", " ", "a", "A", "aa", "å", "c", "h", "cs", "dz", "s", "é", "e\u0301", "ß", "ı", "й", "И", "-", "漢", "เก", "1", "23", "\t"}
	for seed, locale := range []string{"en", "cs", "da", "hu", "sv", "tr", "ru", "fr-CA", "zh", "th"} {
		random, texts := rand.New(rand.NewPCG(uint64(seed), 2)), make([]string, 2000)
		for i := range texts {
			for range random.IntN(9) {
				texts[i] += pieces[random.IntN(len(pieces))]
			}
		}
		texts = table.Encode(texts).Words
		whole, keys := collate.New(language.Make(locale), collate.IgnoreCase, collate.Numeric), map[string][]byte{}
		for _, text := range texts {
			keys[text] = bytes.Clone(whole.KeyFromString(&collate.Buffer{}, text))
		}
		want := slices.SortedFunc(slices.Values(texts), func(a, b string) int { return cmp.Or(bytes.Compare(keys[a], keys[b]), cmp.Compare(a, b)) })
		for i, got := range collatedOrder(texts, locale) {
			if got != want[i] {
				t.Errorf("%s: text %d is %q, want %q", locale, i, got, want[i])
				break
			}
		}
	}
}

func TestASpellerThatForgetsItsWordsSpellsTheSame(t *testing.T) {
	s := newSpeller(language.English)
	before := s.appendKey(nil, "plan 7 b")
	for i := range rememberedWords + 1 {
		s.wordKey(fmt.Sprint("word", i))
	}
	if after := s.appendKey(nil, "plan 7 b"); !bytes.Equal(before, after) || len(s.words) > rememberedWords {
		t.Errorf("%x, then %x, with %d words", before, after, len(s.words))
	}
}
