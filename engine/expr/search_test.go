package expr

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestFold(t *testing.T) {
	for written, want := range map[string]string{
		"@AZ[`az{ Quick BROWN": "@az[`az{ quick brown",
		"Übersicht Straße":     "ubersicht strasse",
		"Cafe\u0301 Łódź":      "cafe lodz",
		"İstanbul ılık":        "istanbul ilik",
		"ΟΔΌΣ οδός":            "οδοσ οδοσ",
		"ﬁle Ａ１":               "file a1",
		"\u200f−١٬٢٥٠٫٥":       "-1,250.5",
		"Việt Nam":             "viet nam",
		"किताब 한글":             "किताब 한글",
	} {
		if got := Fold(written); got != want {
			t.Errorf("%q folds to %q, want %q", written, got, want)
		}
	}
}

func TestTheQuickTestNeverHidesAMatch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	text := func(length int, letters []rune) string {
		var built strings.Builder
		for range length {
			built.WriteRune(letters[random.IntN(len(letters))])
		}
		return built.String()
	}
	ruledOut := 0
	for range 50_000 {
		term := text(1+random.IntN(14), []rune("aes@1"))
		haystack := text(random.IntN(16), []rune("xyzA`")) + strings.NewReplacer("a", "A", "ss", "ß", "ee", "eé").Replace(term[random.IntN(2):]) + text(random.IntN(16), []rune("xyzE "))
		if outline := outlineOf([]byte(term)); !outline.mayBeIn(haystack) {
			ruledOut++
			if strings.Contains(Fold(haystack), term) {
				t.Fatalf("%q holds %q", haystack, term)
			}
		}
	}
	if ruledOut == 0 {
		t.Error("nothing was ruled out")
	}
}

func TestTruncateKeepsCharactersWhole(t *testing.T) {
	if got, want := truncate("e\u0301👩‍👩‍👧x", 2), "e\u0301👩‍👩‍👧…"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
