package export

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
	"golang.org/x/text/unicode/norm"
)

const (
	nonJoiner  = '\u200c'
	joiner     = '\u200d'
	asText     = '\ufe0e'
	asEmoji    = '\ufe0f'
	keycap     = '\u20e3'
	blackFlag  = '\U0001f3f4'
	viramaRank = 9 // the combining class of the signs that cancel a vowel
)

// blanks draw nothing, though Unicode files them as symbols: empty Braille, an absent object and an absent note.
const blanks = "\u2800\ufffc\U0001d159"

// wordSpaces are the spaces that French, Chinese and Japanese put between words as a matter of course.
const wordSpaces = "\u00a0\u202f\u3000"

// regionalFlags are the only emoji that are spelt with tag characters: England, Scotland and Wales.
var regionalFlags = []string{
	"\U0001f3f4\U000e0067\U000e0062\U000e0065\U000e006e\U000e0067\U000e007f",
	"\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
	"\U0001f3f4\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f",
}

// The scripts whose ordinary spelling uses the two joiners.
var (
	cursiveScripts = []*unicode.RangeTable{unicode.Arabic, unicode.Syriac, unicode.Nko, unicode.Mongolian}
	indicScripts   = []*unicode.RangeTable{unicode.Devanagari, unicode.Bengali, unicode.Gurmukhi, unicode.Gujarati, unicode.Oriya,
		unicode.Tamil, unicode.Telugu, unicode.Kannada, unicode.Malayalam, unicode.Sinhala, unicode.Myanmar, unicode.Khmer}
)

// Visible spells out, as in ⟨U+200B⟩, each character that would hide in a text or change the order in which it reads.
// One that is doing its ordinary job stays, such as the joiner in a family emoji or in a Persian word.
func Visible(s string) string {
	var out strings.Builder
	before := ' ' // the character before, not counting what only decorates it
	previous := before
	runes := []rune(s)
	for i := 0; i < len(runes); i++ {
		if flag := flagAt(runes[i:]); flag != nil {
			out.WriteString(string(flag))
			i, before, previous = i+len(flag)-1, ' ', ' '
			continue
		}
		r, next := runes[i], ' '
		if i+1 < len(runes) {
			next = runes[i+1]
		}
		if isHidden(r) && !isAtWork(r, before, previous, next) {
			fmt.Fprintf(&out, "⟨U+%04X⟩", r)
			before, previous = '⟩', '⟩'
			continue
		}
		out.WriteRune(r)
		if previous = r; !decorates(r) {
			before = r
		}
	}
	return out.String()
}

// VisibleCopy is a copy of a value with Visible applied to every text in its JSON, so that no field can be forgotten.
func VisibleCopy[T any](value T) (copied T, err error) {
	var tree any
	if err := recode(value, &tree); err != nil {
		return copied, err
	}
	err = recode(visibleTree(tree), &copied)
	return copied, err
}

func recode(from, into any) error {
	encoded, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, into)
}

func visibleTree(node any) any {
	switch node := node.(type) {
	case string:
		return Visible(node)
	case []any:
		for i, item := range node {
			node[i] = visibleTree(item)
		}
	case map[string]any:
		for key, item := range node {
			node[key] = visibleTree(item)
		}
	}
	return node
}

func flagAt(runes []rune) []rune {
	if runes[0] != blackFlag {
		return nil
	}
	start := runes[:min(len(runes), len([]rune(regionalFlags[0])))]
	if !slices.Contains(regionalFlags, string(start)) {
		return nil
	}
	return start
}

func isHidden(r rune) bool {
	if r == ' ' || r == '\t' || r == '\n' || unicode.Is(unicode.Prepended_Concatenation_Mark, r) {
		return false
	}
	return strings.ContainsRune(blanks, r) || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co, unicode.Z,
		unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point, unicode.Noncharacter_Code_Point)
}

// decorates says whether a character only modifies the one before it, as an Arabic vowel sign or an emoji's style does.
func decorates(r rune) bool {
	return unicode.Is(unicode.Inherited, r) && r != joiner && r != nonJoiner
}

// isAtWork says whether a hidden character stands where writing needs it. Two of a kind in a row never do.
func isAtWork(r, before, previous, next rune) bool {
	switch {
	case r == '\r':
		return next == '\n'
	case strings.ContainsRune(wordSpaces, r):
		return !unicode.IsSpace(previous) && !unicode.IsSpace(next)
	case r == asText || r == asEmoji:
		return isPictograph(previous) || next == keycap && strings.ContainsRune("0123456789#*", previous)
	case r >= 0xe0100 && r <= 0xe011f: // the forms of a character that Japanese names use
		return unicode.Is(unicode.Unified_Ideograph, previous)
	case unicode.Is(unicode.Mongolian, r): // its variation selectors and its vowel separator
		return unicode.Is(unicode.Mongolian, previous) && unicode.IsLetter(previous)
	case r == joiner && isPictograph(next):
		return isPictograph(before) || isSkinTone(before)
	case r == joiner || r == nonJoiner:
		return shapesLetters(r, before, next)
	}
	return false
}

func shapesLetters(r, before, next rune) bool {
	switch {
	case isHidden(before) || isHidden(next):
		return false
	case unicode.In(before, indicScripts...):
		return isVirama(before) || unicode.In(next, indicScripts...)
	case r == joiner: // it gives a letter at the edge of a word its joined shape
		return isCursive(before) || isCursive(next)
	}
	// A Persian ending follows a number or a foreign word in the same way.
	return isCursive(next) && unicode.In(before, unicode.Letter, unicode.Digit)
}

func isCursive(r rune) bool { return unicode.IsLetter(r) && unicode.In(r, cursiveScripts...) }

func isVirama(r rune) bool { return norm.NFD.PropertiesString(string(r)).CCC() == viramaRank }

func isSkinTone(r rune) bool { return r >= 0x1f3fb && r <= 0x1f3ff }

// isPictograph has no table in Go. Only a pictograph joins an emoji that follows it into one character.
func isPictograph(r rune) bool {
	return uniseg.GraphemeClusterCount(string([]rune{r, joiner, blackFlag})) == 1
}
