package expr

import (
	"encoding/binary"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Masks for working on eight bytes at once.
const (
	everyByte = 0x0101010101010101
	highBits  = 0x80 * everyByte
)

// Fold gives the form in which search compares text: lower case, without accents.
func Fold(written string) string { return string(appendFolded(nil, written)) }

func appendFolded(out []byte, written string) []byte {
	start := len(out)
	out = append(out, written...)
	ascii := lowerASCII(out[start:])
	if ascii == len(written) {
		return out
	}
	out = out[:start+ascii]
	common := commonFolds()
	for _, r := range written[ascii:] {
		switch {
		case r < utf8.RuneSelf:
			out = append(out, common[r][0])
		case int(r) < len(common):
			out = append(out, common[r]...)
		default:
			out = appendFoldedRune(out, r)
		}
	}
	return out
}

// lowerASCII lowers letters in place, eight at a time, until it nears a byte outside ASCII. It says how many bytes are done.
func lowerASCII(bytes []byte) int {
	done := 0
	for ; done+8 <= len(bytes); done += 8 {
		word := binary.LittleEndian.Uint64(bytes[done:])
		if word&highBits != 0 {
			return done
		}
		capitals := (word + (0x80-'A')*everyByte) &^ (word + (0x7f-'Z')*everyByte) & highBits
		binary.LittleEndian.PutUint64(bytes[done:], word|capitals>>2)
	}
	for ; done < len(bytes) && bytes[done] < utf8.RuneSelf; done++ {
		if bytes[done]-'A' < 26 {
			bytes[done] |= 0x20
		}
	}
	return done
}

// commonFolds holds the Latin, Greek and Cyrillic letters, ready folded.
var commonFolds = sync.OnceValue(func() []string {
	folds := make([]string, 0x530)
	for r := range folds {
		folds[r] = string(appendFoldedRune(nil, rune(r)))
	}
	return folds
})

// plainLetters are those whose accent or ligature Unicode does not take apart.
var plainLetters = map[rune]string{'ß': "ss", 'æ': "ae", 'œ': "oe", 'ø': "o", 'ł': "l", 'đ': "d", 'ð': "d", 'ħ': "h", 'þ': "th"}

// firstSpellingMark begins the scripts whose combining marks are letters in their own right, not accents.
const firstSpellingMark = 0x900

func appendFoldedRune(out []byte, r rune) []byte {
	var buffer [utf8.UTFMax]byte
	parts := buffer[:utf8.EncodeRune(buffer[:], r)]
	if decomposed := norm.NFKD.Properties(parts).Decomposition(); decomposed != nil {
		parts = decomposed
	}
	for _, part := range string(parts) {
		part = unicode.ToLower(unicode.ToUpper(part))
		if plain, ok := plainLetters[part]; ok {
			out = append(out, plain...)
		} else if part >= firstSpellingMark || !unicode.Is(unicode.Mn, part) {
			out = utf8.AppendRune(out, part)
		}
	}
	return out
}
