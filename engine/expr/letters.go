package expr

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"graft/engine/parallel"
)

// rememberedWords bounds a speller's memory where words do not repeat.
const rememberedWords = 1 << 14

// letterKeys gives each text bytes that sort as its letters and numbers do, whatever its case and accents.
func letterKeys(texts []string, locale language.Tag) [][]byte {
	keys := make([][]byte, len(texts))
	parallel.SplitCostly(len(texts), 8, func(from, to int) {
		s := newSpeller(locale)
		room := make([]byte, 0, 3*min(wordBytes(texts[from:to]), (to-from)*collatedBytes))
		for i := from; i < to; i++ {
			keys[i] = s.appendKey(room, collated(texts[i]))
			room = keys[i][len(keys[i]):]
		}
	})
	return keys
}

// speller asks the collator once for each word, since texts share most of their words.
// It writes numbers itself: the collator's own way sorts "v1.0.0" after "v1.2.0".
type speller struct {
	collator *collate.Collator
	buffer   collate.Buffer
	words    map[string][]byte
	number   []byte // what a number begins with
}

func newSpeller(locale language.Tag) *speller {
	s := &speller{collator: collate.New(locale, collate.Loose), words: map[string][]byte{}}
	s.number = slices.Clone(s.wordKey("0"))
	return s
}

func (s *speller) appendKey(key []byte, text string) []byte {
	for text != "" {
		if end := wordEnd(text); end > 0 {
			key, text = append(key, s.wordKey(text[:end])...), text[end:]
		} else {
			key, text = appendNumber(append(key, s.number...), text)
		}
	}
	return key
}

func (s *speller) wordKey(word string) []byte {
	key, known := s.words[word]
	if !known {
		if len(s.words) == rememberedWords {
			clear(s.words)
			s.buffer.Reset()
		}
		key = s.collator.KeyFromString(&s.buffer, word)
		s.words[word] = key
	}
	return key
}

// wordEnd is before the first digit or after the first space. No locale joins either to a letter, as Czech does c to h.
func wordEnd(text string) int {
	for at, r := range text {
		if r == ' ' {
			return at + 1
		}
		if isDigit(r) {
			return at
		}
	}
	return len(text)
}

func isDigit(r rune) bool {
	const firstOtherDigit = '٠'
	return '0' <= r && r <= '9' || r >= firstOtherDigit && unicode.IsDigit(r)
}

// appendNumber writes the digits that a text opens with, less leading zeros, after their count. It gives the rest of the text.
func appendNumber(key []byte, text string) ([]byte, string) {
	count := len(key)
	key = append(key, 0)
	for {
		r, size := utf8.DecodeRuneInString(text)
		if !isDigit(r) {
			return key, text
		}
		if digit := digitValue(r); digit != 0 || key[count] != 0 {
			key = append(key, digit)
			key[count]++
		}
		text = text[size:]
	}
}

// digitValue relies on Unicode keeping each script's digits together, from 0 to 9.
func digitValue(r rune) byte {
	if r <= '9' {
		return byte(r - '0')
	}
	first := r
	for unicode.IsDigit(first - 1) {
		first--
	}
	return byte((r - first) % 10)
}
