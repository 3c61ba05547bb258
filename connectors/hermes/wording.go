package hermes

import (
	"regexp"
	"strings"
)

var (
	codeOrLink = regexp.MustCompile("(?s)```.*?```|`[^`\n]*`|https?://[^\\s)]*[^\\s).?]")
	listItem   = regexp.MustCompile(`^\s*([-*•]|\w[.)])\s`)
	// A question mark may be followed by closing marks, emoji or a short aside in brackets.
	question = regexp.MustCompile(`[?？؟][^\pL\pN]*(\([^()]*\)[^\pL\pN]*)?$`)
	handOff  = regexp.MustCompile(`(?i)\b(let me know (which|what|when|whether|how|once|your)|tell me (which|what|when|whether|how)|` +
		`please (confirm|choose|pick|approve|review|send|provide|reply|decide)|say the word|over to you|your (call|move|turn)|` +
		`(waiting|wait) (for|on) (you|your)|(need|needs|awaiting) your|i need you to|ready for your|once you (confirm|approve|decide))\b`)
)

// handsOver says whether a reply ends by asking for something: a question in any language, or an English hand-off.
// A list of options after the question does not hide it.
func handsOver(reply string) bool {
	lines := strings.Split(codeOrLink.ReplaceAllString(reply, "code"), "\n")
	for i := len(lines) - 1; i >= 0; i-- {
		line := strings.TrimSpace(lines[i])
		if question.MatchString(line) || handOff.MatchString(line) {
			return true
		}
		if line != "" && !listItem.MatchString(line) {
			return false
		}
	}
	return false
}

// opening is the start of a text, on one line.
func opening(text string) string {
	runes := oneLine(text)
	if len(runes) <= maxExcerpt {
		return string(runes)
	}
	return string(runes[:maxExcerpt]) + "…"
}

// ending is the end of a text, on one line.
func ending(text string) string {
	runes := oneLine(text)
	if len(runes) <= maxExcerpt {
		return string(runes)
	}
	return "…" + string(runes[len(runes)-maxExcerpt:])
}

func oneLine(text string) []rune { return []rune(strings.Join(strings.Fields(text), " ")) }
