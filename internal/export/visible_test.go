package export_test

import (
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"graft/blueprint"
	"graft/internal/export"
	"graft/review"
)

var hiding = map[string]string{
	"OK\U000e0048\U000e0049":           "OK⟨U+E0048⟩⟨U+E0049⟩",
	"O\u200bK\u2060\ufeff\u00ad":       "O⟨U+200B⟩K⟨U+2060⟩⟨U+FEFF⟩⟨U+00AD⟩",
	"a\u202eb\u2066c\u200e\u061c":      "a⟨U+202E⟩b⟨U+2066⟩c⟨U+200E⟩⟨U+061C⟩",
	"a\u200db\u200cc":                  "a⟨U+200D⟩b⟨U+200C⟩c",
	"a\ufe0f1\ufe0fb\ufe00\U000e0100":  "a⟨U+FE0F⟩1⟨U+FE0F⟩b⟨U+FE00⟩⟨U+E0100⟩",
	"\u3164\u115f\uffa0\u2800\u034f":   "⟨U+3164⟩⟨U+115F⟩⟨U+FFA0⟩⟨U+2800⟩⟨U+034F⟩",
	"a\u2028b\rc\x1b\u0085\u200a":      "a⟨U+2028⟩b⟨U+000D⟩c⟨U+001B⟩⟨U+0085⟩⟨U+200A⟩",
	"\ue000\ufffe\u180e\u17b4\u2062":   "⟨U+E000⟩⟨U+FFFE⟩⟨U+180E⟩⟨U+17B4⟩⟨U+2062⟩",
	"urgent\u00a0":                     "urgent⟨U+00A0⟩",
	"😀\U000e0148\U000e0159":            "😀⟨U+E0148⟩⟨U+E0159⟩",
	"❤\ufe0f\ufe0f\ufe0e":              "❤\ufe0f⟨U+FE0F⟩⟨U+FE0E⟩",
	"👩\u200d\u200d💻\u200d":             "👩⟨U+200D⟩⟨U+200D⟩💻⟨U+200D⟩",
	"🏴\U000e0068\U000e0069\U000e007f":  "🏴⟨U+E0068⟩⟨U+E0069⟩⟨U+E007F⟩",
	"葛\U000e0100\U000e0100字\U000e0148": "葛\U000e0100⟨U+E0100⟩字⟨U+E0148⟩",
	"می\u200c\u200dخواهم":              "می⟨U+200C⟩\u200dخواهم",
	"क्\u200d\u200c\u200dष":            "क्⟨U+200D⟩⟨U+200C⟩⟨U+200D⟩ष",
}

var ordinary = []string{
	"Zoë, Zoe\u0308\r\n\tand 1\u202f000\u00a0€", "👨\u200d👩\u200d👧\u200d👦", "👩🏽\u200d💻", "❤\ufe0f\u200d🔥", "🏳\ufe0f\u200d🌈", "🏃\u200d♀\ufe0f",
	"1\ufe0f\u20e3 ©\ufe0f ☺\ufe0e 🇩🇪", "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
	"می\u200cخواهم", "خانهٔ\u200cما", "PDF\u200cها", "۱۰\u200cتایی", "ه\u200d.ش", "\u0600١٢",
	"क्\u200dष क्\u200cष", "র\u200d্যাব", "ശ്രീധരന്\u200d വന്നു", "ශ්\u200dරී", "葛\U000e0100城\u3000市", "ᠬᠠᠷ\u180eᠠ",
}

func TestWhatWouldHideIsSpeltOut(t *testing.T) {
	for given, want := range hiding {
		if got := export.Visible(given); got != want {
			t.Errorf("%+q: got %+q, want %+q", given, got, want)
		}
	}
}

func TestOrdinaryWritingStaysAsItIs(t *testing.T) {
	for _, given := range ordinary {
		if got := export.Visible(given); got != given {
			t.Errorf("%+q became %+q", given, got)
		}
	}
}

func TestTheTerminalSpellsOutEveryPartOfAReview(t *testing.T) {
	const given, want = "می\u200cخواهم ❤\ufe0f a\u3164\U000e0048", "می\u200cخواهم ❤\ufe0f a⟨U+3164⟩⟨U+E0048⟩"
	item := review.Item{Description: review.Description{
		Subject: review.Subject{Title: given, Within: given},
		Edits:   []review.Edit{{Key: given, Before: review.Ref(blueprint.NumberID(1), given), After: review.Text(given)}},
		Effects: []review.Message{review.Say("Creates {tag}", "tag", given)},
	}}
	shown := &review.Review{Items: []review.Item{item}}
	shown.Reason = given
	if out := export.Review(shown); strings.Count(out, want) != 7 {
		t.Error(out)
	}
}

func FuzzVisibleLosesNothing(f *testing.F) {
	for given := range hiding {
		f.Add(given)
	}
	spelt := regexp.MustCompile(`⟨U\+[0-9A-F]+⟩`)
	restore := func(s string) string {
		return spelt.ReplaceAllStringFunc(s, func(code string) string {
			r, _ := strconv.ParseInt(code[len("⟨U+"):len(code)-len("⟩")], 16, 32)
			return string(rune(r))
		})
	}
	f.Fuzz(func(t *testing.T, given string) {
		if shown := export.Visible(given); utf8.ValidString(given) && restore(shown) != restore(given) {
			t.Errorf("%+q is shown as %+q", given, shown)
		}
	})
}
