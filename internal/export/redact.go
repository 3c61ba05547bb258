package export

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Removed stands where Redact took something out.
const Removed = "[removed]"

// privateShapes match what is private whoever's it is.
var privateShapes = regexp.MustCompile(strings.Join([]string{
	`(?i)\b[a-z][a-z0-9+.-]*://\S+`,                                              // an address
	`[\pL\pN._%+-]*@[\pL\pN_][\pL\pN_.-]*`,                                       // a mail address or a mention
	`(?:\b[a-z]:\\|\\\\|\B~?/)[^\s"'),]+`,                                        // a path
	`\b\d{1,3}(?:\.\d{1,3}){3}(?::\d+)?\b`,                                       // an IPv4 address
	`(?:[0-9a-f]{1,4})?(?::[0-9a-f]{0,4}){3,7}|\b[0-9a-f]{1,4}::[0-9a-f]{1,4}\b`, // an IPv6 address
	`(?:[\pL\pN-]+\.)+\pL{2,}(?::\d+)?(?:/\S*)?`,                                 // a host, or a file's name
	`\b(?:\w*_|api)?(?:password|passwd|secret|token|key)["']?\s*[=:]\s*\S+`,      // a secret that says so
	`\bbearer\s+\S+|\bauthorization:\s*\w+\s+\S+`,                                // likewise, in a header
	`\+\d[\d ()-]{6,}\d|\d{7,}`,                                                  // a phone number, or an account's id
}, "|"))

// longWord may be a key. It is taken for one if it has a digit, which the names of settings and tools do not.
var longWord = regexp.MustCompile(`[\w+/=-]{20,}`)

// Redact takes out of a text the given private names, in any case, and whatever looks like an address, a path or a secret.
func Redact(text string, private []string) string {
	runes := []rune(norm.NFC.String(text))
	text = string(runes)
	lower := strings.Map(unicode.ToLower, text) // rune for rune
	hidden := make([]bool, len(runes))
	hide := func(in string, start, end int) {
		first := utf8.RuneCountInString(in[:start])
		for i := range utf8.RuneCountInString(in[start:end]) {
			hidden[first+i] = true
		}
	}
	for _, found := range privateShapes.FindAllStringIndex(text, -1) {
		hide(text, found[0], found[1])
	}
	for _, found := range longWord.FindAllStringIndex(text, -1) {
		if strings.ContainsAny(text[found[0]:found[1]], "0123456789") {
			hide(text, found[0], found[1])
		}
	}
	for _, name := range private {
		name = strings.Map(unicode.ToLower, norm.NFC.String(strings.TrimSpace(name)))
		for _, start := range wholeOccurrences(lower, name) {
			hide(lower, start, start+len(name))
		}
	}
	return withoutHidden(runes, hidden)
}

// wholeOccurrences finds a name where it is no part of a longer word.
func wholeOccurrences(text, name string) (starts []int) {
	first, _ := utf8.DecodeRuneInString(name)
	last, _ := utf8.DecodeLastRuneInString(name)
	for from := 0; name != ""; {
		offset := strings.Index(text[from:], name)
		if offset < 0 {
			break
		}
		start := from + offset
		before, _ := utf8.DecodeLastRuneInString(text[:start])
		after, _ := utf8.DecodeRuneInString(text[start+len(name):])
		if !inOneWord(before, first) && !inOneWord(last, after) {
			starts = append(starts, start)
		}
		from = start + 1
	}
	return starts
}

// inOneWord is false in the scripts that put no space after a name.
func inOneWord(left, right rune) bool {
	return !slices.ContainsFunc([]rune{left, right}, func(r rune) bool {
		return !unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Greek, unicode.Digit)
	})
}

func withoutHidden(runes []rune, hidden []bool) string {
	var kept strings.Builder
	for i, r := range runes {
		switch {
		case !hidden[i]:
			kept.WriteRune(r)
		case i == 0 || !hidden[i-1]:
			kept.WriteString(Removed)
		}
	}
	return kept.String()
}
