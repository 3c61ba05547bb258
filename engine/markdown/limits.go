package markdown

import "strings"

// Parsing can cost the square of a text's marks, and anyone may write a description. Beyond these limits a text stays plain.
const (
	// MaxBytes bounds the text.
	MaxBytes = 32_000
	// MaxMarks bounds the characters that open a link, a quote or emphasis.
	MaxMarks = 1000
	// MaxCells bounds the lines times the widest row of a table, since short rows are padded.
	MaxCells = 5000
	// MaxDepth bounds nesting. Only what lies deeper stays plain.
	MaxDepth = 16
)

// Fits says whether a text is within the limits, and so would be parsed.
func Fits(source string) bool {
	if len(source) > MaxBytes {
		return false
	}
	marks, lines, widest := 0, 0, 0
	for _, mark := range []string{"[", ">", "*", "_", "~"} {
		marks += strings.Count(source, mark)
	}
	for line := range strings.Lines(source) {
		lines, widest = lines+1, max(widest, strings.Count(line, "|"))
	}
	return marks <= MaxMarks && lines*widest <= MaxCells
}
