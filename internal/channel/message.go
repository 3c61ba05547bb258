package channel

import (
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/rivo/uniseg"

	"graft/internal/export"
)

// Message is what one request or one mail carries: a burst of notices, or one digest.
type Message struct {
	// ID is the same whenever the same notices are sent again, so that a receiver can drop the repeat.
	ID      string
	Notices []Notice
	// Omitted counts further notices, which no message would have room for.
	Omitted int
	// Wording gives Graft's own words in the reader's language.
	Wording export.Wording
}

// Notice is what one run of a watch has to tell. Its texts are untrusted, and its links are Graft's own.
type Notice struct {
	ID      int64     `json:"id"`
	Feature string    `json:"feature_id,omitempty"`
	Watch   string    `json:"watch,omitempty"`
	Kind    string    `json:"kind"`
	At      time.Time `json:"at"`
	Title   string    `json:"title"`
	Link    string    `json:"link,omitempty"`
	Lines   []Line    `json:"lines,omitempty"`
	// HTML is a digest as a whole page, for mail. Lines then hold it as text.
	HTML string `json:"-"`
}

// Line is one row of a notice, or one line of a digest.
type Line struct {
	Text string `json:"text"`
	Link string `json:"link,omitempty"`

	style lineStyle
}

type lineStyle int

const (
	bulletLine lineStyle = iota
	plainLine
	headingLine
)

const (
	// maxTitle and maxLine bound one text, in characters, so that a long one cannot crowd out the rest.
	maxTitle = 120
	maxLine  = 1000
	// maxLinkBytes leaves room for text beside a link in the smallest message.
	maxLinkBytes = 600
)

// markup is how a service writes rows, and how much it takes.
type markup struct {
	// escape makes text inert. bold and link add the service's own marks.
	escape, bold func(text string) string
	link         func(label, address string) string
	newline      string
	// limit is in the units of length. A message has at most maxRows rows.
	limit, maxRows int
	length         func(text string) int
}

func bytesOf(text string) int { return len(text) }

func utf16Length(text string) int { return len(utf16.Encode([]rune(text))) }

// title names the message in a subject or a notification.
func (m Message) title() string {
	title := shorten(m.Notices[0].Title, maxTitle)
	for _, notice := range m.Notices {
		if notice.Title != m.Notices[0].Title {
			return m.Wording.Say("{title}, and more", "title", title)
		}
	}
	return title
}

// rows lays out as much of the message as fits, and ends by saying how much did not.
func (m Message) rows(style markup) (rows []Line) {
	blocks := m.blocks(style)
	total := len(blocks) + m.Omitted
	room := style.limit - style.length(m.write(style, m.leftOut(total))+style.newline)
	for _, block := range blocks {
		// Written after an empty line, a block is measured with the line breaks before it.
		room -= style.length(m.write(style, append([]Line{{style: plainLine}}, block...)...))
		if room < 0 || len(rows)+len(block) > style.maxRows {
			break
		}
		rows = append(rows, block...)
		total--
	}
	if total > 0 {
		rows = append(rows, m.leftOut(total))
	}
	return rows
}

// blocks has one for each line, with the heading that must not be shown without it. Notices of one watch share a heading.
func (m Message) blocks(style markup) (blocks [][]Line) {
	for i, notice := range m.Notices {
		block := []Line{m.fit(style, Line{notice.Title, notice.Link, headingLine}, maxTitle)}
		if len(notice.Lines) == 0 {
			blocks = append(blocks, block)
		}
		if i > 0 && notice.Title == m.Notices[i-1].Title && notice.Link == m.Notices[i-1].Link {
			block = nil
		}
		for _, line := range notice.Lines {
			blocks = append(blocks, append(block, m.fit(style, line, maxLine)))
			block = nil
		}
	}
	return blocks
}

// fit shortens a line to so many characters, and further until it takes at most two fifths of a message.
func (m Message) fit(style markup, line Line, most int) Line {
	fitted := Line{shorten(line.Text, most), safeLink(line.Link), line.style}
	if most > 1 && style.length(m.write(style, fitted)) > style.limit*2/5 {
		return m.fit(style, line, most*2/3)
	}
	return fitted
}

func (m Message) leftOut(count int) Line {
	return Line{Text: m.Wording.Say("Left out of this message: {n}. Graft has them all.", "n", strconv.Itoa(count)), style: plainLine}
}

// text is the whole message in a service's markup.
func (m Message) text(style markup) string { return m.write(style, m.rows(style)...) }

func (m Message) write(style markup, rows ...Line) string {
	lines := make([]string, len(rows))
	for i, row := range rows {
		line := style.escape(row.Text)
		switch row.style {
		case headingLine:
			line = style.bold(line)
		case bulletLine:
			line = "• " + line
		}
		// A link's label is never the row's text, which could otherwise pose as another address.
		if row.Link != "" {
			line += " " + style.link(style.escape(m.linkLabel()), row.Link)
		}
		if row.style == headingLine && i > 0 {
			line = style.newline + line
		}
		lines[i] = line
	}
	return strings.Join(lines, style.newline)
}

func (m Message) linkLabel() string { return m.Wording.Say("View") }

// shorten gives one inert line of at most so many characters, cut between those that a reader sees.
func shorten(text string, most int) string {
	text = oneLine(text)
	kept := 0
	for clusters := uniseg.NewGraphemes(text); clusters.Next(); {
		if kept += len(clusters.Runes()); kept > most {
			start, _ := clusters.Positions()
			return text[:start] + "…"
		}
	}
	return text
}
