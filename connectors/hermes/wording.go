package hermes

import (
	"regexp"
	"slices"
	"strings"
)

// maxExcerpt is the most characters shown of a message, command or error.
const maxExcerpt = 240

var (
	code     = regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	listItem = regexp.MustCompile(`^([-*•]|\w[.)])\s`)
	// A question mark may be followed by closing marks, emoji or a short aside in brackets.
	question = regexp.MustCompile(`[?？؟][^\pL\pN]*(\([^()]*\)[^\pL\pN]*)?$`)
)

var handOffs = []string{
	"let me know which", "let me know what", "let me know when", "let me know whether", "let me know how", "let me know once",
	"let me know your", "tell me which", "tell me what", "tell me when", "tell me whether", "tell me how",
	"please confirm", "please choose", "please pick", "please approve", "please review", "please send", "please provide",
	"please reply", "please decide", "once you confirm", "once you approve", "once you decide",
	"say the word", "over to you", "your call", "your move", "your turn",
	"waiting for you", "waiting on you", "awaiting your", "need your", "needs your", "i need you to", "ready for your",
}

// handsOver says whether a reply ends by asking for something: a question in any language, or an English hand-off.
// A list of options after the question does not hide it.
func handsOver(reply string) bool {
	if strings.Contains(reply, "`") {
		reply = code.ReplaceAllString(reply, "code")
	}
	for _, line := range slices.Backward(strings.Split(reply, "\n")) {
		line = strings.TrimSpace(line)
		if asks(line) {
			return true
		}
		if line != "" && !listItem.MatchString(line) {
			return false
		}
	}
	return false
}

func asks(line string) bool {
	line = strings.ToLower(ending(line))
	return strings.ContainsAny(line, "?？؟") && question.MatchString(line) ||
		slices.ContainsFunc(handOffs, func(phrase string) bool { return holdsPhrase(line, phrase) })
}

// holdsPhrase tells "your call" from "your callback".
func holdsPhrase(line, phrase string) bool {
	_, rest, found := strings.Cut(line, phrase)
	return found && (rest == "" || rest[0] < 'a' || rest[0] > 'z' || strings.HasSuffix(phrase, " you"))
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
