package export

import (
	"regexp"
	"strings"
)

// minFixedWords keeps a short key, such as "{from} to {to}", from matching a message that it did not make.
const minFixedWords = 3

var placeholder = regexp.MustCompile(`\{\w+\}`)

// Message translates one of Graft's own messages of which only the English text is left, such as trouble that a cache has kept.
// It finds the key that made the text, and gives a text that no key made as it is.
func (w Wording) Message(english string) string {
	if english == "" || w.messages == nil {
		return english
	}
	best, bestLength, bestValues := "", 0, []string(nil)
	for key := range w.messages {
		start, _, _ := strings.Cut(key, "{")
		if !strings.HasPrefix(english, start) {
			continue
		}
		fixed := placeholder.Split(key, -1)
		words := strings.Join(fixed, " ")
		values, made := valuesIn(english, fixed)
		better := len(words) > bestLength || len(words) == bestLength && key < best
		if made && better && len(strings.Fields(words)) >= minFixedWords {
			best, bestLength, bestValues = key, len(words), values
		}
	}
	if best == "" {
		return english
	}
	var pairs []string
	for i, name := range placeholder.FindAllString(best, -1) {
		if name == "{reason}" {
			bestValues[i] = w.Message(bestValues[i])
		}
		pairs = append(pairs, strings.Trim(name, "{}"), bestValues[i])
	}
	return w.Say(best, pairs...)
}

// valuesIn gives what stands between the fixed parts of a text, if it has them all in order.
func valuesIn(text string, fixed []string) (values []string, ok bool) {
	last := len(fixed) - 1
	if text, ok = strings.CutPrefix(text, fixed[0]); !ok || last == 0 {
		return nil, ok && text == ""
	}
	if text, ok = strings.CutSuffix(text, fixed[last]); !ok {
		return nil, false
	}
	for _, part := range fixed[1:last] {
		var value string
		if value, text, ok = strings.Cut(text, part); !ok {
			return nil, false
		}
		values = append(values, value)
	}
	return append(values, text), true
}
