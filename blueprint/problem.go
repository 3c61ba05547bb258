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

// Problems is every problem found in one pass. As an error it is never empty.
type Problems []Problem

// Add records a problem.
func (ps *Problems) Add(path, message, hint string) {
	*ps = append(*ps, Problem{Path: path, Message: message, Hint: hint})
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
func Nearest(name string, known []string) (string, bool) {
	best, bestDistance := "", len([]rune(name))/3+2
	for _, candidate := range known {
		distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate))
		if distance < bestDistance {
			best, bestDistance = candidate, distance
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
