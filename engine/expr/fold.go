package expr

import (
	"cmp"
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

// Fold gives the form in which search compares text: lower case, without accents or invisible marks, and with the digits 0 to 9.
func Fold(written string) string { return string(appendFolded(nil, written)) }

func appendFolded(out []byte, written string) []byte {
	common := commonFolds()
	at := 0
	for at < len(written) {
		if at+8 <= len(written) {
			if eight := firstEight(written[at : at+8]); eight&highBits == 0 {
				out, at = binary.LittleEndian.AppendUint64(out, lowerASCII(eight)), at+8
				continue
			}
		}
		r, size := utf8.DecodeRuneInString(written[at:])
		at += size
		switch {
		case r < utf8.RuneSelf:
			out = append(out, byte(lowerASCII(uint64(r))))
		case int(r) < len(common):
			out = append(out, common[r]...)
		default:
			out = appendFoldedRune(out, r)
		}
	}
	return out
}

// firstEight reads eight bytes. The compiler makes one load of it, which is quicker than encoding/binary on a converted string.
func firstEight(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// lowerASCII lowers the letters among eight ASCII bytes.
func lowerASCII(eight uint64) uint64 {
	capitals := (eight + (0x80-'A')*everyByte) &^ (eight + (0x7f-'Z')*everyByte) & highBits
	return eight | capitals>>2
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

// plainSigns gives what a keyboard has for the signs of numbers in print.
var plainSigns = map[rune]rune{'−': '-', '’': '\'', '٫': '.', '٬': ','}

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
		plain, hasPlain := plainLetters[part]
		switch {
		case hasPlain:
			out = append(out, plain...)
		case isDigit(part):
			out = append(out, '0'+digitValue(part))
		case unicode.Is(unicode.Cf, part), part < firstSpellingMark && unicode.Is(unicode.Mn, part):
		default:
			out = utf8.AppendRune(out, cmp.Or(plainSigns[part], part))
		}
	}
	return out
}
