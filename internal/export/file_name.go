package export

import (
	"cmp"
	"path"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const (
	// maxNameBytes leaves room for a number below the 255 bytes that file systems allow.
	maxNameBytes = 200
	maxEnding    = 16
)

// deviceName matches what Windows takes for a device, whatever its ending.
var deviceName = regexp.MustCompile(`(?i)^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)`)

// SafeName makes of anyone's text the name of one file, which any system can save and which shows its true ending.
func SafeName(text string) string {
	name := strings.Map(func(r rune) rune {
		if strings.ContainsRune(`/\:*?"<>|`, r) || r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			return '_'
		}
		return r
	}, norm.NFC.String(text))
	name = strings.TrimLeft(name, " ")
	if stem, ending := splitEnding(name); len(name) > maxNameBytes {
		name = strings.ToValidUTF8(stem[:maxNameBytes-len(ending)], "") + ending
	}
	name = cmp.Or(strings.TrimRight(name, ". "), "_")
	if deviceName.MatchString(name) {
		return "_" + name
	}
	return name
}

func splitEnding(name string) (stem, ending string) {
	ending = path.Ext(name)
	if len(ending) > maxEnding || ending == name {
		return name, ""
	}
	return strings.TrimSuffix(name, ending), ending
}
