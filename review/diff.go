package review

import (
	"regexp"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// diffContext is how many unchanged lines are shown on each side of a change.
const diffContext = 2

// DiffKind says what becomes of a line.
type DiffKind string

// The kinds of line.
const (
	DiffSame    DiffKind = "same"
	DiffRemoved DiffKind = "removed"
	DiffAdded   DiffKind = "added"
	DiffSkipped DiffKind = "skipped" // stands for Count unchanged lines
)

// DiffLine is one line of the difference between two texts.
type DiffLine struct {
	Kind  DiffKind   `json:"kind"`
	Parts []DiffPart `json:"parts,omitempty"`
	Count int        `json:"count,omitempty"`
}

// DiffPart is a piece of a line. Changed marks the words that the other text lacks, where a line was only reworded.
type DiffPart struct {
	Text    string `json:"text"`
	Changed bool   `json:"changed,omitempty"`
}

// Text is the whole line.
func (l DiffLine) Text() string {
	var text strings.Builder
	for _, part := range l.Parts {
		text.WriteString(part.Text)
	}
	return text.String()
}

// Diff lists every line that differs between two texts, with a few around it. It is nil if they differ only in how lines end.
func Diff(before, after string) []DiffLine {
	was, is := linesOf(before), linesOf(after)
	var lines []DiffLine
	done := 0
	for _, d := range lcs.DiffLines(was, is) {
		lines = append(lines, unchanged(was[done:d.Start], len(lines) > 0, true)...)
		lines = append(lines, replacedLines(was[d.Start:d.End], is[d.ReplStart:d.ReplEnd])...)
		done = d.End
	}
	if lines == nil {
		return nil
	}
	return append(lines, unchanged(was[done:], true, false)...)
}

// linesOf takes a browser's line ending for a plain one: a form sends the first, and an agent the second.
func linesOf(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
}

// unchanged keeps the lines that lie next to a change, which may be above them, below them or both.
func unchanged(texts []string, above, below bool) []DiffLine {
	head, tail := 0, len(texts)
	if above {
		head += diffContext
	}
	if below {
		tail -= diffContext
	}
	if tail-head < 2 {
		return whole(DiffSame, texts)
	}
	return append(append(whole(DiffSame, texts[:head]), DiffLine{Kind: DiffSkipped, Count: tail - head}), whole(DiffSame, texts[tail:])...)
}

func whole(kind DiffKind, texts []string) (lines []DiffLine) {
	for _, text := range texts {
		lines = append(lines, DiffLine{Kind: kind, Parts: []DiffPart{{Text: text}}})
	}
	return lines
}

var wordOrSpace = regexp.MustCompile(`\n|[^\S\n]+|\S+`)

// replacedLines marks the words that differ, since a paragraph is one line, however long.
func replacedLines(was, is []string) []DiffLine {
	if len(was) == 0 || len(is) == 0 {
		return append(whole(DiffRemoved, was), whole(DiffAdded, is)...)
	}
	old, fresh := wordOrSpace.FindAllString(strings.Join(was, "\n"), -1), wordOrSpace.FindAllString(strings.Join(is, "\n"), -1)
	removed, added := make([]bool, len(old)), make([]bool, len(fresh))
	for _, d := range lcs.DiffLines(old, fresh) {
		mark(removed[d.Start:d.End])
		mark(added[d.ReplStart:d.ReplEnd])
	}
	return append(markedLines(DiffRemoved, old, removed), markedLines(DiffAdded, fresh, added)...)
}

func mark(words []bool) {
	for i := range words {
		words[i] = true
	}
}

// markedLines joins words into lines again, with a part for each run of those that are changed or not.
func markedLines(kind DiffKind, words []string, changed []bool) []DiffLine {
	lines := []DiffLine{{Kind: kind}}
	for start, end := 0, 0; start < len(words); start = end {
		end = start + 1
		if words[start] == "\n" {
			lines = append(lines, DiffLine{Kind: kind})
			continue
		}
		for end < len(words) && words[end] != "\n" && changed[end] == changed[start] {
			end++
		}
		last := &lines[len(lines)-1]
		last.Parts = append(last.Parts, DiffPart{Text: strings.Join(words[start:end], ""), Changed: changed[start]})
	}
	return lines
}
