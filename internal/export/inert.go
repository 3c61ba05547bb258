// Package export writes views and reviews for terminals, chats, Markdown and spreadsheets.
// Whatever came from an app or an agent stays text in each.
package export

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"

	"graft/internal/xslices"
)

// Inert makes one line that a terminal only prints: control and direction-changing characters are spelt out.
func Inert(s string) string {
	var out strings.Builder
	for _, r := range strings.ReplaceAll(s, "\r\n", "\n") {
		switch {
		case r == '\n' || r == '\t':
			out.WriteByte(' ')
		case isActive(r):
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// InertLines is Inert for text whose line breaks matter. It serves JSON too, whose escapes it shares.
func InertLines(s string) string {
	lines := strings.Split(strings.ReplaceAll(s, "\r\n", "\n"), "\n")
	return strings.Join(xslices.Map(lines, Inert), "\n")
}

func isActive(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// JSON encodes a value so that it is safe to print and cheap for a model to read: <, > and & stay as they are.
func JSON(value any, indent string) (string, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(value); err != nil {
		return "", err
	}
	return InertLines(string(bytes.TrimSpace(out.Bytes()))), nil
}
