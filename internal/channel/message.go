package channel

import (
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/rivo/uniseg"

	"graft/blueprint"
)

// Message is what one request or one mail carries: a burst of notices, or one digest.
type Message struct {
	// ID is the same whenever the same notices are sent again, so that a receiver can drop the repeat.
	ID      string
	Notices []Notice
	// Omitted counts the lines of further notices, which no message would have room for.
	Omitted int
	// Translate gives Graft's own words in the reader's language.
	Translate func(english string) string
}

// Notice is what one run of a watch has to tell. Its texts are untrusted, and its links are Graft's own.
type Notice struct {
	Feature string    `json:"feature,omitempty"`
	Watch   string    `json:"watch,omitempty"`
	Kind    string    `json:"kind"`
	At      time.Time `json:"at"`
	Title   string    `json:"title"`
	Link    string    `json:"link,omitempty"`
	Lines   []Line    `json:"lines,omitempty"`
	// Omitted counts the lines that were not kept.
	Omitted int `json:"omitted,omitempty"`
	// HTML is a digest as a whole page, for mail. Lines then hold it as text.
	HTML string `json:"html,omitempty"`
}

// Line is one row of a notice, or one line of a digest.
type Line struct {
	Text string `json:"text"`
	Link string `json:"link,omitempty"`
}

// Size is how much a message lacks if it leaves the whole notice out.
func (n Notice) Size() int { return max(len(n.Lines)+n.Omitted, 1) }

const (
	// maxTitle and maxLine bound one text, in characters, so that a long one cannot crowd out the rest.
	maxTitle = 120
	maxLine  = 300
	// maxLinkBytes leaves room for text beside a link in the smallest message.
	maxLinkBytes = 700
)

// row is one line of a message as it is laid out.
type row struct {
	Line
	heading, bullet bool
}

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

func (m Message) say(sentence blueprint.Message) string {
	text := sentence.Template
	if m.Translate != nil {
		text = m.Translate(text)
	}
	for name, value := range sentence.Args {
		text = strings.ReplaceAll(text, "{"+name+"}", value)
	}
	return text
}

// title names the message in a subject or a notification.
func (m Message) title() string {
	title := shorten(m.Notices[0].Title, maxTitle)
	for _, notice := range m.Notices {
		if notice.Title != m.Notices[0].Title {
			return m.say(blueprint.Say("{title}, and more", "title", title))
		}
	}
	return title
}

// rows lays out as much of the message as fits, and ends by saying how much did not.
func (m Message) rows(style markup) []row {
	total := m.Omitted
	for _, notice := range m.Notices {
		total += notice.Size()
	}
	room := style.limit - style.length(m.write(style, m.leftOut(total)))
	var rows []row
	shown := 0
	for _, block := range m.blocks(style) {
		room -= style.length(m.write(style, block.rows...) + style.newline)
		if room < 0 || len(rows)+len(block.rows) > style.maxRows {
			break
		}
		rows = append(rows, block.rows...)
		shown += block.size
	}
	if shown < total {
		rows = append(rows, m.leftOut(total-shown))
	}
	return rows
}

// block is rows that are shown together or not at all, such as a heading and its first line.
type block struct {
	rows []row
	size int
}

func (m Message) blocks(style markup) (blocks []block) {
	for i, notice := range m.Notices {
		var rows []row
		heading := row{Line: tidy(Line{notice.Title, notice.Link}, maxTitle), heading: true}
		continues := i > 0 && notice.Title == m.Notices[i-1].Title && notice.Link == m.Notices[i-1].Link && len(notice.Lines) > 0
		if !continues {
			rows = []row{heading}
		}
		if len(notice.Lines) == 0 {
			blocks = append(blocks, block{rows, 1})
		}
		for _, line := range notice.Lines {
			next := row{Line: tidy(line, maxLine), bullet: notice.HTML == ""}
			// Escapes can make even a short text too long for a small message.
			for most := maxLine / 2; style.length(m.write(style, next)) > style.limit/2 && most > 0; most /= 2 {
				next.Line = tidy(line, most)
			}
			blocks = append(blocks, block{append(rows, next), 1})
			rows = nil
		}
	}
	return blocks
}

func (m Message) leftOut(count int) row {
	return row{Line: Line{Text: m.say(blueprint.Say("Left out of this message: {n}. Graft has them all.", "n", strconv.Itoa(count)))}}
}

// text is the whole message in a service's markup.
func (m Message) text(style markup) string { return m.write(style, m.rows(style)...) }

func (m Message) write(style markup, rows ...row) string {
	lines := make([]string, len(rows))
	for i, row := range rows {
		line := style.escape(row.Text)
		switch {
		case row.heading:
			line = style.bold(line)
		case row.bullet:
			line = "• " + line
		}
		// A link's label is never the row's text, which could otherwise pose as another address.
		if row.Link != "" {
			line += " " + style.link(style.escape(m.linkLabel()), row.Link)
		}
		lines[i] = line
	}
	return strings.Join(lines, style.newline)
}

func (m Message) linkLabel() string { return m.say(blueprint.Say("Open")) }

func tidy(line Line, most int) Line {
	return Line{Text: shorten(line.Text, most), Link: safeLink(line.Link)}
}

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
