package blueprint

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Problem is one thing wrong with a document.
type Problem struct {
	Path    string `json:"path"` // a JSON Pointer
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
	// Line is where the text stops being JSON, if it does.
	Line int `json:"-"`
	// Sentence is what a person reads in place of the rest, which is worded for an agent.
	// It is set on every problem that a person can cause.
	Sentence *Message `json:"sentence,omitempty"`
}

func (p Problem) String() string {
	text := p.Message
	if p.Path != "" {
		text = p.Path + ": " + text
	}
	if p.Hint != "" {
		text += " (" + p.Hint + ")"
	}
	return text
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// Pointer writes keys as a JSON Pointer, or as more steps to append to one.
func Pointer(keys ...string) string {
	var path strings.Builder
	for _, key := range keys {
		path.WriteString("/" + pointerEscapes.Replace(key))
	}
	return path.String()
}

// Problems is every problem found in one pass. As an error it is never empty.
type Problems []Problem

// Add records a problem.
func (ps *Problems) Add(path, message, hint string) {
	*ps = append(*ps, Problem{Path: path, Message: message, Hint: hint})
}

// AddSentence records a problem that a person can cause. An agent reads the same sentence, with the path and the hint.
func (ps *Problems) AddSentence(path string, sentence Message, hint string) {
	*ps = append(*ps, Problem{Path: path, Message: sentence.Text, Hint: hint, Sentence: &sentence})
}

// Err is nil when nothing was found.
func (ps Problems) Err() error {
	if len(ps) == 0 {
		return nil
	}
	return ps
}

// Error gives the first problem and a count of the rest, on one line.
func (ps Problems) Error() string {
	if len(ps) == 1 {
		return ps[0].String()
	}
	return fmt.Sprintf("%d problems, the first at %s", len(ps), ps[0])
}

// Nearest finds the known name that name is probably a slip for.
// Of two that are equally near, it takes one with the same first letter, where slips are rarest, and then the earlier.
func Nearest(name string, known []string) (string, bool) {
	name = strings.ToLower(name)
	best, bestCost := "", 2*(len([]rune(name))/3+2)
	for _, candidate := range known {
		lower := strings.ToLower(candidate)
		cost := 2 * levenshtein.ComputeDistance(name, lower)
		if !strings.HasPrefix(lower, name[:min(len(name), 1)]) {
			cost++
		}
		if cost < bestCost {
			best, bestCost = candidate, cost
		}
	}
	return best, best != ""
}

// Suggest is the hint for an unknown name: the nearest known one, or else all of them.
func Suggest(name string, known []string) string {
	if nearest, ok := Nearest(name, known); ok {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	if len(known) == 0 {
		return ""
	}
	return "use one of: " + strings.Join(known, ", ")
}
